//! RDF as Turtle or N-Triples: a record for each subject, with every triple in exactly one.
//!
//! A subject that only one other mentions is told in that one's record, as WebNLG tells it.

mod graph;

use super::dataset::{Dataset, Format};
use super::error::{Result, counted};
use super::limits::{check_depth, check_fact_count, check_name};
use super::model::{Fact, Record, Shape};
use super::names::NAMES;
use super::words::property_words;
use graph::{Graph, Node, Object, protected};

/// How many named nodes deep a record goes. A longer chain goes on in a new record.
const NAMED_DEPTH: usize = 3;

pub(super) fn read(text: &str) -> Result<Dataset> {
    let graph = Graph::parse(text)?;
    let mut teller = Teller::new(&graph.nodes);
    let mut subjects: Vec<_> = (0..graph.nodes.len())
        .filter(|&index| !graph.nodes[index].edges.is_empty())
        .collect();
    subjects.sort_by_key(|&index| graph.nodes[index].order);
    // What is left after the nodes that no single other one mentions lies on cycles and long chains.
    let (roots, others): (Vec<_>, Vec<_>) = subjects
        .into_iter()
        .partition(|&index| teller.mentions[index] != 1);
    let mut records = Vec::new();
    for index in roots.into_iter().chain(others) {
        records.extend(
            teller
                .record(index)?
                .map(|record| (graph.nodes[index].order, record)),
        );
    }
    records.sort_by_key(|&(order, _)| order);
    let records = records.into_iter().map(|(_, record)| record).collect();
    let mut data = Dataset::unnamed(records, Format::Rdf);
    if graph.translations > 0 {
        let count = counted(graph.translations, "literal");
        data.notes.push(format!(
            "left out {count} in other languages, for which there is English"
        ));
    }
    Ok(data)
}

struct Teller<'a> {
    nodes: &'a [Node],
    /// How many triples have each node as their object.
    mentions: Vec<usize>,
    told: Vec<bool>,
    facts: Vec<Fact>,
}

impl<'a> Teller<'a> {
    fn new(nodes: &'a [Node]) -> Self {
        let mut mentions = vec![0; nodes.len()];
        for edge in nodes.iter().flat_map(|node| &node.edges) {
            if let Object::Node(index) = edge.object {
                mentions[index] += 1;
            }
        }
        Self {
            nodes,
            mentions,
            told: vec![false; nodes.len()],
            facts: Vec::new(),
        }
    }

    fn name(&self, index: usize) -> String {
        let shared = || (self.mentions[index] > 0).then(|| format!("item_{}", index + 1));
        self.nodes[index].name().or_else(shared).unwrap_or_default()
    }

    fn record(&mut self, index: usize) -> Result<Option<Record>> {
        if self.told[index] {
            return Ok(None);
        }
        let name = self.name(index);
        let mut level = vec![index];
        for depth in 1..=NAMED_DEPTH {
            let mut below = Vec::new();
            for node in level {
                self.tell(node, &self.name(node), "", 1, &mut below)?;
            }
            level = if depth < NAMED_DEPTH {
                below
            } else {
                Vec::new()
            };
        }
        // A label alone is a record only if it names nothing in another.
        if self.facts.is_empty() && self.mentions[index] == 0 && !name.is_empty() {
            self.facts.push(Fact::new(&name, "name", &name));
        }
        Ok((!self.facts.is_empty()).then(|| Record {
            facts: std::mem::take(&mut self.facts),
            shape: Shape::Triples,
            ..Record::default()
        }))
    }

    /// Adds a node's triples as facts of `subject`, and lists in `below` the nodes to tell next.
    ///
    /// A blank node has no name to be told by, so its properties join the `path` that led to it.
    fn tell(
        &mut self,
        index: usize,
        subject: &str,
        path: &str,
        depth: usize,
        below: &mut Vec<usize>,
    ) -> Result<()> {
        check_depth(depth)?;
        check_name(path)?;
        let mut next = Some(index);
        while let Some(index) = next.take().filter(|&index| !self.told[index]) {
            self.told[index] = true;
            let node = &self.nodes[index];
            let label = node.label.as_ref().map(|&(edge, _)| edge);
            for (_, edge) in node
                .edges
                .iter()
                .enumerate()
                .filter(|&(at, _)| Some(at) != label)
            {
                let property = match path {
                    "" => edge.property.clone(),
                    _ if node.is_list => path.to_owned(),
                    _ => format!("{path} {}", edge.property),
                };
                match edge.object {
                    Object::Node(rest) if node.is_list && edge.property == "rest" => {
                        next = Some(rest)
                    }
                    Object::Node(inner)
                        if self.mentions[inner] == 1 && self.nodes[inner].name().is_none() =>
                    {
                        self.tell(inner, subject, &property, depth + 1, below)?;
                    }
                    Object::Node(other) => {
                        self.facts.push(Fact::new(
                            subject,
                            &property,
                            self.value(other, &property),
                        ));
                        below.extend((self.mentions[other] == 1).then_some(other));
                    }
                    Object::Literal(ref text) if text.is_empty() => {}
                    Object::Literal(ref text) => {
                        self.facts.push(Fact::new(subject, property, text))
                    }
                }
                check_fact_count(self.facts.len())?;
            }
        }
        Ok(())
    }

    /// A node as an object. The end of a web address is no name for it.
    fn value(&self, index: usize, property: &str) -> String {
        let node = &self.nodes[index];
        match &node.iri {
            Some(iri)
                if node.edges.is_empty()
                    && NAMES.address.has_last_word_of(&property_words(property)) =>
            {
                protected(iri.trim_start_matches("mailto:").trim_start_matches("tel:"))
            }
            _ => self.name(index),
        }
    }
}
