//! One system's answer for one record, and the notes on how it came about.

use utter_shared::record::Record;
use utter_shared::system::{Output, Route, Source};
use utter_web::parts::{Notice, Same, Tone};
use yew::prelude::*;

use super::Said;
use crate::engine::{self, Job, Written};
use crate::hooks::{Task, use_task};

pub struct Telling {
    /// The record that it is about, which the page may since have left behind.
    pub record: Same<Record>,
    pub output: Output,
    pub written: Written,
}

#[hook]
pub fn use_telling(job: Job, record: Same<Record>) -> Task<Telling> {
    use_task((job, record), |(job, record), progress| async move {
        let mut written = engine::write(&job, std::slice::from_ref(&record), &progress).await?;
        let output = written.outputs.pop().ok_or("the system gave no output")?;
        Ok(Telling {
            record,
            output,
            written,
        })
    })
}

impl Telling {
    pub fn said(&self) -> Said<'_> {
        Said::of(&self.record, &self.output)
    }

    /// Where it ran and for how long, after any note that the CPU took over.
    pub fn provenance(&self) -> Html {
        let time = match self.written.milliseconds {
            short if short < 1.0 => "under 1 ms".to_owned(),
            long => format!("{long:.0} ms"),
        };
        let processor = self.written.processor;
        html! {
            <span class="quiet small" data-ran={processor.map(|p| p.key())}>
                {format!("{}, {time}", processor.map_or("CPU", |p| p.label()))}
            </span>
        }
    }
}

pub fn gpu_note(fault: Option<&String>) -> Html {
    html! {
        if let Some(cause) = fault {
            <Notice tone={Tone::Warning}>{format!("The CPU took over: {cause}.")}</Notice>
        }
    }
}

/// What the reader should know of a text that its system did not simply write.
pub fn fallback_note(output: &Output) -> Option<&'static str> {
    match (output.route, output.description.source) {
        _ if output.description.text.is_empty() => {
            Some("Unguarded, this system has no text for these facts.")
        }
        _ if output.is_cut => Some("The model never ended this text, so it is cut short."),
        (Route::Fallback, Source::Template) => Some(
            "The model could not say every fact in a way that passes the check, so a template stepped in.",
        ),
        (Route::Fallback, _) => Some(
            "The model could not say every fact in a way that passes the check, so the rules stepped in.",
        ),
        _ => None,
    }
}
