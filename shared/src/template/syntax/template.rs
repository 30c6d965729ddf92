//! One template: words, slots, optional parts and alternatives.

use super::cursor::{Stretch, push_squeezed};
use super::slot::Names;
use crate::template::error::Fault;
use crate::template::tree::{Choice, Node, Sequence};

/// How deep brackets and phrases may nest.
const DEEPEST: usize = 32;
/// How many parts a template may have once its phrases are written out.
const LARGEST: usize = 20_000;

pub(super) fn parse(text: Stretch, names: &mut Names) -> Result<Sequence, Fault> {
    let mut parser = Parser { rest: text, names };
    let sequence = parser.sequence(0)?;
    if let Some(mark) = parser.rest.text.chars().next() {
        let mend = match mark {
            '|' => "put alternatives in braces, as in `{this | that}`".to_owned(),
            _ => format!("remove it, or write `\\{mark}` for the character itself"),
        };
        let place = parser.rest.part(0..1);
        return Err(place.fault(format!("this `{mark}` is in no bracket"), mend));
    }
    if sequence.size > LARGEST || sequence.depth > DEEPEST {
        return Err(text.fault(
            format!("with its phrases, this has over {LARGEST} parts or nests over {DEEPEST} deep"),
            "split it into several sentences",
        ));
    }
    Ok(Sequence {
        at: text.range(),
        ..sequence
    })
}

struct Parser<'s, 'n> {
    rest: Stretch<'s>,
    names: &'n mut Names,
}

impl<'s> Parser<'s, '_> {
    fn take(&mut self, bytes: usize) -> Stretch<'s> {
        let taken = self.rest.part(0..bytes);
        self.rest = self.rest.after(bytes);
        taken
    }

    /// Reads up to the mark that ends an alternative, or to the end.
    fn sequence(&mut self, depth: usize) -> Result<Sequence, Fault> {
        let mut nodes = Vec::new();
        let mut words = String::new();
        while let Some(letter) = self.rest.text.chars().next() {
            let node = match letter {
                ']' | '}' | '|' | '>' => break,
                '~' if depth > 0 => break,
                '<' => self.angle()?,
                '[' | '{' => self.choice(depth + 1)?,
                '.' | '!' | '?' if self.is_at_stop(&words) => {
                    self.take(1);
                    Node::Stop(letter)
                }
                '@' if self.is_at_verb(&words) => self.verb(),
                '(' if self.rest.text.starts_with("(s)")
                    && words.ends_with(char::is_alphabetic) =>
                {
                    self.take(3);
                    Node::Noun(words.split_off(last_word_start(&words)))
                }
                _ => {
                    self.letter(letter, &mut words);
                    continue;
                }
            };
            close_words(&mut words, &mut nodes);
            nodes.push(node);
        }
        close_words(&mut words, &mut nodes);
        Ok(Sequence::new(nodes))
    }

    fn letter(&mut self, letter: char, words: &mut String) {
        self.take(letter.len_utf8());
        let rest = self.rest.text;
        match (letter, rest.chars().next()) {
            ('\\', Some(escaped)) => {
                self.take(escaped.len_utf8());
                push_squeezed(words, escaped);
            }
            ('\n', _) if rest.trim_start_matches([' ', '\t']).starts_with('#') => {
                self.take(rest.find('\n').unwrap_or(rest.len()));
            }
            _ => push_squeezed(words, letter),
        }
    }

    /// The dots of `e.g. this`, `4.01` and `...` end no sentence.
    fn is_at_stop(&self, words: &str) -> bool {
        let after = &self.rest.text[1..];
        let is_apart = after
            .chars()
            .next()
            .is_none_or(|next| next.is_whitespace() || "[]}|~".contains(next));
        is_apart
            && !words.ends_with(['.', '!', '?'])
            && !after.trim_start().starts_with(char::is_lowercase)
    }

    /// An address such as `ann@example.com` has no verb in it.
    fn is_at_verb(&self, words: &str) -> bool {
        !words.ends_with(char::is_alphanumeric)
            && self.rest.text[1..].starts_with(|c: char| c.is_ascii_lowercase())
    }

    fn verb(&mut self) -> Node {
        self.take(1);
        let text = self.rest.text;
        let end = text.find(|c: char| !c.is_alphabetic());
        Node::Verb(self.take(end.unwrap_or(text.len())).text.to_owned())
    }

    fn angle(&mut self) -> Result<Node, Fault> {
        let open = self.take(1);
        match self.rest.find(&['<', '>']) {
            Some(end) if self.rest.text[end..].starts_with('>') => {
                let inside = self.take(end);
                self.take(1);
                self.names.angle(inside)
            }
            _ => Err(open.fault(
                "this slot is never closed",
                "end it with `>` and pair any quotes in it, or write `\\<` for the character itself",
            )),
        }
    }

    fn choice(&mut self, depth: usize) -> Result<Node, Fault> {
        let open = self.take(1);
        if depth > DEEPEST {
            let message = format!("brackets nest over {DEEPEST} deep");
            return Err(open.fault(message, "split this into several sentences"));
        }
        let optional = open.text == "[";
        let close = if optional { ']' } else { '}' };
        let (mut ranks, mut rank) = (Vec::new(), Vec::new());
        loop {
            rank.push(self.sequence(depth)?);
            let mark = self.rest.text.chars().next();
            match mark {
                Some('~') => {}
                Some(mark) if mark == '|' || mark == close => ranks.push(std::mem::take(&mut rank)),
                Some(other) => {
                    let message = format!("expected `{close}` and found `{other}`");
                    let mend = format!("close the `{}` before this", open.text);
                    return Err(self.take(1).fault(message, mend));
                }
                None => {
                    let message = format!("this `{}` is never closed", open.text);
                    let mend = format!("add `{close}`; a template goes on only in indented lines");
                    return Err(open.fault(message, mend));
                }
            }
            self.take(1);
            if mark == Some(close) {
                break;
            }
        }
        let is_fixed = |node: &Node| matches!(node, Node::Words(_) | Node::Stop(_));
        if let ([rank], false) = (ranks.as_slice(), optional)
            && let [only] = rank.as_slice()
            && only.nodes.iter().all(is_fixed)
        {
            return Err(Fault::new(
                open.start..self.rest.start,
                "these braces hold no alternatives",
                "a slot has angle brackets, as in `<name>`",
            ));
        }
        Ok(Node::Choice(Choice { ranks, optional }))
    }
}

fn last_word_start(words: &str) -> usize {
    words.trim_end_matches(char::is_alphabetic).len()
}

/// Ends a run of words. An article at its end must suit whatever comes to follow it.
fn close_words(words: &mut String, nodes: &mut Vec<Node>) {
    let start = words.trim_end().rfind([' ', '(']).map_or(0, |at| at + 1);
    // A capital is an article only where a sentence starts: "Serie A <season>" has none.
    let starts_sentence = words[..start].trim().is_empty();
    let ends_in_article = match words[start..].trim_end() {
        // One that is a whole alternative has its space after the braces: `{a|the} <kind>`.
        "a" | "an" => words.ends_with(' ') || starts_sentence && nodes.is_empty(),
        "A" | "An" => words.ends_with(' ') && starts_sentence,
        _ => false,
    };
    if ends_in_article {
        words.truncate(start);
    }
    if !words.is_empty() {
        nodes.push(Node::Words(std::mem::take(words)));
    }
    if ends_in_article {
        nodes.push(Node::Article);
    }
}
