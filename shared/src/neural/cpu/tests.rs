//! Each kernel against plain arithmetic, on awkward sizes and every instruction set at hand.

use pulp::{Arch, Scalar, Simd, WithSimd};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::best::best;
use super::gemm::{Gemm, Panels, View};
use super::narrow::{Bf16, Fixed, Words};
use super::output::{Output, Scratch};
use super::pool::Pool;
use super::rows;
use super::tile::Start;
use super::weights::Weights;
use super::worker::Worker;
use crate::neural::network::{Pass, teach};
use crate::neural::program::Matrix;
use crate::neural::{Corpus, Model, Precision};
use crate::record::{ReadOptions, read};

const SIZES: [(usize, usize, usize); 5] = [
    (67, 130, 129),
    (1, 1, 1),
    (5, 3, 17),
    (7, 64, 64),
    (13, 33, 65),
];

fn instruction_sets() -> Vec<Arch> {
    let mut all = vec![Arch::Scalar, Arch::new()];
    #[cfg(target_arch = "x86_64")]
    all.extend(pulp::x86::V3::try_new().map(Arch::V3));
    all
}

/// Runs a function that is generic over the instruction set.
macro_rules! run {
    ($arch:expr, $check:ident, $words:expr) => {{
        struct Check(Words);
        impl WithSimd for Check {
            type Output = ();
            fn with_simd<S: Simd>(self, simd: S) {
                $check(simd, self.0);
            }
        }
        $arch.dispatch(Check($words))
    }};
}

fn random(len: usize, range: f32, seed: usize) -> Vec<f32> {
    let mut rng = Pcg64::seed_from_u64(seed as u64);
    (0..len).map(|_| rng.random_range(-range..range)).collect()
}

fn dot(a: impl IntoIterator<Item = f32>, b: impl IntoIterator<Item = f32>) -> f64 {
    let pairs = a.into_iter().zip(b);
    pairs.map(|(a, b)| f64::from(a) * f64::from(b)).sum()
}

fn column(matrix: View, col: usize) -> impl Iterator<Item = f32> + Clone {
    (0..matrix.rows).map(move |row| matrix.row(row)[col])
}

/// Multiples of 1/8 below 2 are exact in bf16, and so are their sums in f32.
fn values(len: usize, seed: usize) -> Vec<f32> {
    (0..len)
        .map(|i| ((i * 7 + seed) * (i + 3) % 31) as f32 / 8.0 - 1.875)
        .collect()
}

fn transposed(matrix: View) -> Vec<f32> {
    (0..matrix.cols)
        .flat_map(|col| column(matrix, col))
        .collect()
}

fn check_products<S: Simd>(simd: S, words: Words) {
    let gemm = Gemm { simd, words };
    let (mut left, mut right, mut scratch) = Default::default();
    for (m, k, n) in SIZES {
        let (a, b, bias) = (values(m * k, 1), values(k * n, 2), values(n, 3));
        let (a, b) = (View::of(&a, k), View::of(&b, n));
        let entry = |r: usize, c: usize| (0..k).map(move |i| a.row(r)[i] * b.row(i)[c]);
        let expected: Vec<_> = (0..m * n)
            .map(|at| bias[at % n] + entry(at / n, at % n).sum::<f32>())
            .collect();

        let mut out = vec![f32::NAN; m * n];
        gemm.pack(&mut right, [k, n], |row| b.row(row));
        let start = Start::Bias(&bias);
        gemm.multiply(gemm.left(a, &mut scratch), &right, start, (&mut out, n));
        assert_eq!(out, expected, "{m}×{k}×{n}");

        let (mut out, a_t, b_t) = (bias.repeat(m), transposed(a), transposed(b));
        gemm.pack(&mut left, [k, m], |row| View::of(&a_t, m).row(row));
        gemm.pack_transposed(&mut right, View::of(&b_t, k));
        gemm.multiply_transposed(&left, &right, Start::Keep, (&mut out, n));
        assert_eq!(out, expected, "{m}×{k}×{n}, transposed");
    }
}

#[test]
fn floating_point_products_are_exact() {
    for arch in instruction_sets() {
        run!(arch, check_products, Words::F32);
    }
    if let Some(bf16) = Bf16::detect() {
        run!(Arch::new(), check_products, Words::Bf16(bf16));
    }
}

fn check_fixed_point<S: Simd>(simd: S, words: Words) {
    let gemm = Gemm { simd, words };
    let (mut left, mut right, mut scratch) = Default::default();
    for (m, k, n) in SIZES.into_iter().chain([(7, 4096, 3)]) {
        // Parallel lines give the greatest sum, and a lone value the greatest word.
        let lone = |len, step| {
            (0..len)
                .map(|at| f32::from(at % step == 0) * -9.0)
                .collect()
        };
        let factors: [(Vec<f32>, Vec<f32>); 5] = [
            (random(m * k, 1.0, 1), random(k * n, 0.1, 2)),
            (random(m * k, 1e-9, 3), random(k * n, 1e9, 4)),
            (vec![-7.0; m * k], vec![-0.3; k * n]),
            (lone(m * k, k), lone(k * n, k * n)),
            (vec![0.0; m * k], vec![0.0; k * n]),
        ];
        for (a, b) in &factors {
            let (a, b, mut out) = (View::of(a, k), View::of(b, n), vec![f32::NAN; m * n]);
            gemm.pack(&mut right, [k, n], |row| b.row(row));
            gemm.multiply(
                gemm.left(a, &mut scratch),
                &right,
                Start::Zero,
                (&mut out, n),
            );
            let (mut turned, a_t, b_t) = (vec![f32::NAN; m * n], transposed(a), transposed(b));
            gemm.pack(&mut left, [k, m], |row| View::of(&a_t, m).row(row));
            gemm.pack_transposed(&mut right, View::of(&b_t, k));
            gemm.multiply_transposed(&left, &right, Start::Zero, (&mut turned, n));
            for (at, &found) in [out, turned].iter().flat_map(|out| out.iter().enumerate()) {
                let (row, col) = (|| a.row(at / n).iter().copied(), || column(b, at % n));
                let error = f64::from(found) - dot(row(), col());
                let bound = (dot(row(), row()) * dot(col(), col()) * k as f64).sqrt() / 30_000.0;
                assert!(error.abs() <= bound, "{m}×{k}×{n}: {error} against {bound}");
            }
        }
    }
}

#[test]
fn fixed_point_products_are_within_their_rounding_and_never_overflow() {
    for arch in instruction_sets() {
        if let Some(fixed) = Fixed::with(arch) {
            run!(arch, check_fixed_point, Words::Fixed(fixed));
        }
    }
}

fn check_attention<S: Simd>(simd: S, _: Words) {
    for (count, _, width) in SIZES {
        let (query, weights, stride) = (values(width, 1), values(count, 2), width + 3);
        let all = values(count * stride, 3);
        let memory = View {
            cols: width,
            ..View::of(&all, stride)
        };
        let (mut scores, mut sums) = (vec![f32::NAN; count], vec![f32::NAN; width]);
        rows::score(simd, &query, &all, stride, &mut scores);
        rows::blend(simd, &weights, &all, stride, &mut sums);
        for (row, score) in scores.into_iter().enumerate() {
            assert_eq!(
                f64::from(score),
                dot(query.clone(), memory.row(row).to_vec())
            );
        }
        for (col, sum) in sums.into_iter().enumerate() {
            assert_eq!(f64::from(sum), dot(weights.clone(), column(memory, col)));
        }
    }
}

#[test]
fn attention_scores_and_blends_exactly() {
    for arch in instruction_sets() {
        run!(arch, check_attention, Words::F32);
    }
}

fn assert_ranks(found: &[f32], logits: &[f32], tolerance: f64) {
    let total: f64 = logits.iter().map(|&logit| f64::from(logit).exp()).sum();
    let mut ids: Vec<_> = (0..logits.len()).collect();
    ids.sort_by(|&a, &b| logits[b].partial_cmp(&logits[a]).unwrap());
    for (pair, id) in found.chunks(2).zip(ids) {
        assert_eq!(pair[1], id as f32);
        let error = f64::from(pair[0]) - (f64::from(logits[id]) - total.ln());
        assert!(error.abs() < tolerance, "{error}");
    }
}

fn check_best<S: Simd>(simd: S, _: Words) {
    for len in [1, 5, 31, 32, 33, 127, 300, 2049] {
        let rising = (0..len).map(|id| id as f32 / 9.0).collect();
        let ties = values(len, 1);
        for logits in [random(len, 12.0, len), rising, ties, vec![-3.0; len]] {
            for count in [1, 17, 24, 25, 200].map(|count| count.min(len)) {
                let mut found = vec![f32::NAN; 2 * count];
                best(simd, &logits, &mut found, &mut Vec::new());
                assert_ranks(&found, &logits, 5e-4);
            }
        }
    }
}

#[test]
fn the_best_symbols_are_those_of_a_stable_sort() {
    for arch in instruction_sets() {
        run!(arch, check_best, Words::F32);
    }
}

#[test]
fn pooling_changes_no_ranking() {
    let (depth, symbols, rows, count) = (9, 700, 200, 5);
    let gemm = Gemm {
        simd: Scalar::new(),
        words: Words::F32,
    };
    let is_common = |id: usize| id < 40 || id == 650;
    let mut weights = random(depth * symbols, 0.25, 1);
    for (at, weight) in weights.iter_mut().enumerate() {
        *weight = if is_common(at % symbols) {
            *weight * 12.0 - 1.5
        } else {
            *weight + 0.4
        };
    }
    let (weights, mut bias) = (View::of(&weights, symbols), random(symbols, 0.5, 2));
    bias[..40].iter_mut().for_each(|bias| *bias += 4.0);
    let pool = Pool::new(gemm, weights, &bias).unwrap();
    assert!((35..=41).contains(&pool.kept()));
    // Where a row's values add up to much, the pool's members are its best symbols.
    let input = random(rows * depth, 1.0, 3);
    let input = View::of(&input, depth);

    let (mut panels, mut blank) = <(Panels, Panels)>::default();
    gemm.pack(&mut panels, [depth, symbols], |row| weights.row(row));
    let zeros = vec![0.0; symbols];
    gemm.pack(&mut blank, [depth, symbols], |_| &zeros);
    let [found, pooled_only] = [&panels, &blank].map(|panels| {
        let (cols, stride) = (2 * count, 2 * count);
        let (mut out, shape) = (
            vec![0.0; rows * cols],
            Matrix {
                offset: 0,
                rows,
                cols,
                stride,
            },
        );
        let output = Output {
            panels,
            bias: &bias,
            pool: Some(&pool),
        };
        output.rank(gemm, input, (&mut out, shape), &mut Scratch::default());
        out
    });
    for (row, found) in found.chunks(2 * count).enumerate() {
        let logit = |id| bias[id] + dot(input.row(row).to_vec(), column(weights, id)) as f32;
        assert_ranks(found, &(0..symbols).map(logit).collect::<Vec<_>>(), 0.01);
    }
    let pairs = found.chunks(2 * count).zip(pooled_only.chunks(2 * count));
    let by_pool = pairs.filter(|(a, b)| a == b).count();
    assert!((rows / 4..rows).contains(&by_pool), "{by_pool}");
}

#[test]
fn symbols_that_differ_are_not_pooled() {
    let gemm = Gemm {
        simd: Scalar::new(),
        words: Words::F32,
    };
    let weights = random(9 * 700, 3.0, 1);
    assert!(Pool::new(gemm, View::of(&weights, 700), &[0.0; 700]).is_none());
}

#[test]
fn fixed_point_keeps_the_dev_perplexity() {
    let Ok(data) = std::env::var("UTTER_DATA") else {
        return;
    };
    let bytes = std::fs::read(format!("{data}/e2e/devset.csv")).unwrap();
    let dev = read("devset.csv", &bytes, &ReadOptions::default()).unwrap();
    let file = include_bytes!("../../../../models/e2e-word.safetensors");
    let (model, values) = Model::from_bytes(file).unwrap();
    let (layout, corpus) = (model.layout(), Corpus::new(&model, &dev.records).unwrap());
    let [exact, fixed] = [Precision::F32, Precision::Auto].map(|precision| {
        let weights = Weights::for_decoding(&layout, values.clone(), precision);
        let mut worker = Worker::default();
        for batch in corpus.batches(64, 0, 0) {
            let program = teach(&layout, &corpus.examples(&batch, 0), Pass::Measure, 1 << 18);
            worker.run(&weights, &program);
        }
        (worker.loss / corpus.target_count() as f64).exp()
    });
    println!("{exact} in f32, and {fixed} in fixed point");
    assert!(exact < 4.0 && (fixed - exact).abs() < 1e-3);
}
