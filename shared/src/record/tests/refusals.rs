use super::*;

#[test]
fn a_broken_table_is_refused_with_its_line_and_cause() {
    for (table, words) in [
        (
            "name,city\nAnn,Paris, France\nBo,Rome\n",
            ["line 2", "`France` has no column"],
        ),
        (
            "name,city\n\"a\nb\",c\n\"Ann,Paris\nBo,Rome\n",
            ["line 4", "quote"],
        ),
        ("name,city\n\"Ann,Paris\n\"Cy\",Oslo\n", ["line 2", "quote"]),
        (
            "name,age,city\nBo,22,Rome\nAnn,Oslo\nCy,30,Bern\n",
            ["line 3", "numbers of `age`"],
        ),
        ("Ann,34,Oslo\nBo,22,Rome\n", ["line 1", "add a header"]),
        ("name,,price\nAnn,x,3\n", ["line 2", "--ignore 2"]),
        (
            "name,n\nA,1\nB,2\nC,3\n\nitem,owner\nx,y\n",
            ["line 6", "second table"],
        ),
        (
            "name,text\nA,A is fine here.\n,So is this one.\n",
            ["line 3", "no facts"],
        ),
        (
            "The Mill is a pub by the river.\nAromi is nice.\n",
            ["line 1", "sentence"],
        ),
        ("name,city\n", ["t.csv", "no records"]),
        ("", ["t.csv", "empty"]),
    ] {
        assert_says(&refusal("t.csv", table), &words);
    }
}

#[test]
fn other_encodings_and_binary_files_are_refused_by_name() {
    assert_says(
        &refusal("t.csv", b"name\nBo\nCaf\xe9\n"),
        &["t.csv: line 3", "UTF-8"],
    );
    assert_says(&refusal("t.csv", &utf16("name,n\nA,1\n")[2..]), &["UTF-8"]);
    assert_says(
        &refusal("t.xls", b"\xd0\xcf\x11\xe0\xa1"),
        &["save it as xlsx"],
    );
    assert_says(&refusal("t.csv.gz", b"\x1f\x8b\x08"), &["gzip"]);
}

#[test]
fn a_table_past_a_limit_is_refused() {
    assert_says(
        &refusal("t.csv", "a,".repeat(20_000) + "\n1,2\n"),
        &["limit", "columns"],
    );
    assert_says(
        &refusal("t.csv", format!("name,n\n{},1\n", "x".repeat(3_000))),
        &["line 2", "limit"],
    );
}

#[test]
fn a_table_just_within_the_limit_of_columns_is_read() {
    let header: Vec<_> = (0..16_384).map(|n| format!("part{n}")).collect();
    let data = data(
        "t.csv",
        format!(
            "{}\n{}\n",
            header.join(","),
            vec!["7"; header.len()].join(",")
        ),
    );
    assert_eq!(data.records[0].facts.len(), header.len());
}
