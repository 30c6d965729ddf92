use super::*;
use crate::record::Format;

const CLEAN: &str = "name,berth,length\nSkua,00417,9.50\nSøren Café,12,12\n";

#[test]
fn a_row_is_a_record_and_values_stay_as_typed() {
    assert_eq!(
        csv(CLEAN),
        [
            "Skua: name=Skua; berth=00417; length=9.50",
            "Søren Café: name=Søren Café; berth=12; length=12"
        ]
    );
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let body = CLEAN.split_once('\n').unwrap().1;
    for saved in [
        CLEAN.replace(',', ";"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', ", "),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', ",\n"),
        CLEAN.replace('\n', "\n\n,,\n  \n"),
        CLEAN.replace("Skua", " \"Skua\" "),
        CLEAN.replace("n Café", "n\u{a0}Cafe\u{301}"),
        CLEAN.replace("Skua", "\u{1b}[32mSkua\u{1b}[0m\0"),
        format!("\u{feff}{CLEAN}"),
        format!("NAME,BERTH,LENGTH\n{body}"),
        format!("Name ,Berth ,Length \n{body}"),
        format!("Harbour list\n{CLEAN}"),
        format!("Harbour list, spring,,\n,,\n{CLEAN}"),
        format!("# Exported: 2024-01-12\nOwner,Ann Lee\n{CLEAN}"),
        format!("Boat,Figures,\n{CLEAN}"),
        format!("sep=;\n{}", CLEAN.replace(',', ";")),
        format!("```csv\n{CLEAN}```\n"),
        format!("{CLEAN}Total,,21.50\n\nSource: the harbour master\n"),
        CLEAN.replace("Søren", "name,berth,length\nSøren"),
        ",name,berth,length\n0,Skua,00417,9.50\n1,Søren Café,12,12\n".into(),
        "| name | berth | length |\n|---|:--|--:|\n| Skua | 00417 | 9.50 |\n| Søren Café | 12 | 12 |".into(),
    ] {
        assert_eq!(csv(&saved), csv(CLEAN), "{saved:?}");
    }
    assert_eq!(
        shown(&data("t.txt", utf16(&CLEAN.replace(',', "\t")))),
        csv(CLEAN)
    );
}

#[test]
fn decimal_commas_are_no_separators() {
    for titles in ["", "Stock, spring\nOslo, Norway\n"] {
        let table = format!("{titles}name;price;note\nDesk;12,5\nLamp;3,25;old\nMat;1,5\n");
        assert_eq!(csv(&table)[0], "Desk: name=Desk; price=12,5");
    }
}

#[test]
fn blank_rows_are_no_records_but_count_in_row_numbers() {
    let data = data("t.csv", "name,note\n\nA,\"two\nlines\"\n,\nB,\n");
    assert_eq!(shown(&data), ["A: name=A; note=two lines", "B: name=B"]);
    assert_eq!(
        data.records
            .iter()
            .map(|r| r.row.unwrap())
            .collect::<Vec<_>>(),
        [3, 5]
    );
}

#[test]
fn capitals_that_mean_something_stay_in_properties() {
    assert_eq!(
        csv("Company,CEO,birthPlace,Power (W)\nNordlys,Ida,Oslo,5\n"),
        ["Nordlys: company=Nordlys; CEO=Ida; birthPlace=Oslo; power (W)=5"]
    );
}

#[test]
fn the_subject_is_guessed_from_names_and_values() {
    for (table, subject) in [
        ("id,colour,Product Name\n1,Red,Kite\n2,Blue,Top\n", "Kite"),
        ("Vessel,Company\nSkua,Nordlys\nTern,Havbris\n", "Skua"),
        (
            "Surname,First name,Title\nLee,Ann,Vet\nEk,Bo,Cook\n",
            "Ann Lee",
        ),
        ("rank,country,gold\n1,Norway,16\n2,Germany,12\n", "Norway"),
        ("habitat,Plant\n\"woods, damp\",Fern\ndesert,Aloe\n", "Fern"),
        ("sku,colour\n00417,Red\n00418,Blue\n", "00417"),
        ("width,height\n1,2\n3,4\n", ""),
    ] {
        assert_eq!(
            data("t.csv", table).records[0].facts[0].subject,
            subject,
            "{table}"
        );
    }
}

#[test]
fn guesses_are_stated_with_the_option_that_changes_them() {
    let notes = data(
        "t.csv",
        "Plant,Pests,Text\nFern,\"slugs, mites\",Ferns suffer from slugs.\n",
    )
    .notes;
    assert_says(
        &notes.join("\n"),
        &[
            "`Plant`",
            "--subject",
            "`Pests`",
            "--list",
            "`Text`",
            "--reference",
        ],
    );
}

#[test]
fn only_cells_that_are_lists_are_split() {
    for (column, cell, values) in [
        ("Products", "\"sonar, buoys, and nets\"", "sonar|buoys|nets"),
        (
            "Languages spoken",
            "\"Sami, Kven (rare, old)\"",
            "Sami|Kven (rare, old)",
        ),
        ("Genre", "jazz; folk", "jazz|folk"),
        ("Topic", "\"['a, b', 'c']\"", "a, b|c"),
        ("Headquarters", "\"Austin, Texas\"", "Austin, Texas"),
        ("Address", "\"1 Quay, Bergen\"", "1 Quay, Bergen"),
        ("Employees", "\"about 1,200\"", "about 1,200"),
        ("Points", "\"12,5\"", "12,5"),
        ("Opens", "\"March 3, 2020\"", "March 3, 2020"),
        ("Owners", "\"Acme, Inc.\"", "Acme, Inc."),
        (
            "Motto",
            "We sail at dawn each day; we rest at dusk",
            "We sail at dawn each day; we rest at dusk",
        ),
    ] {
        let data = data("t.csv", format!("name,n,{column}\nA,1,{cell}\n"));
        let found: Vec<_> = data.records[0].facts[2..]
            .iter()
            .map(|fact| &*fact.value)
            .collect();
        assert_eq!(found.join("|"), values);
    }
}

#[test]
fn rows_with_the_same_facts_merge_only_where_there_are_texts() {
    assert_eq!(csv("name,n\nA,1\nA,1\n").len(), 2);
    let data = data(
        "t.csv",
        "name,n,ref\nA,1,A has one.\nB,2,B has two.\nA,1,\nA,1,One is what A has.\n",
    );
    assert_eq!(shown(&data), ["A: name=A; n=1", "B: name=B; n=2"]);
    assert_eq!(
        data.records[0].references,
        ["A has one.", "One is what A has."]
    );
}

#[test]
fn a_column_is_no_reference_for_its_name_alone() {
    assert_eq!(
        csv("name,ref\nKite,AB-12\n"),
        ["Kite: name=Kite; ref=AB-12"]
    );
    let adds = "name,colour,description\nKite,red,Flies well in a light wind.\n";
    assert_eq!(data("t.csv", adds).reference_count(), 0);
    let repeats = "name,colour,description\nKite,red,The Kite comes in red.\n";
    assert_eq!(data("t.csv", repeats).reference_count(), 1);
}

#[test]
fn options_overrule_the_guesses() {
    let options = ReadOptions {
        subject: strings(&["hull no"]),
        references: strings(&["5"]),
        ignored: strings(&["NAME,cost"]),
        lists: strings(&["rig"]),
        units: vec![("length".into(), "m".into()), ("fee".into(), "£".into())],
        ..ReadOptions::default()
    };
    let table = "name,Hull_No,rig,cost,blurb,length,fee\nSkua,H7,\"main, jib\",3,Nice,9.5,20\n";
    let data = data_with("t.csv", table, &options);
    assert_eq!(
        shown(&data),
        ["H7: hull_no=H7; rig=main; rig=jib; length=9.5 m; fee=£20"]
    );
    assert_eq!(data.records[0].references, ["Nice"]);
    assert!(data.notes.is_empty());
}

#[test]
fn none_turns_a_guess_off() {
    let options = ReadOptions {
        subject: strings(&["none"]),
        references: strings(&["none"]),
        lists: strings(&["none"]),
        ..ReadOptions::default()
    };
    let data = data_with(
        "t.csv",
        "name,tags,text\nA,\"x, y\",It is fine.\n",
        &options,
    );
    assert_eq!(shown(&data), [": name=A; tags=x, y; text=It is fine."]);
}

#[test]
fn an_option_that_names_no_column_lists_the_columns() {
    let options = ReadOptions {
        ignored: strings(&["lenght"]),
        ..ReadOptions::default()
    };
    let error = read("t.csv", CLEAN.as_bytes(), &options)
        .unwrap_err()
        .to_string();
    assert_says(&error, &["t.csv", "--ignore", "`lenght`", "`length`"]);
}

#[test]
fn a_record_with_a_word_such_as_book_is_no_header() {
    for table in [
        "Work,Kind,Year\nDune,Book,1965\nJaws,Film,1975\n",
        "Work,Kind,Year\nDune,Book,unknown\nJaws,Film,1975\n",
        "Kind,Work,Year\nBook,Dune,\nFilm,Jaws,1975\n",
        "Kind,Work,Note\nBook,Dune,\nFilm,Jaws,long\n",
        "Kind,Work,Note\n\nBook,Dune,long\nFilm,Jaws,wet\n",
    ] {
        assert_eq!(csv(table).len(), 2, "{table}");
    }
}

#[test]
fn the_header_row_can_be_named() {
    let options = ReadOptions {
        header_row: Some(2),
        ..ReadOptions::default()
    };
    assert_eq!(
        shown(&data_with(
            "t.csv",
            "a,b\nword,sense\nfell,hill\n",
            &options
        )),
        ["fell: word=fell; sense=hill"]
    );
}

#[test]
fn a_second_header_row_gives_units_or_finer_names() {
    assert_eq!(
        csv("Hive;Honey\n;(kg)\nNorth;12,5\n"),
        ["North: hive=North; honey=12,5 kg"]
    );
    assert_eq!(
        csv("Name,Price,,Colour\n,min,max,\nDesk,10,20,red\n"),
        ["Desk: name=Desk; price min=10; price max=20; colour=red"]
    );
}

#[test]
fn marks_for_no_value_are_absent_facts() {
    assert_eq!(
        csv("name,region,size\nA,NA,NA\nB,n/a,#DIV/0!\nC,None,3\nD,-,4\n"),
        [
            "A: name=A; region=NA",
            "B: name=B",
            "C: name=C; region=None; size=3",
            "D: name=D; size=4"
        ]
    );
}

#[test]
fn a_company_called_total_is_no_total() {
    let names: Vec<_> = csv("Company,Staff\nShell,90\nTotal,100\nBP,60\nTotal,250\n");
    assert_eq!(
        names,
        [
            "Shell: company=Shell; staff=90",
            "Total: company=Total; staff=100",
            "BP: company=BP; staff=60"
        ]
    );
    assert_eq!(csv("title,year\nGhost,1990\nTotal Recall,1990\n").len(), 2);
}

#[test]
fn stray_quotes_and_lone_columns_keep_their_text() {
    assert_eq!(
        csv("name,size,note\nA,12\" pipe,\"Big\" ships\n"),
        ["A: name=A; size=12\" pipe; note=\"Big\" ships"]
    );
    assert_eq!(
        csv("name\nLee, Ann\nEk, Bo\n"),
        ["Lee, Ann: name=Lee, Ann", "Ek, Bo: name=Ek, Bo"]
    );
}

#[test]
fn a_table_of_subjects_predicates_and_objects_is_triples() {
    assert_eq!(
        csv("Subject,Predicate,Object\nOrta,isPartOf,Piedmont\n"),
        ["Orta/isPartOf/Piedmont"]
    );
}

#[test]
fn a_record_of_five_hundred_facts_is_read_in_full() {
    let header: Vec<_> = (0..500).map(|n| format!("part{n}")).collect();
    let data = data(
        "t.csv",
        format!("{}\n{}\n", header.join(","), vec!["7"; 500].join(",")),
    );
    assert_eq!(
        (data.records[0].facts.len(), data.format),
        (500, Format::Csv)
    );
}

#[test]
fn an_x_is_a_yes_beside_gaps_and_a_no_beside_ticks() {
    assert_eq!(
        csv("name,hardy,toxic\nIvy,x,X\nFern,x,\n"),
        [
            "Ivy: name=Ivy; hardy=yes; toxic=yes",
            "Fern: name=Fern; hardy=yes"
        ]
    );
    assert_eq!(
        csv("name,hardy\nIvy,✓\nFern,x\n"),
        ["Ivy: name=Ivy; hardy=✓", "Fern: name=Fern; hardy=no"]
    );
    assert_eq!(
        csv("name,series\nIvy,X\nFern,\n")[0],
        "Ivy: name=Ivy; series=X"
    );
}

#[test]
fn a_match_goes_by_its_home_team_and_an_order_by_its_number() {
    assert!(csv("venue,home team,away team\nFen Road,Ely,Soham\n")[0].starts_with("Ely:"));
    assert!(csv("Order #,Item\n1001,Lamp\n1002,Desk\n")[0].starts_with("1001:"));
}
