//! What must hold for any input. Each function panics where it does not.

use std::sync::LazyLock;

use utter_shared::check::{Checker, Wordings};
use utter_shared::english::{Lexicon, realise_lines};
use utter_shared::metrics::{Evaluation, Metric, Style, count_records, read_references};
use utter_shared::record::{
    self, Batches, Dataset, Format, ReadOptions, Record, TableKind, decode, parse_mr, to_mr,
};
use utter_shared::reproduction::Results;
use utter_shared::site::{Site, scores_table};
use utter_shared::study::{
    AnalysisOptions, AnswerFile, Key, RatingsOptions, Stored, analyse_ratings, analyse_study,
    read_ratings,
};
use utter_shared::system::{Description, shipped_pack};
use utter_shared::template::{Pack, SHIPPED};
use utter_shared::{rules, text};

static RECORDS: LazyLock<Vec<Record>> = LazyLock::new(|| {
    let record = |mr| Record {
        references: vec!["The Otter is an inn in Ely.".into()],
        ..parse_mr(mr).unwrap()
    };
    [
        "name[The Otter], kind[inn], town[Ely], rooms[1], wifi[yes], owner[Ann]{share[half]}, owner[Bo], price[12 USD]",
        "name[Ida Berg], sex[female], born[1901-05-04], death date[1980], size[small], waterproof[no]",
        "Lake_Orta | town | Orta_(town); Orta_(town) | owner | Ann; Lake_Orta | depth | 143 (metres)",
    ]
    .map(record)
    .into()
});

fn assert_complete(record: &Record, description: &Description) {
    let mut is_said = vec![false; record.facts.len()];
    for span in &description.spans {
        is_said[span.fact] |= !description.text[span.range.clone()].is_empty();
    }
    for &fact in &description.left_out {
        is_said[fact] = true;
    }
    assert!(!is_said.contains(&false), "{record:?} {description:?}");
}

fn check(checker: &Checker, record: &Record, text: &str) {
    let report = checker.check(record, text);
    for range in report.errors.into_iter().filter_map(|error| error.range) {
        assert!(text.get(range).is_some());
    }
}

fn say(record: &Record) {
    let description = rules::describe(record, 0);
    assert_complete(record, &description);
    check(Checker::shipped(), record, &description.text);
    let (name, _) = SHIPPED[record.seed(0) as usize % SHIPPED.len()];
    assert_complete(record, &shipped_pack(name).unwrap().describe(record, 0));
}

pub fn data(bytes: &[u8]) {
    let options = ReadOptions::default();
    let streamed = Batches::open("data", bytes, &options);
    let streamed = streamed.and_then(|batches| batches.collect::<Result<Vec<_>, _>>());
    let Ok(data) = record::read("data", bytes, &options) else {
        return;
    };
    assert_eq!(streamed.unwrap().concat(), data.records);
    data.records.iter().take(3).for_each(say);
    let texts = vec!["=A, \"text\".".to_owned(); data.records.len()];
    if let Ok(table) = record::write_table(&data, &[("text".into(), texts)], TableKind::Csv) {
        assert!(table.windows(3).any(|bytes| bytes == b"'=A"));
    }
}

pub fn meaning_representation(bytes: &[u8]) {
    if let Ok(record) = parse_mr(&String::from_utf8_lossy(bytes)) {
        say(&record);
        assert_eq!(parse_mr(&to_mr(&record)).unwrap().facts, record.facts);
    }
}

pub fn pack(bytes: &[u8]) {
    match Pack::parse("fuzz.pack", &String::from_utf8_lossy(bytes)) {
        Ok(pack) => {
            for record in RECORDS.iter() {
                assert_complete(record, &pack.describe(record, 0));
                pack.describe_raw(record, 1);
            }
        }
        Err(error) => assert!(error.to_string().contains("fuzz.pack")),
    }
}

pub fn wordings(bytes: &[u8]) {
    match Wordings::parse("fuzz.toml", &String::from_utf8_lossy(bytes)) {
        Ok(wordings) => {
            let text = "Ida Berg is not tiny, holds very little and keeps the rain out of Acme.";
            check(&Checker::only(vec![wordings]), &RECORDS[1], text);
        }
        Err(error) => assert!(error.to_string().contains("fuzz.toml")),
    }
}

pub fn specification(bytes: &[u8]) {
    let source = String::from_utf8_lossy(bytes);
    for aggregates in [false, true] {
        for sentence in realise_lines(&source, Lexicon::standard(), aggregates).unwrap_or_default()
        {
            assert!(!sentence.text.contains('\n'));
        }
    }
}

pub fn texts(bytes: &[u8]) {
    let Ok(source) = decode(bytes) else { return };
    let files = [&source];
    if let Ok(references) = read_references(&files, count_records(&files, "")) {
        assert!(references.iter().flatten().all(|text| !text.is_empty()));
    }
    text::treebank(&source);
    let data = Dataset::new("data", RECORDS.clone(), Format::E2e);
    let Ok(outputs) = record::read_outputs("texts", bytes, &data) else {
        return check(Checker::shipped(), &RECORDS[0], &source);
    };
    for (record, text) in RECORDS.iter().zip(&outputs) {
        check(Checker::shipped(), record, text);
    }
    let metrics: Vec<_> = Metric::all().collect();
    if let Ok(evaluation) = Evaluation::new(&RECORDS, &[outputs], &metrics) {
        assert!(evaluation.scores(0).iter().all(|score| score.is_finite()));
    }
}

pub fn report(bytes: &[u8]) {
    let source = String::from_utf8_lossy(bytes);
    let styles = [Style::Text, Style::Markdown, Style::Latex, Style::Csv];
    if let Ok(results) = Results::parse(&source) {
        styles
            .into_iter()
            .for_each(|style| drop(results.render(style)));
    }
    if let Ok(table) = scores_table(&source) {
        styles
            .into_iter()
            .for_each(|style| drop(table.render(style)));
    }
    let mut site = Site::default();
    let is_added = site.add_report("Fuzz", &source).is_ok();
    assert_eq!(site.manifest().reports.len(), usize::from(is_added));
}

/// A key and an answer file, with a line of `%%` between them.
pub fn study(bytes: &[u8]) {
    let source = String::from_utf8_lossy(bytes);
    let (key, answers) = source.split_once("%%\n").unwrap_or((&source, ""));
    let Ok(key) = Key::from_json(key) else { return };
    let file = AnswerFile {
        name: "answers.json".into(),
        bytes: answers.into(),
    };
    let options = AnalysisOptions {
        counts_partial: true,
        ..AnalysisOptions::default()
    };
    if let Ok(analysis) = analyse_study(&key, &[file], &options) {
        assert_eq!(analysis.sections.is_empty(), analysis.set_aside.len() == 1);
    }
}

pub fn ratings(bytes: &[u8]) {
    let options = RatingsOptions {
        system_column: Some("system".into()),
        ratings: vec!["fluency".into()],
        ..RatingsOptions::default()
    };
    match read_ratings("ratings", bytes, &options) {
        Ok(ratings) => assert!(!analyse_ratings(&ratings).sections.is_empty()),
        Err(error) => assert!(error.to_string().contains("ratings")),
    }
}
