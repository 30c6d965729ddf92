//! What stands between `<` and `>`.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::cursor::Stretch;
use crate::template::error::Fault;
use crate::template::pattern::Pattern;
use crate::template::property::{Key, Properties, folded};
use crate::template::tree::{About, Condition, Node, Reference, Sequence, Slot, Style};

const STYLES: [(&str, Style); 8] = [
    ("lower", Style::Lower),
    ("plural", Style::Plural),
    ("a", Style::Article),
    ("the", Style::The),
    ("or", Style::Or),
    ("one", Style::One),
    ("exact", Style::Exact),
    ("again", Style::Again),
];

/// The names that templates can use.
#[derive(Default)]
pub(super) struct Names {
    pub properties: Properties,
    pub asks_about_acts: bool,
    /// Whether any template has `<he>`, `<their>` or the like.
    pub speaks_of_people: bool,
    /// By folded name: the name as written, and the table's number.
    pub tables: FxHashMap<String, (String, usize)>,
    pub phrases: FxHashMap<String, (String, Arc<Sequence>)>,
}

fn written<T>(names: &FxHashMap<String, (String, T)>) -> Vec<&str> {
    let mut written: Vec<_> = names.values().map(|(name, _)| name.as_str()).collect();
    written.sort_unstable();
    written
}

impl Names {
    pub fn angle(&mut self, inside: Stretch) -> Result<Node, Fault> {
        let inside = inside.trim();
        if let Some(node) = keyword(inside) {
            let first = inside.text.split_whitespace().next().unwrap_or_default();
            let is_impersonal = |word: &&str| first.eq_ignore_ascii_case(word);
            self.speaks_of_people |= !["it", "its", "them", "subject", "also"]
                .iter()
                .any(is_impersonal);
            return Ok(node);
        }
        if let Some(condition) = inside.after_word("if") {
            return Ok(Node::Condition(self.condition(condition)?));
        }
        if let Some(name) = inside.after_word("use") {
            return match self.phrases.get(&folded(name.text)) {
                Some((_, phrase)) => Ok(Node::Phrase(Arc::clone(phrase))),
                None => {
                    let known = written(&self.phrases);
                    Err(Fault::unknown(name.range(), "phrase", name.text, known))
                }
            };
        }
        let (tested, styles) = inside.split_once(':');
        let (name, patterns) = test(tested)?;
        let property = self.property(name)?;
        let styles = styles.into_iter().flat_map(|styles| styles.split(','));
        let slot = Slot {
            property,
            patterns,
            styles: styles
                .map(|style| self.style(style))
                .collect::<Result<_, _>>()?,
        };
        let has_words = |style: &Style| matches!(style, Style::Words(_));
        if slot.patterns.is_empty() && slot.styles.iter().any(has_words) {
            return Err(inside.fault(
                "these words would be said whatever the value is",
                "name the values that they stand for, as in `<wifi = yes: \"has Wi-Fi\">`",
            ));
        }
        Ok(Node::Slot(slot))
    }

    /// `food`, `not food`, `several food` or `food = Thai | Indian`.
    pub fn condition(&mut self, text: Stretch) -> Result<Condition, Fault> {
        if text.text == "always" {
            return Ok(Condition::default());
        }
        let negated = text.after_word("not");
        let text = negated.unwrap_or(text);
        let several = text.after_word("several");
        let (name, patterns) = test(several.unwrap_or(text))?;
        Ok(Condition {
            about: match name.text {
                "the category" => About::Category,
                "the act" => {
                    self.asks_about_acts = true;
                    About::Act
                }
                _ => About::Property(self.property(name)?),
            },
            patterns,
            at_least: if several.is_some() { 2 } else { 1 },
            negated: negated.is_some(),
        })
    }

    pub fn property(&mut self, name: Stretch) -> Result<Key, Fault> {
        if name.text.is_empty() {
            return Err(name.fault(
                "a property's name is missing",
                "write it here, as in `<birth place>`",
            ));
        }
        if let Some(bar) = name.find(&['|']) {
            return Err(name.part(bar..bar + 1).fault(
                "a slot or condition names one property",
                "for one or the other, write `{<a> | <b>}`",
            ));
        }
        Ok(self.properties.intern(&name.plain(), name.range()))
    }

    fn style(&self, text: Stretch) -> Result<Style, Fault> {
        if text.is_quoted() && !text.plain().trim().is_empty() {
            return Ok(Style::Words(text.plain()));
        }
        let name = folded(text.text);
        if let Some(&(_, table)) = self.tables.get(&name) {
            return Ok(Style::Table(table));
        }
        let style = STYLES.into_iter().find(|(known, _)| *known == name);
        style.map(|(_, style)| style).ok_or_else(|| {
            let known = STYLES.map(|(name, _)| name).into_iter();
            let known = known.chain(written(&self.tables));
            let fault = Fault::unknown(text.range(), "style or table", text.text, known);
            fault.or_else("words to say go in double quotes")
        })
    }
}

/// A property's name, and the patterns after any `=`.
fn test(text: Stretch) -> Result<(Stretch, Vec<Pattern>), Fault> {
    let (name, values) = text.split_once('=');
    if name.text.ends_with('!') && values.is_some() {
        return Err(text.fault("there is no `!=`", "write `<if not property = value>`"));
    }
    Ok((name, values.map_or(Ok(Vec::new()), patterns)?))
}

/// Whether `<name>` would be read as something other than a slot, and so needs quotes.
pub(super) fn is_reserved(name: &str) -> bool {
    let name = Stretch::whole(name);
    let starts = |word: &&str| name.after_word(word).is_some();
    keyword(name).is_some()
        || ["if", "use", "not", "several", "any", "the"]
            .iter()
            .any(starts)
}

fn keyword(inside: Stretch) -> Option<Node> {
    const POSSESSIVES: [&str; 4] = ["its", "his", "her", "their"];
    let reference = match inside.text.to_lowercase().as_str() {
        "also" => return Some(Node::Also),
        "subject" => Reference::Name,
        "it" | "he" | "she" | "they" => Reference::Nominative,
        "him" | "them" => Reference::Objective,
        word if POSSESSIVES.contains(&word) => Reference::Possessive,
        _ => {
            let noun = POSSESSIVES.iter().find_map(|own| inside.after_word(own))?;
            let noun = noun.plain();
            let counted = noun.strip_suffix("(s)");
            Reference::Owned {
                noun: counted.unwrap_or(&noun).to_owned(),
                counted: counted.is_some(),
            }
        }
    };
    Some(Node::Reference(reference))
}

/// `Thai | * food | 1..5 | any number`.
pub(super) fn patterns(text: Stretch) -> Result<Vec<Pattern>, Fault> {
    text.split('|').map(pattern).collect()
}

fn pattern(text: Stretch) -> Result<Pattern, Fault> {
    if text.text.is_empty() {
        return Err(text.fault("a value is missing", "write it here, or `*` for any value"));
    }
    let bound = |number: &str, open: f64| match number.trim() {
        "" => Some(open),
        number => number.parse().ok(),
    };
    let range = text
        .text
        .split_once("..")
        .and_then(|(low, high)| Some(bound(low, f64::NEG_INFINITY)?..=bound(high, f64::INFINITY)?));
    let parts: Vec<_> = text.pieces('*').map(Stretch::plain).collect();
    Ok(match (range, text.text) {
        (Some(range), _) if range.is_empty() => {
            return Err(text.fault("no number is in this range", "put the lower end first"));
        }
        (Some(range), _) => Pattern::Within(range),
        (_, "any number") => Pattern::AnyNumber,
        (_, "any date") => Pattern::AnyDate,
        _ if parts.len() > 1 => Pattern::Starred(parts),
        _ => Pattern::Exactly(text.plain().to_lowercase()),
    })
}
