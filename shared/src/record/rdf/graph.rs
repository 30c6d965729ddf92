//! An RDF graph with its nodes named in plain words.

use oxrdf::vocab::rdf;
use oxrdf::{Literal, Term};
use oxttl::TurtleParser;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::record::characters::tidy;
use crate::record::error::{ReadError, Result};
use crate::record::limits::check_name;
use crate::record::names::NAMES;
use crate::record::words::property_words;

/// What relative IRIs are resolved against. Only their ends are ever shown.
const BASE: &str = "file:///";

pub(super) struct Edge {
    pub property: String,
    pub object: Object,
}

pub(super) enum Object {
    Node(usize),
    Literal(String),
}

#[derive(Default)]
pub(super) struct Node {
    /// `None` for a blank node.
    pub iri: Option<String>,
    /// The best label, and the edge that gave it.
    pub label: Option<(usize, String)>,
    pub edges: Vec<Edge>,
    /// Whether it is a link of an RDF list, whose edges are its first item and the rest.
    pub is_list: bool,
    /// The place of its first triple in the file.
    pub order: usize,
}

pub(super) struct Graph {
    pub nodes: Vec<Node>,
    /// The literals that were left out because they only translate an English one.
    pub translations: usize,
}

impl Graph {
    /// Reads Turtle, of which N-Triples is a part.
    pub fn parse(text: &str) -> Result<Self> {
        let parser = TurtleParser::new()
            .with_base_iri(BASE)
            .map_err(|error| ReadError::new(error.to_string()))?;
        let mut nodes: Vec<Node> = Vec::new();
        let mut indices = FxHashMap::<Term, usize>::default();
        let mut index_of = |term: Term, nodes: &mut Vec<Node>| {
            *indices.entry(term).or_insert_with_key(|term| {
                let iri = match term {
                    Term::NamedNode(node) => Some(node.as_str().to_owned()),
                    _ => None,
                };
                nodes.push(Node {
                    iri,
                    ..Node::default()
                });
                nodes.len() - 1
            })
        };
        let mut triples = Vec::new();
        for triple in parser.for_slice(text) {
            let triple = triple.map_err(|error| {
                let cause = format!("this is not valid Turtle or N-Triples: {}", error.message());
                ReadError::new(cause).on_line(error.location().start.line as usize + 1)
            })?;
            check_name(triple.predicate.as_str())?;
            triples.push((
                index_of(triple.subject.into(), &mut nodes),
                triple.predicate,
                triple.object,
            ));
        }
        let in_english: FxHashSet<_> = triples
            .iter()
            .filter(|(_, _, object)| is_english(object) == Some(true))
            .map(|(subject, predicate, _)| (subject, predicate))
            .collect();
        let mut seen = FxHashSet::default();
        let mut translations = 0;
        for (order, triple) in triples
            .iter()
            .enumerate()
            .filter(|&(_, triple)| seen.insert(triple))
        {
            let (subject, predicate, object) = triple;
            if is_english(object) == Some(false) && in_english.contains(&(subject, predicate)) {
                translations += 1;
                continue;
            }
            let object = match object {
                Term::Literal(literal) => Object::Literal(literal_text(literal)),
                _ if *predicate == rdf::REST && *object == rdf::NIL.into() => continue,
                node => Object::Node(index_of(node.clone(), &mut nodes)),
            };
            let node = &mut nodes[*subject];
            if node.edges.is_empty() {
                node.order = order;
            }
            node.is_list |= *predicate == rdf::FIRST;
            let property = local_name(predicate.as_str());
            node.edges.push(Edge { property, object });
        }
        nodes.iter_mut().try_for_each(Node::find_label)?;
        Ok(Self {
            nodes,
            translations,
        })
    }
}

impl Node {
    fn find_label(&mut self) -> Result<()> {
        let labels = self
            .edges
            .iter()
            .enumerate()
            .filter_map(|(index, edge)| match &edge.object {
                Object::Literal(text) if !text.is_empty() => Some((
                    NAMES.label.rank(&property_words(&edge.property))?,
                    index,
                    text,
                )),
                _ => None,
            });
        self.label = labels.min().map(|(_, index, text)| (index, text.clone()));
        check_name(self.label.as_ref().map_or("", |(_, label)| label))?;
        check_name(self.iri.as_deref().unwrap_or_default())
    }

    /// Its label or the end of its IRI, written as an entity of WebNLG is.
    pub fn name(&self) -> Option<String> {
        match &self.label {
            Some((_, label)) if label.starts_with('"') => Some(label.clone()),
            Some((_, label)) => Some(label.replace(' ', "_")),
            None => self.iri.as_deref().map(local_name),
        }
    }
}

/// Whether a literal is in English or in no language; `None` for a node.
fn is_english(term: &Term) -> Option<bool> {
    match term {
        Term::Literal(literal) => Some(
            literal
                .language()
                .is_none_or(|tag| tag.split('-').next() == Some("en")),
        ),
        _ => None,
    }
}

fn literal_text(literal: &Literal) -> String {
    let text = tidy(literal.value());
    match literal
        .datatype()
        .as_str()
        .strip_prefix("http://dbpedia.org/datatype/")
    {
        Some(unit) => format!("{text} ({})", property_words(unit)),
        None => protected(&text),
    }
}

/// A text in quotes if it would otherwise lose its underscores or its own quotes.
pub(super) fn protected(text: &str) -> String {
    if text.contains('_') || text.starts_with('"') {
        format!("\"{text}\"")
    } else {
        text.to_owned()
    }
}

/// What follows an IRI's namespace, with its percent escapes undone.
fn local_name(iri: &str) -> String {
    let iri = iri.trim_end_matches(['/', '#']);
    // `#this` and `#me` name whatever the address before them is about.
    let iri = iri
        .strip_suffix("#this")
        .or_else(|| iri.strip_suffix("#me"))
        .unwrap_or(iri);
    // DBpedia's names may hold slashes: `AC/DC`.
    let name = iri
        .split_once("dbpedia.org/resource/")
        .or_else(|| iri.rsplit_once(['/', '#']))
        .or_else(|| iri.rsplit_once(':'));
    let mut parts = name.map_or(iri, |(_, name)| name).split('%');
    let mut bytes = Vec::from(parts.next().unwrap_or_default());
    for part in parts {
        let escaped = part
            .split_at_checked(2)
            .and_then(|(hex, rest)| Some((u8::from_str_radix(hex, 16).ok()?, rest)));
        let (byte, rest) = escaped.unwrap_or((b'%', part));
        bytes.push(byte);
        bytes.extend(rest.bytes());
    }
    tidy(&String::from_utf8_lossy(&bytes)).into_owned()
}
