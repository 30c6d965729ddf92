//! Frames: ways to say a property, each with the conditions under which it fits.
//!
//! `data/properties.txt` describes how they are written.

use crate::english::{Tense, VerbForm, indefinite_article, known_verb};
use crate::rules::kind::Kind;
use crate::rules::vocabulary::{first_word, is_participle};

/// What a frame's words do in a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// What the subject is: `a backpack`.
    Class,
    /// Goes before the class: `green`.
    Modifier,
    /// A verb and what follows it: `weighs 1.2 kg`.
    Predicate,
    /// A noun that the subject has: `its CEO is Ida Berg`.
    Attribute,
    /// The value is a sentence already.
    Verbatim,
}

/// A condition on the value or the subject.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guard {
    Flag,
    Nothing,
    Indifferent,
    Count,
    Number,
    Year,
    Date,
    Text,
    Sentence,
    Grade,
    Adjective,
    Colour,
    Nationality,
    Country,
    Position,
    Noun,
    Common,
    Many,
    Game,
    Title,
    Word,
    Sole,
    Named,
    Ended,
    Sited,
    Kind(Kind),
    /// Any subject but a person.
    Thing,
}

impl Guard {
    fn parse(word: &str) -> Option<Self> {
        Some(match word {
            "flag" => Self::Flag,
            "nothing" => Self::Nothing,
            "indifferent" => Self::Indifferent,
            "count" => Self::Count,
            "number" => Self::Number,
            "year" => Self::Year,
            "date" => Self::Date,
            "text" => Self::Text,
            "sentence" => Self::Sentence,
            "grade" => Self::Grade,
            "adjective" => Self::Adjective,
            "colour" => Self::Colour,
            "nationality" => Self::Nationality,
            "country" => Self::Country,
            "noun" => Self::Noun,
            "common" => Self::Common,
            "many" => Self::Many,
            "game" => Self::Game,
            "title" => Self::Title,
            "word" => Self::Word,
            "named" => Self::Named,
            "sole" => Self::Sole,
            "ended" => Self::Ended,
            "sited" => Self::Sited,
            "position" => Self::Position,
            "thing" => Self::Thing,
            _ => Self::Kind(Kind::parse(word)?),
        })
    }
}

/// How the value is worded.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Slot {
    /// The frame is true or false as a whole.
    Absent,
    /// As it is, with `the` if it is a name that needs it.
    #[default]
    Name,
    Bare,
    /// In lower case if its words are ordinary ones.
    Common,
    /// In lower case, since it cannot be a name.
    Lower,
    /// With `a` too, if it can be counted.
    Indefinite,
    /// After the preposition of its time or place.
    Setting,
    /// The same, as one link of an address.
    Place,
    /// After `by`, which is then not in the frame's words, so that a time can follow the same verb.
    Agent,
    /// With this noun after it, unless it has a unit.
    Count(String),
    /// Without this last word: `English language`.
    Without(String),
    Quoted,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    pub guards: Vec<Guard>,
    /// The words as written, which identify the frame.
    pub pattern: String,
    pub role: Role,
    pub adverb: Option<&'static str>,
    pub modal: Option<String>,
    /// In its base form.
    pub verb: String,
    pub tense: Tense,
    pub perfect: bool,
    /// Stays in the present even for the dead: `is buried`.
    pub timeless: bool,
    /// Between the verb and the value; for an attribute, its noun.
    pub before: String,
    /// Whether `a` comes right before the value.
    pub article: bool,
    pub slot: Slot,
    pub after: String,
}

/// Stand-ins for signs of the frame language that occur in a user's property.
const ESCAPES: [(char, char); 4] = [
    ('{', '\u{e000}'),
    ('}', '\u{e001}'),
    ('|', '\u{e002}'),
    ('~', '\u{e003}'),
];

pub fn escape(words: &str) -> String {
    let escaped = |c| {
        ESCAPES
            .iter()
            .find(|(sign, _)| *sign == c)
            .map_or(c, |&(_, stand_in)| stand_in)
    };
    words.chars().map(escaped).collect()
}

/// Undoes [`escape`], and fits each `a` to the word after it.
fn finish(words: &str) -> String {
    let plain = |c| {
        ESCAPES
            .iter()
            .find(|(_, stand_in)| *stand_in == c)
            .map_or(c, |&(sign, _)| sign)
    };
    let words: String = words.chars().map(plain).collect();
    match words.strip_prefix("a ") {
        Some(rest) => format!("{} {rest}", indefinite_article(rest)),
        None => words,
    }
}

impl Frame {
    /// Reads frames that `|` separates. `noun` takes the place of `~`.
    pub fn parse_all<'a>(frames: &'a str, noun: &'a str) -> impl Iterator<Item = Self> + 'a {
        frames
            .split('|')
            .map(move |frame| Self::parse(frame.trim(), noun))
    }

    fn parse(frame: &str, noun: &str) -> Self {
        let guarded = frame.split_once(": ").and_then(|(guards, pattern)| {
            Some((
                guards.split(' ').map(Guard::parse).collect::<Option<_>>()?,
                pattern,
            ))
        });
        let (guards, pattern) = guarded.unwrap_or((Vec::new(), frame));
        let pattern = pattern.replace('~', noun);
        let (timeless, words) = pattern
            .strip_prefix("always ")
            .map_or((false, &*pattern), |words| (true, words));
        let adverb = ["first", "last", "originally"]
            .into_iter()
            .find(|adverb| first_word(words) == *adverb);
        let words = words[adverb.map_or(0, str::len)..].trim_start();
        let (first, mut rest) = words.split_once(' ').unwrap_or((words, ""));
        let role = match first {
            "a" => Role::Class,
            "modifier" => Role::Modifier,
            "its" => Role::Attribute,
            "verbatim" => Role::Verbatim,
            _ => Role::Predicate,
        };
        let is_modal = matches!(first, "can" | "could" | "may" | "must" | "should" | "will");
        let mut verb = if role == Role::Predicate { first } else { "is" };
        if is_modal {
            (verb, rest) = rest.split_once(' ').unwrap_or((rest, ""));
        }
        let participle = rest
            .split_once(' ')
            .filter(|(next, rest)| verb == "has" && is_participle(next) && rest.contains('{'));
        let perfect = participle.is_some();
        (verb, rest) = participle.unwrap_or((verb, rest));
        let (verb, tense) = match known_verb(verb) {
            _ if is_modal || perfect => (verb.into(), Tense::Present),
            Some((base, VerbForm::Past | VerbForm::PastParticiple)) => (base, Tense::Past),
            Some((base, _)) => (base, Tense::Present),
            None => (
                verb.into(),
                if verb.ends_with("ed") {
                    Tense::Past
                } else {
                    Tense::Present
                },
            ),
        };
        let parts = rest
            .split_once('{')
            .and_then(|(before, rest)| Some((before, rest.split_once('}')?)));
        let (before, slot, after) = match parts {
            Some((before, (slot, after))) => (before, Slot::parse(slot), after),
            None if role == Role::Predicate => (rest, Slot::Absent, ""),
            None => (rest, Slot::Name, ""),
        };
        let (before, slot) = match before.strip_suffix("by ") {
            Some(done) if slot == Slot::Name && done.ends_with(' ') && verb == "be" => {
                (done, Slot::Agent)
            }
            _ => (before, slot),
        };
        let article = role == Role::Predicate
            && slot != Slot::Absent
            && (before == "a " || before.ends_with(" a "));
        let before = if article {
            &before[..before.len() - 2]
        } else {
            before
        };
        Self {
            guards,
            role,
            adverb,
            modal: is_modal.then(|| first.to_owned()),
            verb: finish(&verb),
            tense,
            perfect,
            timeless,
            before: finish(if role == Role::Attribute {
                before.trim_end()
            } else {
                before
            }),
            article,
            slot,
            after: finish(after),
            pattern,
        }
    }
}

impl Slot {
    /// Whether values in this slot can follow one verb together: `was built by Ann in 1902 in Graz`.
    pub fn stacks(&self) -> bool {
        matches!(self, Self::Agent | Self::Setting | Self::Place)
    }

    fn parse(slot: &str) -> Self {
        match slot.split_once(' ').unwrap_or((slot, "")) {
            ("bare", _) => Self::Bare,
            ("common", _) => Self::Common,
            ("lower", _) => Self::Lower,
            ("a", _) => Self::Indefinite,
            ("in", _) => Self::Setting,
            ("place", _) => Self::Place,
            ("#", noun) => Self::Count(finish(noun)),
            ("without", word) => Self::Without(word.to_owned()),
            ("quoted", _) => Self::Quoted,
            _ => Self::Name,
        }
    }
}
