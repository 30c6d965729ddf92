//! Lines and dots on two axes.

use yew::prelude::*;

use super::axis::Axis;

const LEFT: f64 = 44.0;
const RIGHT: f64 = 424.0;
const TOP: f64 = 28.0;
const BOTTOM: f64 = 236.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Line,
    Dots,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    pub name: String,
    pub mark: Mark,
    pub points: Vec<[f64; 2]>,
}

#[derive(PartialEq, Properties)]
pub struct PlotProps {
    /// One or two, which differ in mark or dash as well as in colour.
    pub series: Vec<Series>,
    pub x_label: AttrValue,
    pub y_label: AttrValue,
    /// What it shows, for screen readers.
    pub label: AttrValue,
}

fn drawn(index: usize, mark: Mark, points: impl Iterator<Item = [f64; 2]>) -> Html {
    let class = classes!("series", (index % 2 == 1).then_some("second"));
    let points = points.map(|point| point.map(|at| format!("{at:.1}")));
    let marks = match mark {
        Mark::Line => {
            let points: Vec<_> = points.map(|point| point.join(",")).collect();
            html! { <polyline points={points.join(" ")} /> }
        }
        Mark::Dots => html! { for [cx, cy] in points { <circle {cx} {cy} r="3.5" /> } },
    };
    html! { <g {class}>{marks}</g> }
}

#[component]
pub fn Plot(props: &PlotProps) -> Html {
    let points = || props.series.iter().flat_map(|series| &series.points);
    let [across, up] = [0, 1].map(|part| Axis::around(points().map(|point| point[part])));
    let x = |share: f64| LEFT + (RIGHT - LEFT) * share;
    let y = |share: f64| BOTTOM - (BOTTOM - TOP) * share;
    let place = |&[a, b]: &[f64; 2]| [x(across.share(a)), y(up.share(b))];
    let key = |mark| match mark {
        Mark::Line => vec![[0.0, 6.0], [24.0, 6.0]],
        Mark::Dots => vec![[12.0, 6.0]],
    };
    html! {
        <figure class="plot">
            <svg viewBox="0 0 450 280" role="img" aria-label={&props.label}>
                <text x="0" y="12">{&props.y_label}</text>
                <text x="234" y="276" text-anchor="middle">{&props.x_label}</text>
                for (share, tick) in up.ticks() {
                    <path class="grid" d={format!("M{LEFT} {:.1}H{RIGHT}", y(share))} />
                    <text x="36" y={format!("{:.1}", y(share) + 4.0)} text-anchor="end">{tick}</text>
                }
                for (share, tick) in across.ticks() {
                    <text x={format!("{:.1}", x(share))} y="256" text-anchor="middle">{tick}</text>
                }
                for (index, series) in props.series.iter().enumerate() {
                    {drawn(index, series.mark, series.points.iter().map(place))}
                }
            </svg>
            if props.series.len() > 1 {
                <figcaption class="row small">
                    for (index, series) in props.series.iter().enumerate() {
                        <span>
                            <svg viewBox="0 0 24 12" aria-hidden="true">{drawn(index, series.mark, key(series.mark).into_iter())}</svg>
                            {&series.name}
                        </span>
                    }
                </figcaption>
            }
        </figure>
    }
}
