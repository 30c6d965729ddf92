//! The check against published figures and people's ratings.

use std::fs;
use std::path::PathBuf;

use serde::Deserialize;
use statrs::statistics::{Data, OrderStatistics, RankTieBreaker, Statistics};

use super::{Checker, SlotErrors, slot_error_rate};
use crate::record::{ReadOptions, Record, read, read_outputs};

fn corpus(path: &str) -> Option<Vec<u8>> {
    let folder = PathBuf::from(std::env::var_os("UTTER_DATA")?);
    Some(fs::read(folder.join(path)).unwrap())
}

#[test]
fn slot_error_rates_are_near_the_published_ones() {
    let Some(inputs) = corpus("e2e/testset_w_refs.csv") else {
        return;
    };
    let data = read("testset_w_refs.csv", &inputs, &ReadOptions::default()).unwrap();
    for (system, published) in [
        ("tuda", 0.0),
        ("slug", 1.26),
        ("tgen", 3.56),
        ("harv", 10.43),
    ] {
        let name = format!("outputs/e2e/primary/{system}.tsv");
        let outputs = read_outputs(&name, &corpus(&name).unwrap(), &data).unwrap();
        let rate = slot_error_rate(&outputs, &data.records);
        println!("{system}: {rate:.2}, published {published:.2}");
        assert!((rate - published).abs() <= 0.7);
    }
}

#[derive(Deserialize)]
struct Rating {
    mr: String,
    team: String,
    text: String,
    /// The organisers' sentence BLEU.
    bleu: f64,
    semantics: f64,
}

fn pearson(a: &[f64], b: &[f64]) -> f64 {
    a.covariance(b) / (a.std_dev() * b.std_dev())
}

fn spearman(a: &[f64], b: &[f64]) -> f64 {
    let ranks = |values: &[f64]| Data::new(values.to_vec()).ranks(RankTieBreaker::Average);
    pearson(&ranks(a), &ranks(b))
}

/// Minus the text's slot error rate, so that higher is better.
fn soundness(rating: &Rating) -> f64 {
    let record = Record::from_triples(rating.mr.split("<br>").map(|triple| {
        let parts: Vec<_> = triple.splitn(3, " | ").collect();
        (parts[0], parts[1], parts[2])
    }));
    -SlotErrors::of(&record, &Checker::shipped().check(&record, &rating.text)).rate()
}

#[test]
fn findings_track_peoples_ratings_better_than_bleu() {
    let Some(file) = corpus("outputs/webnlg2017/human_ratings/all_data_final_averaged.csv") else {
        return;
    };
    let ratings: Vec<Rating> = csv::Reader::from_reader(&*file)
        .deserialize()
        .map(Result::unwrap)
        .collect();
    // The team `webnlg` is the references, whose BLEU against themselves is 1.
    for (texts, left_out) in [("systems", "webnlg"), ("systems and references", "")] {
        let kept = || ratings.iter().filter(|rating| rating.team != left_out);
        let people: Vec<_> = kept().map(|rating| rating.semantics).collect();
        let check: Vec<_> = kept().map(soundness).collect();
        let bleu: Vec<_> = kept().map(|rating| rating.bleu).collect();
        for (name, correlate) in [
            ("Pearson", pearson as fn(&[f64], &[f64]) -> f64),
            ("Spearman", spearman),
        ] {
            let (check, bleu) = (correlate(&check, &people), correlate(&bleu, &people));
            println!(
                "{} texts of {texts}, {name}: check {check:.3}, BLEU {bleu:.3}",
                people.len()
            );
            assert!(check > bleu);
        }
    }
}
