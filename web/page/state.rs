//! What all views share.

use utter_shared::record::{Record, parse_mr};
use utter_shared::site::{Example, Manifest};
use utter_shared::system::{Mode, Options};
use utter_web::parts::Same;
use yew::prelude::*;

use crate::address::Address;
use crate::engine::{Loaded, Wish};
use crate::hooks::Store;
use crate::topic::Topic;
use crate::writer::Writer;

/// Far more than one record needs, and little enough to describe between two keystrokes.
const MOST_TYPED: usize = 20_000;

#[derive(Clone)]
pub struct State {
    pub site: Same<Manifest>,
    pub writers: Vec<Writer>,
    pub address: Address,
    pub wish: Wish,
    /// The file that is open in Your data.
    pub data: Option<Same<Loaded>>,
}

pub type Workbench = Store<State>;

#[hook]
pub fn use_workbench() -> Workbench {
    use_context().expect("the app provides it")
}

pub fn parse_facts(text: &str) -> Result<Record, String> {
    match text.trim() {
        "" => Ok(Record::default()),
        long if long.len() > MOST_TYPED => Err(format!(
            "this is over {MOST_TYPED} bytes; open longer records as a file, in Your data"
        )),
        text => parse_mr(text).map_err(|error| error.to_string()),
    }
}

impl State {
    pub fn writer(&self, name: &str) -> Option<&Writer> {
        self.writers.iter().find(|writer| writer.name == name)
    }

    /// Adds a system of the user's, in place of any of its name.
    pub fn add_writer(&mut self, writer: Writer) {
        self.writers.retain(|old| old.name != writer.name);
        self.writers.insert(0, writer);
    }

    /// By default, the first that the site has a system for.
    pub fn topic(&self) -> Topic {
        let has_system = |topic: &Topic| self.writers.iter().any(|writer| writer.topic == *topic);
        let first = Topic::ALL.into_iter().find(has_system);
        self.address.topic.or(first).unwrap_or(Topic::Own)
    }

    pub fn set_topic(&mut self, topic: Topic) {
        let address = &mut self.address;
        (address.topic, address.facts, address.systems) = (Some(topic), None, None);
    }

    pub fn examples(&self) -> impl Iterator<Item = &Example> {
        let topic = self.topic();
        let owners = self
            .site
            .examples
            .iter()
            .filter(move |_| topic == Topic::Own);
        owners.chain(topic.examples())
    }

    pub fn facts(&self) -> &str {
        // These parts have nothing to show until a record is long enough to be hard.
        let wants_all = ["ranking", "mixtures"].contains(&&*self.address.part);
        let examples = self.examples().map(|example| &*example.mr);
        let usual = examples.reduce(|kept, next| {
            if wants_all && next.len() > kept.len() {
                next
            } else {
                kept
            }
        });
        self.address.facts.as_deref().or(usual).unwrap_or_default()
    }

    /// The names of the systems that Compare shows.
    pub fn compared(&self) -> Vec<String> {
        self.address.systems.clone().unwrap_or_else(|| {
            let topic = self.topic();
            let leading = self.writers.iter().filter(|writer| writer.leads(topic));
            leading.map(|writer| writer.name.to_string()).collect()
        })
    }

    pub fn options(&self) -> Options {
        Options {
            mode: if self.address.is_raw {
                Mode::Raw
            } else {
                Mode::Guarded
            },
            seed: self.address.seed,
            sample: self.address.seed > 0,
            ..Options::default()
        }
    }
}

/// The record in the address. One that a link spells wrongly has no facts.
#[hook]
pub fn use_record() -> Same<Record> {
    let facts = use_workbench().facts().to_owned();
    use_memo(facts, |facts| parse_facts(facts).unwrap_or_default()).into()
}
