//! The records that a site shows: examples to try, and the browser of texts.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use utter_shared::check::Checker;
use utter_shared::neural::Device;
use utter_shared::record::{Dataset, Record};
use utter_shared::site::{Outputs, Site};
use utter_shared::study::Publication;
use utter_shared::system::Options;
use utter_shared::template::without_left_out;

use super::systems::Added;
use super::{Contents, named_file};
use crate::input::{self, catalogue};
use crate::systems::{Found, best_for};

const EXAMPLES: usize = 5;

/// A visitor downloads the records of `--data` as one file.
const MOST_RECORDS: usize = 50_000;

/// Each system's name, and its text for each record.
type Texts = Vec<(String, Vec<String>)>;

impl Contents {
    pub(super) fn add_records(
        &self,
        site: &mut Site,
        added: &[Added],
        studies: &[Publication],
    ) -> Result<()> {
        let load = |path: &Option<PathBuf>| path.as_ref().map(|p| self.read.load(p)).transpose();
        let (examples, data) = (load(&self.examples)?, load(&self.data)?);
        // What the owner's pack keeps out of its texts, such as a cost price, is not for visitors.
        let packs: Vec<_> = added.iter().filter_map(|a| a.own_pack.as_deref()).collect();
        let public = |record| without_left_out(record, &packs);
        match examples.as_ref().or(data.as_ref()) {
            Some(examples) => {
                for (record, number) in examples.records.iter().map(public).zip(1..=EXAMPLES) {
                    site.add_example(&label(&record, number), &record);
                }
            }
            None if added.iter().any(|system| system.is_own) => {
                eprintln!("note: give visitors records to try your systems on with --examples");
            }
            None => {}
        }
        let (Some(data), Some(path)) = (&data, &self.data) else {
            return Ok(());
        };
        let count = data.records.len();
        ensure!(
            count <= MOST_RECORDS,
            "{} has {count} records, and a site shows at most {MOST_RECORDS}; give fewer",
            data.name
        );
        let records: Vec<_> = data.records.iter().map(public).collect();
        let texts = match self.texts.is_empty() {
            true => self.write_texts(data, &records, added)?,
            false => self.read_texts(data)?,
        };
        for (folder, study) in self.study.iter().zip(studies) {
            let references = records.iter().flat_map(|record| &record.references);
            ensure!(
                !study.is_unblinded_by(texts.iter().flat_map(|(_, texts)| texts).chain(references)),
                "--data would show who wrote the texts of {}; publish the study on a site of its own",
                folder.display()
            );
        }
        let credit = (self.credit.clone()).or_else(|| credit_of_fetched(path));
        let outputs = Outputs::new(
            records,
            texts,
            Checker::shipped(),
            &credit.unwrap_or_default(),
        )?;
        let title = path.file_stem().unwrap_or_default().to_string_lossy();
        site.add_outputs(&title, &outputs);
        Ok(())
    }

    fn read_texts(&self, data: &Dataset) -> Result<Texts> {
        let read = |argument: &PathBuf| {
            let (name, file) = named_file(argument)?;
            Ok((name, input::read_outputs(file, data)?))
        };
        self.texts.iter().map(read).collect()
    }

    /// By each system that is named, or else by the best that fits.
    fn write_texts(&self, data: &Dataset, public: &[Record], added: &[Added]) -> Result<Texts> {
        let write = |system: &str, name: &str, records| {
            let mut system = Found::find(system)?.start(&Device::Cpu)?;
            let outputs = pollster::block_on(system.describe(records, &Options::default()))?;
            let texts = outputs.into_iter().map(|output| output.description.text);
            Ok((name.to_owned(), texts.collect()))
        };
        let systems = self.systems().into_iter().zip(added);
        let named = systems.filter(|(system, _)| self.system.iter().any(|name| name == system));
        // A pack's conditions may ask about what it leaves out. Any other system would say it.
        let packs = added
            .iter()
            .filter(|added| added.own_pack.is_some())
            .count();
        let texts = named.map(|(system, added)| match added.own_pack {
            Some(_) if packs == 1 => write(system, &added.name, &data.records),
            _ => write(system, &added.name, public),
        });
        let texts = texts.collect::<Result<Texts>>()?;
        if !texts.is_empty() {
            return Ok(texts);
        }
        let best = best_for(public, data.format)?;
        Ok(vec![write(best, best, public)?])
    }
}

fn label(record: &Record, number: usize) -> String {
    let subject = record
        .facts
        .first()
        .map(|fact| fact.subject.replace('_', " "));
    (subject.filter(|subject| !subject.is_empty())).unwrap_or(format!("Record {number}"))
}

/// The credit and licence of `e2e:dev` and its like.
fn credit_of_fetched(data: &Path) -> Option<String> {
    let (name, _) = data.to_str()?.split_once(':')?;
    let set = catalogue::data_sets()
        .into_iter()
        .find(|s| s.name == name)?;
    Some(format!("{}; {}", set.credit, set.licence))
}
