//! The scores as a whole. Expected values come from sacreBLEU 2.6.0, py-rouge 1.1, jiwer 4.0.0,
//! pycocoevalcap 1.2 and SciPy, or from arithmetic that the test shows.

use proptest::collection::vec;
use proptest::prelude::*;

use super::testing::{assert_close, metrics, record, score, seeded, strings};
use super::*;
use crate::record::Record;

const OUTPUTS: [&str; 3] = [
    "The Otter is a riverside pub that isn't cheap.",
    "By the river, you'll find THE OTTER pub (£20-25).",
    "",
];

fn pubs() -> [Record; 3] {
    [
        record(&[
            "The Otter is a pub in the riverside area.",
            "A riverside pub that isn't cheap is The Otter.",
        ]),
        record(&[
            "You'll find The Otter, a pub, by the river.",
            "The Otter pub costs £20-25.",
            "Try The Otter.",
        ]),
        record(&["The Otter is a café-style pub."]),
    ]
}

fn reference_metrics() -> Vec<Metric> {
    Metric::all()
        .filter(|metric| metric.needs_references())
        .collect()
}

#[test]
fn scores_are_those_of_the_public_tools() {
    for (name, expected) in [
        ("bleu", 46.4414),
        ("sacrebleu", 29.77551),
        ("sacrebleu_lc", 46.4414),
        ("chrf", 48.70289),
        ("ter", 77.41935),
        ("wer", 83.33333),
        ("rouge_l", 44.21659),
        ("cider", 2.09431),
        ("parent", 42.14594),
        ("rouge_1_p", 47.27273),
        ("rouge_2_r", 34.72222),
        ("rouge_3_f", 24.57516),
        ("rouge_4_f", 14.01709),
        ("rouge_l_f", 36.59148),
        ("rouge_w_p", 33.62748),
        ("rouge_w_r", 23.70493),
    ] {
        assert_close(score(name, &OUTPUTS, &pubs()), expected);
    }
}

#[test]
fn nist_weights_a_match_by_its_rarity() {
    // Unigrams: a is 2 of 4 words (1 bit), b is 1 of 4 (2 bits). "a b" is 1 of 2 after a (1 bit).
    let records = [record(&["a b", "a c"])];
    assert_close(score("nist", &["a b"], &records), (1.0 + 2.0) / 2.0 + 1.0);
}

#[test]
fn nist_halves_at_two_thirds_of_the_length() {
    assert_close(
        score("nist", &["c a"], &[record(&["a b c"])]),
        3.0_f64.log2() / 2.0,
    );
}

#[test]
fn webnlg_bleu_ignores_accents_and_a_fourth_reference() {
    let text = "Tromsø lies in Norway.";
    assert_close(
        score(
            "webnlg_bleu",
            &["tromso lies in norway ."],
            &[record(&[text])],
        ),
        100.0,
    );
    assert_close(
        score("webnlg_bleu", &[text], &[record(&["a", "b", "c", text])]),
        0.0,
    );
}

#[test]
fn moving_a_run_of_words_is_one_edit() {
    let records = [record(&["a b c d e f g h i j"])];
    assert_close(score("ter", &["g h i j a b c d e f"], &records), 10.0);
    assert_close(score("wer", &["g h i j a b c d e f"], &records), 80.0);
}

#[test]
fn the_headline_bleu_ignores_case_and_its_signature_says_so() {
    let records = [record(&["The Otter is a Riverside Pub."])];
    let outputs = strings(&["the otter is a riverside pub ."]);
    assert_close(bleu(&outputs, &records), 100.0);
    let evaluation = Evaluation::new(&records, &[outputs], &metrics("bleu")).unwrap();
    assert!(
        evaluation
            .signature(metrics("bleu")[0])
            .starts_with("nrefs:1|case:lc")
    );
}

#[test]
fn a_blank_reference_is_absent() {
    let (with, without) = (
        [record(&[" ", "a b c d e f", ""])],
        [record(&["a b c d e f"])],
    );
    for metric in reference_metrics() {
        assert_eq!(
            score(metric.name(), &["a b"], &with),
            score(metric.name(), &["a b"], &without)
        );
    }
}

#[test]
fn a_record_without_references_is_named() {
    let records = [
        record(&["A pub."]),
        Record {
            row: Some(7),
            ..record(&[""])
        },
    ];
    let error = Evaluation::new(&records, &[strings(&["a", "b"])], &metrics("bleu"))
        .err()
        .unwrap();
    assert!(
        error
            .to_string()
            .starts_with("record 2 (row 7, The Otter) has no reference")
    );
}

#[test]
fn an_empty_output_scores_nothing() {
    for metric in reference_metrics() {
        let expected = if matches!(metric.name(), "ter" | "wer") {
            100.0
        } else {
            0.0
        };
        let found = score(metric.name(), &[""], &[record(&["The Otter is a pub."])]);
        assert!(
            (found - expected).abs() < 0.01,
            "{} is {found}",
            metric.name()
        );
    }
}

#[test]
fn a_text_too_long_to_align_is_refused_only_by_scores_that_align() {
    let text = "word ".repeat(25_000);
    let (records, outputs) = ([record(&["word word"])], [strings(&[&text])]);
    let error = Evaluation::new(&records, &outputs, &metrics("bleu,ter")).err();
    assert_eq!(
        error,
        Some(ScoreError::TooLong {
            system: Some(0),
            record: 1,
            metric: "ter"
        })
    );
    assert!(Evaluation::new(&records, &outputs, &metrics("bleu,chrf")).is_ok());
}

/// The figure of the second system, which has `wrong` of `count` one-word texts wrong.
fn against_a_perfect_system(count: usize, wrong: usize) -> Figure {
    let records = vec![record(&["yes"]); count];
    let worse = (0..count)
        .map(|at| if at < wrong { "no" } else { "yes" }.to_owned())
        .collect();
    let evaluation = Evaluation::new(
        &records,
        &[vec!["yes".to_owned(); count], worse],
        &metrics("wer"),
    )
    .unwrap();
    let resampling = Resampling {
        resamples: 4000,
        seed: 1,
    };
    evaluation.figures(&Vec::from_iter(0..count), resampling)[1][0]
}

#[test]
fn an_interval_is_that_of_the_binomial() {
    // 50% of 401 has a standard error of 2.5 points.
    let [low, high] = against_a_perfect_system(401, 200).interval.unwrap();
    assert!(
        (low - 45.0).abs() < 0.6 && (high - 54.8).abs() < 0.6,
        "{low} to {high}"
    );
}

#[test]
fn a_p_value_is_that_of_the_sign_test() {
    // Four differences all point one way or the other in 2 of 16 swaps.
    let p_value = against_a_perfect_system(50, 4).p_value.unwrap();
    assert!((p_value - 0.125).abs() < 0.02, "{p_value}");
    assert_eq!(against_a_perfect_system(50, 0).p_value, Some(1.0));
}

#[test]
fn rank_sums_are_those_of_scipy() {
    let tied = rank_sum(&[67.8, 68.1, 66.9, 67.8, 68.4], &[64.6, 67.8, 65.2, 66.9]);
    assert!(
        (tied.z - 1.837_117_307_087).abs() < 1e-9
            && (tied.p_value - 0.066_192_579_722).abs() < 1e-9
    );
    let values: Vec<_> = (0..20).map(f64::from).collect();
    let apart = rank_sum(&values[..10], &values[10..]);
    assert!(apart.z < 0.0 && (apart.p_value - 0.000_157_052_284).abs() < 1e-9);
    assert_eq!((bonferroni(0.02, 2), bonferroni(0.4, 3)), (0.04, 1.0));
}

#[test]
fn one_run_has_no_deviation() {
    assert_eq!(
        Spread::of(&[2.0]),
        Spread {
            mean: 2.0,
            deviation: None
        }
    );
    assert_eq!(
        Spread::of(&[1.0, 3.0, 5.0]),
        Spread {
            mean: 3.0,
            deviation: Some(2.0)
        }
    );
}

#[test]
fn each_reference_is_scored_against_the_others_in_turn() {
    let records = [
        record(&["a b", "a c", "a b", "d e"]),
        record(&["alone", "alone"]),
        record(&["x y", "x z"]),
    ];
    let rounds = human_scores(&records, &metrics("ter")).unwrap();
    assert_eq!(rounds, [[50.0], [50.0], [75.0]]);
}

#[test]
fn systems_meet_one_reference_fewer() {
    let records = [record(&["a", "b"]), record(&["alone"])];
    let ter = metrics("ter");
    let evaluation = against_one_fewer(
        &records,
        &[strings(&["a", "x"]), strings(&["b", "x"])],
        &ter,
        0,
    )
    .unwrap();
    assert_eq!(evaluation.scores(0)[0] + evaluation.scores(1)[0], 100.0);
    assert!(evaluation.signature(ter[0]).starts_with("nrefs:1|"));
}

const TEXT: &str = "(a |b |c |The |pub|[.,'&é£0 \t-]|\\PC){0,30}";

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_texts_give_finite_scores(outputs in vec(TEXT, 2), reference in TEXT) {
        let records = [record(&[&format!("{reference}.")]), record(&["A pub.", &reference])];
        let evaluation = Evaluation::new(&records, &[outputs], &reference_metrics()).unwrap();
        for score in evaluation.scores(0) {
            prop_assert!(score.is_finite() && score >= 0.0);
        }
    }

    #[test]
    fn a_reference_scores_perfectly(text in TEXT, other in TEXT) {
        let text = format!("It is a pub {text}");
        let records = [record(&[&text, &other])];
        for (name, perfect) in [("bleu", 100.0), ("chrf", 100.0), ("rouge_l", 100.0), ("ter", 0.0), ("wer", 0.0)] {
            assert_close(score(name, &[&text], &records), perfect);
        }
    }

    #[test]
    fn a_system_scores_the_same_beside_another(first in vec(TEXT, 3), second in vec(TEXT, 3)) {
        let together = Evaluation::new(&pubs(), &[&first, &second], &reference_metrics()).unwrap();
        let alone = Evaluation::new(&pubs(), &[&second], &reference_metrics()).unwrap();
        for (together, alone) in together.scores(1).into_iter().zip(alone.scores(0)) {
            assert_close(together, alone);
        }
    }
}
