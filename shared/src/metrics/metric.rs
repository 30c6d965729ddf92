//! The scores by name.

use super::family::Family;
use super::score::FAMILIES;
use super::table::Column;
use crate::record::Record;

/// Names for several scores at once.
const SETS: &[(&str, Membership)] = &[
    ("all", |_| true),
    ("main", |metric| MAIN.contains(&metric.name())),
    ("coverage", |metric| !metric.needs_references()),
    ("e2e", |metric| {
        metric.family().settings.ends_with("e2e-metrics")
    }),
    ("rouge", |metric| {
        metric.family().settings.ends_with("py-rouge")
    }),
];

/// One score for each idea, which fit side by side.
const MAIN: [&str; 10] = [
    "bleu",
    "nist",
    "rouge_l",
    "cider",
    "webnlg_bleu",
    "chrf",
    "ter",
    "wer",
    "parent",
    "slot_error_rate",
];

type Membership = fn(Metric) -> bool;

/// One named score, such as `bleu` or `rouge_2_f`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Metric {
    pub(super) family: usize,
    pub(super) position: usize,
}

#[derive(Debug, thiserror::Error)]
#[error("no score is called `{name}`; {mend}")]
pub struct UnknownMetric {
    name: String,
    mend: String,
}

impl Metric {
    pub fn all() -> impl Iterator<Item = Self> {
        FAMILIES.iter().enumerate().flat_map(|(family, members)| {
            (0..members.names.len()).map(move |position| Self { family, position })
        })
    }

    /// The scores of these names and sets, in their order and each once.
    pub fn named<'a>(names: impl IntoIterator<Item = &'a str>) -> Result<Vec<Self>, UnknownMetric> {
        let mut metrics = Vec::new();
        for name in names
            .into_iter()
            .map(str::trim)
            .filter(|name| !name.is_empty())
        {
            for metric in Self::meant_by(name)? {
                if !metrics.contains(&metric) {
                    metrics.push(metric);
                }
            }
        }
        Ok(metrics)
    }

    /// The scores of these names, or of `default` if there are none. Where the records have no
    /// facts, a set leaves out the scores that need them.
    pub fn chosen(
        names: &[String],
        default: &str,
        records: &[Record],
    ) -> Result<Vec<Self>, UnknownMetric> {
        let mut metrics = Self::named(names.iter().map(String::as_str))?;
        if metrics.is_empty() {
            metrics = Self::named(default.split(','))?;
        }
        let is_implied = |metric: &Self| {
            !names
                .iter()
                .any(|name| name.trim().eq_ignore_ascii_case(metric.name()))
        };
        if records.iter().all(|record| record.facts.is_empty())
            && !metrics.iter().all(|metric| metric.needs_facts())
        {
            metrics.retain(|metric| !(metric.needs_facts() && is_implied(metric)));
        }
        Ok(metrics)
    }

    /// Also takes names as papers write them: `ROUGE-L`, `chrF++`.
    fn meant_by(written: &str) -> Result<Vec<Self>, UnknownMetric> {
        let name = written
            .trim_end_matches("++")
            .to_lowercase()
            .replace('-', "_");
        let is_meant = |metric: &Self| match SETS.iter().find(|(set, _)| *set == name) {
            Some((_, has)) => has(*metric),
            None => metric.name() == name,
        };
        let mut found: Vec<_> = Self::all().filter(is_meant).collect();
        if found.is_empty() {
            let is_part = |metric: &Self| {
                metric
                    .name()
                    .rsplit_once('_')
                    .is_some_and(|(stem, part)| stem == name && part.len() == 1)
            };
            found.extend(Self::all().filter(is_part));
        }
        if found.is_empty() {
            return Err(UnknownMetric {
                name: written.to_owned(),
                mend: mend(&name),
            });
        }
        Ok(found)
    }

    pub fn name(self) -> &'static str {
        self.family().names[self.position]
    }

    pub fn needs_references(self) -> bool {
        self.family().references > 0
    }

    pub fn needs_facts(self) -> bool {
        self.family().needs_facts
    }

    pub fn column(self) -> Column {
        let decimals = if matches!(self.name(), "nist" | "cider") {
            4
        } else {
            2
        };
        Column::new(self.name(), decimals)
    }

    pub(super) fn family(self) -> &'static Family {
        FAMILIES[self.family]
    }
}

fn mend(name: &str) -> String {
    let names = || {
        Metric::all()
            .map(Metric::name)
            .chain(SETS.iter().map(|set| set.0))
    };
    if name == "meteor" {
        return "METEOR needs word tables of its own, so Utter leaves it out".to_owned();
    }
    match names().min_by_key(|known| strsim::osa_distance(name, known)) {
        Some(nearest) if strsim::osa_distance(name, nearest) <= 2 => {
            format!("did you mean `{nearest}`?")
        }
        _ => format!("choose from {}", names().collect::<Vec<_>>().join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(asked: &str) -> Vec<&'static str> {
        let metrics = Metric::named(asked.split(',')).unwrap();
        metrics.into_iter().map(Metric::name).collect()
    }

    #[test]
    fn names_are_taken_as_papers_write_them() {
        assert_eq!(
            names("ROUGE-L, chrF++,BLEU,bleu"),
            ["rouge_l", "chrf", "bleu"]
        );
    }

    #[test]
    fn a_set_stands_for_its_scores() {
        assert_eq!(names("e2e"), ["bleu", "nist", "rouge_l", "cider"]);
        assert_eq!(names("rouge_2"), ["rouge_2_p", "rouge_2_r", "rouge_2_f"]);
        assert_eq!(names("rouge").len(), 18);
    }

    #[test]
    fn a_misspelt_name_gets_the_nearest() {
        let error = Metric::named(["blue"]).unwrap_err();
        assert_eq!(
            error.to_string(),
            "no score is called `blue`; did you mean `bleu`?"
        );
    }
}
