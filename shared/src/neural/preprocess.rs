//! From records and texts to a model's symbols, and back (Jagfeld et al. 2018, section 4).

use std::cell::LazyCell;
use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::check::property_key;
use crate::plan::Move;
use crate::record::{Fact, Record, Shape, plain_value, property_words};
use crate::text::mention::{Matcher, Placeholders};
use crate::text::{Capitals, join_tokens, mark, treebank, treebank_line};

/// What one symbol is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    /// A Treebank token or a placeholder.
    Word,
    Character,
}

/// A lower-cased sequence of symbols, in one allocation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbols {
    /// Words are parted by single spaces.
    pub text: String,
    unit: Unit,
}

impl Symbols {
    pub(super) fn words(text: String) -> Self {
        let unit = Unit::Word;
        Self { text, unit }
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        let unit = self.unit;
        let pieces = (self.text).split_inclusive(move |c| unit == Unit::Character || c == ' ');
        pieces.map(move |piece| match unit {
            Unit::Word => piece.trim_end_matches(' '),
            Unit::Character => piece,
        })
    }
}

/// How a model sees records and texts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scheme {
    pub unit: Unit,
    /// The attributes whose values are copied, besides the subject's name. In a graph, all are.
    copied: Vec<String>,
    /// The attributes seen in training, in their usual order.
    order: Vec<String>,
}

fn find(known: &[String], property: &str) -> Option<usize> {
    let exact = known.iter().position(|other| other == property);
    let key = LazyCell::new(|| property_key(property));
    exact.or_else(|| known.iter().position(|other| property_key(other) == *key))
}

impl Scheme {
    /// The paper's scheme, which copies `name` and `near`.
    pub fn new(unit: Unit) -> Self {
        Self::learn(unit, vec!["name".into(), "near".into()], &[])
    }

    /// Learns the order of the attributes, so that a record typed in another order or spelling
    /// reaches the model as it would have in training.
    pub fn learn(unit: Unit, copied: Vec<String>, records: &[Record]) -> Self {
        const MAX_ORDERED: usize = 64;
        let mut precedes: FxHashMap<(&str, &str), isize> = FxHashMap::default();
        for record in records.iter().filter(|r| r.shape == Shape::Attributes) {
            let facts = &record.facts[..record.facts.len().min(MAX_ORDERED)];
            for (index, first) in facts.iter().enumerate() {
                for second in &facts[index..] {
                    let pair = (first.property.as_str(), second.property.as_str());
                    *precedes.entry(pair).or_default() += 1;
                    *precedes.entry((pair.1, pair.0)).or_default() -= 1;
                }
            }
        }
        let mut wins: FxHashMap<&str, isize> = FxHashMap::default();
        for ((first, _), margin) in precedes {
            *wins.entry(first).or_default() += margin.signum();
        }
        let mut order: Vec<_> = wins.into_iter().map(|(p, n)| (Reverse(n), p)).collect();
        order.sort_unstable();
        Self {
            unit,
            copied,
            order: order.into_iter().map(|(_, p)| p.to_owned()).collect(),
        }
    }

    /// Whether the model was trained on this attribute.
    pub fn knows(&self, property: &str) -> bool {
        find(&self.order, property).is_some()
    }

    pub fn input<'a>(&'a self, record: &'a Record) -> Input<'a> {
        let mut facts: Vec<_> = (record.facts.iter())
            .map(|fact| (fact.property.as_str(), fact))
            .collect();
        let mut slots: Vec<(String, &str)> = Vec::new();
        if record.shape == Shape::Triples {
            slots = Placeholders::names(record);
        } else {
            facts.sort_by_cached_key(|(p, _)| find(&self.order, p).unwrap_or(usize::MAX));
            for (property, fact) in &mut facts {
                *property = find(&self.order, property).map_or(*property, |at| &self.order[at]);
                if fact.names_subject() || find(&self.copied, property).is_some() {
                    let mut name = property_key(property).to_uppercase();
                    let is_same = |other: &str| other.split('-').next() == Some(&name);
                    let earlier = slots.iter().filter(|(other, _)| is_same(other)).count();
                    if earlier > 0 {
                        name = format!("{name}-{}", earlier + 1);
                    }
                    slots.push((name, &fact.value));
                }
            }
        }
        Input {
            unit: self.unit,
            record,
            facts,
            slots,
        }
    }
}

/// One record as a model sees it.
pub struct Input<'a> {
    unit: Unit,
    record: &'a Record,
    /// In the model's order, each with the model's spelling of its property.
    facts: Vec<(&'a str, &'a Fact)>,
    /// The copied values, each after its placeholder.
    slots: Vec<(String, &'a str)>,
}

impl Input<'_> {
    fn placeholder(&self, value: &str) -> Option<&str> {
        let slot = self.slots.iter().find(|&&(_, copied)| copied == value);
        slot.filter(|_| self.unit == Unit::Word)
            .map(|(name, _)| name.as_str())
    }

    fn value_of(&self, placeholder: &str) -> Option<&str> {
        let slot = self.slots.iter().find(|(name, _)| name == placeholder);
        slot.map(|&(_, value)| value)
    }

    /// Only placeholders have capitals.
    pub(super) fn is_placeholder(symbol: &str) -> bool {
        symbol.starts_with(|c: char| c.is_ascii_uppercase())
    }

    /// Whether a symbol is a placeholder, and not one of this record.
    pub fn is_stray(&self, symbol: &str) -> bool {
        Self::is_placeholder(symbol) && self.value_of(symbol).is_none()
    }

    /// The placeholders of the input, each of which a text must have at least once.
    pub(super) fn moves(&self) -> impl Iterator<Item = (&str, Move)> {
        let shown = |(name, value): &&(String, &str)| self.placeholder(value) == Some(name);
        let slots = self.slots.iter().filter(shown).zip(0..u128::BITS);
        slots.map(|((name, _), bit)| (name.as_str(), Move::at_will(1 << bit)))
    }

    /// The facts in the bracketed form of the paper's Figure 1.
    pub fn source(&self) -> Symbols {
        let shown = |value: &str| match self.placeholder(value) {
            Some(name) => name.to_owned(),
            None => plain_value(value, self.record.shape).to_lowercase(),
        };
        let facts = self.facts.iter().map(|&(property, fact)| {
            let details = (fact.qualifiers.iter())
                .map(|q| format!("({}[{}])", q.property, q.value).to_lowercase());
            let value = shown(&fact.value) + &details.collect::<String>();
            match self.record.shape {
                Shape::Attributes => format!("{}[{value}]", property.to_lowercase()),
                Shape::Triples => {
                    let (property, subject) = (property_words(property), shown(&fact.subject));
                    format!("{property}({subject}[{value}])")
                }
            }
        });
        let facts = facts.collect::<Vec<_>>().join(", ");
        let text = match &self.record.act {
            Some(act) => format!("{}({facts})", act.to_lowercase()),
            None => facts,
        };
        self.symbols(&text, treebank_line)
    }

    /// Each of these texts, with placeholders for the copied values if the symbols are words.
    pub fn targets(&self, texts: &[String]) -> Vec<Symbols> {
        let matcher = (self.unit == Unit::Word).then(|| Matcher::of(self.record));
        let target = |text: &String| {
            let replace =
                |matcher: &Matcher| matcher.replace(text, |value| self.placeholder(value), " ");
            self.symbols(
                matcher.as_ref().map(replace).as_ref().unwrap_or(text),
                treebank,
            )
        };
        texts.iter().map(target).collect()
    }

    fn symbols(&self, text: &str, tokenise: fn(&str) -> Vec<&str>) -> Symbols {
        let words = match self.unit {
            Unit::Word => tokenise(text),
            Unit::Character => text.split_whitespace().collect(),
        };
        let mut text = String::with_capacity(text.len() + words.len());
        for word in words {
            if !text.is_empty() {
                text.push(' ');
            }
            if self.unit == Unit::Word && self.value_of(word).is_some() {
                text.push_str(word);
            } else {
                text.extend(word.chars().flat_map(char::to_lowercase));
            }
        }
        let unit = self.unit;
        Symbols { text, unit }
    }

    /// Gives a model's output its spacing, capitals and values back.
    pub fn restore(&self, symbols: &[&str], capitals: &Capitals) -> String {
        let plain = |value| plain_value(value, self.record.shape);
        // Each value hides behind one private-use character while the capitals are put in.
        let text = match self.unit {
            Unit::Word => {
                let marks: Vec<_> = (0..self.slots.len()).map(|s| mark(s).to_string()).collect();
                join_tokens(symbols.iter().map(|&symbol| {
                    let slot = self.slots.iter().position(|(name, _)| name == symbol);
                    slot.map_or(symbol, |slot| &marks[slot])
                }))
            }
            Unit::Character => {
                let mut spelt: Vec<_> = (self.slots.iter().enumerate())
                    .map(|(slot, &(_, value))| (plain(value).to_lowercase(), mark(slot)))
                    .collect();
                spelt.sort_by_key(|(value, _)| Reverse(value.len()));
                let hide = |text: String, (value, mark): &(String, char)| {
                    replace_words(&text, value, *mark)
                };
                spelt.iter().fold(symbols.concat(), hide)
            }
        };
        let values: Vec<_> = self.slots.iter().map(|&(_, value)| plain(value)).collect();
        capitals.restore_around(&text, &values)
    }
}

/// Replaces `words` wherever they are not part of a longer word.
fn replace_words(text: &str, words: &str, mark: char) -> String {
    let (mut replaced, mut done) = (String::new(), 0);
    for (at, _) in text.match_indices(words).filter(|_| !words.is_empty()) {
        let (before, after) = (&text[..at], &text[at + words.len()..]);
        if !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric) {
            replaced.push_str(&text[done..at]);
            replaced.push(mark);
            done = at + words.len();
        }
    }
    replaced + &text[done..]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::parse_mr;

    const MR: &str = "name[The Owl], eatType[pub], customer rating[5 out of 5], near[eBar Café]";

    #[test]
    fn words_get_placeholders_and_characters_do_not() {
        let record = parse_mr(MR).unwrap();
        let text = ["The Owl's  beer isn't bad. Try \"eBar Café\".".to_owned()];
        let (words, characters) = (Scheme::new(Unit::Word), Scheme::new(Unit::Character));
        let (words, characters) = (words.input(&record), characters.input(&record));
        assert_eq!(
            words.source().text,
            "name [ NAME ] , eattype [ pub ] , customer rating [ 5 out of 5 ] , near [ NEAR ]"
        );
        assert_eq!(
            words.targets(&text)[0].text,
            "NAME 's beer is n't bad . try `` NEAR '' ."
        );
        assert_eq!(characters.source().text, MR.to_lowercase());
        let symbols = characters.targets(&text).remove(0);
        assert_eq!(symbols.iter().nth(3), Some(" "));
        assert_eq!(symbols.iter().count(), text[0].chars().count() - 1);
    }

    #[test]
    fn triples_take_the_form_of_figure_1() {
        let record = Record::from_triples([
            ("Orta_Airfield", "cityServed", "Orta"),
            ("Orta", "isPartOf", "Piedmont"),
        ]);
        assert_eq!(
            Scheme::new(Unit::Word).input(&record).source().text,
            "city served ( AGENT-1 [ BRIDGE-1 ] ) , is part of ( BRIDGE-1 [ PATIENT-1 ] )"
        );
        assert_eq!(
            Scheme::new(Unit::Character).input(&record).source().text,
            "city served(orta airfield[orta]), is part of(orta[piedmont])"
        );
    }

    #[test]
    fn attributes_reach_the_model_in_the_order_and_spelling_of_training() {
        let seen = parse_mr(MR).unwrap();
        let scheme = Scheme::learn(Unit::Word, vec!["near".into()], std::slice::from_ref(&seen));
        let typed = "Near[X], customer_rating[5 out of 5], eat type[Pub], Name[Y]";
        let typed = parse_mr(typed).unwrap();
        assert_eq!(scheme.input(&typed).source(), scheme.input(&seen).source());
    }

    #[test]
    fn output_gets_its_values_capitals_and_spacing_back() {
        let (record, capitals) = (parse_mr(MR).unwrap(), Capitals::learn(["We eat Thai"]));
        let expected = "eBar Café isn't near The Owl. It is Thai.";
        let words: Vec<_> = "NEAR is n't near the NAME . it is thai ."
            .split(' ')
            .collect();
        let scheme = Scheme::new(Unit::Word);
        assert_eq!(scheme.input(&record).restore(&words, &capitals), expected);
        let scheme = Scheme::new(Unit::Character);
        let spelt = expected.to_lowercase();
        assert_eq!(
            scheme.input(&record).restore(&[&spelt], &capitals),
            expected
        );
    }
}
