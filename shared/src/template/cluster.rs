//! Groups records by the cosine similarity of their properties (Poulter 2019, section 3.3).

use std::cmp::Reverse;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::learn::delexicalised;
use crate::check::Checker;
use crate::record::Record;

/// Past this many clusters no more are opened, which keeps the time linear.
const MOST_CLUSTERS: usize = 2_000;
/// How many of a cluster's records are read for its typical sentences.
const SAMPLE: usize = 1_000;

#[derive(Clone, Copy, Debug)]
pub struct ClusterOptions {
    /// How alike a record must be to a cluster's commonest set of properties, from 0 to 1.
    pub similarity: f64,
    /// How many of the largest clusters to give.
    pub clusters: usize,
    /// How many sentences to give for each.
    pub sentences: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct Cluster {
    pub records: usize,
    /// The most frequent first.
    pub properties: Vec<Counted>,
    /// From the references, with slots in place of values; the most typical first.
    pub sentences: Vec<Counted>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Counted {
    pub text: String,
    pub count: usize,
}

/// The records that have one set of properties, sorted.
type Kind<'r> = (Vec<&'r str>, Vec<&'r Record>);

/// The largest clusters, the largest first.
pub fn cluster(records: &[Record], checker: &Checker, options: ClusterOptions) -> Vec<Cluster> {
    let mut clusters = gather(kinds(records), options.similarity);
    let size = |kinds: &[Kind]| kinds.iter().map(|(_, alike)| alike.len()).sum::<usize>();
    clusters.sort_by_cached_key(|kinds| Reverse(size(kinds)));
    clusters.truncate(options.clusters);
    let describe = |kinds: Vec<Kind>| {
        let mut properties = FxHashMap::<_, usize>::default();
        for (names, alike) in &kinds {
            for &name in names {
                *properties.entry(name.to_owned()).or_default() += alike.len();
            }
        }
        let members = kinds.iter().flat_map(|(_, alike)| alike.iter().copied());
        let sample: Vec<_> = members.step_by(size(&kinds).div_ceil(SAMPLE)).collect();
        Cluster {
            records: size(&kinds),
            properties: ranked(properties, |_| 0),
            sentences: typical_sentences(&sample, checker, options.sentences),
        }
    };
    clusters.into_iter().map(describe).collect()
}

/// The commonest first.
fn kinds(records: &[Record]) -> Vec<Kind<'_>> {
    let mut kinds = FxHashMap::<_, Vec<_>>::default();
    for record in records {
        let mut names: Vec<_> = record.facts.iter().map(|f| f.property.as_str()).collect();
        names.sort_unstable();
        names.dedup();
        kinds.entry(names).or_default().push(record);
    }
    let mut kinds: Vec<_> = kinds.into_iter().collect();
    kinds.sort_unstable_by(|a, b| (b.1.len(), &a.0).cmp(&(a.1.len(), &b.0)));
    kinds
}

/// Each kind joins the cluster whose first kind is most like it, or else opens one.
fn gather(kinds: Vec<Kind<'_>>, similarity: f64) -> Vec<Vec<Kind<'_>>> {
    let mut clusters: Vec<Vec<Kind>> = Vec::new();
    let mut clusters_with = FxHashMap::<_, Vec<usize>>::default();
    let mut shared = Vec::new();
    for kind in kinds {
        shared.clear();
        shared.resize(clusters.len(), 0_u32);
        for &cluster in kind
            .0
            .iter()
            .filter_map(|name| clusters_with.get(name))
            .flatten()
        {
            shared[cluster] += 1;
        }
        let cosines = clusters.iter().zip(&shared).map(|(cluster, &shared)| {
            f64::from(shared) / ((cluster[0].0.len() * kind.0.len()).max(1) as f64).sqrt()
        });
        let nearest = cosines.enumerate().rev().max_by(|a, b| a.1.total_cmp(&b.1));
        match nearest {
            Some((place, cosine)) if cosine >= similarity => clusters[place].push(kind),
            _ if clusters.len() < MOST_CLUSTERS => {
                for &name in &kind.0 {
                    clusters_with.entry(name).or_default().push(clusters.len());
                }
                clusters.push(vec![kind]);
            }
            _ => {}
        }
    }
    clusters
}

/// The commonest sentences. Among equals, those made of the cluster's commonest words come first.
fn typical_sentences(records: &[&Record], checker: &Checker, most: usize) -> Vec<Counted> {
    let sentences: Vec<_> = records
        .par_iter()
        .flat_map_iter(|r| delexicalised(r, checker))
        .collect();
    let mut counts = FxHashMap::<_, usize>::default();
    let mut words = FxHashMap::<_, usize>::default();
    for sentence in &sentences {
        *counts.entry(sentence.clone()).or_default() += 1;
        for word in sentence.split(' ') {
            *words.entry(word).or_default() += 1;
        }
    }
    let mean_frequency = |sentence: &str| {
        let total: usize = sentence.split(' ').map(|word| words[word]).sum();
        total / sentence.split(' ').count()
    };
    let mut typical = ranked(counts, mean_frequency);
    typical.truncate(most);
    typical
}

fn ranked(counts: FxHashMap<String, usize>, tie_break: impl Fn(&str) -> usize) -> Vec<Counted> {
    let counted = counts
        .into_iter()
        .map(|(text, count)| Counted { text, count });
    let mut counted: Vec<_> = counted.collect();
    counted.sort_by_cached_key(|c| (Reverse((c.count, tie_break(&c.text))), c.text.clone()));
    counted
}
