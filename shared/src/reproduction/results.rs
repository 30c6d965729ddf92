//! One table's figures beside the paper's: the stored form, and how it is printed.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::plan::{Experiment, Run};
use crate::metrics::{Column, Figure, Row, Spread, Style, Table};

const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ResultsError {
    #[error("these results have version {0}, which needs a later Utter")]
    Newer(u32),
    #[error("these are no results of `utter reproduce`: {0}")]
    Damaged(String),
    #[error("there is no place for Table {0}; add the lines `{1}` and `{END}`")]
    NoPlace(u8, String),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Paper {
    #[default]
    Jagfeld,
    Poulter,
}

/// Scores only: no text of a corpus is stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Results {
    version: u32,
    #[serde(default)]
    pub paper: Paper,
    pub table: u8,
    /// The paper, and each corpus with its licence.
    pub credits: Vec<String>,
    pub parts: Vec<Part>,
    /// The runs that were asked for and are not in the figures.
    pub missing: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    pub title: String,
    /// Whether Utter measures by program what the paper judged by hand.
    #[serde(default)]
    pub automatic: bool,
    pub measures: Vec<Measure>,
    pub lines: Vec<Line>,
    #[serde(default)]
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measure {
    pub name: String,
    pub decimals: u8,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum By {
    #[default]
    Paper,
    Utter,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub system: String,
    #[serde(default)]
    pub by: By,
    /// How many runs it is the mean or the best of; none where nothing is trained.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seeds: Option<usize>,
    /// One for each measure.
    pub values: Vec<f64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub deviations: Vec<f64>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub by_seed: BTreeMap<u64, Vec<f64>>,
}

/// Keeps the files short, and the same where only the last bits of a sum differ.
fn rounded(value: f64) -> f64 {
    (value * 1e4).round() / 1e4
}

impl Line {
    /// The system's name without what follows a comma.
    fn model(&self) -> &str {
        self.system.split(',').next().unwrap_or_default()
    }

    /// Utter's mean and deviation over some samples, of which there is at least one.
    pub(super) fn mean(system: String, samples: &[Vec<f64>]) -> Self {
        let spread = |at| Spread::of(&samples.iter().map(|s| s[at]).collect::<Vec<f64>>());
        let spreads = || (0..samples[0].len()).map(spread);
        Self {
            system,
            by: By::Utter,
            seeds: None,
            values: spreads().map(|spread| rounded(spread.mean)).collect(),
            deviations: spreads().filter_map(|s| s.deviation.map(rounded)).collect(),
            by_seed: BTreeMap::new(),
        }
    }

    /// The same, where each sample is the run of a seed.
    pub(super) fn of_seeds(system: String, seeds: &[u64], samples: &[Vec<f64>]) -> Self {
        let kept = (samples.iter()).map(|sample| sample.iter().copied().map(rounded).collect());
        Self {
            seeds: Some(seeds.len()),
            by_seed: seeds.iter().copied().zip(kept).collect(),
            ..Self::mean(system, samples)
        }
    }
}

fn recipe_of(run: &str) -> Option<&'static str> {
    Run::named(run).map(|run| &*run.experiment.recipe)
}

/// The recipes that a note names, by themselves or by a run.
fn recipes_in(note: &str) -> Vec<&'static str> {
    let named = |word| recipe_of(word).or_else(|| Some(&Experiment::named(word)?.recipe));
    let words = note.split(|c: char| !c.is_alphanumeric() && c != '-');
    words.filter_map(named).collect()
}

/// A metric's signature as its settings and the release that ends it.
fn signature_in(note: &str) -> Option<(&str, &str)> {
    note.split_once("|utter:")
}

fn unversioned(note: &str) -> &str {
    signature_in(note).map_or(note, |(settings, _)| settings)
}

impl Part {
    /// Puts a line under the paper's for the same system, or else under the last of its model.
    pub(super) fn add(&mut self, line: Line) {
        let same = self.lines.iter().rposition(|l| l.system == line.system);
        let above = same.or_else(|| self.lines.iter().rposition(|l| l.model() == line.model()));
        let at = above.map_or(self.lines.len(), |above| above + 1);
        self.lines.insert(at, line);
    }

    pub(super) fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// Puts back, where they stood, the earlier notes on a recipe and those on none in particular.
    fn keep_notes(&mut self, earlier: &[String], recipe: &str) {
        let mut place = 0;
        for (at, note) in earlier.iter().enumerate() {
            // A heading is about what it introduces.
            let body = earlier.get(at + usize::from(note.ends_with(':')));
            let named = recipes_in(body.unwrap_or(note));
            let is_same = |other: &String| unversioned(other) == unversioned(note);
            if let Some(same) = self.notes.iter().position(is_same) {
                place = same + 1;
            } else if named.is_empty() || named.contains(&recipe) {
                self.notes.insert(place, note.clone());
                place += 1;
            }
        }
    }

    /// The release that the signatures name.
    fn release(&self) -> Option<&str> {
        (self.notes.iter()).find_map(|note| Some(signature_in(note)?.1))
    }

    /// Says which release scored a recipe's kept lines, where the signatures now name another.
    fn note_release(&mut self, earlier: &Self, recipe: &str) {
        let opening = format!("{recipe} was scored by Utter ");
        if let Some(release) = earlier.release()
            && self.release() != Some(release)
            && !self.notes.iter().any(|note| note.starts_with(&opening))
        {
            self.notes.push(format!("{opening}{release}."));
        }
    }

    pub fn table(&self) -> Table {
        let row = |line: &Line| {
            let by = match (line.by, self.automatic) {
                (By::Paper, false) => "paper",
                (By::Paper, true) => "paper, by hand",
                (By::Utter, false) => "Utter",
                (By::Utter, true) => "Utter, automatic",
            };
            let seeds = line.seeds.map_or("-".into(), |seeds| seeds.to_string());
            let figure = |(at, &value): (usize, &f64)| Figure {
                deviation: line.deviations.get(at).copied(),
                ..Figure::new(value)
            };
            Row {
                labels: vec![line.system.clone(), by.into(), seeds],
                figures: line.values.iter().enumerate().map(figure).collect(),
            }
        };
        let column = |measure: &Measure| Column::new(&measure.name, measure.decimals.into());
        Table {
            headings: ["system", "by", "seeds"].map(String::from).to_vec(),
            columns: self.measures.iter().map(column).collect(),
            rows: self.lines.iter().map(row).collect(),
            notes: self.notes.clone(),
        }
    }
}

const END: &str = "<!-- end of table -->";

impl Results {
    /// A table with the paper's figures alone.
    pub fn of(paper: Paper, table: u8) -> Self {
        #[derive(Deserialize)]
        struct Numbered {
            table: u8,
            #[serde(flatten)]
            part: Part,
        }
        #[derive(Deserialize)]
        struct File {
            parts: Vec<Numbered>,
        }
        let (source, authors) = match paper {
            Paper::Jagfeld => (
                include_str!("data/jagfeld.toml"),
                "Jagfeld, Jenne and Vu (2018)",
            ),
            Paper::Poulter => (include_str!("data/poulter.toml"), "Poulter (2019)"),
        };
        let file: File = toml::from_str(source).expect("it is tested");
        let parts = file.parts.into_iter().filter(|part| part.table == table);
        Self {
            version: VERSION,
            paper,
            table,
            credits: vec![format!("The paper's figures are from {authors}")],
            parts: parts.map(|numbered| numbered.part).collect(),
            missing: Vec::new(),
        }
    }

    /// Keeps an earlier table's lines and notes for each recipe that has no finished run now.
    pub fn keep_from(&mut self, earlier: &Self) {
        let recipes: BTreeSet<_> = self.missing.iter().filter_map(|r| recipe_of(r)).collect();
        for recipe in recipes {
            let is_own = |line: &&Line| line.by == By::Utter && line.model() == recipe;
            let has_lines = |results: &Self| {
                (results.parts.iter()).any(|part| part.lines.iter().any(|line| is_own(&line)))
            };
            if has_lines(self) || !has_lines(earlier) {
                continue;
            }
            for (part, old) in self.parts.iter_mut().zip(&earlier.parts) {
                if part.measures == old.measures {
                    (old.lines.iter().filter(is_own)).for_each(|line| part.add(line.clone()));
                    part.keep_notes(&old.notes, recipe);
                    part.note_release(old, recipe);
                }
            }
            (self.missing)
                .retain(|run| recipe_of(run) != Some(recipe) || earlier.missing.contains(run));
        }
    }

    pub fn file_name(&self) -> String {
        format!("{:?}-table-{}.json", self.paper, self.table).to_lowercase()
    }

    /// `Table 2` of Jagfeld et al., or `Poulter's Table 4`.
    pub fn name(&self) -> String {
        match self.paper {
            Paper::Jagfeld => format!("Table {}", self.table),
            Paper::Poulter => format!("Poulter's Table {}", self.table),
        }
    }

    pub fn parse(source: &str) -> Result<Self, ResultsError> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let damaged = |error: serde_json::Error| ResultsError::Damaged(error.to_string());
        let Versioned { version } = serde_json::from_str(source).map_err(damaged)?;
        if version > VERSION {
            return Err(ResultsError::Newer(version));
        }
        let results: Self = serde_json::from_str(source).map_err(damaged)?;
        for part in &results.parts {
            if let Some(line) = (part.lines.iter()).find(|l| l.values.len() != part.measures.len())
            {
                let cause = format!("{} does not have one value for each measure", line.system);
                return Err(ResultsError::Damaged(cause));
            }
        }
        Ok(results)
    }

    pub fn render(&self, style: Style) -> String {
        let emphasis = if style == Style::Markdown { "**" } else { "" };
        let render = |(at, part): (usize, &Part)| {
            let mut table = part.table();
            if at == 0 && !self.missing.is_empty() {
                let missing = self.missing.join(", ");
                table.notes.push(format!("Not finished: {missing}."));
            }
            let title = format!("{}. {}", self.name(), part.title);
            format!("{emphasis}{title}{emphasis}\n\n{}", table.render(style))
        };
        let parts: Vec<_> = self.parts.iter().enumerate().map(render).collect();
        parts.join("\n")
    }

    /// A Markdown page with this table between its two marks, in place of what was there.
    pub fn put_into(&self, page: &str) -> Result<String, ResultsError> {
        let start = format!("<!-- {} -->", self.name().to_lowercase());
        let around = page.split_once(&start).and_then(|(before, rest)| {
            let (old, after) = rest.split_once(END)?;
            // Without its own end, a table would swallow all up to the end of the next.
            (!old.contains("<!--")).then_some((before, after))
        });
        let (before, after) =
            around.ok_or_else(|| ResultsError::NoPlace(self.table, start.clone()))?;
        let table = self.render(Style::Markdown);
        Ok(format!("{before}{start}\n\n{table}\n{END}{after}"))
    }
}
