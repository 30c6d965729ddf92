//! A model's n-best list, before and after the reranker.

use utter_shared::system::{Mode, Options};
use utter_web::parts::Segments;
use yew::prelude::*;

use super::Subject;
use crate::engine::Job;
use crate::facts::{Said, Telling, gpu_note, use_telling};
use crate::state::use_workbench;
use crate::widgets::{counted, status};

const LISTED: usize = 10;

#[component]
pub(super) fn Ranking(Subject { writer, record }: &Subject) -> Html {
    let options = Options {
        mode: Mode::Reranked,
        beam: Some(LISTED),
        n_best: LISTED,
        ..Options::default()
    };
    let bench = use_workbench();
    let task = use_telling(Job::new(&bench, writer, options), record.clone());
    let order = use_state_eq(|| 1);
    let set = order.setter();
    html! {
        <div class="stack" aria-busy={task.busy()}>
            {status(&task, "Starting the model…")}
            if let Some(telling) = &task.value {
                <div><Segments label="Order" options={vec!["By the model".to_owned(), "Reranked".to_owned()]}
                    chosen={*order} on_choose={move |index| set.set(index)} /></div>
                {list(telling, *order == 1)}
                {gpu_note(telling.written.gpu_fault.as_ref())}
                {telling.provenance()}
            }
        </div>
    }
}

fn list(telling: &Telling, is_reranked: bool) -> Html {
    let (n_best, reports) = (&telling.output.n_best, &telling.written.reports);
    let mut by_model: Vec<_> = (0..n_best.len().min(reports.len())).collect();
    by_model.sort_by(|&a, &b| n_best[b].score.total_cmp(&n_best[a].score));
    let mut ranks: Vec<_> = by_model.into_iter().enumerate().collect();
    if is_reranked {
        ranks.sort_by_key(|&(_, reranked)| reranked);
    }
    let item = |(first, reranked): (usize, usize)| {
        let candidate = &n_best[reranked];
        let said = Said::checked(&telling.record, &candidate.text, &reports[reranked]);
        let moved = match first.abs_diff(reranked) {
            0 => None,
            _ if !is_reranked => None,
            _ if reranked < first => Some(format!("↑ up from {}", first + 1)),
            _ => Some(format!("↓ down from {}", first + 1)),
        };
        html! {
            <li>
                <div>
                    <p class="prose">{said.marked()}</p>
                    <p class="row quiet small">
                        {said.verdict()}
                        <span class="points">{counted(candidate.errors, "point")}</span>
                        <span>{format!("mean log-probability {:.3}", candidate.score)}</span>
                        if let Some(moved) = moved { <strong>{moved}</strong> }
                    </p>
                </div>
            </li>
        }
    };
    html! {
        if ranks.is_empty() {
            <p class="quiet">{"The model has no text for these facts."}</p>
        } else {
            <ol class="ranked">{for ranks.into_iter().map(item)}</ol>
        }
    }
}
