use proptest::prelude::*;

use super::*;

fn named(system: &str, rating: &str) -> RatingsOptions<'static> {
    RatingsOptions {
        system_column: Some(system.into()),
        ratings: vec![rating.into()],
        ..RatingsOptions::default()
    }
}

fn read(table: &str, options: &RatingsOptions) -> Result<Ratings, StudyError> {
    read_ratings("r.csv", table.as_bytes(), options)
}

/// Each system with its mean and its number of ratings.
#[track_caller]
fn means_with(table: &str, options: &RatingsOptions) -> String {
    let analysis = analyse_ratings(&read(table, options).unwrap());
    let table = &analysis.sections[0].table;
    let n = table.columns.iter().position(|c| c.name == "n").unwrap();
    let line = |row: &crate::metrics::Row| {
        format!(
            "{} {:.2}/{}",
            row.labels[0], row.figures[0].value, row.figures[n].value
        )
    };
    table.rows.iter().map(line).collect::<Vec<_>>().join(", ")
}

#[track_caller]
fn means(table: &str) -> String {
    means_with(table, &RatingsOptions::default())
}

#[track_caller]
fn refusal(table: &str, options: &RatingsOptions) -> String {
    read(table, options).unwrap_err().to_string()
}

#[test]
fn every_layout_gives_the_same_means() {
    for table in [
        "system,score\nb,2\na,5\na,4\nb,3\na,3\nb,1\n",
        "Pilot study\n\nSystem;Rating\r\nb ;2,0\r\na;5\r\n\r\nＡ.;４\r\nb;3\r\na;3\r\nb;1\r\na;n/a\r\nb;\r\nMean;3\r\n",
        "system\tscore\nb\t2 - Bad\na\t5/5\nsystem\tscore\na\tGood (4)\nb\t3 out of 5\na\t3.\nb\t1\n",
        "mr,sys1,sys2,score1,score2\nx,a,b,5,2\ny,b,a,3,4\nz,a,b,3,1\n",
        "system,rating 1,rating 2,rating 3\na,5,4,3\nb,2,3,1\n",
        "participant,a,b,comment\n1,5,2,fine\n2,4,3,\n3,3,1,too long\nAverage,4,2,\n",
        "\ta1\ta2\ta3\tb1\tb2\tb3\n0\tVery good\t\tNuetral\tBad\t\t\n1\t\tgood\t\t\tNeutral\tVERY  BAD\n",
    ] {
        assert_eq!(means(table), "a 4.00/3, b 2.00/3", "{table}");
    }
}

#[test]
fn columns_go_by_any_spelling_of_their_name_or_by_number() {
    let table = "Made by,How Fluent,other\na,4,1\nb,2,1\n";
    for options in [named("made_by", "how fluent"), named("1", "2")] {
        assert_eq!(means_with(table, &options), "a 4.00/1, b 2.00/1");
    }
    let message = refusal(table, &named("team", "2"));
    assert!(
        message.contains("no column `team`") && message.contains("`Made by`"),
        "{message}"
    );
}

#[test]
fn a_second_table_can_name_each_columns_system() {
    let options = RatingsOptions {
        system_column: Some("Type".into()),
        texts: Some((
            "texts.csv",
            b"ID,Inner ID,Type\n1,x,H\n2,y,ML\n3,z,H\n4,unrated,T\n",
        )),
        ..RatingsOptions::default()
    };
    assert_eq!(
        means_with("rater,x,y,z\n1,5,2,4\n2,3,,4\n", &options),
        "H 4.00/4, ML 2.00/1"
    );
    assert!(refusal("x,y,w\n5,2,4\n", &options).contains("`w` is not in the table"));
}

#[test]
fn versions_of_a_model_are_not_taken_for_its_texts() {
    assert_eq!(
        means("model 1,model 2,wave\n1,3,x\n1,3,x\n"),
        "model 2 3.00/2, model 1 1.00/2"
    );
    assert_eq!(
        means("gpt2,gpt3,t5\n1,3,2\n1,3,2\n"),
        "gpt3 3.00/2, t5 2.00/2, gpt2 1.00/2"
    );
}

#[test]
fn a_system_can_be_left_out_by_its_name() {
    let (table, mut options) = (
        "system,score\nHuman,5\na,4\nb,2\n",
        RatingsOptions::default(),
    );
    options.without.push("human".into());
    assert_eq!(means_with(table, &options), "a 4.00/1, b 2.00/1");
    options.without.push("c".into());
    assert!(refusal(table, &options).contains("no system `c`"));
}

#[test]
fn a_column_counts_though_its_ratings_start_far_down() {
    let table = format!(
        "a1,a2,a3,b1,b2,b3,years\n{},,,,,5,9\n",
        "4,4,4,2,2,,30\n".repeat(2500)
    );
    assert_eq!(means(&table), "a 4.00/7500, b 2.00/5001");
}

#[test]
fn a_system_may_be_called_average() {
    let table = "system,score\nbest,5\nbest,4\naverage,3\naverage,2\n";
    assert_eq!(means(table), "best 4.50/2, average 2.50/2");
}

#[test]
fn labels_take_the_shortest_scale_that_has_them_and_the_choice_is_told() {
    let table = "system,score\na,Agree\na,Strongly agree\nb,Disagree\nb,disagre\n";
    assert_eq!(means(table), "a 4.50/2, b 2.00/2");
    let notes = read(table, &RatingsOptions::default())
        .unwrap()
        .notes
        .join("\n");
    assert!(
        notes.contains("agree 4") && notes.contains("`disagre` to be `disagree`"),
        "{notes}"
    );
    assert_eq!(
        means(&format!("{table}b,Somewhat agree\n")),
        "a 6.50/2, b 3.00/3"
    );
    assert_eq!(
        means("system,score\na,yes\na,No\nb,no\n"),
        "a 0.50/2, b 0.00/1"
    );
}

#[test]
fn labels_that_two_scales_count_differently_need_the_users_own() {
    let (table, mut options) = (
        "system,score\na,Good\nb,Fair\nb,Poor\n",
        RatingsOptions::default(),
    );
    assert!(refusal(table, &options).contains("--scale"));
    options.scale = ["poor", "fair", "good"].map(String::from).into();
    assert_eq!(means_with(table, &options), "a 3.00/1, b 1.50/2");
}

#[test]
fn what_is_no_rating_is_refused_by_its_line() {
    for (table, expected) in [
        (
            "system,score\na,4\nb,four-ish\n",
            "r.csv: line 3: `four-ish` is neither",
        ),
        ("system,score\na,4\nb,3-4\n", "line 3: `3-4`"),
        ("system,score\na,4\nb,2024-03-04\n", "line 3: `2024-03-04`"),
        ("system,score\na,4\nb,inf\n", "line 3: `inf`"),
        ("system,score\na,4\nb,\"1,250\"\n", "line 3: the comma"),
        ("system,score\na,4\nb,3,5\n", "line 3: this row has 3 cells"),
        (
            "system,score\na,4\n,3\n",
            "line 3: this row has a rating but names no system",
        ),
        ("system,score\na,\n", "no values of `score`"),
        (
            "system,marks\na,4\n",
            "--rating; the columns are `system`, `marks`",
        ),
        ("writer,fluency,grammar\na,4,3\nb,2,2\n", "--system-column"),
        (
            "writer,marks,age group\na,4,3\nb,2,2\na,3,1\n",
            "--system-column",
        ),
        (
            "writer,marks,length\na,4,31\nb,2,22\na,3,18\nb,1,7\n",
            "--system-column",
        ),
        ("", "empty"),
    ] {
        let message = refusal(table, &RatingsOptions::default());
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn systems_are_compared_in_pairs_only_where_they_share_items() {
    let row = |item: usize| format!("{item},a,{}\n{item},b,{item}\n", 2 * item + 1);
    let table = "item,system,score\n".to_owned() + &(0..7).map(row).collect::<String>();
    let pair = |item_column: &str| {
        let options = RatingsOptions {
            item_column: Some(item_column.into()),
            ..RatingsOptions::default()
        };
        let analysis = analyse_ratings(&read(&table, &options).unwrap());
        (
            rows(&analysis, "pairs").remove(0),
            rows(&analysis, "means").remove(1),
        )
    };
    let (paired, loser) = pair("item");
    assert_eq!(paired, "score a b 4.00 ±2.00* 0.0156 7");
    assert!(loser.ends_with(" 2"), "{loser}");
    // scipy.stats.mannwhitneyu(range(1, 14, 2), range(7))
    assert_eq!(pair("none").0, "score a b 4.00 0.0835 -");
}

#[test]
fn an_extreme_rating_brings_medians_and_a_note() {
    let row = |at: usize| format!("a,{}\nb,{}\n", 4 + at % 2, 1 + at % 2);
    let table = format!(
        "system,score\n{}b,900\n",
        (0..20).map(row).collect::<String>()
    );
    let analysis = analyse_ratings(&read(&table, &RatingsOptions::default()).unwrap());
    let rows = rows(&analysis, "means");
    assert!(
        rows[0].starts_with("b 44.29") && rows[0].ends_with("2.00 21 2"),
        "{rows:?}"
    );
    assert!(analysis.sections[0].table.notes[1].contains("1 to 900"));
}

#[test]
fn a_metric_is_a_column_or_is_computed_from_the_data() {
    let data = pubs(3);
    let table = "item,system,text,score,length\n\
        1,a,Come to Pub 0.,5,2\n2,a,Come to Pub,4,4\n\"name[Pub 0], area[docks]\",b,Come to,3,6\n3,b,Come,2,8\n";
    let mut options = RatingsOptions {
        metrics: vec!["length".into(), "wer".into()],
        ..RatingsOptions::default()
    };
    assert!(refusal(table, &options).contains("no column `wer`"));
    options.data = Some(&data);
    let rows = rows(&analyse_ratings(&read(table, &options).unwrap()), "metrics");
    assert!(
        rows[0].starts_with("length score texts -1.000*"),
        "{rows:?}"
    );
    assert!(rows[2].starts_with("wer score texts -1.000*"), "{rows:?}");
    assert!(refusal(&table.replace("3,b", "4,b"), &options).contains("`4` is no record"));
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn any_table_is_analysed_or_refused(
        names in proptest::collection::vec("system|sys[12]|score[12]?|item|[ab][1-3]|", 1..6),
        cells in proptest::collection::vec(
            proptest::collection::vec("[1-3]|-?[0-9],[0-9]{1,3}|1e14|[ab]|good|bda|mean|é\\(|", 0..6),
            0..12,
        ),
        is_wide: bool,
    ) {
        let lines: Vec<_> = [names].iter().chain(&cells).map(|row| row.join("\t")).collect();
        let options = RatingsOptions { is_wide, ..RatingsOptions::default() };
        if let Ok(ratings) = read(&lines.join("\n"), &options) {
            let analysis = analyse_ratings(&ratings);
            prop_assert_eq!(rows(&analysis, "means").len(), ratings.systems.len());
        }
    }
}
