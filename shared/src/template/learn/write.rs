//! Chooses among the exact drafts and writes them as a pack that a person can edit.

use std::cmp::Reverse;
use std::fmt::Write;

use rustc_hash::{FxHashMap, FxHashSet};

use super::LearnOptions;
use super::draft::{Draft, Part, Saying, Slot};
use super::evidence::{Evidence, Standing, Suiting};
use crate::record::plain_value;
use crate::template::syntax::{VERSION, escaped_words, quoted, slot_name};
use crate::template::wording;

/// The most ways of saying the same facts that a pack gets.
const MOST_VARIANTS: usize = 3;
/// How often a sentence must occur if its words only often go with its facts.
const LEAST_LIKELY: usize = 3;
/// The most facts in a sentence that does not open a text.
const MOST_SLOTS: usize = 3;

/// The templates that say the same facts, the commonest first.
struct Family {
    /// Each slot, without the words that it is said in; sorted.
    slots: Vec<String>,
    variants: Vec<(String, usize)>,
    count: usize,
}

/// The pack's source, and how many templates it has.
pub(super) fn pack<'r>(
    drafts: &[(&'r Draft<'r>, Standing)],
    evidence: &Evidence<'r>,
    least_count: usize,
    options: &LearnOptions,
) -> (String, usize) {
    let chosen = |opens: bool| {
        let fits = |(draft, _): &&(&Draft, Standing)| match opens {
            true => draft.opens_text,
            false => draft.can_follow && draft.slots().count() <= MOST_SLOTS,
        };
        let families = families(drafts.iter().filter(fits).copied(), evidence, opens);
        choose(families, least_count, options.most_templates, opens)
    };
    let (texts, sentences) = (chosen(true), chosen(false));
    let mut source = format!("utter pack {VERSION}\n");
    let setting = |text: &str| escaped_words(text).replace('"', "\\\"");
    _ = writeln!(
        source,
        "summary: Learned from {}",
        setting(&options.data_name)
    );
    if let Some(licence) = &options.licence {
        _ = writeln!(source, "licence: {}", setting(licence));
    }
    let drafts = || drafts.iter().map(|&(draft, _)| draft);
    let about_people = drafts().filter(|draft| draft.is_about_a_person);
    let people: FxHashSet<_> = about_people.map(|draft| draft.record).collect();
    let records: FxHashSet<_> = drafts().map(|draft| draft.record).collect();
    if 4 * people.len() > records.len() {
        source += "person if: always\n";
    }
    source +=
        "\n# Openings. The one that needs the most of a record's properties is taken.\n[texts]\n";
    for (template, count) in texts.iter().flat_map(|family| &family.variants) {
        _ = writeln!(source, "# {}\n{template}", times(*count));
    }
    source += "\n# These say the remaining facts. They are tried from the top.\n[sentences]\n";
    for family in &sentences {
        let variants: Vec<_> = family
            .variants
            .iter()
            .map(|(text, _)| text.as_str())
            .collect();
        _ = match variants.as_slice() {
            [only] => writeln!(source, "# {}\n{only}", times(family.count)),
            _ => writeln!(
                source,
                "# {}\n{{{}}}",
                times(family.count),
                variants.join("\n  ~ ")
            ),
        };
    }
    let templates = texts
        .iter()
        .chain(&sentences)
        .map(|family| family.variants.len());
    (source, templates.sum())
}

fn times(count: usize) -> String {
    match count {
        1 => "Seen once".to_owned(),
        _ => format!("Seen {count} times"),
    }
}

fn families<'r>(
    drafts: impl Iterator<Item = (&'r Draft<'r>, Standing)>,
    evidence: &Evidence<'r>,
    opens: bool,
) -> Vec<Family> {
    let mut families = FxHashMap::<_, FxHashMap<_, (usize, Standing)>>::default();
    for (draft, standing) in drafts {
        let tests = draft
            .slots()
            .map(|(place, slot)| opening(draft, place, slot, Some(evidence)));
        let mut slots: Vec<_> = tests.collect();
        slots.sort_unstable();
        let variants = families.entry(slots).or_default();
        let template = template(draft, Some(evidence), opens);
        variants.entry(template).or_insert((0, standing)).0 += 1;
    }
    let family = |(slots, variants): (_, FxHashMap<String, _>)| {
        let trusted = variants
            .into_iter()
            .filter_map(|(template, (count, standing))| {
                (standing == Standing::Certain || count >= LEAST_LIKELY)
                    .then_some((template, count))
            });
        let mut variants: Vec<(String, usize)> = trusted.collect();
        variants.sort_unstable_by(|a, b| (b.1, a.0.len(), &a.0).cmp(&(a.1, b.0.len(), &b.0)));
        let commonest = variants.first()?.1;
        variants.retain(|&(_, count)| 2 * count > commonest);
        variants.truncate(MOST_VARIANTS);
        Some(Family {
            slots,
            count: variants.iter().map(|&(_, count)| count).sum(),
            variants,
        })
    };
    families.into_iter().filter_map(family).collect()
}

/// The commonest families, the fullest first. A sentence for a single fact is kept however rare.
fn choose(mut families: Vec<Family>, least_count: usize, most: usize, opens: bool) -> Vec<Family> {
    families.sort_unstable_by(|a, b| (b.count, &a.slots).cmp(&(a.count, &b.slots)));
    let mut room = most;
    families.retain_mut(|family| {
        let is_basic = !opens && family.slots.len() == 1 && !family.slots[0].contains("= \"");
        let common = family
            .variants
            .iter()
            .filter(|&&(_, count)| count >= least_count);
        let common = common.count().min(room);
        room -= common;
        family.variants.truncate(common.max(usize::from(is_basic)));
        family.count = family.variants.iter().map(|&(_, count)| count).sum();
        !family.variants.is_empty()
    });
    families.sort_by_key(|family| Reverse(family.slots.len()));
    families
}

/// A draft in the pack language. With `evidence`, slots take only the values that suit them.
pub(super) fn template<'r>(
    draft: &'r Draft<'r>,
    evidence: Option<&Evidence<'r>>,
    opens: bool,
) -> String {
    let mut template = String::new();
    for (place, part) in draft.parts.iter().enumerate() {
        match part {
            Part::Words(words) => template += &escaped_words(words),
            Part::Name if draft.name_is_subject && !opens => template += "<It>",
            Part::Name => template += "<subject>",
            Part::Pronoun(pronoun) => _ = write!(template, "<{pronoun}>"),
            Part::Slot(slot) => {
                let style = match &slot.saying {
                    Saying::Value => String::new(),
                    Saying::LowerCase => ": lower".to_owned(),
                    Saying::Words(words) => format!(": {}", quoted(words)),
                };
                _ = write!(
                    template,
                    "{}{style}>",
                    opening(draft, place, slot, evidence)
                );
            }
        }
    }
    // References may come as tokens: "Ann ( born 1990 ) sings ."
    for (loose, tight) in [
        ("( ", "("),
        (" )", ")"),
        (" , ", ", "),
        (" 's ", "'s "),
        (" an <", " a <"),
    ] {
        template = template.replace(loose, tight);
    }
    template.truncate(template.trim_end_matches(['.', ',', ' ']).len());
    if !template.ends_with('!') && !template.ends_with(".\"") {
        template.push('.');
    }
    if template.starts_with('#') {
        template.insert(0, '\\');
    }
    template
}

/// A slot up to its style: any condition before it, its property, and the values that it takes.
fn opening<'r>(
    draft: &'r Draft<'r>,
    place: usize,
    slot: &'r Slot,
    evidence: Option<&Evidence<'r>>,
) -> String {
    let property = slot_name(&slot.fact.property);
    let plain = plain_value(&slot.fact.value, draft.shape);
    let listed = |values: Vec<&str>| {
        values
            .into_iter()
            .map(slot_name)
            .collect::<Vec<_>>()
            .join(" | ")
    };
    let values = match (
        &slot.saying,
        evidence.map(|evidence| evidence.suiting(draft, place, slot)),
    ) {
        (Saying::Words(_), _) => quoted(&plain),
        (_, Some(Suiting::Only(values))) => listed(values),
        (_, Some(Suiting::AllBut(values))) => {
            return format!("<if not {property} = {}><{property}", listed(values));
        }
        (_, Some(Suiting::Any)) if wording::number(&plain).is_some() => "any number".to_owned(),
        (_, Some(Suiting::Any)) if wording::is_day(&plain) => "any date".to_owned(),
        _ => return format!("<{property}"),
    };
    format!("<{property} = {values}")
}
