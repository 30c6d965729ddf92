//! Numbers in figures and in words.

use std::borrow::Cow;

const SMALL: [&str; 20] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
];
const TENS: [&str; 8] = [
    "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety",
];
const SCALES: [(u64, &str); 7] = [
    (1_000_000_000_000_000_000, "quintillion"),
    (1_000_000_000_000_000, "quadrillion"),
    (1_000_000_000_000, "trillion"),
    (1_000_000_000, "billion"),
    (1_000_000, "million"),
    (1_000, "thousand"),
    (100, "hundred"),
];

/// `121` is `one hundred and twenty-one`.
pub fn cardinal(number: u64) -> String {
    let Some(&(size, name)) = SCALES.iter().find(|(size, _)| number >= *size) else {
        let number = number as usize;
        return match (number / 10, number % 10) {
            (0 | 1, _) => SMALL[number].to_owned(),
            (tens, 0) => TENS[tens - 2].to_owned(),
            (tens, units) => format!("{}-{}", TENS[tens - 2], SMALL[units]),
        };
    };
    let head = cardinal(number / size);
    match number % size {
        0 => format!("{head} {name}"),
        rest @ ..100 => format!("{head} {name} and {}", cardinal(rest)),
        rest => format!("{head} {name} {}", cardinal(rest)),
    }
}

/// `21` is `21st`.
pub fn ordinal(number: u64) -> String {
    let ending = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{number}{ending}")
}

/// `21` is `twenty-first`.
pub fn ordinal_words(number: u64) -> String {
    const ENDINGS: [(&str, &str); 8] = [
        ("one", "first"),
        ("two", "second"),
        ("three", "third"),
        ("five", "fifth"),
        ("eight", "eighth"),
        ("nine", "ninth"),
        ("twelve", "twelfth"),
        ("y", "ieth"),
    ];
    let words = cardinal(number);
    ENDINGS
        .iter()
        .find_map(|(old, new)| Some(format!("{}{new}", words.strip_suffix(old)?)))
        .unwrap_or_else(|| format!("{words}th"))
}

/// Whether this is a number in figures: `240`, `-1.5`, `12,000`.
pub fn is_numeral(text: &str) -> bool {
    let digits = text.strip_prefix(['-', '+', '−']).unwrap_or(text);
    digits.ends_with(|c: char| c.is_ascii_digit())
        && digits
            .bytes()
            .all(|byte| byte.is_ascii_digit() || matches!(byte, b'.' | b','))
        && digits.bytes().filter(|&byte| byte == b'.').count() <= 1
}

/// `1234567.5` is `1,234,567.5`. Anything but a plain number of five figures or more is unchanged.
pub fn with_separators(number: &str) -> Cow<'_, str> {
    let (whole, fraction) = number.split_at(number.find('.').unwrap_or(number.len()));
    let digits = whole.strip_prefix('-').unwrap_or(whole);
    if digits.len() < 5
        || digits.starts_with('0')
        || !is_numeral(number)
        || number.contains([',', '+', '−'])
    {
        return number.into();
    }
    let mut grouped = whole[..whole.len() - digits.len()].to_owned();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            grouped.push(',');
        }
        grouped.push(digit);
    }
    (grouped + fraction).into()
}

/// Whether a count takes a plural noun: `0`, `1.5` and `three` do, `1` does not. `None` if it is no count.
pub fn counts_many(count: &str) -> Option<bool> {
    const QUANTIFIERS: [&str; 8] = [
        "these", "those", "many", "several", "both", "few", "numerous", "dozen",
    ];
    match count {
        "the" | "a" | "an" => return None,
        "1" | "-1" | "one" | "One" => return Some(false),
        _ => {}
    }
    let last = count.rsplit([' ', '-']).next().unwrap_or_default();
    if matches!(last, "1" | "one") {
        // `twenty-one goals`, but `only one goal`.
        let before = count[..count.len() - last.len()].trim_end_matches([' ', '-']);
        return Some(before.ends_with(" and") || TENS.iter().any(|tens| before.ends_with(tens)));
    }
    let scales = SCALES.iter().map(|(_, name)| name);
    let mut words = SMALL.iter().chain(&TENS).chain(&QUANTIFIERS).chain(scales);
    (is_numeral(last) || words.any(|word| word.eq_ignore_ascii_case(last))).then_some(true)
}
