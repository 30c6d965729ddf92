//! The matcher against the references marked in the enriched WebNLG corpus.

use std::fs;
use std::ops::Range;
use std::path::Path;

use roxmltree::{Document, Node};

use super::entities;
use crate::record::Record;

/// A marked reference, placed among the text's letters and digits.
struct Marked<'a> {
    entity: &'a str,
    kind: &'a str,
    letters: Range<usize>,
}

#[derive(Default)]
struct Tally {
    right: usize,
    all: usize,
}

impl Tally {
    fn add(&mut self, is_right: bool) {
        self.right += usize::from(is_right);
        self.all += 1;
    }

    fn percent(&self) -> f64 {
        100.0 * self.right as f64 / self.all as f64
    }
}

#[derive(Default)]
struct Scores {
    /// Mentions that overlap a marked reference to the same entity.
    precision: Tally,
    /// References marked as names that a mention of the same entity overlaps.
    recall: Tally,
    /// Entities with any marked reference in a text, of which at least one is found.
    entity_recall: Tally,
}

fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).collect()
}

fn tagged<'a>(node: Node<'a, 'a>, tag: &'a str) -> impl Iterator<Item = Node<'a, 'a>> {
    node.descendants()
        .filter(move |node| node.has_tag_name(tag))
}

/// The corpus gives no offsets, so each reference is placed nearest to where its template puts it.
fn marked<'a>(lex: Node<'a, 'a>, text: &str) -> Vec<Marked<'a>> {
    let text = letters(text);
    let mut template = tagged(lex, "template")
        .find_map(|node| node.text())
        .unwrap_or("");
    let mut expected = 0;
    let place = |reference: Node<'a, 'a>| {
        let said = letters(reference.text()?);
        if let Some((before, after)) = template.split_once(reference.attribute("tag")?) {
            expected += letters(before).len();
            template = after;
        }
        let starts = text.match_indices(&said).map(|(start, _)| start);
        let start = starts.min_by_key(|start| start.abs_diff(expected))?;
        expected = start + said.len();
        Some(Marked {
            entity: reference.attribute("entity")?,
            kind: reference.attribute("type")?,
            letters: start..expected,
        })
    };
    tagged(lex, "reference").filter_map(place).collect()
}

fn score_text(record: &Record, text: &str, marked: &[Marked], scores: &mut Scores) {
    let offset = |byte: usize| letters(&text[..byte]).len();
    let mentions = entities(record, text);
    let agree = |mention: &super::Mention, marked: &Marked| {
        mention.value.trim_matches('"') == marked.entity.trim_matches('"')
            && offset(mention.range.start) < marked.letters.end
            && marked.letters.start < offset(mention.range.end)
    };
    let is_found = |marked: &Marked| mentions.iter().any(|mention| agree(mention, marked));
    for mention in &mentions {
        scores
            .precision
            .add(marked.iter().any(|marked| agree(mention, marked)));
    }
    for (index, reference) in marked.iter().enumerate() {
        if reference.kind == "name" {
            scores.recall.add(is_found(reference));
        }
        let is_same = |other: &&Marked| other.entity == reference.entity;
        if !marked[..index].iter().any(|other| is_same(&other)) {
            scores
                .entity_recall
                .add(marked.iter().filter(is_same).any(is_found));
        }
    }
}

fn score_folder(folder: &Path, scores: &mut Scores) {
    for path in fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        if path.is_dir() {
            score_folder(&path, scores);
            continue;
        }
        let source = fs::read_to_string(&path).unwrap();
        let document = Document::parse(&source).unwrap();
        for entry in tagged(document.root(), "entry") {
            let record = Record::from_triples(tagged(entry, "mtriple").filter_map(|triple| {
                let mut parts = triple.text()?.splitn(3, " | ");
                Some((parts.next()?, parts.next()?, parts.next()?))
            }));
            for lex in tagged(entry, "lex") {
                let text = tagged(lex, "text")
                    .find_map(|node| node.text())
                    .unwrap_or("");
                let marked = marked(lex, text);
                if !marked.is_empty() {
                    score_text(&record, text, &marked, scores);
                }
            }
        }
    }
}

#[test]
fn mentions_agree_with_the_enriched_corpus() {
    let Some(data) = std::env::var_os("UTTER_DATA") else {
        return;
    };
    let mut scores = Scores::default();
    score_folder(
        &Path::new(&data).join("webnlg2017-enriched/dev"),
        &mut scores,
    );
    for (name, tally) in [
        ("precision", &scores.precision),
        ("recall of names", &scores.recall),
        ("recall of entities", &scores.entity_recall),
    ] {
        println!("{name}: {:.1}% of {}", tally.percent(), tally.all);
    }
    assert!(scores.precision.percent() >= 95.0);
    assert!(scores.recall.percent() >= 95.0);
}
