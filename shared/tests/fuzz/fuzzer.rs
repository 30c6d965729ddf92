//! A seeded mutation fuzzer.

use std::env;
use std::ops::Range;
use std::panic::catch_unwind;
use std::time::{Duration, Instant};

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

const SHORT_RUN: usize = 400;

/// In a long run, an input of a few kilobytes that takes longer than this is a finding.
const SLOW: Duration = Duration::from_secs(3);

/// Signs of the formats, characters whose length changes with their case, and numbers at their limits.
const PIECES: &str = "[ ] { } < > ( ) \" ' \\ | ~ @ : = , ; . .. * # ? - _ / % & $ £ \n \n\n \r \t \0 \
    é İ ß ǅ 世 😀 \u{301} \u{a0} \u{feff} \u{2028} \u{e000} − – … 0 1 -1 1e999 65536 4294967296 \
    18446744073709551616 0.000 null true [] {} \"\" a an the of is no yes (s) 's";

type Target = fn(&[u8]);

fn setting(name: &str) -> Option<u64> {
    Some(env::var(name).ok()?.parse().expect("it is a number"))
}

/// Panics with a short input on which `target` panics.
pub fn fuzz(seeds: &[&str], target: Target) {
    let mut random = Pcg64::seed_from_u64(setting("UTTER_FUZZ_SEED").unwrap_or(0));
    let seconds = setting("UTTER_FUZZ_SECONDS");
    let end = seconds.map(|seconds| Instant::now() + Duration::from_secs(seconds));
    let mut cases = 0;
    while end.map_or(cases < SHORT_RUN, |end| Instant::now() < end) {
        let mut input = seeds.choose(&mut random).unwrap().as_bytes().to_vec();
        for _ in 0..random.random_range(1..=4) {
            mutate(&mut input, seeds, &mut random);
        }
        let start = Instant::now();
        if fails(target, &input) {
            let short = shortened(input, target);
            panic!("case {cases} fails: b\"{}\"", short.escape_ascii());
        }
        let is_slow = end.is_some() && start.elapsed() > SLOW;
        assert!(
            !is_slow,
            "case {cases} is slow: b\"{}\"",
            input.escape_ascii()
        );
        cases += 1;
    }
    println!("{cases} cases");
}

fn fails(target: Target, input: &[u8]) -> bool {
    catch_unwind(|| target(input)).is_err()
}

fn stretch(bytes: &[u8], random: &mut Pcg64) -> Range<usize> {
    let start = random.random_range(0..=bytes.len());
    let longest = *[1, 4, 16, 64].choose(random).unwrap();
    start..bytes.len().min(start + random.random_range(0..=longest))
}

fn mutate(input: &mut Vec<u8>, seeds: &[&str], random: &mut Pcg64) {
    let mut place = stretch(input, random);
    let piece = |random: &mut Pcg64| {
        let pieces: Vec<_> = PIECES.split(' ').chain([" "]).collect();
        pieces.choose(random).unwrap().as_bytes().to_vec()
    };
    let replacement = match random.random_range(0..20) {
        0 => vec![random.random()],
        1 => {
            place.end = input.len();
            Vec::new()
        }
        2 => input[place.clone()].repeat(random.random_range(2..100)),
        3..6 => Vec::new(),
        6..10 => {
            let other = seeds.choose(random).unwrap().as_bytes();
            other[stretch(other, random)].to_vec()
        }
        10..13 => piece(random),
        // A whole word or number, so that the syntax around it stays right.
        13..16 => {
            let is_sign = |byte: &u8| !byte.is_ascii_alphanumeric();
            let (before, after) = input.split_at(place.start);
            let start = before.iter().rposition(is_sign).map_or(0, |at| at + 1);
            place = start..place.start + after.iter().position(is_sign).unwrap_or(after.len());
            piece(random)
        }
        _ => {
            place.end = place.start;
            piece(random)
        }
    };
    input.splice(place, replacement);
}

fn shortened(mut input: Vec<u8>, target: Target) -> Vec<u8> {
    let mut length = input.len() / 2;
    while length > 0 {
        let mut start = 0;
        while start + length <= input.len() {
            let shorter = [&input[..start], &input[start + length..]].concat();
            match fails(target, &shorter) {
                true => input = shorter,
                false => start += length,
            }
        }
        length /= 2;
    }
    input
}
