//! A table of figures, as numbers and as dots with their intervals.

use utter_shared::metrics::{Figure, Table};
use yew::prelude::*;

use super::axis::Axis;
use crate::parts::{Same, Segments, scrolling};

#[derive(PartialEq, Properties)]
pub struct TableProps {
    pub table: Same<Table>,
    /// What it shows, for screen readers.
    pub label: AttrValue,
}

/// Every figure of a table, and its notes.
#[component]
pub fn Figures(TableProps { table, label }: &TableProps) -> Html {
    let grid = html! {
        <table class="figures">
            <thead><tr>
                for heading in &table.headings { <th scope="col">{heading}</th> }
                for column in &table.columns { <th scope="col" class="number">{&column.name}</th> }
            </tr></thead>
            <tbody>
                for row in &table.rows {
                    <tr>
                        for label in &row.labels { <th scope="row">{label}</th> }
                        for (figure, column) in row.figures.iter().zip(&table.columns) {
                            <td class="number">{figure.written(column.decimals)}</td>
                        }
                    </tr>
                }
            </tbody>
        </table>
    };
    html! {
        <div class="stack">
            {scrolling(label, grid)}
            if !table.notes.is_empty() {
                <ul class="notes">for note in &table.notes { <li>{note}</li> }</ul>
            }
        </div>
    }
}

#[derive(PartialEq, Properties)]
pub struct IntervalsProps {
    pub table: Same<Table>,
    #[prop_or_default]
    pub column: usize,
    /// The rows that are only there to compare with.
    #[prop_or_default]
    pub hollow: Vec<usize>,
}

/// The interval, or else one deviation to each side.
fn ends(figure: &Figure) -> Option<[f64; 2]> {
    let around = |deviation| [figure.value - deviation, figure.value + deviation];
    figure.interval.or(figure.deviation.map(around))
}

/// Without an interval that is too lopsided for `±`, as a percentage's is near its ends.
fn labelled(figure: &Figure) -> Figure {
    let is_even =
        |&[low, high]: &[f64; 2]| (low + high - 2.0 * figure.value).abs() <= (high - low) / 5.0;
    Figure {
        interval: figure.interval.filter(is_even),
        ..*figure
    }
}

/// One column of a table: a dot for each row, named by its first two labels.
#[component]
pub fn Intervals(props: &IntervalsProps) -> Html {
    let Some(column) = props.table.columns.get(props.column) else {
        return Html::default();
    };
    let rows = props.table.rows.iter().enumerate();
    let rows: Vec<_> = rows
        .filter_map(|(at, row)| Some((at, &row.labels, row.figures.get(props.column)?)))
        .filter(|(.., figure)| figure.value.is_finite())
        .collect();
    let extent = |figure: &Figure| ends(figure).into_iter().flatten().chain([figure.value]);
    let axis = Axis::around(rows.iter().flat_map(|(.., figure)| extent(figure)));
    let left = |share: f64| format!("left:{:.2}%", 100.0 * share);
    let range = |[low, high]: [f64; 2]| {
        let right = 100.0 * (1.0 - axis.share(high));
        format!("{};right:{right:.2}%", left(axis.share(low)))
    };
    html! {
        <div class="intervals" role="list" aria-label={column.name.clone()}>
            for (at, labels, figure) in rows {
                <div role="listitem" class={classes!(props.hollow.contains(&at).then_some("hollow"))}>
                    <span>{labels.first().cloned()}{" "}<span class="quiet small">{labels.get(1).cloned()}</span></span>
                    <span class="track">
                        for (share, _) in axis.ticks() { <span class="grid" style={left(share)} /> }
                        if let Some(ends) = ends(figure) { <span class="range" style={range(ends)} /> }
                        <span class="dot" style={left(axis.share(figure.value))} />
                    </span>
                    <span class="number">{labelled(figure).written(column.decimals)}</span>
                </div>
            }
            <div class="axis" aria-hidden="true">
                <span />
                <span class="track">for (share, tick) in axis.ticks() { <span style={left(share)}>{tick}</span> }</span>
            </div>
        </div>
    }
}

#[derive(PartialEq, Properties)]
pub struct ChartProps {
    pub table: Same<Table>,
    pub label: AttrValue,
    #[prop_or_default]
    pub hollow: Vec<usize>,
    /// Whether the whole table is in view from the start.
    #[prop_or_default]
    pub is_open: bool,
}

/// [`Intervals`] for the column that the reader chooses, above the whole table.
#[component]
pub fn Chart(
    ChartProps {
        table,
        label,
        hollow,
        is_open,
    }: &ChartProps,
) -> Html {
    let column = use_state_eq(|| 0);
    let options: Vec<_> = table.columns.iter().map(|c| c.name.clone()).collect();
    let (chosen, set) = (*column, column.setter());
    html! {
        <div class="stack">
            <div><Segments label={format!("Measure of {label}")} {options} {chosen}
                on_choose={move |index| set.set(index)} /></div>
            <Intervals table={table.clone()} column={chosen} hollow={hollow.clone()} />
            <details open={*is_open}>
                <summary>{"All figures, and how they were measured"}</summary>
                <Figures table={table.clone()} {label} />
            </details>
        </div>
    }
}
