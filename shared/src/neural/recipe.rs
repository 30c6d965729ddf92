//! Recipes: the settings of a training run, as a readable file.

use serde::{Deserialize, Serialize};

use super::layout::Sizes;
use super::preprocess::Unit;
use crate::plan::remixes;

macro_rules! shipped {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!("../../../models/recipes/", $name, ".toml")))),*]
    };
}

/// Each shipped recipe's name and source. Its first line says what it is.
pub const RECIPES: &[(&str, &str)] = shipped!(
    "e2e-word",
    "e2e-char",
    "webnlg-word",
    "webnlg-char",
    "e2e-t1",
    "e2e-t2",
    "e2e-t12",
    "plan",
    "e2e-plan",
    "webnlg-plan",
    "bio-plan"
);

/// The widest beam, and so the longest n-best list.
pub const MAX_BEAM: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Optimizer {
    Sgd,
    Adam,
}

/// The precision of matrix products on the CPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Precision {
    /// 16 bits where the processor is faster in them.
    Auto,
    F32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    /// Whether texts are planned, then realised. `unit` and `copied` then play no part.
    #[serde(default)]
    pub planned: bool,
    /// Whether [`Recipe::fitted`] is still to choose the sizes and the schedule.
    #[serde(default)]
    pub fit_to_data: bool,
    /// A shipped pack or `rules`, whose texts for parts of the records join the corpus; or empty.
    #[serde(default)]
    pub tutor: String,
    pub unit: Unit,
    pub copied: Vec<String>,
    pub embedding: usize,
    pub hidden: usize,
    pub layers: usize,
    pub bidirectional: bool,
    pub init_range: f64,
    pub optimizer: Optimizer,
    pub learning_rate: f64,
    pub max_gradient_norm: f64,
    pub dropout: f64,
    pub batch_size: usize,
    pub epochs: usize,
    pub halve_after_epoch: usize,
    /// Training stops after this many epochs in a row without a new best; never, if 0.
    #[serde(default)]
    pub patience: usize,
    pub precision: Precision,
    pub beam: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct RecipeError(String);

impl Recipe {
    pub fn parse(source: &str) -> Result<Self, RecipeError> {
        let recipe: Self = toml::from_str(source).map_err(|e| RecipeError(e.to_string()))?;
        recipe.validate().map_err(RecipeError)?;
        Ok(recipe)
    }

    /// The recipe for a corpus of this many texts, if it has `fit_to_data`.
    ///
    /// A small corpus gets small batches and many epochs, so that it has steps enough. The width
    /// grows with the number of properties, each of which has its own words to learn.
    pub fn fitted(self, texts: usize, properties: usize) -> Self {
        const STEPS: usize = 5000;
        if !self.fit_to_data {
            return self;
        }
        let texts = texts * (1 + remixes(texts));
        let hidden = match (texts, properties) {
            (..300, _) => 64,
            (_, ..24) | (..2000, _) => 128,
            (..50_000, _) => 192,
            _ => 256,
        };
        let batch_size = (texts / 150).next_power_of_two().clamp(8, 64);
        let epochs = (STEPS * batch_size).div_ceil(texts.max(1)).clamp(8, 60);
        Self {
            fit_to_data: false,
            embedding: hidden / 2,
            hidden,
            batch_size,
            epochs,
            halve_after_epoch: epochs - 3,
            // An epoch of few steps is too noisy to judge by.
            patience: self.patience * 150usize.div_ceil(texts.div_ceil(batch_size).max(1)).min(3),
            ..self
        }
    }

    /// The recipe after changes of the form `KEY=VALUE`.
    pub fn with(&self, changes: &[String]) -> Result<Self, RecipeError> {
        let (mut table, mut recipe) = (self.table(), self.clone());
        for change in changes {
            let refuse = |cause: &str| RecipeError(format!("cannot set `{change}`: {cause}"));
            let (key, value) = (change.split_once('=')).ok_or(refuse("write it as KEY=VALUE"))?;
            // A bare word, as in `optimizer=adam`, is a string.
            let value = (value.trim().parse()).unwrap_or(toml::Value::from(value.trim()));
            table.insert(key.trim().replace('-', "_"), value);
            recipe = table
                .clone()
                .try_into()
                .map_err(|e: toml::de::Error| refuse(e.message()))?;
        }
        recipe.validate().map_err(RecipeError)?;
        Ok(recipe)
    }

    fn table(&self) -> toml::Table {
        toml::Table::try_from(self).expect("a recipe is a table")
    }

    /// The recipe as a file.
    pub fn to_source(&self) -> String {
        self.table().to_string()
    }

    /// The settings in which `other` differs, each with its value here and there.
    pub fn differences(&self, other: &Self) -> Vec<[String; 3]> {
        let pairs = self.table().into_iter().zip(other.table());
        (pairs.filter(|(here, there)| here != there))
            .map(|((key, here), (_, there))| [key, here.to_string(), there.to_string()])
            .collect()
    }

    pub(super) fn sizes(&self, source_symbols: usize, target_symbols: usize) -> Sizes {
        Sizes {
            source_symbols,
            target_symbols,
            embedding: self.embedding,
            hidden: self.hidden,
            layers: self.layers,
            bidirectional: self.bidirectional,
        }
    }

    pub(super) fn validate(&self) -> Result<(), String> {
        self.sizes(1, 1).validate()?;
        if self.planned && self.unit == Unit::Character {
            return Err("a `planned` model has words, so `unit` must be \"word\"".into());
        }
        for (name, value, most) in [
            ("batch_size", self.batch_size, 4096),
            ("epochs", self.epochs, 1_000_000),
            ("beam", self.beam, MAX_BEAM),
        ] {
            if !(1..=most).contains(&value) {
                return Err(format!("`{name}` is {value}, and must be from 1 to {most}"));
            }
        }
        for (name, value) in [
            ("init_range", self.init_range),
            ("learning_rate", self.learning_rate),
            ("max_gradient_norm", self.max_gradient_norm),
        ] {
            if !(value > 0.0 && value.is_finite()) {
                return Err(format!("`{name}` is {value}, and must be a number above 0"));
            }
        }
        if !(0.0..1.0).contains(&self.dropout) {
            let dropout = self.dropout;
            return Err(format!(
                "`dropout` is {dropout}, and must be from 0 to below 1"
            ));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn word() -> Recipe {
        Recipe::parse(RECIPES[0].1).unwrap()
    }

    #[test]
    fn shipped_recipes_read_back_from_their_own_source() {
        for (_, source) in RECIPES {
            let recipe = Recipe::parse(source).unwrap();
            assert_eq!(Recipe::parse(&recipe.to_source()).unwrap(), recipe);
        }
    }

    #[test]
    fn changes_are_typed_as_on_a_command_line() {
        let changes = ["optimizer=adam", "learning-rate = 2", "copied=['a']"].map(String::from);
        let changed = word().with(&changes).unwrap();
        assert_eq!(changed.optimizer, Optimizer::Adam);
        assert_eq!(changed.copied, ["a"]);
        assert_eq!(
            word().differences(&changed)[2],
            ["learning_rate", "1.0", "2.0"]
        );
    }

    #[test]
    fn a_bad_change_is_named_with_what_would_do() {
        for (change, cause) in [
            ("hiden=3", "expected one of"),
            ("hidden", "KEY=VALUE"),
            ("hidden=0", "from 1 to 4096"),
            ("dropout=1", "below 1"),
            ("optimizer=momentum", "`sgd` or `adam`"),
        ] {
            let error = word().with(&[change.into()]).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
