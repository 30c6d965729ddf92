//! Properties that hold for any text, record or file.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::preprocess::Unit;
use super::{Corpus, Device, Generator, Model, RECIPES, Recipe, Snapshot, Storage};
use crate::record::Record;
use crate::text::treebank;

const TEXT: &str = "[a-cA-Cİßé1-3 \t.,:'\"`’()\\[\\]£!-]{0,30}";

fn untrained(unit: Unit) -> (Model, Vec<f32>) {
    let sizes = ["hidden=4", "embedding=3"].map(String::from);
    let mut recipe = Recipe::parse(RECIPES[0].1).unwrap().with(&sizes).unwrap();
    recipe.unit = unit;
    let mut record = Record::from_attributes([("name", "Ab"), ("size", "1")]);
    record
        .references
        .push("Ab is (a) \"Cab\", isn't it?".into());
    let (model, _) = Corpus::learn(recipe, 1, &[record]).unwrap();
    let weights = Snapshot::initial(&model).weights;
    (model, weights)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn tokens_keep_every_character_but_spaces_and_quotation_marks(text in TEXT) {
        let kept = |text: &str| text.replace([' ', '\t', '"', '\'', '`'], "");
        prop_assert_eq!(kept(&treebank(&text).concat()), kept(&text));
    }

    #[test]
    fn a_copied_value_comes_back_exactly(name in TEXT) {
        let (model, _) = untrained(Unit::Word);
        let record = Record::from_attributes([("name", &*name)]);
        let text = model.scheme.input(&record).restore(&["it", "is", "NAME", "!"], &model.capitals);
        prop_assert_eq!(text, format!("It is {name}!"));
    }

    #[test]
    fn an_untrained_model_never_gives_an_empty_text(
        facts in prop::collection::vec((TEXT, TEXT, TEXT), 1..4),
        is_graph: bool,
        unit in prop::sample::select(&[Unit::Word, Unit::Character]),
    ) {
        let record = if is_graph {
            Record::from_triples(facts.iter().map(|(s, p, v)| (&**s, &**p, &**v)))
        } else {
            Record::from_attributes(facts.iter().map(|(_, p, v)| (&**p, &**v)))
        };
        let (model, weights) = untrained(unit);
        let mut generator = Generator::new(model, weights, &Device::Cpu).unwrap();
        let lists = pollster::block_on(generator.generate(&[&record], 2, true)).unwrap();
        prop_assert!(unit == Unit::Character || !lists[0].is_empty());
        prop_assert!(lists[0].iter().all(|hypothesis| !hypothesis.candidate.text.is_empty()));
    }

    #[test]
    fn a_damaged_model_file_is_refused_or_has_the_same_weights(at: prop::sample::Index, byte: u8) {
        let (model, weights) = untrained(Unit::Word);
        let mut bytes = model.to_bytes(&weights, Storage::F32);
        prop_assert!(Model::from_bytes(&bytes[..at.index(bytes.len())]).is_err());
        *at.get_mut(&mut bytes) = byte;
        if let Ok((_, read)) = Model::from_bytes(&bytes) {
            prop_assert_eq!(read, weights);
        }
    }
}
