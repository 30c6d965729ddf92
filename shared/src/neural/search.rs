//! Beam search over a batch of inputs.

use super::constraint::Constraint;
use super::device::{DeviceError, Runner};
use super::layout::Layout;
use super::network::{Row, Stepper};
use super::vocabulary::{END, UNKNOWN};

/// More choices to take from the device where a constraint may refuse some.
const SPARE_CHOICES: usize = 6;

/// Under a constraint, a hypothesis this far behind the best is dropped, in nats. What is left of
/// a beam that the constraint has thinned would only ramble.
const MARGIN: f32 = 9.0;

/// Nor is a symbol taken whose log-probability is below this: the constraint would be forcing it.
const FLOOR: f32 = -5.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Source<'a> {
    pub symbols: &'a [u32],
    pub constraint: Option<&'a Constraint>,
}

impl<'a> From<&'a [u32]> for Source<'a> {
    fn from(symbols: &'a [u32]) -> Self {
        let constraint = None;
        Self {
            symbols,
            constraint,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Search {
    pub beam: usize,
    /// The most symbols in a text.
    pub max_length: usize,
    pub attention: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sequence {
    /// Without the end symbol.
    pub symbols: Vec<u32>,
    /// The mean log-probability of a symbol. The sum would favour short texts that drop facts.
    pub score: f32,
    /// False if the text was cut at the length limit.
    pub finished: bool,
    /// For each symbol, a weight for each input symbol; empty unless asked for.
    pub attention: Vec<Vec<f32>>,
}

/// A hypothesis: one symbol after an earlier node.
struct Node {
    parent: Option<usize>,
    symbol: u32,
    log_probability: f32,
    /// The entities named so far, under a constraint.
    named: u128,
    attention: Vec<f32>,
}

#[derive(Clone, Default)]
struct Beam {
    /// Each last node with its score.
    finished: Vec<(f32, usize)>,
    leader_finished: bool,
}

/// The sequences for each source, best first. Unfinished ones come only where none finished.
pub async fn beam_search(
    runner: &mut impl Runner,
    layout: &Layout,
    sources: &[Source<'_>],
    search: Search,
) -> Result<Vec<Vec<Sequence>>, DeviceError> {
    // Two spare choices, for the unknown symbol and for an end that comes too soon.
    let is_constrained = sources.iter().any(|source| source.constraint.is_some());
    let spare = 2 + usize::from(is_constrained) * SPARE_CHOICES;
    let choices = (search.beam + spare).min(layout.sizes.target_symbols);
    let symbols: Vec<_> = sources.iter().map(|source| source.symbols).collect();
    let mut stepper = Stepper::new(layout, &symbols, search.beam, choices, search.attention);
    let mut beams = vec![Beam::default(); sources.len()];
    let mut nodes: Vec<Node> = Vec::new();
    let start = |source| Row {
        source,
        parent: source,
        symbol: END,
    };
    let mut rows: Vec<_> = (0..sources.len()).map(start).collect();
    let mut tips: Vec<Option<usize>> = vec![None; rows.len()];
    let mut candidates: Vec<(f32, usize, u32)> = Vec::new();

    for length in 1..=search.max_length {
        let (program, shape) = stepper.step(&rows);
        let results = runner.run(program, shape).await?;
        let result = |row: usize| results[row * shape.stride..][..shape.cols].split_at(2 * choices);
        let (mut next_rows, mut next_tips, mut first) = (Vec::new(), Vec::new(), 0);
        for group in rows.chunk_by(|a, b| a.source == b.source) {
            let (source, own) = (group[0].source, first..first + group.len());
            first = own.end;
            candidates.clear();
            let constraint = sources[source].constraint;
            let named_by = |nodes: &[Node], row: usize, symbol| match constraint {
                Some(constraint) => {
                    constraint.step(tips[row].map_or(0, |tip| nodes[tip].named), symbol)
                }
                None => Some(0),
            };
            for row in own {
                let so_far = tips[row].map_or(0.0, |tip| nodes[tip].log_probability);
                let choices = (result(row).0.as_chunks().0.iter())
                    .take_while(|pair| constraint.is_none() || pair[0] >= FLOOR)
                    .map(|&[log_probability, id]| (so_far + log_probability, row, id as u32))
                    .filter(|&(total, _, id)| total.is_finite() && is_allowed(layout, id, length))
                    .filter(|&(_, _, id)| named_by(&nodes, row, id).is_some());
                keep_best(&mut candidates, choices, search.beam);
            }
            let (beam, kept) = (&mut beams[source], next_rows.len());
            if let (Some(_), Some(&(best, ..))) = (constraint, candidates.first()) {
                let ended = beam
                    .finished
                    .iter()
                    .map(|&(_, node)| nodes[node].log_probability);
                let bar = ended.fold(best, f32::max)
                    - MARGIN * (search.beam as f32 / 5.0).max(1.0).sqrt();
                candidates.retain(|candidate| candidate.0 >= bar);
            }
            for (rank, &(log_probability, parent, symbol)) in candidates.iter().enumerate() {
                let attention = result(parent).1.iter().take(symbols[source].len());
                if symbol == END {
                    (beam.finished).push((log_probability / length as f32, nodes.len()));
                    beam.leader_finished |= rank == 0;
                } else {
                    next_rows.push(Row {
                        source,
                        parent,
                        symbol,
                    });
                    next_tips.push(Some(nodes.len()));
                }
                nodes.push(Node {
                    parent: tips[parent],
                    symbol,
                    log_probability,
                    named: named_by(&nodes, parent, symbol).unwrap_or(0),
                    attention: attention.copied().collect(),
                });
            }
            if beam.leader_finished && beam.finished.len() >= search.beam {
                next_rows.truncate(kept);
                next_tips.truncate(kept);
            }
        }
        (rows, tips) = (next_rows, next_tips);
        if rows.is_empty() {
            break;
        }
    }

    let mut cut = vec![Vec::new(); sources.len()];
    for (row, &tip) in rows.iter().zip(tips.iter().flatten()) {
        cut[row.source].push((nodes[tip].log_probability / search.max_length as f32, tip));
    }
    let ranked = beams.into_iter().zip(cut).map(|(beam, cut)| {
        let mut ends = Some(beam.finished).filter(|f| !f.is_empty()).unwrap_or(cut);
        ends.sort_by(|a, b| b.0.total_cmp(&a.0));
        let best = ends.into_iter().take(search.beam);
        best.map(|(score, last)| trace(&nodes, score, last))
            .collect()
    });
    Ok(ranked.collect())
}

/// A text is never empty, and never says `<unk>`.
fn is_allowed(layout: &Layout, symbol: u32, length: usize) -> bool {
    (symbol as usize) < layout.sizes.target_symbols
        && symbol != UNKNOWN
        && (symbol != END || length > 1)
}

/// Merges sorted `choices` into the sorted `best`, keeping at most `beam`.
fn keep_best(
    best: &mut Vec<(f32, usize, u32)>,
    choices: impl Iterator<Item = (f32, usize, u32)>,
    beam: usize,
) {
    for choice in choices {
        let place = best.partition_point(|other| other.0 >= choice.0);
        if place == beam {
            break;
        }
        best.truncate(beam - 1);
        best.insert(place, choice);
    }
}

fn trace(nodes: &[Node], score: f32, last: usize) -> Sequence {
    let mut path: Vec<_> =
        std::iter::successors(Some(&nodes[last]), |node| Some(&nodes[node.parent?]))
            .filter(|node| node.symbol != END)
            .collect();
    path.reverse();
    let attention = path.iter().map(|node| node.attention.clone());
    Sequence {
        symbols: path.iter().map(|node| node.symbol).collect(),
        score,
        finished: nodes[last].symbol == END,
        attention: attention.filter(|weights| !weights.is_empty()).collect(),
    }
}
