//! Each device against the plain burn reference.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::cpu::{Arithmetic, CpuLearner, CpuRunner, Weights};
use super::device::{Learner, Runner, Snapshot, Update};
use super::layout::{Layout, Sizes};
use super::network::{Example, Pass, Row, Stepper, teach};
use super::recipe::Precision;
use super::reference::{Reference, values};
use super::search::{Search, Sequence, beam_search};
use super::vocabulary::{END, UNKNOWN};

/// Sizes that fit no register, tile or panel, on both sides of each choice that the code makes.
fn layouts() -> [Layout; 3] {
    [
        (5, 7, 1, false, 11),
        (19, 70, 2, true, 300),
        (3, 18, 3, false, 6),
    ]
    .map(
        |(embedding, hidden, layers, bidirectional, target_symbols)| {
            Layout::new(Sizes {
                source_symbols: 9,
                target_symbols,
                embedding,
                hidden,
                layers,
                bidirectional,
            })
        },
    )
}

fn weights_of(layout: &Layout) -> Vec<f32> {
    layout.random_weights(2.5 / (layout.sizes.hidden as f32).sqrt(), 7)
}

fn pairs(layout: &Layout, count: usize, longest: usize) -> Vec<(Vec<u32>, Vec<u32>)> {
    let mut rng = Pcg64::seed_from_u64(3);
    let mut draw = |symbols: usize, shortest: usize| -> Vec<u32> {
        let length = rng.random_range(shortest..=longest);
        (0..length)
            .map(|_| rng.random_range(2..symbols as u32))
            .collect()
    };
    let pair = |_| {
        let source = draw(layout.sizes.source_symbols, 1);
        (
            source,
            [draw(layout.sizes.target_symbols, 0), vec![END]].concat(),
        )
    };
    (0..count).map(pair).collect()
}

fn examples(pairs: &[(Vec<u32>, Vec<u32>)]) -> Vec<Example<'_>> {
    let example = |((source, target), noise)| Example {
        source,
        target,
        noise,
    };
    (pairs
        .iter()
        .map(|(s, t)| (&s[..], &t[..]))
        .zip(0..)
        .map(example))
    .collect()
}

/// Within `tolerance` of the largest expected value.
#[track_caller]
fn assert_close(what: &str, found: &[f32], expected: &[f32], tolerance: f32) {
    assert_eq!(found.len(), expected.len(), "{what}");
    let scale = expected.iter().fold(0.0f32, |most, v| most.max(v.abs()));
    for (at, (found, expected)) in found.iter().zip(expected).enumerate() {
        let close = (found - expected).abs() <= tolerance * scale + 1e-6;
        assert!(close, "{what}[{at}] is {found}, not {expected}");
    }
}

type Open<'a> = &'a dyn Fn(&Layout, Snapshot) -> Box<dyn Learner>;

/// The loss of a batch in two parts, and its gradient, read off one unclipped step of SGD.
fn gradient(open: Open, layout: &Layout, batch: &[Example]) -> (f32, Vec<f32>) {
    const RATE: f32 = 64.0;
    let weights = weights_of(layout);
    let start = Snapshot {
        weights: weights.clone(),
        moments: Vec::new(),
    };
    let mut learner = open(layout, start);
    let pass = Pass::Learn {
        dropout: 0.25,
        scale: 1.0,
    };
    let parts = [&batch[..1], &batch[1..]].map(|part| teach(layout, part, pass, 1 << 12));
    learner.accumulate(&parts).unwrap();
    learner.update(Update {
        rate: RATE,
        max_norm: 1e9,
        step: 1,
    });
    let moved = learner.snapshot().unwrap().weights;
    let gradient = weights.iter().zip(moved).map(|(a, b)| (a - b) / RATE);
    (learner.take_loss().unwrap() as f32, gradient.collect())
}

fn assert_same_gradient(
    layout: &Layout,
    found: (f32, Vec<f32>),
    expected: (f32, Vec<f32>),
    tolerance: f32,
) {
    assert_close("the loss", &[found.0], &[expected.0], tolerance / 10.0);
    for (name, weight) in &layout.all {
        let range = weight.range();
        assert_close(name, &found.1[range.clone()], &expected.1[range], tolerance);
    }
}

fn check_gradients(open: Open, tolerance: f32) {
    for layout in &layouts() {
        let pairs = pairs(layout, 8, 6);
        let expected = Reference::new(layout, &weights_of(layout)).loss(&examples(&pairs), 0.25);
        let found = gradient(open, layout, &examples(&pairs));
        assert_same_gradient(layout, found, expected, tolerance);
    }
}

/// Three clipped steps of Adam, against the same steps on the reference's gradients.
fn check_adam(open: Open) {
    let layout = &layouts()[0];
    let (pairs, mut weights) = (pairs(layout, 4, 5), weights_of(layout));
    let mut moments = vec![(0.0f32, 0.0f32); weights.len()];
    let start = Snapshot {
        weights: weights.clone(),
        moments: vec![0.0; 2 * weights.len()],
    };
    let mut learner = open(layout, start);
    for step in 1..=3 {
        let pass = Pass::Learn {
            dropout: 0.0,
            scale: 1.0,
        };
        (learner.accumulate(&[teach(layout, &examples(&pairs), pass, 1 << 12)])).unwrap();
        learner.update(Update {
            rate: 0.01,
            max_norm: 2.0,
            step: step as u64,
        });
        let (_, gradient) = Reference::new(layout, &weights).loss(&examples(&pairs), 0.0);
        let norm = gradient.iter().map(|g| g * g).sum::<f32>().sqrt();
        assert!(norm > 2.0, "the gradient is to be clipped");
        for ((weight, (m, v)), g) in weights.iter_mut().zip(&mut moments).zip(gradient) {
            let g = g * 2.0 / norm;
            (*m, *v) = (0.9 * *m + 0.1 * g, 0.999 * *v + 0.001 * g * g);
            let (m, v) = (
                *m / (1.0 - 0.9f32.powi(step)),
                *v / (1.0 - 0.999f32.powi(step)),
            );
            *weight -= 0.01 * m / (v.sqrt() + 1e-8);
        }
    }
    let found = learner.snapshot().unwrap();
    assert_close("weights", &found.weights, &weights, 1e-4);
    let firsts: Vec<_> = moments.iter().map(|&(first, _)| first).collect();
    assert_close("moments", &found.moments[..firsts.len()], &firsts, 1e-3);
}

fn search(
    runner: &mut impl Runner,
    layout: &Layout,
    count: usize,
    beam: usize,
) -> Vec<Vec<Sequence>> {
    let pairs = pairs(layout, count, 6);
    let sources: Vec<_> = pairs.iter().map(|(source, _)| source[..].into()).collect();
    let search = Search {
        beam,
        max_length: 6,
        attention: true,
    };
    pollster::block_on(beam_search(runner, layout, &sources, search)).unwrap()
}

/// Every hypothesis has the score and attention that the reference gives it, and a beam of one
/// takes the reference's likeliest symbol at each step.
fn check_search(runner: &mut impl Runner, layout: &Layout, tolerance: f32) {
    let reference = Reference::new(layout, &weights_of(layout));
    for beam in [1, 3] {
        let found = search(runner, layout, 3, beam);
        for ((source, _), sequences) in pairs(layout, 3, 6).iter().zip(found) {
            assert!((1..=beam).contains(&sequences.len()));
            assert!(sequences.is_sorted_by(|a, b| a.score >= b.score && a.symbols != b.symbols));
            for sequence in sequences {
                let mut target = sequence.symbols.clone();
                target.extend(sequence.finished.then_some(END));
                let example = Example {
                    source,
                    target: &target,
                    noise: 0,
                };
                let mut total = 0.0;
                for (step, prediction) in reference.predict(example, 0.0).into_iter().enumerate() {
                    let scores = values(prediction.log_probabilities);
                    let own = scores[target[step] as usize];
                    total += own;
                    let is_open = |id: u32| id != UNKNOWN && (id != END || step > 0);
                    let beaten = (0..)
                        .zip(scores)
                        .any(|(id, s)| is_open(id) && s > own + tolerance);
                    assert!(beam > 1 || !beaten);
                    if let Some(attention) = sequence.attention.get(step) {
                        assert_close(
                            "attention",
                            attention,
                            &values(prediction.attention),
                            10.0 * tolerance,
                        );
                    }
                }
                assert_eq!(sequence.attention.len(), sequence.symbols.len());
                let mean = total / target.len() as f32;
                assert_close("the score", &[sequence.score], &[mean], tolerance);
            }
        }
    }
}

const EXACT: Arithmetic = Arithmetic {
    workers: 2,
    bf16: false,
    fixed: false,
};

fn cpu(layout: &Layout, start: Snapshot) -> Box<dyn Learner> {
    Box::new(CpuLearner::new(layout, start, EXACT))
}

#[test]
fn cpu_gradients_agree_with_burn() {
    check_gradients(&cpu, 2e-4);
}

#[test]
fn bf16_gradients_are_near_burns() {
    check_gradients(
        &|l, start| {
            Box::new(CpuLearner::new(
                l,
                start,
                Arithmetic {
                    bf16: true,
                    ..EXACT
                },
            ))
        },
        0.08,
    );
}

#[test]
fn fixed_point_gradients_are_near_burns() {
    let fixed = Arithmetic {
        fixed: true,
        ..EXACT
    };
    check_gradients(&|l, start| Box::new(CpuLearner::new(l, start, fixed)), 4e-3);
}

#[test]
fn cpu_clips_and_steps_as_adam_does() {
    check_adam(&cpu);
}

#[test]
fn cpu_search_agrees_with_burn() {
    for layout in &layouts() {
        for (precision, tolerance) in [(Precision::F32, 1e-4), (Precision::Auto, 2e-3)] {
            let weights = Weights::for_decoding(layout, weights_of(layout), precision);
            check_search(&mut CpuRunner::new(&weights), layout, tolerance);
        }
    }
}

#[test]
fn an_input_gets_the_same_result_alone_and_among_longer_ones() {
    for layout in &layouts() {
        let weights = Weights::for_decoding(layout, weights_of(layout), Precision::Auto);
        let [alone, among] = [1, 80].map(|n| search(&mut CpuRunner::new(&weights), layout, n, 3));
        assert_eq!(alone[0], among[0]);
    }
}

#[test]
fn a_search_that_outgrows_its_table_of_symbols_goes_on_alike() {
    let layout = Layout::new(Sizes {
        target_symbols: 300,
        ..layouts()[0].sizes
    });
    let weights = Weights::for_decoding(&layout, weights_of(&layout), Precision::Auto);
    // A wider beam has a larger table.
    let [small, whole] = [1, 300].map(|beam| {
        let mut runner = CpuRunner::new(&weights);
        let mut stepper = Stepper::new(&layout, &[&[2, 3]], beam, 3, false);
        let step = |symbol| {
            let (source, parent) = (0, 0);
            let (program, results) = stepper.step(&[Row {
                source,
                parent,
                symbol,
            }]);
            pollster::block_on(runner.run(program, results)).unwrap()
        };
        (0..300).chain(0..300).map(step).collect::<Vec<_>>()
    });
    assert_eq!(small, whole);
}

#[test]
fn a_large_batch_has_the_gradient_of_its_parts() {
    let layout = &layouts()[1];
    let pairs = pairs(layout, 60, 20);
    let batch = examples(&pairs);
    let mut expected = (0.0, vec![0.0; layout.weight_count()]);
    for (loss, part) in batch.chunks(6).map(|part| gradient(&cpu, layout, part)) {
        expected.0 += loss;
        (expected.1.iter_mut().zip(part)).for_each(|(sum, value)| *sum += value);
    }
    assert_same_gradient(layout, gradient(&cpu, layout, &batch), expected, 2e-4);
}

#[cfg(feature = "wgpu")]
mod wgpu {
    use std::sync::LazyLock;

    use super::*;
    use crate::neural::gpu::{Gpu, GpuLearner, GpuRunner};

    static GPU: LazyLock<Gpu> = LazyLock::new(|| {
        pollster::block_on(Gpu::open()).expect("scripts/test installs Mesa's software driver")
    });

    fn gpu(_: &Layout, start: Snapshot) -> Box<dyn Learner> {
        Box::new(GpuLearner::new(&GPU, start).unwrap())
    }

    #[test]
    fn gradients_agree_with_burn() {
        check_gradients(&gpu, 2e-4);
    }

    #[test]
    fn clips_and_steps_as_adam_does() {
        check_adam(&gpu);
    }

    #[test]
    fn search_agrees_with_burn() {
        for layout in &layouts() {
            check_search(
                &mut GpuRunner::new(&GPU, weights_of(layout)).unwrap(),
                layout,
                1e-4,
            );
        }
    }

    #[test]
    fn a_batch_large_enough_for_every_tile_agrees_with_the_cpu() {
        let layout = &layouts()[1];
        let pairs = pairs(layout, 330, 9);
        let [found, expected] =
            [&gpu as Open, &cpu].map(|d| gradient(d, layout, &examples(&pairs)));
        assert_same_gradient(layout, found, expected, 2e-4);
    }

    /// Only the optimiser's two follow these, and nothing is read back.
    #[test]
    fn a_time_step_takes_one_dispatch_a_layer_each_way_and_two_for_attention() {
        let layout = &layouts()[1];
        let dispatches = |source: usize, target: usize| {
            let pairs = vec![(vec![2; source], vec![2; target]); 5];
            let pass = Pass::Learn {
                dropout: 0.3,
                scale: 1.0,
            };
            GPU.dispatches(&teach(layout, &examples(&pairs), pass, 1 << 24))
        };
        assert_eq!(dispatches(11, 10) - dispatches(10, 10), 2 * 2);
        assert_eq!(dispatches(10, 11) - dispatches(10, 10), 2 * (2 + 2));
        assert!(dispatches(1, 1) <= 70, "{}", dispatches(1, 1));
    }
}
