use serde_json::{Value, json};

use crate::english::{Clause, Lexicon, Phrase, realise, realise_lines};

fn realised(sentence: &Value) -> String {
    realise_lines(&sentence.to_string(), Lexicon::standard(), false)
        .unwrap()
        .remove(0)
        .text
}

fn say(clause: Value) -> String {
    realised(&json!({"clauses": [clause]}))
}

fn aggregated(clauses: &[Value]) -> String {
    realised(&json!({"clauses": clauses, "aggregate": true}))
}

#[test]
fn the_article_suits_the_first_modifier() {
    let pub_ = json!({"noun": "pub", "determiner": "a", "adjectives": [{"adjective": "cheap", "adverb": "extremely"}]});
    assert_eq!(
        say(json!({"subject": "it", "verb": "be", "object": pub_})),
        "It is an extremely cheap pub."
    );
}

#[test]
fn a_count_decides_the_number() {
    let scored = |count: Value| {
        say(json!({"subject": {"noun": "goal", "determiner": count}, "verb": "count"}))
    };
    assert_eq!(
        [json!(0), json!("1"), json!(1.5), json!("twenty-one")].map(scored),
        [
            "0 goals count.",
            "1 goal counts.",
            "1.5 goals count.",
            "Twenty-one goals count."
        ]
    );
}

#[test]
fn the_verb_agrees_with_lists_pronouns_and_what_follows_there() {
    assert_eq!(
        say(json!({"subject": {"coordinate": ["Ann", "Bo"]}, "verb": "be", "object": "here"})),
        "Ann and Bo are here."
    );
    assert_eq!(
        say(json!({"subject": "they", "verb": "be", "tense": "PAST", "object": "here"})),
        "They were here."
    );
    let there = |object: Value| say(json!({"subject": "There", "verb": "be", "object": object}));
    assert_eq!(there(json!("two pubs")), "There are two pubs.");
    assert_eq!(
        there(json!({"noun": "pub", "determiner": "two"})),
        "There are two pubs."
    );
    assert_eq!(
        there(json!("a pub with rooms")),
        "There is a pub with rooms."
    );
}

#[test]
fn a_possessor_takes_the_right_apostrophe() {
    let clubs = |owner: &str| {
        say(json!({"subject": {"noun": "club", "plural": true, "possessor": owner}, "verb": "win"}))
    };
    assert_eq!(
        ["Ann", "James", "the fans"].map(clubs),
        [
            "Ann's clubs win.",
            "James' clubs win.",
            "The fans' clubs win."
        ]
    );
}

#[test]
fn an_appositive_has_its_commas_and_no_more() {
    let aromi = json!({"noun": "Aromi", "appositive": "a pub"});
    assert_eq!(
        say(json!({"subject": aromi, "verb": "be", "object": "cheap"})),
        "Aromi, a pub, is cheap."
    );
    assert_eq!(
        say(
            json!({"subject": "we", "verb": "like", "object": {"coordinate": [aromi, "Zizzi", aromi]}})
        ),
        "We like Aromi, a pub, Zizzi and Aromi, a pub."
    );
}

#[test]
fn a_relative_clause_agrees_with_its_noun() {
    let wins = |subject: Value| say(json!({"subject": subject, "verb": "win", "tense": "PAST"}));
    assert_eq!(
        wins(json!({"noun": "Ann", "gender": "FEMININE", "relative": {"verb": "sing"}})),
        "Ann, who sings, won."
    );
    let pubs = |relative: Value| {
        wins(
            json!({"noun": "pub", "determiner": "the", "plural": true, "restrictive": true, "relative": relative}),
        )
    };
    assert_eq!(
        pubs(json!({"verb": "serve", "object": "tea"})),
        "The pubs that serve tea won."
    );
    assert_eq!(
        pubs(json!({"subject": "Bo", "verb": "own"})),
        "The pubs that Bo owns won."
    );
}

#[test]
fn values_are_unchanged() {
    for value in [
        "4.01",
        "A.F.C. Blackpool",
        "example.com",
        "iPhone",
        "US",
        ".NET",
    ] {
        assert_eq!(
            say(json!({"subject": value, "verb": "beat", "object": "Hayes F.C."})),
            format!("{value} beats Hayes F.C.")
        );
    }
}

#[test]
fn realising_twice_gives_the_same_text() {
    let clause = Clause {
        subject: Some(Phrase::list(vec!["Ann".into(), "Bo".into()])),
        ..Clause::new("sing")
    };
    assert_eq!(
        [realise(&clause).text, realise(&clause).text],
        ["Ann and Bo sing."; 2]
    );
}

#[test]
fn aggregation_says_once_what_clauses_share() {
    let plays = |who: &str, club: &str| json!({"subject": who, "verb": "play", "complements": [format!("for {club}")]});
    assert_eq!(
        aggregated(&[plays("Ann", "Ajax"), plays("Ann", "Lyon")]),
        "Ann plays for Ajax and Lyon."
    );
    assert_eq!(
        aggregated(&[plays("Ann", "Ajax"), plays("Bo", "Ajax")]),
        "Ann and Bo play for Ajax."
    );
    assert_eq!(
        aggregated(&[
            plays("Ann", "Ajax"),
            json!({"subject": "Ann", "verb": "sing"})
        ]),
        "Ann plays for Ajax and sings."
    );
    assert_eq!(
        aggregated(&[plays("Ann", "Ajax"), plays("Bo", "Lyon")]),
        "Ann plays for Ajax and Bo plays for Lyon."
    );
}

#[test]
fn aggregation_keeps_the_meaning_of_not() {
    let dislikes =
        |what: &str| json!({"subject": "Ann", "verb": "like", "negated": true, "object": what});
    assert_eq!(
        aggregated(&[dislikes("tea"), dislikes("jazz")]),
        "Ann does not like tea and does not like jazz."
    );
}

#[test]
fn modals_negate_and_invert() {
    let leave = |modal: &str, question: Option<&str>| {
        say(
            json!({"subject": "she", "verb": "leave", "modal": modal, "negated": true, "interrogative": question}),
        )
    };
    assert_eq!(leave("can", None), "She cannot leave.");
    assert_eq!(leave("can", Some("WHY")), "Why can she not leave?");
    assert_eq!(leave("ought to", None), "She ought not to leave.");
    assert_eq!(leave("have to", None), "She does not have to leave.");
}

#[test]
fn a_pronoun_object_moves_before_a_particle_and_a_recipient() {
    assert_eq!(
        say(json!({"subject": "we", "verb": "give up", "object": "it"})),
        "We give it up."
    );
    assert_eq!(
        say(json!({"subject": "we", "verb": "look after", "object": "it"})),
        "We look after it."
    );
    assert_eq!(
        say(json!({"subject": "we", "verb": "give", "object": "it", "indirect_object": "Bo"})),
        "We give it to Bo."
    );
}

#[test]
fn a_passive_keeps_every_phrase() {
    let gift = json!({"subject": "she", "verb": "give", "tense": "PAST", "passive": true, "object": "a cup", "indirect_object": "Bo", "complements": ["in May"]});
    assert_eq!(say(gift), "A cup was given to Bo by her in May.");
    assert_eq!(
        say(json!({"verb": "bear", "tense": "PAST", "passive": true, "object": "Bo"})),
        "Bo was born."
    );
}

#[test]
fn an_embedded_question_is_not_inverted() {
    let question = json!({"subject": "he", "verb": "live", "interrogative": "WHERE"});
    assert_eq!(
        say(json!({"subject": "she", "verb": "know", "subclauses": [question]})),
        "She knows where he lives."
    );
}

#[test]
fn numbers_and_dates_are_phrases() {
    let complements = json!([{"number": 3, "ordinal": true, "words": true}, {"preposition": "of", "object": {"number": 12000}}, {"preposition": "on", "object": {"date": "1981-05-04"}}]);
    assert_eq!(
        say(json!({"subject": "Bo", "verb": "come", "tense": "PAST", "complements": complements})),
        "Bo came third of 12,000 on 4 May 1981."
    );
}
