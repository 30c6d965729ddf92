//! An analysis's tables, each under its charts.

use utter_shared::metrics::{Style, Table};
use utter_shared::study::{Chart, Section};
use utter_web::browser;
use utter_web::charts::{Figures, Intervals, Mark, Plot, Series};
use utter_web::parts::Same;
use yew::prelude::*;

/// The rest of a longer table is in its download.
const SHOWN_ROWS: usize = 500;

#[derive(PartialEq, Properties)]
pub struct SectionsProps {
    pub sections: Same<Vec<Section>>,
}

#[component]
pub fn Sections(SectionsProps { sections }: &SectionsProps) -> Html {
    let indices: Vec<_> = (0..sections.len()).collect();
    let group = |same: &[usize]| match same {
        [alone] => section(sections, *alone),
        _ => {
            html! { <div class="side-by-side compact">for &at in same { {section(sections, at)} }</div> }
        }
    };
    let groups = indices.chunk_by(|&a, &b| sections[a].name == sections[b].name);
    groups.map(group).collect()
}

fn section(sections: &Same<Vec<Section>>, at: usize) -> Html {
    let (section, all) = (&sections[at], sections.clone());
    let download = move |_| {
        let (name, csv) = (format!("{}.csv", all[at].name), all[at].render(Style::Csv));
        // Without the mark, Excel misreads `≥` and accents.
        if let Err(cause) = browser::save(&name, "text/csv", format!("\u{feff}{csv}").as_bytes()) {
            let _ = browser::window().alert_with_message(&format!("The download failed: {cause}"));
        }
    };
    let figures = html! { <Figures table={Same::new(shortened(&section.table))} label={section.title.clone()} /> };
    html! {
        <section class="panel stack" data-table={section.name}>
            <header class="row spread">
                <h2>{&section.title}</h2>
                <button type="button" aria-label={format!("CSV of {}", section.title)} onclick={download}>{"CSV"}</button>
            </header>
            if !section.charts.is_empty() {
                <div class="side-by-side">{for section.charts.iter().map(chart)}</div>
            }
            if section.is_detail {
                <details><summary>{"Show the table"}</summary>{figures}</details>
            } else {
                {figures}
            }
        </section>
    }
}

fn shortened(table: &Table) -> Table {
    let mut notes = table.notes.clone();
    if table.rows.len() > SHOWN_ROWS {
        notes.push(format!(
            "The first {SHOWN_ROWS} of {} rows. The CSV has all.",
            table.rows.len()
        ));
    }
    Table {
        headings: table.headings.clone(),
        columns: table.columns.clone(),
        rows: table.rows.iter().take(SHOWN_ROWS).cloned().collect(),
        notes,
    }
}

fn chart(chart: &Chart) -> Html {
    match chart {
        Chart::Intervals(table) => html! {
            <div>
                <h3>{&table.columns[0].name}</h3>
                <Intervals table={Same::new(table.clone())} />
            </div>
        },
        Chart::Scatter {
            x_title,
            y_title,
            points,
        } => {
            let label = format!("{y_title} against {x_title}");
            let series = vec![Series {
                name: label.clone(),
                mark: Mark::Dots,
                points: points.clone(),
            }];
            html! { <Plot {series} {label} x_label={x_title.clone()} y_label={y_title.clone()} /> }
        }
    }
}
