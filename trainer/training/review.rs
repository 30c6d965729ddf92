//! What a planned model made of its corpus, and how well it writes.

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use indicatif::HumanCount;
use utter_shared::check::{Report, SlotErrors};
use utter_shared::metrics;
use utter_shared::neural::Device;
use utter_shared::plan::{Cleaning, Planning, Treatment};
use utter_shared::record::{Record, to_mr};
use utter_shared::system::{Mode, Options, Output, Route};

use crate::output;
use crate::systems::Found;

const WORDINGS_FILE: &str = "wordings.toml";
const MOST_LISTED: usize = 12;
const MOST_SCORED: usize = 1000;
const SAMPLES: usize = 3;

pub fn tell_preparation(planning: &Planning, cleaning: Cleaning) {
    for (treatment, heading) in [
        (Treatment::Copied, "copied"),
        (Treatment::Paraphrased, "paraphrased"),
        (
            Treatment::Unsaid,
            "not said in the texts, so rules will say them (leave one out with --ignore)",
        ),
    ] {
        let own = planning.treatments().filter(|&(_, own)| own == treatment);
        let names: Vec<_> = own.map(|(name, _)| name).collect();
        let (listed, more) = names.split_at(names.len().min(MOST_LISTED));
        match (listed.join(", "), more.len()) {
            (_, 0) if listed.is_empty() => {}
            (listed, 0) => eprintln!("{heading}: {listed}"),
            (listed, more) => eprintln!("{heading}: {listed} and {more} more"),
        }
    }
    let shown = |count: usize| HumanCount(count as u64);
    eprintln!(
        "cleaning: of {} texts, {} were changed and {} could not be used",
        shown(cleaning.texts),
        shown(cleaning.changed),
        shown(cleaning.discarded)
    );
    for (count, what) in [
        (
            cleaning.shortened,
            "texts first lost brackets and clauses that go beyond their facts",
        ),
        (
            cleaning.facts_unsaid,
            "facts were taken from inputs whose texts do not say them",
        ),
        (
            cleaning.sentences_faulty,
            "sentences were cut for adding, changing or repeating a fact",
        ),
        (
            cleaning.sentences_ungrounded,
            "sentences were cut for words that no fact accounts for",
        ),
    ] {
        if count > 0 {
            eprintln!("  {} {what}", shown(count));
        }
    }
}

pub fn save_wordings(planning: &Planning, run: &Path) -> Result<()> {
    let file = run.join(WORDINGS_FILE);
    // One that is there may have been edited.
    if let Some(wordings) = planning.wordings().filter(|_| !file.exists()) {
        output::write_atomically(&file, |out| Ok(out.write_all(wordings.as_bytes())?))?;
        eprintln!(
            "wordings: learned for the fact check, and copied to {}",
            file.display()
        );
    }
    Ok(())
}

/// Prints the guarded and raw scores of a run's model on its dev records, and some of its texts.
pub fn score(run: &Path, dev: &[Record]) -> Result<()> {
    let dev: Vec<_> = dev
        .iter()
        .filter(|r| !r.references.is_empty())
        .take(MOST_SCORED)
        .cloned()
        .collect();
    let mut system = Found::file(run)?.start(&Device::Cpu)?;
    let mut describe = |mode| {
        pollster::block_on(system.describe(
            &dev,
            &Options {
                mode,
                ..Options::default()
            },
        ))
    };
    let outputs = [describe(Mode::Guarded)?, describe(Mode::Raw)?];
    let [guarded, raw] = outputs.each_ref().map(|outputs| figures(outputs, &dev));
    let mut out = output::stdout();
    writeln!(
        out,
        "{:<22}guarded      raw",
        format!("On {} dev records:", dev.len())
    )?;
    for ((name, guarded), (_, raw)) in guarded.into_iter().zip(raw) {
        writeln!(out, "  {name:<18}{guarded:>9.2}{raw:>9.2}")?;
    }
    let texts = outputs[0].iter().map(|output| &output.description.text);
    for (record, text) in dev.iter().zip(texts).step_by(dev.len().div_ceil(SAMPLES)) {
        writeln!(out, "\n{}\n  {text}", to_mr(record))?;
    }
    Ok(out.flush()?)
}

fn figures(outputs: &[Output], dev: &[Record]) -> [(&'static str, f64); 5] {
    let texts: Vec<_> = outputs.iter().map(|o| o.description.text.clone()).collect();
    let errors_of = |(record, output): (&Record, &Output)| {
        let report = Report {
            errors: output.errors.clone(),
            ..Report::default()
        };
        SlotErrors::of(record, &report)
    };
    let errors: SlotErrors = dev.iter().zip(outputs).map(errors_of).sum();
    let share = |route| {
        let count = outputs.iter().filter(|o| o.route == route).count();
        100.0 * count as f64 / dev.len().max(1) as f64
    };
    [
        ("BLEU", metrics::bleu(&texts, dev)),
        ("slot errors, %", errors.rate()),
        ("written whole, %", share(Route::Whole)),
        ("by sentence, %", share(Route::BySentence)),
        ("by fallback, %", share(Route::Fallback)),
    ]
}
