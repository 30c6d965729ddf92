//! A text's way through the pipeline, for a person to follow.

use super::ledger::Fate;
use super::pack::Pack;
use super::surface::{Link, Surface};
use crate::record::Record;
use crate::system::Description;

/// What each of Poulter's three stages makes of a record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stages {
    /// What the document planner chose.
    pub templates: Vec<ChosenTemplate>,
    /// The facts that no template says, and that go to `rules`.
    pub by_rules: Vec<usize>,
    /// The realiser's text, in which the templates are joined.
    pub description: Description,
}

/// One template, as the pack has it and as the microplanner fills it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChosenTemplate {
    /// Its first line in the pack, from 1.
    pub line: usize,
    pub source: String,
    /// Whether it is a whole text, and not one of the sentences for what is left.
    pub is_major: bool,
    /// Its words when it stands alone.
    pub filled: Description,
}

impl Pack {
    /// How [`Pack::describe`] comes to its text.
    pub fn stages(&self, record: &Record, seed: u64) -> Stages {
        let plan = self.plan(record, seed);
        let description = self.describe(record, seed);
        let templates = plan.passages.iter().map(|passage| {
            let mut surface = Surface::new(&self.contents, &plan.ledger);
            let pieces = &plan.pieces[passage.pieces.clone()];
            surface.passage(passage.subject, pieces, Link::Sentence);
            let (text, spans) = surface.finish();
            ChosenTemplate {
                line: self.source[..passage.at.start].matches('\n').count() + 1,
                source: self.source[passage.at.clone()].to_owned(),
                is_major: passage.is_major,
                filled: Description {
                    text,
                    spans,
                    source: description.source,
                    left_out: Vec::new(),
                },
            }
        });
        let entries = plan.ledger.entries.iter().enumerate();
        let open = entries.filter(|&(index, _)| plan.ledger.fate(index) == Fate::Open);
        let mut by_rules: Vec<_> = open.map(|(_, entry)| entry.fact).collect();
        by_rules.sort_unstable();
        Stages {
            templates: templates.collect(),
            by_rules,
            description,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stages_name_each_template_that_was_used_and_what_was_left() {
        let source = "utter pack 1\n[texts]\n<name> has <rooms> rooms.\n<name> is a <kind>.\n\
            [sentences]\n<It> is near <near>.";
        let facts = [
            ("name", "Otter"),
            ("kind", "inn"),
            ("near", "Ely"),
            ("owner", "Ann"),
        ];
        let pack = Pack::parse("inns", source).unwrap();
        let stages = pack.stages(&Record::from_attributes(facts), 0);
        let shown = |t: &ChosenTemplate| format!("{} {} {}", t.line, t.source, t.filled.text);
        assert_eq!(
            stages.templates.iter().map(shown).collect::<Vec<_>>(),
            [
                "4 <name> is a <kind>. Otter is an inn.",
                "6 <It> is near <near>. Otter is near Ely."
            ]
        );
        assert_eq!(stages.by_rules, [3]);
    }
}
