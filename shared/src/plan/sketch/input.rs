//! Writes a plan's symbols, and a slot for each placeholder that its text may have.

use super::{Filler, Hidden, Move, PROPERTY_WORDS, Sketch, Slot};
use crate::plan::Plan;
use crate::plan::align::{Form, Role};
use crate::plan::graph::Graph;
use crate::plan::grounds::act_key;
use crate::plan::planner::bit;
use crate::plan::planning::Planning;
use crate::record::property_words;
use crate::rules::tells_of_death;

/// The placeholder of any property too rare to have its own.
const RARE: &str = "@(value)";

impl<'a> Sketch<'a> {
    pub(in crate::plan) fn new(
        planning: &'a Planning,
        graph: Graph<'a>,
        roles: &[Role],
        plan: &Plan,
        hidden: &Hidden,
    ) -> Self {
        let mut writer = Writer {
            numbers: vec![None; graph.entities.len()],
            last_value: 0,
            shows_heads: !hidden.heads,
            sketch: Self {
                planning,
                source: graph
                    .record
                    .act
                    .as_deref()
                    .map(act_key)
                    .into_iter()
                    .collect(),
                graph,
                facts: plan.facts().collect(),
                slots: Vec::new(),
                complete: 0,
                figures: Vec::new(),
                sentences: plan.sentences.len(),
            },
        };
        for sentence in &plan.sentences {
            for &fact in sentence {
                let is_hidden = hidden.properties.contains(&fact);
                writer.add(fact, roles[fact], plan.backwards.contains(&fact), is_hidden);
            }
            writer.sketch.source.push(".".into());
        }
        writer.sketch
    }
}

struct Writer<'a> {
    sketch: Sketch<'a>,
    numbers: Vec<Option<usize>>,
    /// The bit of the last entity that a property's placeholder names.
    last_value: u128,
    shows_heads: bool,
}

impl Writer<'_> {
    fn add(&mut self, fact: usize, role: Role, is_backward: bool, is_hidden: bool) {
        let (graph, planning) = (&self.sketch.graph, self.sketch.planning);
        let (link, subject) = (&graph.links[fact], graph.introduced_subject(fact));
        let known = planning
            .properties
            .get(&link.property)
            .filter(|_| !is_hidden);
        let own = format!("@{}", link.property);
        let placeholder = known
            .filter(|known| known.has_placeholder())
            .map_or(RARE, |_| &own)
            .to_owned();
        let mut relation = vec![known.map_or(PROPERTY_WORDS.into(), |_| own)];
        if known.is_some_and(|known| known.is_rare()) {
            let words = property_words(&graph.record.facts[fact].property);
            relation.extend(words.split(' ').map(String::from));
        }
        relation.extend((role == Role::Worded).then(|| format!("@{}", link.pair)));
        let value = &graph.record.facts[fact].value;
        let figure = value
            .split(|c: char| !c.is_ascii_digit())
            .find(|run| !run.is_empty());
        (self.sketch.figures).extend(figure.filter(|_| role == Role::Worded).map(String::from));
        let object = (role == Role::Copied).then_some(link.object);
        if known.is_none() {
            self.sketch.slots.push(Slot {
                symbol: PROPERTY_WORDS.into(),
                filler: Filler::Property(fact),
                says: None,
                rule: Move {
                    after: 0,
                    before: bit(link.object),
                    names: 0,
                },
            });
        }
        if is_backward {
            self.sketch.source.push("<".into());
        } else if let Some(subject) = subject {
            self.add_entity(subject, None, None);
        }
        self.sketch.source.extend(relation);
        if let Some(object) = object {
            self.add_entity(object, Some(fact), Some(&placeholder));
        }
        if let Some(subject) = subject.filter(|_| is_backward) {
            self.sketch.source.push("of".into());
            self.add_entity(subject, Some(fact), None);
        }
    }

    /// `says` is the fact that naming the entity completes, and `placeholder` that of the property whose
    /// value it is here.
    fn add_entity(&mut self, entity: usize, says: Option<usize>, placeholder: Option<&str>) {
        let Sketch {
            planning,
            graph,
            facts,
            source,
            slots,
            complete,
            ..
        } = &mut self.sketch;
        let own = bit(entity);
        if let Some(number) = self.numbers[entity] {
            return source.push(format!("#{number}"));
        }
        *complete |= own;
        let (value, shape) = (graph.entities[entity].value, graph.record.shape);
        let has_other = planning.surfaces.other(value, shape).is_some();
        let mut add = |symbol: &str, forms: &[Form], [after, before, names]: [u128; 3]| {
            for &form in forms
                .iter()
                .filter(|&&form| form != Form::Other || has_other)
            {
                let ending = ["", "~", ":he", ":his", ":him"][form as usize];
                slots.push(Slot {
                    symbol: format!("{symbol}{ending}"),
                    filler: Filler::Entity(entity, form),
                    says: says.filter(|_| names != 0),
                    rule: Move {
                        after,
                        before,
                        names,
                    },
                });
            }
        };
        const NAMES: [Form; 2] = [Form::Plain, Form::Other];
        if let Some(placeholder) = placeholder {
            add(placeholder, &NAMES, [self.last_value, own, own]);
            self.last_value = own;
        }
        let links = || facts.iter().map(|&fact| &graph.links[fact]);
        let is_subject = links().any(|link| link.subject == Some(entity));
        if is_subject || links().filter(|link| link.object == entity).count() > 1 {
            let number = 1 + self.numbers.iter().flatten().count();
            self.numbers[entity] = Some(number);
            let symbol = format!("#{number}");
            add(
                &symbol,
                &NAMES,
                if placeholder.is_some() {
                    [own, 0, 0]
                } else {
                    [0, 0, own]
                },
            );
            add(&symbol, &[Form::He, Form::His, Form::Him], [own, 0, 0]);
            source.push(symbol);
            source.extend(
                graph
                    .gender(entity)
                    .map(|gender| format!("%{gender:?}").to_lowercase()),
            );
            source.extend(
                graph
                    .facts_about(entity)
                    .any(tells_of_death)
                    .then(|| "%ended".into()),
            );
        } else if let Some(placeholder) = placeholder.filter(|_| graph.is_table()) {
            // "A pub. The pub is cheap."
            add(&format!("{placeholder}+"), &[Form::Plain], [own, 0, 0]);
        }
        // A table's subjects are all of one sort, and their names tell nothing more.
        let shows_head =
            self.shows_heads && !(graph.is_table() && graph.entities[entity].is_subject);
        (planning.surfaces).kinds(value, shape, shows_head, source);
    }
}
