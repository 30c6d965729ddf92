//! Finds a time of day on either clock.

use super::Likeness;
use super::matcher::Candidate;
use super::words::{Gap, Words};

/// The minutes since midnight of a time such as `17:30`, `5:30 pm` or `9am`, and where it ends.
fn time_at(text: &Words, place: usize) -> Option<(u32, usize)> {
    let whole = |place: usize, below: f64| {
        let number = text
            .get(place)?
            .number
            .filter(|number| number.step == 1.0 && number.size < below)?;
        Some(number.size as u32)
    };
    let after_colon = |place: usize| whole(place, 60.0).filter(|_| text.before(place) == ":");
    let hour = whole(place, 24.0)?;
    let minute = after_colon(place + 1);
    let mut end = place + 1 + usize::from(minute.is_some());
    end += usize::from(after_colon(end) == Some(0));
    let half = text
        .get(end)
        .filter(|word| word.gap <= Gap::Space && hour <= 12);
    match half.map(|word| word.key.as_str()) {
        Some("am") => Some((hour % 12 * 60 + minute.unwrap_or(0), end + 1)),
        Some("pm") => Some(((hour % 12 + 12) * 60 + minute.unwrap_or(0), end + 1)),
        _ => Some((hour * 60 + minute?, end)),
    }
}

/// The minutes since midnight, if the whole value is a time.
pub(super) fn parse(value: &Words) -> Option<u32> {
    time_at(value, 0)
        .filter(|&(_, end)| end == value.len())
        .map(|(minutes, _)| minutes)
}

pub(super) fn find(minutes: u32, text: &Words) -> impl Iterator<Item = Candidate> {
    (0..text.len()).filter_map(move |place| {
        let (_, end) = time_at(text, place).filter(|&(said, _)| said == minutes)?;
        Some(Candidate::new(
            place..end,
            Likeness::Reworded,
            (end - place) as f32 + 0.5,
        ))
    })
}
