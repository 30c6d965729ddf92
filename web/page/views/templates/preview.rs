//! What a pack makes of some records, and what it lacks for them.

use gloo_timers::future::TimeoutFuture;
use utter_shared::record::Record;
use utter_shared::reproduction::made_up_records;
use utter_shared::template::{Coverage, Gap};
use utter_web::parts::{Notice, Same};
use utter_wire::{Review, TableRequest};
use yew::prelude::*;

use crate::facts::{Linked, Said, chips};
use crate::hooks::use_task;
use crate::state::{parse_facts, use_workbench};
use crate::topic::Topic;
use crate::widgets::{counted, paged, select, status, tile};
use crate::writer::LazyPack;

const PAGE: usize = 8;
const MOST_GAPS: usize = 6;
/// A pause in typing, after which all of a file is gone through.
const PAUSE_MS: u32 = 200;
const FILE: &str = "file";

/// Each set of examples, with its name.
fn samples() -> Vec<(&'static str, Vec<Record>)> {
    let parsed = |lines: &mut dyn Iterator<Item = &str>| {
        lines.filter_map(|mr| parse_facts(mr).ok()).collect()
    };
    let of_topic = |topic: Topic| parsed(&mut topic.examples().iter().map(|example| &*example.mr));
    vec![
        (
            "Products",
            parsed(&mut include_str!("../../data/products.txt").lines()),
        ),
        ("Restaurants", made_up_records(200, 0)),
        ("Triples", of_topic(Topic::Triples)),
        ("People", of_topic(Topic::Biographies)),
    ]
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub pack: Same<LazyPack>,
    /// Whether the editor has since gone on to a pack with an error.
    pub is_stale: bool,
    pub on_slips: Callback<Vec<(usize, String)>>,
    pub on_sentence: Callback<String>,
}

#[component]
pub fn Preview(props: &Props) -> Html {
    let (data, page) = (use_workbench().data.clone(), use_state_eq(|| 0));
    let (samples, wanted) = (
        use_memo((), |()| samples()),
        use_state_eq(|| None::<String>),
    );
    let pack = props.pack.get().ok().cloned();
    // Unless the user chooses: their file, or else the examples that the pack has most words for.
    let fit = |records: &[Record]| pack.as_ref().map_or(0.0, |pack| pack.fit(&records[0]));
    let fittest = samples
        .iter()
        .rev()
        .max_by(|a, b| fit(&a.1).total_cmp(&fit(&b.1)));
    let sample = samples
        .iter()
        .find(|(name, _)| wanted.as_deref() == Some(name));
    let file = data.clone().filter(|_| sample.is_none());
    let (name, records) = match (&file, sample.or(fittest)) {
        (Some(file), _) => (FILE, &file.records[..]),
        (None, sample) => sample.map_or(("", &[][..]), |(name, records)| (*name, records)),
    };

    let (examples, on_slips) = (samples.clone(), props.on_slips.clone());
    let review = use_task(
        (props.pack.clone(), file.clone(), name),
        |(pack, file, name), progress| async move {
            let review: Review = if let Some(file) = file {
                TimeoutFuture::new(PAUSE_MS).await;
                file.upload
                    .ask(
                        &TableRequest::Review {
                            pack: pack.source.clone(),
                        },
                        &progress,
                    )
                    .await?
                    .parse()?
            } else {
                let records = examples
                    .iter()
                    .find(|sample| sample.0 == name)
                    .map_or(&[][..], |sample| &sample.1);
                Review::of(pack.get().map_err(ToString::to_string)?, records)
            };
            on_slips.emit(review.slips);
            Ok(review.coverage)
        },
    );

    let own = data
        .iter()
        .map(|data| (FILE.to_owned(), data.upload.name.clone()));
    let options = own.chain(
        samples
            .iter()
            .map(|(name, _)| (name.to_string(), format!("Examples: {name}"))),
    );
    let (range, pager) = paged(records.len(), PAGE, &page);
    let row = |record: &Record| {
        let description = pack.as_ref()?.describe(record, 0);
        Some(html! {
            <li><Linked class="stack">{Said::vouched(record, &description).paragraph()}{chips(record)}</Linked></li>
        })
    };
    let choose = wanted.setter();
    html! {
        <section class="panel stack preview" aria-labelledby="preview">
            <div class="row spread">
                <h2 id="preview">{"Preview"}</h2>
                {select("records", Some("Records".into()), options, name, Callback::from(move |name| choose.set(Some(name))))}
            </div>
            if props.is_stale { <Notice>{"These texts are from before the error."}</Notice> }
            <div class="stack coverage" aria-busy={review.busy()}>
                {status(&review, "Measuring coverage…")}
                if let Some(found) = &review.value { {coverage(found, &props.on_sentence)} }
            </div>
            {pager}
            <ol class="records">{for records[range].iter().filter_map(row)}</ol>
        </section>
    }
}

fn coverage(coverage: &Coverage, on_sentence: &Callback<String>) -> Html {
    // Rounded down, so that 100% means all.
    let share = |part: usize, all: usize| {
        format!(
            "{}%",
            (100 * part as u64).checked_div(all as u64).unwrap_or(100)
        )
    };
    let gap = |gap: &Gap| {
        let sentence = gap.suggestion.clone();
        html! {
            <li class="row spread">
                <span><code>{&gap.property}</code><span class="quiet small">{format!(" {}, such as {:.40}", counted(gap.facts, "fact"), gap.example)}</span></span>
                <button type="button" class="plain" aria-label={format!("Add a sentence for {}", gap.property)}
                    onclick={on_sentence.reform(move |_| sentence.clone())}>{"Add a sentence"}</button>
            </li>
        }
    };
    html! {
        <>
            <dl class="tiles">
                {tile(share(coverage.said_by_pack, coverage.facts - coverage.left_out), "of facts said by the pack")}
                {tile(share(coverage.said_in_full, coverage.records), "of records need no rules")}
                {tile(share(coverage.with_major_template, coverage.records), "fit a main template")}
            </dl>
            if !coverage.gaps.is_empty() {
                <div>
                    <h3>{"Left to the rules"}</h3>
                    <ul class="gaps">{for coverage.gaps.iter().take(MOST_GAPS).map(gap)}</ul>
                </div>
            }
        </>
    }
}
