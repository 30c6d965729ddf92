use super::{Pack, record, say};
use crate::check::Checker;
use crate::record::Record;
use crate::template::{ClusterOptions, LearnOptions, cluster, learn};

fn described(mr: &str, reference: &str) -> Record {
    Record {
        references: vec![reference.to_owned()],
        ..record(mr)
    }
}

/// Twelve kites, each with the reference that `write` gives for its name, colour and span.
fn kites(write: impl Fn(&str, &str, usize) -> String) -> Vec<Record> {
    let kite = |number: usize| {
        let name = format!(
            "Zephyr{}",
            ["a", "o", "u", "ine"][number % 4].repeat(number / 4 + 1)
        );
        let (colour, span) = (["red", "teal", "amber"][number % 3], 60 + 10 * number);
        described(
            &format!("name[{name}], colour[{colour}], span_cm[{span}]"),
            &write(&name, colour, span),
        )
    };
    (0..12).map(kite).collect()
}

fn learned(records: &[Record]) -> (Pack, String) {
    let options = LearnOptions {
        data_name: "kites.csv".into(),
        licence: None,
        least_count: None,
        most_templates: 50,
    };
    let source = learn(records, Checker::shipped(), &options).source;
    (
        Pack::parse("kites.pack", &source).unwrap_or_else(|error| panic!("{error}")),
        source,
    )
}

#[test]
fn a_learned_pack_says_new_records_in_the_references_words() {
    let (pack, _) = learned(&kites(|name, colour, span| {
        format!("{name} is a {colour} kite. It measures {span} cm from tip to tip.")
    }));
    assert_eq!(
        say(&pack, "name[Gale], colour[orange], span_cm[95]"),
        "Gale is an orange kite. It measures 95 cm from tip to tip."
    );
}

#[test]
fn sentences_that_say_more_than_their_facts_are_not_learned() {
    let (_, source) = learned(&kites(|name, colour, span| match span {
        60 => format!("{name} is a {colour} kite from Oslo."),
        70 => format!("{name} is a {colour} kite with 2 strings."),
        80 => format!("{name} is a lovely {colour} kite."),
        90 => format!("{name} is a {colour} kite that glows."),
        _ => format!("{name} is a {colour} kite. We love it."),
    }));
    assert!(source.contains("<subject> is a <colour> kite."), "{source}");
    for word in ["Oslo", "strings", "love", "glows"] {
        assert!(!source.contains(word), "{source}");
    }
}

#[test]
fn a_word_that_hints_at_a_value_is_not_said_of_other_values() {
    let (pack, source) = learned(&kites(|name, colour, span| match span {
        ..=110 => format!("{name} is a pocketable {colour} kite of {span} cm."),
        _ => format!("{name} is a {colour} kite."),
    }));
    assert!(
        !say(&pack, "name[Gale], colour[red], span_cm[900]").contains("pocketable"),
        "{source}"
    );
}

#[test]
fn words_for_yes_are_never_said_of_no() {
    let tents: Vec<_> = ["Alder", "Birch", "Cedar"]
        .map(|name| {
            described(
                &format!("name[{name}], waterproof[yes]"),
                &format!("{name} is waterproof."),
            )
        })
        .into();
    let (pack, source) = learned(&tents);
    assert!(source.contains("waterproof = \"yes\""), "{source}");
    assert_eq!(pack.fit(&record("name[Elm], waterproof[no]")), 0.0);
}

#[test]
fn clusters_gather_records_with_like_properties() {
    let mut records = kites(|name, colour, _| format!("{name} is {colour}."));
    records.push(record("name[Gale], colour[red], span_cm[9], tail[silk]"));
    records.push(described("name[Ann], job[cook]", "Ann is a cook."));
    let options = ClusterOptions {
        similarity: 0.8,
        clusters: 5,
        sentences: 1,
    };
    let clusters = cluster(&records, Checker::shipped(), options);
    let found = clusters
        .iter()
        .map(|cluster| (cluster.records, cluster.sentences[0].text.as_str()));
    assert_eq!(
        found.collect::<Vec<_>>(),
        [(13, "<subject> is <colour>."), (1, "<subject> is a <job>.")]
    );
}

#[test]
fn coverage_suggests_a_sentence_that_closes_each_gap() {
    let records = [
        record("name[X], kind[inn], roomCount[4]"),
        record("name[Y], kind[pub]"),
    ];
    let body = "[texts]\n<name> is a <kind>.\n[sentences]\n";
    let coverage = super::pack(body).coverage(&records);
    assert_eq!(
        (
            coverage.with_major_template,
            coverage.said_in_full,
            coverage.said_by_rules
        ),
        (2, 1, 1)
    );
    let mended = super::pack(&format!("{body}{}", coverage.gaps[0].suggestion));
    assert_eq!(
        mended.describe(&records[0], 0).text,
        "X is an inn. It has 4 rooms."
    );
}

#[test]
fn a_suggested_sentence_suits_other_values_too() {
    let body = "[texts]\n<name> is an inn.\n[sentences]\n";
    for (seen, other, text) in [
        ("rooms[4]", "rooms[1]", "It has 1 room."),
        ("weight_kg[1.2]", "weight_kg[3]", "It weighs 3 kg."),
        ("chain free[Y]", "chain free[N]", "It is not chain-free."),
        (
            "opened[2024-05-06]",
            "opened[1999-01-02]",
            "It opened on 2 January 1999.",
        ),
        ("rigging[Gaff]", "rigging[Lug]", "Its rigging is Lug."),
    ] {
        let gaps = super::pack(body)
            .coverage(&[record(&format!("name[X], {seen}"))])
            .gaps;
        let mended = super::pack(&format!("{body}{}", gaps[0].suggestion));
        let raw = record(&format!("name[X], {other}"));
        assert_eq!(
            mended.describe(&raw, 0).text,
            format!("X is an inn. {text}")
        );
        assert_eq!(mended.coverage(&[raw]).said_in_full, 1);
    }
}
