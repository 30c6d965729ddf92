//! Bootstrap intervals (Koehn 2004), and the paired randomisation test (Riezler and Maxwell 2005).

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use rayon::prelude::*;

use super::evaluation::Evaluation;
use super::table::Figure;

/// Resamples summed in one pass over the rows, so that each row is fetched once for all of them.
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
                let parts = totals[own].iter().zip(swapped[own]).zip(swapped[other]);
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
        judge: impl Fn(&[&[f64]]) -> Vec<f64> + Sync,
    ) -> Vec<Vec<f64>> {
        let mut seeds = Pcg32::seed_from_u64(seed);
        let generators: Vec<_> = (0..resamples)
            .map(|_| Pcg32::from_rng(&mut seeds))
            .collect();
        let run_batch = |generators: &[Pcg32]| -> Vec<Vec<f64>> {
            let mut weights = vec![vec![0; records.len()]; generators.len()];
            for (random, weights) in generators.iter().zip(&mut weights) {
                draw(&mut random.clone(), weights);
            }
            let sums: Vec<_> = (0..self.systems())
                .map(|system| self.weighted_sums(system, records, &weights))
                .collect();
            (0..generators.len())
                .map(|trial| {
                    judge(
                        &sums
                            .iter()
                            .map(|sums| sums[trial].as_slice())
                            .collect::<Vec<_>>(),
                    )
                })
                .collect()
        };
        generators
            .par_chunks(BATCH)
            .flat_map_iter(run_batch)
            .collect()
    }

    fn weighted_sums(
        &self,
        system: usize,
        records: &[usize],
        weights: &[Vec<u8>],
    ) -> Vec<Vec<f64>> {
        let mut sums = vec![vec![0.0; self.width]; weights.len()];
        // Four rows at a time, so that a sum is loaded and stored a quarter as often.
        for at in (0..records.len()).step_by(4) {
            let last = records.len() - 1;
            let [a, b, c, d] =
                [0, 1, 2, 3].map(|step| self.row(system, records[last.min(at + step)]));
            for (sums, weights) in sums.iter_mut().zip(weights) {
                let [p, q, r, s] = [0, 1, 2, 3]
                    .map(|step| f64::from(weights.get(at + step).copied().unwrap_or(0)));
                for (sum, (((a, b), c), d)) in sums.iter_mut().zip(a.iter().zip(b).zip(c).zip(d)) {
                    *sum += (p * a + q * b) + (r * c + s * d);
                }
            }
        }
        sums
    }
}
