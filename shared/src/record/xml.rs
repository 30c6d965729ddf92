//! WebNLG's XML in all its releases, and DART's.

use roxmltree::{Document, Node, ParsingOptions};

use super::characters::{LineCounter, reference};
use super::dataset::{Dataset, Format};
use super::error::{ReadError, Result, quoted};
use super::limits::{check_depth, check_fact_count};
use super::model::{Record, Shape};
use super::mr::triple;

pub(super) fn read(text: &str) -> Result<Dataset> {
    let document = parse(text)?;
    let mut lines = LineCounter::new(text, 1);
    let mut records = Vec::new();
    for entry in document
        .descendants()
        .filter(|node| node.has_tag_name("entry"))
    {
        let line = lines.line_at(entry.range().start);
        check_depth(entry.ancestors().count()).map_err(|error| error.on_line(line))?;
        let record = read_entry(entry, &mut lines).map_err(|error| error.on_line(line))?;
        records.push(Record {
            row: Some(line),
            ..record
        });
    }
    let Some(first) = records.first() else {
        return Err(ReadError::new(format!(
            "{} holds no <entry> of WebNLG or DART; save other data as CSV or JSON",
            quoted(&format!("<{}>", document.root_element().tag_name().name()))
        )));
    };
    let format = match first.category.as_deref() {
        Some("MISC") => Format::Dart,
        _ => Format::WebNlg,
    };
    Ok(Dataset::unnamed(records, format))
}

fn parse(text: &str) -> Result<Document<'_>> {
    // With no DTD there are no entities to expand.
    let options = ParsingOptions {
        allow_dtd: false,
        ..ParsingOptions::default()
    };
    Document::parse_with_options(text, options).map_err(|error| {
        let (mend, line) = match error {
            roxmltree::Error::UnclosedRootNode | roxmltree::Error::UnexpectedEndOfStream => (
                "the file is cut short, so copy it again",
                LineCounter::new(text, 1).line_at(text.trim_end().len()),
            ),
            roxmltree::Error::DtdDetected => ("remove the <!DOCTYPE>", 1),
            _ => (
                "close every tag, and write & as &amp; and < as &lt;",
                error.pos().row as usize,
            ),
        };
        ReadError::new(format!("this is not valid XML ({error}); {mend}")).on_line(line)
    })
}

fn read_entry(entry: Node, lines: &mut LineCounter) -> Result<Record> {
    let mut record = Record {
        shape: Shape::Triples,
        category: entry.attribute("category").map(str::to_owned),
        ..Record::default()
    };
    for node in children(entry, "modifiedtripleset").flat_map(|set| children(set, "mtriple")) {
        let fact = triple(&text_of(node));
        let fact = fact.map_err(|error| error.on_line(lines.line_at(node.range().start)))?;
        record.facts.push(fact);
    }
    if record.facts.is_empty() {
        return Err(ReadError::new(
            "this <entry> has no facts; give it a <modifiedtripleset> of <mtriple> elements",
        ));
    }
    check_fact_count(record.facts.len())?;
    record.references = children(entry, "lex")
        .filter(|lex| {
            lex.attribute("lang")
                .is_none_or(|lang| lang.is_empty() || lang.starts_with("en"))
        })
        .filter_map(|lex| reference(&lex_text(lex)))
        .collect();
    Ok(record)
}

fn children<'a, 'text>(
    node: Node<'a, 'text>,
    tag: &'static str,
) -> impl Iterator<Item = Node<'a, 'text>> {
    node.children().filter(move |child| child.has_tag_name(tag))
}

/// The enriched release puts the text in a `<text>`, beside its template and its plan.
fn lex_text(lex: Node) -> String {
    let is_enriched = children(lex, "template")
        .chain(children(lex, "sortedtripleset"))
        .next()
        .is_some();
    match children(lex, "text").next() {
        Some(text) => text_of(text),
        None if is_enriched => String::new(),
        None => text_of(lex),
    }
}

fn text_of(node: Node) -> String {
    let pieces = node.descendants().filter(Node::is_text);
    pieces.filter_map(|piece| piece.text()).collect()
}
