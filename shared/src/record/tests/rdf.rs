use super::*;

fn turtle(body: &str) -> Vec<String> {
    shown(&data(
        "-",
        format!("@prefix : <http://example.org/> .\n{body}"),
    ))
}

#[test]
fn turtle_and_n_triples_give_the_same_record() {
    let expected = ["Lake_Orta/isPartOf/Piedmont; Lake_Orta/maxDepth/143; Piedmont/capital/Turin"];
    assert_eq!(
        turtle(
            ":Lake_Orta :isPartOf :Piedmont ; :maxDepth 143 . :Piedmont :capital \"Turin\"@en ."
        ),
        expected
    );
    let lines = "<http://e.org/Lake_Orta> <http://e.org/o#isPartOf> <http://e.org/Piedmont> .\n\
        <http://e.org/Piedmont> <http://e.org/capital> \"Turin\" .\n\
        <http://e.org/Lake_Orta> <http://e.org/maxDepth> \"143\"^^<http://www.w3.org/2001/XMLSchema#integer> .\n";
    assert_eq!(shown(&data("-", lines)), expected);
}

#[test]
fn a_subject_that_several_mention_has_a_record_of_its_own() {
    assert_eq!(
        turtle(":Orta :in :Italy . :Italy :capital :Rome . :Como :in :Italy, :Italy ."),
        ["Orta/in/Italy", "Italy/capital/Rome", "Como/in/Italy"]
    );
}

#[test]
fn labels_name_nodes_in_english() {
    assert_eq!(
        turtle(
            ":Q1 :label \"Ortasee\"@de, \"Lake Orta\"@en ; a :Q2 ; :near :Caf%C3%A9 . :Q2 :label \"lake\" ."
        ),
        ["Lake_Orta/type/lake; Lake_Orta/near/Café"]
    );
}

#[test]
fn blank_nodes_and_lists_become_properties_of_their_owner() {
    assert_eq!(
        turtle(
            ":Ann :address [ :city \"Oslo\" ] ; :likes (\"tea\" :Jazz) ; :homepage <http://ann.example/a_b> ."
        ),
        [
            "Ann/address city/Oslo; Ann/likes/tea; Ann/likes/Jazz; Ann/homepage/\"http://ann.example/a_b\""
        ]
    );
}

#[test]
fn cycles_and_long_chains_lose_no_triple() {
    assert_eq!(
        turtle(":A :knows :B . :B :knows :A ."),
        ["A/knows/B; B/knows/A"]
    );
    let chain: String = (0..1_000)
        .map(|n| format!(":n{n} :next :n{} .\n", n + 1))
        .collect();
    assert_eq!(turtle(&chain).join("; ").matches("/next/").count(), 1_000);
}

#[test]
fn broken_or_deep_turtle_is_refused() {
    assert_says(
        &refusal(
            "t.ttl",
            "@prefix : <http://e.org/> .\n:a :b :c .\n:a ex:b :c .\n",
        ),
        &["t.ttl: line 3", "ex"],
    );
    let deep = format!(
        "<a> <b> {}1{} .",
        "[ <b> ".repeat(10_000),
        " ]".repeat(10_000)
    );
    assert_says(&refusal("t.ttl", deep), &["nested deeper"]);
}
