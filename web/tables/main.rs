//! The worker that reads, scores and writes the user's data.

use std::cell::RefCell;
use std::error::Error;

use serde::Serialize;
use utter_shared::check::Checker;
use utter_shared::metrics::{Evaluation, Metric, Report, Resampling};
use utter_shared::record::{self, Dataset, ReadOptions, TableKind};
use utter_shared::system::fitting_pack;
use utter_shared::template::{self, LearnOptions, Pack};
use utter_wire::{DRAFT_PACK, Overview, Reading, Review, TableRequest};
use wasm_bindgen::prelude::*;

type Result<T, E = Box<dyn Error>> = std::result::Result<T, E>;

const SCORES: [&str; 4] = ["bleu", "rouge_l", "chrf", "parent"];

/// The records by which a system is chosen.
const SAMPLE: usize = 1000;

thread_local! {
    static DATA: RefCell<Dataset> = RefCell::default();
}

/// Answers a [`TableRequest`].
#[wasm_bindgen]
pub fn answer(request: &str, file: Vec<u8>) -> Result<JsValue, String> {
    let answer = DATA.with_borrow_mut(|data| answer_on(data, request, file));
    answer.map_err(|error| error.to_string())
}

fn answer_on(data: &mut Dataset, request: &str, file: Vec<u8>) -> Result<JsValue> {
    match serde_json::from_str(request)? {
        TableRequest::Open { name, reading } => {
            *data = Dataset::default();
            *data = record::read(&name, file, &options(reading)?)?;
            json(&())
        }
        TableRequest::Overview => json(&overview(data)),
        TableRequest::Records(range) => json(&data.records.get(range).unwrap_or_default()),
        TableRequest::Score { texts } => json(&scores(data, texts)?),
        TableRequest::Write { texts, ending } => {
            let kind = TableKind::of_extension(&ending).ok_or("there is no such kind of table")?;
            let bytes = record::write_table(data, &[("text".into(), texts)], kind)?;
            Ok(js_sys::Uint8Array::from(&bytes[..]).into())
        }
        TableRequest::Learn => json(&learn(data)?),
        TableRequest::Review { pack } => {
            json(&Review::of(&Pack::parse(DRAFT_PACK, &pack)?, &data.records))
        }
        TableRequest::Decode { name, bytes } => {
            json(&record::decode(&bytes).map_err(|error| error.in_file(&name))?)
        }
        TableRequest::Check { record, text } => json(&Checker::shipped().check(&record, &text)),
    }
}

fn json(value: &impl Serialize) -> Result<JsValue> {
    Ok(serde_json::to_string(value)?.into())
}

fn options(reading: Reading) -> Result<ReadOptions> {
    let given = |text: String| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
    let options = ReadOptions {
        format: given(reading.format).map(|name| name.parse()).transpose()?,
        sheet: given(reading.sheet),
        header_row: reading.header_row,
        ignored: given(reading.ignored).into_iter().collect(),
        ..ReadOptions::default()
    };
    Ok(match &reading.columns[..] {
        [] => options,
        columns => options.with_columns(columns),
    })
}

fn overview(data: &Dataset) -> Overview {
    let sample = &data.records[..data.records.len().min(SAMPLE)];
    // Only WebNLG's own files get a system under its non-commercial licence.
    let pack = match data.format.is_webnlg() {
        true => Some("webnlg-templates"),
        false => fitting_pack(sample).map(|(name, _)| name),
    };
    Overview {
        format: data.format.to_string(),
        records: data.records.len(),
        references: data.reference_count(),
        columns: data.columns(),
        notes: data.notes.clone(),
        fitting_pack: pack.map(Into::into),
    }
}

/// On the records that have a reference.
fn scores(data: &Dataset, texts: Vec<String>) -> Result<String> {
    let (records, texts): (Vec<_>, Vec<_>) = (data.records.iter().zip(texts))
        .filter(|(record, _)| !record.references.is_empty())
        .map(|(record, text)| (record.clone(), text))
        .unzip();
    let evaluation = Evaluation::new(&records, &[texts], &Metric::named(SCORES)?)?;
    let names = [String::new()];
    let report = Report::new(&evaluation, &names, Vec::new(), Resampling::default());
    Ok(report.json().iter().map(ToString::to_string).collect())
}

fn learn(data: &Dataset) -> Result<String> {
    let learned = template::learn(&data.records, Checker::shipped(), &LearnOptions::of(data));
    if learned.templates == 0 {
        let (exact, all) = (learned.exact_sentences, learned.sentences);
        return Err(format!(
            "{exact} of the {all} sentences in the references say exactly some of their facts, \
             which is too few for a template"
        )
        .into());
    }
    Ok(learned.source)
}

fn main() {
    console_error_panic_hook::set_once();
}
