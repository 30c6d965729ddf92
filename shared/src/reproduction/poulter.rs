//! Tables 4 and 5 of Poulter (2019): templates against a planned model, on biographies.

use super::plan::Run;
use super::results::{Line, Paper, Results};
use super::tables::Splits;
use crate::check::coverage;
use crate::metrics::{Evaluation, Metric, ScoreError};
use crate::system::shipped_pack;

pub const POULTER_TABLES: [u8; 2] = [4, 5];

/// The paper scores this many records of its validation set.
const SCORED: usize = 1000;

const PACK: &str = "bio-templates";

/// The run that the tables need.
pub fn poulter_run() -> Run {
    Run::named("bio-plan-1").expect("it is among the experiments")
}

/// One of [`POULTER_TABLES`]. `written` has the model's dev texts, raw and guarded, if it is trained.
pub fn poulter_results(
    table: u8,
    splits: &Splits,
    written: Option<&[Vec<String>; 2]>,
) -> Result<Results, ScoreError> {
    let dev = &splits.dev[..splits.dev.len().min(SCORED)];
    let pack = shipped_pack(PACK).expect("it is shipped");
    let raw = |record| {
        pack.describe_raw(record, 0)
            .map(|raw| raw.text)
            .unwrap_or_default()
    };
    let templates: [Vec<_>; 2] = [
        dev.iter().map(raw).collect(),
        dev.iter()
            .map(|record| pack.describe(record, 0).text)
            .collect(),
    ];
    let (mut results, run) = (Results::of(Paper::Poulter, table), poulter_run());
    let systems = [(PACK, Some(&templates)), (&run.experiment.recipe, written)];
    for (system, texts) in systems {
        for (texts, mode) in texts.into_iter().flatten().zip(["raw", "guarded"]) {
            let texts = &texts[..dev.len()];
            for part in &mut results.parts {
                let values = match table {
                    4 => coverage(texts, dev).rows().map(|(_, value)| value).to_vec(),
                    _ => {
                        let metrics =
                            Metric::named(part.measures.iter().map(|measure| &*measure.name));
                        Evaluation::new(dev, &[texts], &metrics.expect("they are tested"))?
                            .scores(0)
                    }
                };
                part.add(Line::mean(format!("{system}, {mode}"), &[values]));
            }
        }
    }
    let (train, first) = (splits.train.len(), &mut results.parts[0]);
    first.note(format!(
        "Utter's lines are for {} dev records, after training on {train}.",
        dev.len()
    ));
    results.credits.push(splits.credit.clone());
    results
        .missing
        .extend(written.is_none().then(|| run.to_string()));
    Ok(results)
}
