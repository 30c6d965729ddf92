//! Specifications as JSON. An object's keys tell which kind of phrase it is.

use std::fmt;

use serde::de::{self, Deserialize, Deserializer, MapAccess, Visitor};

use super::{
    AdjectivePhrase, Case, Clause, Date, Degree, NounPhrase, Phrase, Pronoun, Text, cardinal,
    join_list, ordinal, ordinal_words, with_separators,
};

pub(super) fn some_clauses<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Vec<Clause>, D::Error> {
    let clauses = Vec::deserialize(deserializer)?;
    if clauses.is_empty() {
        Err(de::Error::custom("a sentence needs at least one clause"))
    } else {
        Ok(clauses)
    }
}

/// Each kind of phrase: the key that names it, then the others that it may have.
const KINDS: [&[&str]; 9] = [
    &[
        "verb",
        "subject",
        "object",
        "tense",
        "complements",
        "subclauses",
        "indirect_object",
        "front_modifiers",
        "adverb",
        "form",
        "modal",
        "interrogative",
        "negated",
        "passive",
        "perfect",
        "progressive",
        "complementiser",
    ],
    &[
        "noun",
        "determiner",
        "plural",
        "adjectives",
        "possessor",
        "post_modifiers",
        "appositive",
        "relative",
        "restrictive",
        "pronominal",
        "gender",
    ],
    &["pronoun", "possessive"],
    &["adjective", "degree", "adverb"],
    &["preposition", "object"],
    &["coordinate", "conjunction"],
    &["number", "ordinal", "words"],
    &["date"],
    &["value"],
];

/// One of the keys in [`KINDS`], or `fact`, which any phrase may have.
struct Key(&'static str);

impl<'de> Deserialize<'de> for Key {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(KeyVisitor)
    }
}

struct KeyVisitor;

impl Visitor<'_> for KeyVisitor {
    type Value = Key;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a key")
    }

    fn visit_str<E: de::Error>(self, key: &str) -> Result<Key, E> {
        let known = || {
            KINDS
                .iter()
                .flat_map(|keys| keys.iter().copied())
                .chain(["fact"])
        };
        known().find(|known| *known == key).map(Key).ok_or_else(|| {
            let start: String = key.chars().take(40).collect();
            let nearest = known().min_by_key(|known| strsim::damerau_levenshtein(known, &start));
            E::custom(format!(
                "no phrase has the key `{start}`; did you mean `{}`?",
                nearest.unwrap_or_default()
            ))
        })
    }
}

/// Words, for which a bare JSON number will also do.
struct Words(Text);

impl<'de> Deserialize<'de> for Words {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Phrase::deserialize(deserializer)? {
            Phrase::Text(text) => Ok(Self(text)),
            _ => Err(de::Error::custom("expected words in quotes, not a phrase")),
        }
    }
}

/// Everything that an object may hold, before its kind is known.
#[derive(Default)]
struct Fields {
    /// The key that names the kind, and its words.
    head: Option<(&'static str, Text)>,
    clause: Clause,
    noun: NounPhrase,
    degree: Option<Degree>,
    items: Vec<Phrase>,
    conjunction: Option<Text>,
    possessive: bool,
    ordinal: bool,
    in_words: bool,
    fact: Option<usize>,
}

impl Fields {
    fn read<'de, M: MapAccess<'de>>(
        &mut self,
        key: &'static str,
        map: &mut M,
    ) -> Result<(), M::Error> {
        /// A `null` is the same as leaving the key out.
        fn value<'de, T: Deserialize<'de> + Default, M: MapAccess<'de>>(
            map: &mut M,
        ) -> Result<T, M::Error> {
            Ok(map.next_value::<Option<T>>()?.unwrap_or_default())
        }
        let words = |map: &mut M| Ok(map.next_value::<Option<Words>>()?.map(|words| words.0));
        let phrase = |map: &mut M| {
            Ok(map
                .next_value::<Option<Phrase>>()?
                .filter(|phrase| *phrase != Phrase::default()))
        };
        let Self { clause, noun, .. } = self;
        match key {
            "subject" => clause.subject = phrase(map)?,
            "object" => clause.object = phrase(map)?,
            "indirect_object" => clause.indirect_object = phrase(map)?,
            "complements" => clause.complements = value(map)?,
            "subclauses" => clause.subclauses = value(map)?,
            "front_modifiers" => clause.front_modifiers = value(map)?,
            "adverb" => clause.adverb = words(map)?,
            "tense" => clause.tense = value(map)?,
            "form" => clause.form = value(map)?,
            "modal" => clause.modal = words(map)?,
            "interrogative" => clause.interrogative = value(map)?,
            "negated" => clause.negated = value(map)?,
            "passive" => clause.passive = value(map)?,
            "perfect" => clause.perfect = value(map)?,
            "progressive" => clause.progressive = value(map)?,
            "complementiser" => clause.complementiser = words(map)?,
            "determiner" => noun.determiner = words(map)?,
            "plural" => noun.plural = value(map)?,
            "adjectives" => noun.adjectives = value(map)?,
            "possessor" => noun.possessor = phrase(map)?,
            "post_modifiers" => noun.post_modifiers = value(map)?,
            "appositive" => noun.appositive = phrase(map)?,
            "relative" => noun.relative = value(map)?,
            "restrictive" => noun.restrictive = value(map)?,
            "pronominal" => noun.pronominal = value(map)?,
            "gender" => noun.gender = value(map)?,
            "possessive" => self.possessive = value(map)?,
            "degree" => self.degree = value(map)?,
            "conjunction" => self.conjunction = words(map)?,
            "ordinal" => self.ordinal = value(map)?,
            "words" => self.in_words = value(map)?,
            "fact" => self.fact = value(map)?,
            "noun" => (self.head, noun.noun) = (Some((key, Text::default())), map.next_value()?),
            "coordinate" => {
                (self.head, self.items) = (Some((key, Text::default())), map.next_value()?)
            }
            _ => self.head = Some((key, map.next_value::<Words>()?.0)),
        }
        Ok(())
    }

    /// Reads an object, and checks that all its keys belong to one kind of phrase.
    fn from_map<'de, M: MapAccess<'de>>(mut map: M) -> Result<Self, M::Error> {
        let mut fields = Self::default();
        let mut possible = [true; KINDS.len()];
        while let Some(Key(key)) = map.next_key()? {
            for (is_possible, keys) in possible.iter_mut().zip(KINDS) {
                *is_possible = *is_possible && (key == "fact" || keys.contains(&key));
            }
            if !possible.contains(&true) {
                let cause = format!(
                    "`{key}` belongs to another kind of phrase than the keys before it; move it"
                );
                return Err(de::Error::custom(cause));
            }
            fields.read(key, &mut map)?;
        }
        if fields.head.is_none() {
            let kinds = KINDS
                .iter()
                .zip(possible)
                .filter(|(_, is_possible)| *is_possible);
            let names: Vec<_> = kinds.map(|(keys, _)| format!("`{}`", keys[0])).collect();
            return Err(de::Error::custom(format!(
                "this object needs {}",
                join_list(&names, "or")
            )));
        }
        Ok(fields)
    }

    fn into_clause(self) -> Result<Clause, String> {
        match self.head {
            Some(("verb", verb)) if verb.trim().is_empty() => {
                Err("`verb` is empty; give one, such as \"be\"".into())
            }
            Some(("verb", verb)) => Ok(Clause {
                verb,
                fact: self.fact,
                ..self.clause
            }),
            _ => Err("a clause needs a `verb`".into()),
        }
    }

    fn into_phrase(mut self) -> Result<Phrase, String> {
        let fact = self.fact.take();
        let phrase = match self.head.take().unwrap_or_default() {
            head @ ("verb", _) => Self {
                head: Some(head),
                ..self
            }
            .into_clause()?
            .into(),
            ("noun", _) => self.noun.into(),
            ("pronoun", word) => pronoun(word, self.possessive),
            ("adjective", adjective) => Phrase::Adjective(Box::new(AdjectivePhrase {
                adjective,
                degree: self.degree,
                adverb: self.clause.adverb,
            })),
            ("preposition", word) => self.clause.object.unwrap_or_default().after(word),
            ("coordinate", _) => {
                Phrase::Coordination(self.items, self.conjunction.unwrap_or("and".into()))
            }
            ("number", figures) => number(&figures, self.ordinal, self.in_words)?.into(),
            ("date", text) => match Date::parse(&text) {
                Some(date) => date.to_string().into(),
                None => return Err(format!("`{text}` is not a date; write it as 1981-05-04")),
            },
            (_, value) => Phrase::Value(value),
        };
        Ok(match fact {
            Some(fact) => phrase.saying(fact),
            None => phrase,
        })
    }
}

fn pronoun(word: Text, possessive: bool) -> Phrase {
    let as_case = |case| Pronoun::parse_as(&word, case);
    match Pronoun::parse(&word).or_else(|| as_case(Case::Determiner)) {
        Some(pronoun) if possessive => Phrase::Possessive(pronoun),
        Some(pronoun) => Phrase::Pronoun(pronoun),
        None => (as_case(Case::Possessive).map(Phrase::Possessive))
            .or_else(|| as_case(Case::Reflexive).map(Phrase::Reflexive))
            .unwrap_or_else(|| Phrase::Text(word.clone())),
    }
}

fn number(figures: &str, is_ordinal: bool, in_words: bool) -> Result<String, String> {
    let whole = || {
        figures.parse().map_err(|_| {
            format!(
                "`{figures}` is not a whole number of 0 or more, so leave out `ordinal` and `words`"
            )
        })
    };
    Ok(match (is_ordinal, in_words) {
        (false, false) => with_separators(figures).into_owned(),
        (false, true) => cardinal(whole()?),
        (true, false) => ordinal(whole()?),
        (true, true) => ordinal_words(whole()?),
    })
}

struct PhraseVisitor;

impl<'de> Visitor<'de> for PhraseVisitor {
    type Value = Phrase;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("words in quotes, or a phrase such as {\"noun\": \"pub\"}")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Phrase, E> {
        Ok(text.to_owned().into())
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Phrase, E> {
        Ok(number.to_string().into())
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Phrase, E> {
        Ok(number.to_string().into())
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Phrase, E> {
        Ok(number.to_string().into())
    }

    fn visit_map<M: MapAccess<'de>>(self, map: M) -> Result<Phrase, M::Error> {
        Fields::from_map(map)?
            .into_phrase()
            .map_err(de::Error::custom)
    }
}

impl<'de> Deserialize<'de> for Phrase {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(PhraseVisitor)
    }
}

struct ClauseVisitor;

impl<'de> Visitor<'de> for ClauseVisitor {
    type Value = Clause;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a clause such as {\"subject\": \"Ann\", \"verb\": \"sing\"}")
    }

    fn visit_map<M: MapAccess<'de>>(self, map: M) -> Result<Clause, M::Error> {
        Fields::from_map(map)?
            .into_clause()
            .map_err(de::Error::custom)
    }
}

impl<'de> Deserialize<'de> for Clause {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(ClauseVisitor)
    }
}
