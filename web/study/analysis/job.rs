//! What a pile of files is, and its analysis.

use utter_shared::study::{
    AnalysisOptions, AnswerFile, Answers, KEY_FILE, Key, RatingsOptions, Section, Stored, Study,
    Task, analyse_ratings, analyse_study, read_ratings,
};
use utter_web::parts::Same;

/// The form's fields, as they are typed.
#[derive(Clone, Default, PartialEq)]
pub struct Settings {
    pub metrics: String,
    pub min_controls: String,
    pub counts_partial: bool,
    pub system_column: String,
    pub ratings: String,
    pub item_column: String,
    pub without: String,
    pub scale: String,
    pub texts: String,
    pub is_wide: bool,
}

fn list(typed: &str) -> Vec<String> {
    typed.split(',').filter_map(filled).collect()
}

fn filled(typed: &str) -> Option<String> {
    Some(typed.trim().to_owned()).filter(|typed| !typed.is_empty())
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    #[default]
    Unknown,
    Study(Task),
    Table,
}

#[derive(Default)]
pub struct Job {
    pub kind: Kind,
    pub summary: String,
    pub notes: Vec<String>,
    pub fault: Option<String>,
    pub sections: Same<Vec<Section>>,
}

impl Job {
    pub fn run(files: &[AnswerFile], settings: &Settings) -> Self {
        let mut job = Self {
            summary: format!("Files: {}.", files.len()),
            ..Self::default()
        };
        let (keys, others): (Vec<_>, Vec<_>) =
            (files.iter().cloned()).partition(|file| Key::is_claimed_by(&file.bytes));
        let is_of_a_study =
            |f: &AnswerFile| Answers::is_claimed_by(&f.bytes) || Study::is_claimed_by(&f.bytes);
        job.fault = match &keys[..] {
            [key] => job.study(key, &others, settings),
            [] if others.iter().any(is_of_a_study) => Err(format!(
                "Add the study's {KEY_FILE}, which names the systems."
            )),
            [] => job.table(&others, settings),
            _ => Err("There is more than one key. Start again with one study.".into()),
        }
        .err();
        job
    }

    fn study(
        &mut self,
        key: &AnswerFile,
        files: &[AnswerFile],
        settings: &Settings,
    ) -> Result<(), String> {
        let key = Key::from_bytes(&key.bytes).map_err(|e| e.in_file(&key.name).to_string())?;
        self.kind = Kind::Study(key.study.task);
        let least =
            filled(settings.min_controls.trim_end_matches('%')).map_or(Ok(0.0), |t| t.parse());
        let options = AnalysisOptions {
            counts_partial: settings.counts_partial,
            min_controls: (least.ok().filter(|least| (0.0..=100.0).contains(least)))
                .ok_or("Give the share of controls as a number from 0 to 100.")?,
            metrics: list(&settings.metrics),
        };
        let analysis = analyse_study(&key, files, &options).map_err(|error| error.to_string())?;
        self.summary = match files.len() {
            0 => "Now add the answer files.".into(),
            files => format!("Counted {} of {files} files.", analysis.participants),
        };
        for aside in analysis.set_aside {
            (self.notes).push(format!(
                "Left out, {}: {}: {}",
                aside.kind, aside.file, aside.cause
            ));
        }
        self.sections = Same::new(analysis.sections);
        Ok(())
    }

    fn table(&mut self, files: &[AnswerFile], settings: &Settings) -> Result<(), String> {
        self.kind = Kind::Table;
        let (texts, tables): (Vec<_>, Vec<_>) =
            files.iter().partition(|f| f.name == settings.texts.trim());
        let [table] = tables[..] else {
            return Err("Analyse one table at a time. If a second one lists the texts of the first, give its name.".into());
        };
        self.summary.clone_from(&table.name);
        let options = RatingsOptions {
            system_column: filled(&settings.system_column),
            ratings: list(&settings.ratings),
            item_column: filled(&settings.item_column),
            metrics: list(&settings.metrics),
            without: list(&settings.without),
            scale: list(&settings.scale),
            is_wide: settings.is_wide,
            texts: texts
                .first()
                .map(|texts| (&texts.name[..], &texts.bytes[..])),
            ..RatingsOptions::default()
        };
        let ratings =
            read_ratings(&table.name, &table.bytes, &options).map_err(|e| e.to_string())?;
        self.sections = Same::new(analyse_ratings(&ratings).sections);
        self.notes = ratings.notes;
        Ok(())
    }
}
