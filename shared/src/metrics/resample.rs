//! Bootstrap intervals (Koehn 2004), and the paired randomisation test (Riezler and Maxwell 2005).

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use rayon::prelude::*;

use super::evaluation::Evaluation;
use super::table::Figure;

/// Resamples summed in one pass over the rows, side by side in vector registers.
const BATCH: usize = 16;

/// Differences this close count as equal, since sums in another order round otherwise.
const ROUNDING: f64 = 1e-9;

#[derive(Clone, Copy, Debug)]
pub struct Resampling {
    /// With 0 there are no intervals and no tests.
    pub resamples: usize,
    pub seed: u64,
}

impl Default for Resampling {
    fn default() -> Self {
        Self {
            resamples: 1000,
            seed: 0,
        }
    }
}

impl Evaluation {
    /// For each system and metric, the score on some records with its 95% interval, and after the
    /// first system the probability of so large a difference from that one by chance.
    pub fn figures(&self, records: &[usize], resampling: Resampling) -> Vec<Vec<Figure>> {
        let totals: Vec<_> = (0..self.systems())
            .map(|system| self.sum(system, records.iter().copied()))
            .collect();
        let mut figures: Vec<Vec<_>> = totals
            .iter()
            .map(|sums| self.score_sums(sums).into_iter().map(Figure::new).collect())
            .collect();
        if resampling.resamples > 0 && records.len() > 1 {
            self.add_intervals(&mut figures, records, resampling);
            if self.systems() > 1 {
                self.add_tests(&mut figures, &totals, records, resampling);
            }
        }
        figures
    }

    fn add_intervals(
        &self,
        figures: &mut [Vec<Figure>],
        records: &[usize],
        resampling: Resampling,
    ) {
        let draw_with_replacement = |random: &mut Pcg32, times: &mut [u8]| {
            for _ in 0..times.len() {
                let drawn = &mut times[random.random_range(0..times.len() as u32) as usize];
                *drawn = drawn.saturating_add(1);
            }
        };
        let trials = self.resample(records, resampling, draw_with_replacement, |sums| {
            sums.iter().flat_map(|sums| self.score_sums(sums)).collect()
        });
        for (at, figure) in figures.iter_mut().flatten().enumerate() {
            let mut scores: Vec<f64> = trials.iter().map(|trial| trial[at]).collect();
            scores.sort_unstable_by(f64::total_cmp);
            let tail = scores.len() / 40;
            figure.interval = Some([scores[tail], scores[scores.len() - 1 - tail]]);
        }
    }

    /// If two systems are alike, swapping their texts for half of the records changes little.
    fn add_tests(
        &self,
        figures: &mut [Vec<Figure>],
        totals: &[Vec<f64>],
        records: &[usize],
        resampling: Resampling,
    ) {
        let toss_coins = |random: &mut Pcg32, swapped: &mut [u8]| {
            swapped.fill_with(|| u8::from(random.random::<bool>()))
        };
        let trials = self.resample(records, resampling, toss_coins, |swapped| {
            let scores = |own: usize, other: usize| {
                let parts = totals[own].iter().zip(&swapped[own]).zip(&swapped[other]);
                let sums: Vec<_> = parts
                    .map(|((total, given), taken)| total - given + taken)
                    .collect();
                self.score_sums(&sums)
            };
            (1..self.systems())
                .flat_map(|system| scores(0, system).into_iter().zip(scores(system, 0)))
                .map(|(baseline, score)| (score - baseline).abs())
                .collect()
        });
        let (baseline, others) = figures.split_at_mut(1);
        let pairs = others
            .iter_mut()
            .flat_map(|figures| figures.iter_mut().zip(&baseline[0]));
        for (at, (figure, baseline)) in pairs.enumerate() {
            let difference = (figure.value - baseline.value).abs() - ROUNDING;
            let as_large = trials
                .iter()
                .filter(|trial| trial[at] >= difference)
                .count();
            figure.p_value = Some((as_large + 1) as f64 / (trials.len() + 1) as f64);
        }
    }

    /// For each resample, weights the records by `draw`, and gives each system's sums to `judge`.
    fn resample(
        &self,
        records: &[usize],
        Resampling { resamples, seed }: Resampling,
        draw: impl Fn(&mut Pcg32, &mut [u8]) + Sync,
        judge: impl Fn(&[Vec<f64>]) -> Vec<f64> + Sync,
    ) -> Vec<Vec<f64>> {
        let mut seeds = Pcg32::seed_from_u64(seed);
        let generators: Vec<_> = (0..resamples)
            .map(|_| Pcg32::from_rng(&mut seeds))
            .collect();
        let run_batch = |generators: &[Pcg32]| -> Vec<Vec<f64>> {
            let mut weights = vec![[0; BATCH]; records.len()];
            let mut drawn = vec![0; records.len()];
            for (trial, random) in generators.iter().enumerate() {
                drawn.fill(0);
                draw(&mut random.clone(), &mut drawn);
                for (weights, &weight) in weights.iter_mut().zip(&drawn) {
                    weights[trial] = weight;
                }
            }
            let sums: Vec<_> = (0..self.systems())
                .map(|system| self.weighted_sums(system, records, &weights))
                .collect();
            let judge_trial = |trial: usize| {
                let of_system =
                    |sums: &Vec<[f64; BATCH]>| sums.iter().map(|sum| sum[trial]).collect();
                judge(&sums.iter().map(of_system).collect::<Vec<_>>())
            };
            (0..generators.len()).map(judge_trial).collect()
        };
        generators
            .par_chunks(BATCH)
            .flat_map_iter(run_batch)
            .collect()
    }

    /// For each statistic, its sum in each resample of a batch.
    fn weighted_sums(
        &self,
        system: usize,
        records: &[usize],
        weights: &[[u8; BATCH]],
    ) -> Vec<[f64; BATCH]> {
        let mut sums = vec![[0.0; BATCH]; self.width];
        for (&record, weights) in records.iter().zip(weights) {
            let weights: [f64; BATCH] = std::array::from_fn(|trial| f64::from(weights[trial]));
            for (sums, value) in sums.iter_mut().zip(self.row(system, record)) {
                for trial in 0..BATCH {
                    sums[trial] += weights[trial] * value;
                }
            }
        }
        sums
    }
}
