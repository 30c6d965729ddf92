//! The part of the address after `#`, which reproduces a view and never reaches a server.

use web_sys::UrlSearchParams;

use crate::topic::Topic;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum View {
    #[default]
    Compare,
    Inside,
    Data,
    Templates,
    Results,
}

impl View {
    pub const ALL: [Self; 5] = [
        Self::Compare,
        Self::Inside,
        Self::Data,
        Self::Templates,
        Self::Results,
    ];

    fn key(self) -> &'static str {
        ["compare", "inside", "data", "templates", "results"][self as usize]
    }

    pub fn label(self) -> &'static str {
        [
            "Compare",
            "Look inside",
            "Your data",
            "Templates",
            "Results",
        ][self as usize]
    }
}

/// Whatever is `None` or empty has its default.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Address {
    pub view: View,
    /// A part of Look inside or of Results.
    pub part: String,
    pub topic: Option<Topic>,
    /// A meaning representation.
    pub facts: Option<String>,
    /// Those that Compare shows.
    pub systems: Option<Vec<String>>,
    /// The one that Look inside shows.
    pub inside: String,
    pub is_raw: bool,
    pub seed: u64,
}

impl Address {
    pub fn parse(fragment: &str) -> Self {
        let fragment = fragment.trim_start_matches('#');
        let (path, query) = fragment.split_once('?').unwrap_or((fragment, ""));
        let (view, part) = path.split_once('/').unwrap_or((path, ""));
        let Ok(query) = UrlSearchParams::new_with_str(query) else {
            return Self::default();
        };
        let systems = query.get_all("system");
        let systems = systems.iter().filter_map(|name| name.as_string());
        let topic = query.get("topic").unwrap_or_default();
        Self {
            view: View::ALL
                .into_iter()
                .find(|v| v.key() == view)
                .unwrap_or_default(),
            part: part.into(),
            topic: Topic::ALL.into_iter().find(|known| known.key() == topic),
            facts: query.get("facts"),
            systems: query
                .has("system")
                .then(|| systems.filter(|name| !name.is_empty()).collect()),
            inside: query.get("inside").unwrap_or_default(),
            is_raw: query.has("raw"),
            seed: query
                .get("seed")
                .and_then(|seed| seed.parse().ok())
                .unwrap_or(0),
        }
    }

    pub fn fragment(&self) -> String {
        let seed = self.seed.to_string();
        let mut pairs = vec![
            ("topic", self.topic.map(Topic::key)),
            ("facts", self.facts.as_deref()),
            (
                "inside",
                Some(&*self.inside).filter(|name| !name.is_empty()),
            ),
            ("raw", self.is_raw.then_some("1")),
            ("seed", (self.seed > 0).then_some(&*seed)),
        ];
        match self.systems.as_deref() {
            Some([]) => pairs.push(("system", Some(""))),
            names => pairs.extend(
                names
                    .into_iter()
                    .flatten()
                    .map(|name| ("system", Some(&**name))),
            ),
        }
        let mut fragment = format!("#{}", self.view.key());
        if !self.part.is_empty() {
            fragment = format!("{fragment}/{}", self.part);
        }
        let given = pairs
            .into_iter()
            .filter_map(|(key, value)| Some((key, value?)));
        for (index, (key, value)) in given.enumerate() {
            let (sign, value) = (
                if index == 0 { '?' } else { '&' },
                js_sys::encode_uri_component(value),
            );
            fragment += &format!("{sign}{key}={value}");
        }
        fragment
    }

    /// A link to another view, or part of one, with the same record.
    pub fn to(&self, view: View, part: &str) -> String {
        let part = part.into();
        Self {
            view,
            part,
            ..self.clone()
        }
        .fragment()
    }
}
