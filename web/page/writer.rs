//! The systems that the page offers.

use std::cell::OnceCell;
use std::sync::Arc;

use js_sys::Uint8Array;
use utter_shared::site::{Asset, SystemEntry, SystemKind};
use utter_shared::system::RULES;
use utter_shared::template::{Pack, PackError};
use utter_web::parts::Same;
use yew::AttrValue;

use crate::topic::Topic;

/// The end of each shipped system's name, with its title and what it is, in the order shown.
const SHIPPED: [(&str, &str, &str); 9] = [
    (
        "templates",
        "Templates",
        "Written sentences with slots to fill",
    ),
    (
        "word",
        "Word model",
        "A neural network that writes word by word",
    ),
    (
        "plan",
        "Planned model",
        "Orders the facts, then a network words them",
    ),
    (
        "char",
        "Character model",
        "A neural network that writes letter by letter",
    ),
    (
        "template-1",
        "Template 1",
        "The first template of Jagfeld et al.",
    ),
    (
        "template-2",
        "Template 2",
        "The second template of Jagfeld et al.",
    ),
    (
        "t1",
        "Model of Template 1",
        "A network that has read only Template 1",
    ),
    (
        "t2",
        "Model of Template 2",
        "A network that has read only Template 2",
    ),
    (
        "t12",
        "Model of both templates",
        "A network that has read only the two templates",
    ),
];

/// A pack that is parsed when it is first used.
pub struct LazyPack {
    name: String,
    pub source: String,
    parsed: OnceCell<Result<Arc<Pack>, PackError>>,
}

impl LazyPack {
    pub fn new(name: &str, source: String) -> Same<Self> {
        let (name, parsed) = (name.into(), OnceCell::new());
        Same::new(Self {
            name,
            source,
            parsed,
        })
    }

    pub fn get(&self) -> Result<&Arc<Pack>, &PackError> {
        let parse = || Pack::parse(&self.name, &self.source).map(Arc::new);
        self.parsed.get_or_init(parse).as_ref()
    }
}

#[derive(Clone, PartialEq)]
pub enum Weights {
    OnSite(Asset),
    Dropped(Same<Uint8Array>),
}

#[derive(Clone, PartialEq)]
pub enum Kind {
    Rules,
    Pack(Same<LazyPack>),
    Model(Weights),
}

#[derive(Clone, PartialEq)]
pub struct Writer {
    pub name: AttrValue,
    pub title: AttrValue,
    pub summary: AttrValue,
    pub topic: Topic,
    pub kind: Kind,
    /// Its place among those of its topic.
    pub rank: usize,
}

impl Kind {
    pub fn pack(name: &str, source: String) -> Self {
        Self::Pack(LazyPack::new(name, source))
    }
}

impl Writer {
    /// A system of the user's, or of the site's owner.
    pub fn own(name: &str, summary: &str, kind: Kind) -> Self {
        Self {
            name: name.to_owned().into(),
            title: name.to_owned().into(),
            summary: summary.to_owned().into(),
            topic: Topic::Own,
            kind,
            rank: 0,
        }
    }

    pub fn of(entry: &SystemEntry) -> Self {
        let kind = match &entry.kind {
            SystemKind::Rules => Kind::Rules,
            SystemKind::Pack { source } => Kind::pack(&entry.name, source.clone()),
            SystemKind::Model(asset) => Kind::Model(Weights::OnSite(asset.clone())),
        };
        let own = Self::own(&entry.name, &entry.summary, kind);
        let topic = Topic::of_system(&entry.name);
        let end = entry.name.split_once('-').map_or("", |(_, end)| end);
        match SHIPPED.iter().position(|known| known.0 == end) {
            Some(rank) if topic != Topic::Own => {
                let (_, title, summary) = SHIPPED[rank];
                Self {
                    title: title.into(),
                    summary: summary.into(),
                    topic,
                    rank,
                    ..own
                }
            }
            _ if entry.name == RULES => Self {
                title: "Rules".into(),
                rank: SHIPPED.len(),
                ..own
            },
            _ => own,
        }
    }

    pub fn is_model(&self) -> bool {
        matches!(self.kind, Kind::Model(_))
    }

    /// Whether it may follow a plan. Of a user's model only its worker can tell.
    pub fn may_plan(&self) -> bool {
        self.is_model() && (self.topic == Topic::Own || self.name.ends_with("-plan"))
    }

    pub fn suits(&self, topic: Topic) -> bool {
        self.topic == topic || self.kind == Kind::Rules
    }

    /// Whether it is one of those that a topic opens with. None of them is a large download.
    pub fn leads(&self, topic: Topic) -> bool {
        let is_light = self.topic == Topic::Own || self.name == "e2e-word";
        self.suits(topic) && (is_light || self.name.ends_with("-templates") || self.may_plan())
    }

    /// For a list of all systems.
    pub fn label(&self) -> String {
        match self.topic {
            Topic::Own => self.title.to_string(),
            topic => format!("{}: {}", topic.label(), self.title),
        }
    }
}
