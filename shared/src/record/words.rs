//! Properties and values as plain words.

use std::borrow::Cow;

use super::model::Shape;

/// A property's name as lower-case words: `birthPlace` and `birth_place` give `birth place`.
pub fn property_words(property: &str) -> String {
    let mut words = String::with_capacity(property.len() + 4);
    let mut before = ' ';
    for (at, c) in property.char_indices() {
        let c = if c == '_' || c.is_whitespace() {
            ' '
        } else {
            c
        };
        if c == ' ' && before == ' ' {
            continue;
        }
        if c.is_uppercase() && starts_word(before, &property[at + c.len_utf8()..]) {
            words.push(' ');
        }
        words.extend(c.to_lowercase());
        before = c;
    }
    words.truncate(words.trim_end().len());
    words
}

/// Whether a capital between `before` and `after` starts a word in camel case.
fn starts_word(before: char, after: &str) -> bool {
    let mut lower = after.chars().take_while(|c| c.is_lowercase());
    match (lower.next(), lower.next()) {
        _ if before.is_lowercase() => true,
        // `URLs` is one word, and so is `3D`; `UTCOffset` and `line2Name` are two.
        (None, _) | (Some('s'), None) => false,
        _ => before.is_alphanumeric(),
    }
}

/// A subject or value as a text would write it: `Lake_Orta` is `Lake Orta`.
///
/// A triple's literal loses its quotes and keeps its underscores. Attributes are plain already.
pub fn plain_value(value: &str, shape: Shape) -> Cow<'_, str> {
    if shape == Shape::Attributes {
        return Cow::Borrowed(value);
    }
    if let Some((literal, after)) = value.strip_prefix('"').and_then(|v| v.rsplit_once('"')) {
        if after.is_empty() || after.starts_with('@') || after.starts_with("^^") {
            return Cow::Borrowed(literal.trim());
        }
        // `"52.0"(minutes)`
        if after.trim_start().starts_with('(') {
            return Cow::Owned(format!("{literal} {}", after.trim_start()));
        }
    }
    if value.contains('_') {
        return Cow::Owned(value.replace('_', " ").trim().to_owned());
    }
    Cow::Borrowed(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn properties_split_at_capitals_and_underscores() {
        for (property, words) in [
            ("birthPlace", "birth place"),
            ("customer rating", "customer rating"),
            ("1st_runway_LengthFeet", "1st runway length feet"),
            ("UTCOffset", "utc offset"),
            ("ISBN_number", "isbn number"),
            ("Name_ID", "name id"),
            ("imageURLs", "image urls"),
            ("has3D", "has3d"),
            ("elevation_(in_feet)", "elevation (in feet)"),
            (" _Größe_ ", "größe"),
        ] {
            assert_eq!(property_words(property), words);
        }
    }

    #[test]
    fn entities_lose_underscores_and_literals_lose_quotes() {
        for (value, plain) in [
            ("Abilene,_Texas", "Abilene, Texas"),
            ("\"1974-08-01\"", "1974-08-01"),
            ("\"a_b.png\"@en", "a_b.png"),
            ("\"52.0\"(minutes)", "52.0 (minutes)"),
            ("\"Squeezed\" chicken", "\"Squeezed\" chicken"),
        ] {
            assert_eq!(plain_value(value, Shape::Triples), plain);
        }
        assert_eq!(plain_value("a_b", Shape::Attributes), "a_b");
    }
}
