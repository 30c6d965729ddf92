use super::*;
use crate::check::{Checker, ErrorKind};
use crate::metrics::{Evaluation, Metric, Report, Resampling};
use crate::record::Record;
use crate::reproduction::{Paper, Results};

fn inn(name: &str) -> Record {
    Record {
        references: vec![format!("{name} is a pub by the riverside.")],
        ..Record::from_attributes([("name", name), ("area", "riverside")])
    }
}

fn only_report(site: Site) -> (ReportEntry, Vec<u8>) {
    let mut files = site.into_files();
    let manifest = Manifest::parse(&files[MANIFEST_FILE]).unwrap();
    let [report] = <[_; 1]>::try_from(manifest.reports).unwrap();
    let bytes = files.remove(&report.asset.file).unwrap();
    assert!(report.asset.matches(&bytes));
    (report, bytes)
}

#[test]
fn any_names_give_distinct_files_inside_the_site() {
    let mut site = Site::default();
    for name in ["../run", "RUN", "run?", "模型", "модель"] {
        site.add_model(name, "", name.into()).unwrap();
    }
    let manifest = site.manifest().clone();
    let files = site.into_files();
    assert_eq!(manifest.contents().count(), 5);
    for asset in manifest.contents() {
        let name = asset.file.strip_prefix("models/").unwrap();
        assert!(name.starts_with(char::is_alphanumeric) && !name.contains(['/', '?']));
        assert!(asset.matches(&files[&asset.file]) && !asset.matches(b"other"));
    }
}

#[test]
fn two_systems_cannot_share_a_name() {
    let error = Site::default().add_model("rules", "", Vec::new());
    assert_eq!(error, Err(SiteError::SameName("rules".into())));
}

#[test]
fn the_first_version_of_the_manifest_opens_and_a_later_one_is_refused() {
    let stored = r#"{"version":1,"examples":[{"label":"An inn","mr":"name[Otter]"}],"code":[],
        "systems":[{"name":"m","summary":"","kind":"model","file":"m","bytes":1,"sha256":"0"},
            {"name":"p","summary":"","kind":"pack","source":"utter pack 1"}],
        "reports":[{"title":"t","kind":"curve","file":"t","bytes":1,"sha256":"0"}]}"#;
    let manifest = Manifest::parse(stored.as_bytes()).unwrap();
    assert_eq!(manifest.contents().count(), 2);
    let later = Manifest::parse(br#"{"version":2}"#);
    assert_eq!(later, Err(SiteError::Newer(2)));
}

#[test]
fn a_long_log_is_thinned_and_keeps_its_last_step_and_dev_losses() {
    let line = |step| format!("{{\"step\":{step},\"loss\":2.0}}\n");
    let log: String = (1..5000).map(line).collect();
    let mut site = Site::default();
    let log = log + r#"{"step":5000,"loss":2.0,"dev_perplexity":1.0}"#;
    site.add_report("run", &log).unwrap();
    let curve = Curve::parse(&only_report(site).1).unwrap();
    assert_eq!(curve.training.len(), 200);
    assert_eq!(curve.training.last(), Some(&[5000.0, 2.0]));
    assert_eq!(curve.dev, [[5000.0, 0.0]]);
}

#[test]
fn scores_come_back_as_they_were_printed_but_without_paths() {
    let records = [inn("Otter"), inn("Heron")];
    let texts = [["Otter is a pub.", "Heron is by the riverside."].map(String::from)];
    let evaluation = Evaluation::new(&records, &texts, &Metric::named(["e2e"]).unwrap()).unwrap();
    let names = ["mine".to_owned()];
    let report = Report::new(&evaluation, &names, Vec::new(), Resampling::default());
    let mut line = report.json().remove(0);
    line["file"] = "/home/ann/mine.txt".into();

    let mut site = Site::default();
    site.add_report("Inns", &line.to_string()).unwrap();
    let (entry, bytes) = only_report(site);
    let text = String::from_utf8(bytes).unwrap();
    assert!(entry.kind == ReportKind::Scores && !text.contains("ann"));
    let table = scores_table(&text).unwrap();
    assert_eq!(table.rows[0].figures, report.table().rows[0].figures);
}

#[test]
fn a_table_of_the_paper_brings_its_title_and_other_files_are_refused() {
    let mut site = Site::default();
    for text in ["", "bleu 67.1", "[1]", r#"{"scores":3}"#, r#"{"loss":"x"}"#] {
        assert!(site.add_report("bad", text).is_err(), "{text}");
    }
    let table = serde_json::to_string_pretty(&Results::of(Paper::Jagfeld, 2)).unwrap();
    site.add_report("any", &table).unwrap();
    assert_eq!(only_report(site).0.title, "Table 2");
}

#[test]
fn outputs_are_checked_and_must_match_their_records() {
    let outputs = |texts: &[&str]| {
        let system = ("mine".into(), texts.iter().map(|&t| t.into()).collect());
        Outputs::new(vec![inn("Otter")], vec![system], Checker::shipped(), "")
    };
    let error = outputs(&[]).unwrap_err().to_string();
    assert!(error.contains("0 texts for 1 records"), "{error}");
    let mut site = Site::default();
    site.add_outputs("Inns", &outputs(&["Otter is open."]).unwrap());
    let read = Outputs::parse(&only_report(site).1).unwrap();
    assert_eq!(read.systems[0].1[0].report.count(ErrorKind::Dropped), 1);
}
