//! Beam search for the likeliest plans. Seven triples have millions, so none is enumerated.

use super::Plan;
use super::graph::Graph;
use super::planner::{
    Habits, LONGEST_PATTERN, Planner, Sequence, Share, Tie, bit, ends, is_nested,
};

const BEAM: usize = 24;
/// How much a fact's place in the graph counts beside its property.
const TIE_WEIGHT: f32 = 0.5;
/// Two properties that met this often are judged half by that, and half by their order at large.
const SELDOM: f32 = 30.0;

#[derive(Clone, Default)]
struct Draft {
    /// Each as a place in the list of facts, with whether it opens a sentence and is backward.
    steps: Vec<(usize, bool, bool)>,
    said: u128,
    named: u128,
    /// The entities of the sentence in hand.
    in_sentence: u128,
    pattern: String,
    score: f32,
}

/// The planner's counts for the facts of one record.
struct Search<'a> {
    planner: &'a Planner,
    graph: &'a Graph<'a>,
    facts: &'a [usize],
    habits: Vec<&'a Habits>,
    sequences: Vec<Vec<Sequence>>,
    /// The log-probability that one fact comes anywhere before another.
    precedes: Vec<Vec<f32>>,
}

impl Planner {
    /// Up to `count` plans for these facts, best first, each with its log-probability.
    pub fn search(&self, graph: &Graph, facts: &[usize], count: usize) -> Vec<(Plan, f32)> {
        let unknown = Habits::default();
        let property = |&fact: &usize| &graph.links[fact].property;
        let habits: Vec<_> = (facts.iter())
            .map(|fact| self.properties.get(property(fact)).unwrap_or(&unknown))
            .collect();
        let sequences: Vec<Vec<_>> = (habits.iter())
            .map(|habits| {
                let sequence = |fact| {
                    habits
                        .before
                        .get(property(fact))
                        .copied()
                        .unwrap_or_default()
                };
                facts.iter().map(sequence).collect()
            })
            .collect();
        let precedes = |a: usize, b: usize| {
            let (first, second) = (sequences[a][b].0, sequences[b][a].0);
            Share(first, first.saturating_add(second)).near(0.5).ln()
        };
        let all = 0..facts.len();
        let search = Search {
            planner: self,
            graph,
            facts,
            precedes: (all
                .clone()
                .map(|a| all.clone().map(|b| precedes(a, b)).collect()))
            .collect(),
            habits,
            sequences,
        };
        let mut drafts = vec![Draft {
            pattern: format!("{}:", facts.len()),
            ..Draft::default()
        }];
        for _ in facts {
            drafts = search.extend(&drafts, BEAM.max(count));
        }
        let mut plans: Vec<_> = drafts.iter().map(|draft| search.finish(draft)).collect();
        plans.sort_by(|a, b| b.1.total_cmp(&a.1));
        plans.truncate(count);
        plans
    }
}

fn logit(probability: f32) -> f32 {
    (probability / (1.0 - probability)).ln()
}

fn chance(happens: bool, probability: f32) -> f32 {
    (if happens {
        probability
    } else {
        1.0 - probability
    })
    .ln()
}

impl Search<'_> {
    fn extend(&self, drafts: &[Draft], beam: usize) -> Vec<Draft> {
        let mut steps = Vec::new();
        for draft in drafts {
            let last = draft.steps.last().map(|step| step.0);
            let last_fact = last.map(|last| self.facts[last]);
            for (next, order) in self.next_facts(draft, last) {
                let fact = self.facts[next];
                let tie = Tie::of(self.graph, last_fact, draft.named, fact);
                let breaks = last.map(|last| self.break_chance(draft, last, next, tie));
                let is_tied =
                    self.graph.is_table() || draft.in_sentence & ends(self.graph, fact) != 0;
                let by_tie = self.planner.backwards_by_tie[tie as usize].near(0.1);
                let turns = self.habits[next].backwards[usize::from(tie != Tie::None)];
                let turns = if tie == Tie::KnownObject {
                    by_tie
                } else {
                    turns.near(by_tie)
                };
                for opens in [false, true] {
                    let ending = match breaks {
                        Some(chance_of_break) if is_tied => chance(opens, chance_of_break),
                        _ if opens => 0.0,
                        _ => continue,
                    };
                    for is_backward in [false, true] {
                        if !(is_backward && self.graph.is_table()) {
                            let score = draft.score + order + ending + chance(is_backward, turns);
                            steps.push((score, draft, (next, opens, is_backward)));
                        }
                    }
                }
            }
        }
        steps.sort_by(|a, b| b.0.total_cmp(&a.0));
        let take = |&(score, draft, step): &(f32, &Draft, (usize, bool, bool))| {
            let (mut draft, (next, opens, _)) = (draft.clone(), step);
            let ends = ends(self.graph, self.facts[next]);
            if !draft.steps.is_empty() {
                draft.pattern.push(if opens { '.' } else { '-' });
            }
            draft.steps.push(step);
            draft.said |= bit(next);
            draft.named |= ends;
            draft.in_sentence = ends | if opens { 0 } else { draft.in_sentence };
            Draft { score, ..draft }
        };
        steps.iter().take(beam).map(take).collect()
    }

    /// Each fact that can come next, with its log-probability. A list keeps its order.
    fn next_facts(&self, draft: &Draft, last: Option<usize>) -> Vec<(usize, f32)> {
        let open: Vec<_> = (0..self.facts.len())
            .filter(|&at| draft.said & bit(at) == 0)
            .collect();
        let key = |at: usize| {
            let link = &self.graph.links[self.facts[at]];
            (link.subject, &link.property)
        };
        let is_first_of_list =
            |&&at: &&usize| open.iter().find(|&&o| key(o) == key(at)) == Some(&at);
        let weigh = |&next: &usize| {
            let fact = self.facts[next];
            let follows = match last {
                Some(last) => {
                    let tie = Tie::of(self.graph, Some(self.facts[last]), draft.named, fact);
                    let Sequence(before, directly, _) = self.sequences[last][next];
                    let by_tie = self.planner.ties[tie as usize].near(0.3);
                    Share(directly, before).near(by_tie).ln() + TIE_WEIGHT * by_tie.ln()
                }
                None => {
                    let is_nested = is_nested(self.graph, self.facts, fact);
                    let by_depth = self.planner.openings[usize::from(is_nested)].near(0.3);
                    self.habits[next].opens_text.near(by_depth).ln() + TIE_WEIGHT * by_depth.ln()
                }
            };
            // Where the two have seldom met, the order of each against the others decides.
            let met = last.map_or(self.habits[next].opens_text.1, |last| {
                self.sequences[last][next].0
            });
            let trust = SELDOM / (SELDOM + met as f32);
            let others = open.iter().filter(|&&other| other != next);
            (
                next,
                follows + trust * others.map(|&other| self.precedes[next][other]).sum::<f32>(),
            )
        };
        let mut weights: Vec<_> = open.iter().filter(is_first_of_list).map(weigh).collect();
        let most = weights
            .iter()
            .fold(f32::MIN, |most, weight| most.max(weight.1));
        let total = most + weights.iter().map(|w| (w.1 - most).exp()).sum::<f32>().ln();
        weights.iter_mut().for_each(|weight| weight.1 -= total);
        weights
    }

    /// Joins what the two properties say of a break with what the sentences' sizes say.
    fn break_chance(&self, draft: &Draft, last: usize, next: usize, tie: Tie) -> f32 {
        let all = self.planner.breaks_by_tie.iter();
        let overall = all
            .fold(Share::default(), |a, b| {
                Share(a.0.saturating_add(b.0), a.1.saturating_add(b.1))
            })
            .near(0.3);
        let by_tie = self.planner.breaks_by_tie[tie as usize].near(overall);
        let after_last = self.habits[last].ends_sentence.near(overall);
        let sigmoid = |x: f32| (1.0 / (1.0 + (-x).exp())).clamp(1e-4, 1.0 - 1e-4);
        let prior = sigmoid(logit(by_tie) + logit(after_last) - logit(overall));
        let Sequence(_, directly, across) = self.sequences[last][next];
        let by_pair = Share(across, directly).near(prior);
        let length = draft.steps.iter().rev().take_while(|step| !step.1).count() + 1;
        // Without a count, a sentence is the likelier to end the longer it is.
        let by_length = sigmoid(logit(overall) + 0.5 * (length as f32 - 1.0 / overall).max(0.0));
        let pattern = self.planner.patterns.get(&draft.pattern);
        let pattern = pattern.filter(|_| self.facts.len() <= LONGEST_PATTERN);
        let by_pattern = pattern.copied().unwrap_or_default().near(by_length);
        sigmoid(logit(by_pair) + logit(by_pattern) - logit(overall))
    }

    fn finish(&self, draft: &Draft) -> (Plan, f32) {
        let mut plan = Plan::default();
        for &(at, opens, is_backward) in &draft.steps {
            match plan.sentences.last_mut().filter(|_| !opens) {
                Some(sentence) => sentence.push(self.facts[at]),
                None => plan.sentences.push(vec![self.facts[at]]),
            }
            plan.backwards.extend(is_backward.then_some(self.facts[at]));
        }
        let counts = self
            .planner
            .directions
            .get(self.facts.len())
            .map_or(&[][..], Vec::as_slice);
        let alike = counts.get(plan.backwards.len()).copied().unwrap_or(0);
        let all = counts
            .iter()
            .fold(0, |sum: u32, &count| sum.saturating_add(count));
        let directions = Share(alike, all).near(0.5f32.powi(1 + plan.backwards.len() as i32));
        (plan, draft.score + directions.ln())
    }
}
