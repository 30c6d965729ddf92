//! Several values after one verb: a list, an address, or who did it, when and where.

use super::item::{Item, Part};
use crate::english::Phrase;

/// The most values in one list; a longer one is spread over sentences.
pub const LONGEST_LIST: usize = 6;

pub fn link_at_end(items: &[Item]) -> Option<usize> {
    items.last().filter(|item| item.details.is_empty())?.link
}

pub fn write_items(mut items: Vec<Item>, conjunction: &'static str, parts: &mut Vec<Phrase>) {
    match items.pop() {
        Some(only) if items.is_empty() => only.write_to(parts),
        last => parts.push(Phrase::Coordination(
            items
                .into_iter()
                .chain(last)
                .map(Item::into_phrase)
                .collect(),
            conjunction.into(),
        )),
    }
}

/// Writes agents, times and then places. Places from different columns, or a town and its country, form an address.
pub fn write_settings(mut items: Vec<Item>, conjunction: &'static str, parts: &mut Vec<Phrase>) {
    let places = items.split_off(items.partition_point(|item| item.part < Part::Place));
    let times = items.split_off(items.partition_point(|item| item.part < Part::Time));
    let is_nested = |pair: &[Item]| pair[1].is_country || pair[0].order != pair[1].order;
    let is_address = places.iter().rev().skip(1).all(|place| !place.is_country)
        && places.len() <= LONGEST_LIST
        && places.windows(2).next_back().is_some_and(is_nested);
    for (items, is_address) in [(items, false), (times, false), (places, is_address)] {
        let Some(first) = items.first() else { continue };
        parts.push(format!(" {} ", first.preposition).into());
        if is_address {
            write_address(items, parts);
        } else {
            write_items(items, conjunction, parts);
        }
    }
}

fn write_address(items: Vec<Item>, parts: &mut Vec<Phrase>) {
    let mut address = String::new();
    for mut item in items {
        // After `Graz, Austria` the country has been said.
        let is_said = item.details.is_empty() && address.rsplit(", ").next() == Some(&item.words);
        if let Some(last) = parts.pop_if(|_| is_said) {
            parts.push(last.saying(item.fact));
            continue;
        }
        if !address.is_empty() {
            parts.push(", ".into());
            item.article = item.article.filter(|_| !item.is_country);
        }
        address.clone_from(&item.words);
        item.write_to(parts);
    }
}
