//! Names that are the titles of an encyclopaedia's pages.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::name::without_disambiguation;
use super::subject::Subject;
use super::value::Form;
use crate::record::Shape;

/// Drops `(golfer)` from page titles, unless two things in the record would then have one name.
pub fn shorten_page_titles(subjects: &mut [Subject], shape: Shape) {
    let is_title = |written: &str| {
        shape == Shape::Triples && written.contains("_(") && !written.starts_with('"')
    };
    let mut titles: Vec<&mut Cow<str>> = Vec::new();
    let mut others: Vec<&str> = Vec::new();
    for subject in subjects {
        let is_page = subject.is_biography
            || subject.has_page_titles
            || subject
                .facts
                .first()
                .is_some_and(|known| is_title(&known.fact.subject));
        let values = subject
            .facts
            .iter_mut()
            .filter(|known| known.value.form == Form::Text);
        let values = values.map(|known| {
            (
                subject.has_page_titles || is_title(&known.fact.value),
                &mut known.value.text,
            )
        });
        for (is_page, text) in values.chain([(is_page, &mut subject.name)]) {
            if is_page && text.ends_with(')') {
                titles.push(text);
            } else if shape == Shape::Triples {
                others.push(text);
            }
        }
    }
    if titles.is_empty() {
        return;
    }
    let mut meanings: FxHashMap<&str, Option<&str>> = FxHashMap::default();
    for title in titles.iter().map(|title| &***title).chain(others) {
        let meaning = meanings
            .entry(without_disambiguation(title))
            .or_insert(Some(title));
        *meaning = meaning.filter(|meaning| *meaning == title);
    }
    let short_lengths: Vec<_> = (titles.iter())
        .map(|title| without_disambiguation(title))
        .map(|short| meanings[short].map(|_| short.len()))
        .collect();
    for (title, length) in titles.into_iter().zip(short_lengths) {
        if let Some(length) = length {
            title.to_mut().truncate(length);
        }
    }
}
