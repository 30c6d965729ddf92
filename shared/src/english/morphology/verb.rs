//! Verb forms.

use std::borrow::Cow;
use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::spelling::{doubled, ends_short, is_vowel, syllables, with_e_ending, with_s};
use super::{Agreement, Lexicon, Person};
use crate::english::{Sections, Tense};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VerbForm {
    Base,
    /// `writes`
    ThirdSingular,
    /// `wrote`
    Past,
    /// `written`
    PastParticiple,
    /// `writing`
    PresentParticiple,
}

struct Verbs {
    /// The past tense and the past participle.
    irregular: FxHashMap<&'static str, [&'static str; 2]>,
    /// The base of each irregular form.
    bases: FxHashMap<&'static str, &'static str>,
    regular: FxHashSet<&'static str>,
    doubling: FxHashSet<&'static str>,
    not_doubling: FxHashSet<&'static str>,
    keeping_e: FxHashSet<&'static str>,
    prefixes: Vec<&'static str>,
    onsets: FxHashSet<&'static str>,
    separable: FxHashSet<&'static str>,
}

static VERBS: LazyLock<Verbs> = LazyLock::new(|| {
    let data = Sections(include_str!("../data/verbs.txt"));
    let irregular: FxHashMap<_, _> = (data.pairs("irregular").into_iter())
        .map(|(base, forms)| (base, forms.split_once(' ').unwrap_or((forms, forms)).into()))
        .collect();
    let mut bases = data.pairs("other forms");
    bases.extend(
        irregular
            .iter()
            .flat_map(|(&base, forms): (_, &[_; 2])| forms.map(|form| (form, base))),
    );
    Verbs {
        irregular,
        bases,
        regular: data.set("regular"),
        doubling: data.set("doubling"),
        not_doubling: data.set("not doubling"),
        keeping_e: data.set("keeping e"),
        prefixes: data.entries("prefixes").collect(),
        onsets: data.set("onsets"),
        separable: data.set("separable"),
    }
});

impl Verbs {
    fn lists(&self, verb: &str) -> bool {
        self.irregular.contains_key(verb)
            || self.regular.contains(verb)
            || self.doubling.contains(verb)
    }

    /// The ways to read a verb as a prefix and another verb: `re` and `write`, `co-` and `star`.
    fn splits<'v>(&self, verb: &'v str) -> impl Iterator<Item = (&'v str, &'v str)> {
        let hyphen = verb.rfind('-').map(|at| at + 1);
        let prefixes = self
            .prefixes
            .iter()
            .filter(move |prefix| verb.starts_with(**prefix));
        hyphen
            .into_iter()
            .chain(prefixes.map(|prefix| prefix.len()))
            .map(|at| verb.split_at(at))
    }

    /// A prefix, which may be empty, and the irregular forms that follow it.
    fn irregular_forms<'v>(&self, verb: &'v str) -> Option<(&'v str, [&'static str; 2])> {
        if let Some(forms) = self.irregular.get(verb) {
            return Some(("", *forms));
        }
        if self.regular.contains(verb) {
            return None;
        }
        self.splits(verb)
            .find_map(|(prefix, root)| Some((prefix, *self.irregular.get(root)?)))
    }

    /// Whether the last consonant doubles, as it does after a stressed short vowel, and `l` after any.
    fn doubles(&self, verb: &str) -> bool {
        let is_short_syllable = |root: &str| {
            let onset = root.trim_end_matches(|c: char| !is_vowel(c as u8));
            syllables(root) == 1
                && self
                    .onsets
                    .contains(onset.trim_end_matches(['a', 'e', 'i', 'o', 'u']))
        };
        self.doubling.contains(verb)
            || ends_short(verb)
                && !self.not_doubling.contains(verb)
                && (syllables(verb) == 1
                    || verb.ends_with('l')
                    || (self.splits(verb))
                        .any(|(_, root)| self.doubling.contains(root) || is_short_syllable(root)))
    }

    fn regular_form(&self, verb: &str, form: VerbForm) -> String {
        let ends_in_hard_c = || verb.ends_with('c') && ends_short(&verb.replace('c', "k"));
        match form {
            VerbForm::Base => verb.to_owned(),
            VerbForm::ThirdSingular => match verb.as_bytes() {
                _ if self.not_doubling.contains(verb) && verb.ends_with(['o', 'h']) => {
                    [verb, "s"].concat()
                }
                [.., before, b'o'] if !is_vowel(*before) => [verb, "es"].concat(),
                [.., b'z'] if self.doubles(verb) => doubled(verb, "es"),
                _ => with_s(verb),
            },
            VerbForm::Past | VerbForm::PastParticiple if ends_in_hard_c() => [verb, "ked"].concat(),
            VerbForm::Past | VerbForm::PastParticiple => {
                with_e_ending(verb, "ed", self.doubles(verb))
            }
            VerbForm::PresentParticiple => match verb.as_bytes() {
                _ if self.keeping_e.contains(verb) => [verb, "ing"].concat(),
                [.., b'i', b'e'] => [&verb[..verb.len() - 2], "ying"].concat(),
                [.., b'e' | b'o' | b'y', b'e'] => [verb, "ing"].concat(),
                [.., b'e'] => [&verb[..verb.len() - 1], "ing"].concat(),
                _ if ends_in_hard_c() => [verb, "king"].concat(),
                _ if self.doubles(verb) => doubled(verb, "ing"),
                _ => [verb, "ing"].concat(),
            },
        }
    }

    /// The bases that would give `word` by the regular rules, the likeliest first.
    fn regular_bases(&self, word: &str) -> (VerbForm, Vec<String>) {
        let (form, stem) = match (word.strip_suffix("ed"), word.strip_suffix('s')) {
            (Some(stem), _) if stem.len() > 1 => (VerbForm::Past, stem),
            (_, Some(stem)) if stem.len() > 1 && !stem.ends_with(['s', 'u']) => (
                VerbForm::ThirdSingular,
                stem.strip_suffix('e').unwrap_or(stem),
            ),
            _ => return (VerbForm::Base, Vec::new()),
        };
        let shorter = stem
            .char_indices()
            .last()
            .map_or(stem, |(at, _)| &stem[..at]);
        let mut bases = vec![
            [shorter, "y"].concat(),
            shorter.to_owned(),
            stem.to_owned(),
            [stem, "e"].concat(),
        ];
        if ["ll", "ss", "ff", "zz", "ck"]
            .iter()
            .any(|end| stem.ends_with(end))
        {
            bases.swap(1, 2);
        } else if needs_silent_e(stem) {
            bases.swap(2, 3);
        }
        bases.retain(|base| self.regular_form(base, form) == word);
        (form, bases)
    }
}

/// Whether no verb is likely to end so: `serv`, `locat`, `handl`.
fn needs_silent_e(stem: &str) -> bool {
    match stem.as_bytes() {
        [.., b'c' | b'v' | b'u' | b'z' | b's'] => true,
        [.., before, b'g'] => *before != b'n',
        [.., before, b'l'] => !is_vowel(*before) && *before != b'r',
        [.., b'a' | b'u', b't'] | [.., b'i' | b'u', b'r' | b'd' | b'n' | b'm' | b'b'] => {
            ends_short(stem)
        }
        _ => false,
    }
}

/// The base and form of a common verb: `serves` is `serve` in the third person singular.
///
/// A word that is a base as well as another verb's past, as `found` is, counts as the base.
pub fn known_verb(word: &str) -> Option<(Cow<'_, str>, VerbForm)> {
    let verbs = &*VERBS;
    if verbs.lists(word) {
        return Some((word.into(), VerbForm::Base));
    }
    if let Some(&base) = verbs.bases.get(word) {
        let form = match verbs.irregular[base] {
            [_, participle] if participle == word => VerbForm::PastParticiple,
            [past, _] if past == word || word == "were" => VerbForm::Past,
            _ if word == "born" => VerbForm::PastParticiple,
            _ => VerbForm::ThirdSingular,
        };
        return Some((base.into(), form));
    }
    let (form, bases) = verbs.regular_bases(word);
    let form = if form == VerbForm::Past {
        VerbForm::PastParticiple
    } else {
        form
    };
    bases
        .into_iter()
        .find(|base| verbs.lists(base))
        .map(|base| (base.into(), form))
}

/// Whether a pronoun comes between verb and particle: `give it up`, but `look after it`.
pub fn is_separable(verb: &str, particle: &str) -> bool {
    VERBS.separable.contains(particle)
        || VERBS
            .separable
            .contains(format!("{verb} {particle}").as_str())
}

impl Lexicon {
    /// The base of a one-word verb that may be inflected.
    pub(crate) fn base_of<'a>(&'a self, word: &'a str) -> Cow<'a, str> {
        if self.verbs.contains_key(word) {
            return word.into();
        }
        if let Some((base, _)) = known_verb(word) {
            return base;
        }
        if VERBS.irregular_forms(word).is_some() || word.ends_with("eed") {
            return word.into();
        }
        let prefixed = VERBS
            .splits(word)
            .find_map(|(prefix, root)| Some([prefix, &known_verb(root)?.0].concat()));
        prefixed
            .or_else(|| VERBS.regular_bases(word).1.into_iter().next())
            .map_or(word.into(), Cow::Owned)
    }

    pub(crate) fn form_of_base<'a>(&'a self, base: &'a str, form: VerbForm) -> Cow<'a, str> {
        let index = match (base, form) {
            (_, VerbForm::Base) => return base.into(),
            ("be", VerbForm::ThirdSingular) => return "is".into(),
            ("have", VerbForm::ThirdSingular) => return "has".into(),
            (_, VerbForm::Past) => 0,
            (_, VerbForm::PastParticiple) => 1,
            _ => return VERBS.regular_form(base, form).into(),
        };
        if let Some(forms) = self.verbs.get(base) {
            return forms[index].as_str().into();
        }
        match VERBS.irregular_forms(base) {
            Some(("", forms)) => forms[index].into(),
            Some((prefix, forms)) => [prefix, forms[index]].concat().into(),
            None => VERBS.regular_form(base, form).into(),
        }
    }

    pub(crate) fn finite_form<'a>(
        &'a self,
        base: &'a str,
        tense: Tense,
        subject: Agreement,
    ) -> Cow<'a, str> {
        let person = (!subject.plural).then_some(subject.person);
        match (base, tense, person) {
            (_, Tense::Future, _) => ["will ", base].concat().into(),
            ("be", Tense::Present, Some(Person::First)) => "am".into(),
            ("be", Tense::Present, None | Some(Person::Second)) => "are".into(),
            ("be", Tense::Past, None | Some(Person::Second)) => "were".into(),
            (_, Tense::Past, _) => self.form_of_base(base, VerbForm::Past),
            (_, Tense::Present, Some(Person::Third)) => {
                self.form_of_base(base, VerbForm::ThirdSingular)
            }
            (_, Tense::Present, _) => base.into(),
        }
    }

    /// See [`inflect`](super::inflect).
    pub fn inflect<'a>(&'a self, verb: &'a str, form: VerbForm) -> Cow<'a, str> {
        self.with_particle(verb, |base| self.form_of_base(base, form).into_owned())
    }

    /// See [`conjugate`](super::conjugate).
    pub fn conjugate<'a>(
        &'a self,
        verb: &'a str,
        tense: Tense,
        subject: Agreement,
    ) -> Cow<'a, str> {
        self.with_particle(verb, |base| {
            self.finite_form(base, tense, subject).into_owned()
        })
    }

    fn with_particle<'a>(
        &'a self,
        verb: &'a str,
        form_of: impl Fn(&str) -> String,
    ) -> Cow<'a, str> {
        let (head, particle) = verb.split_at(verb.find(' ').unwrap_or(verb.len()));
        if head.is_empty() {
            return verb.into();
        }
        (form_of(&self.base_of(head)) + particle).into()
    }
}
