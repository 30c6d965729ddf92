//! The learning curve, as an SVG picture.

use utter_shared::site::Curve;

const LEFT: f64 = 56.0;
const RIGHT: f64 = 700.0;
const TOP: f64 = 48.0;
const BOTTOM: f64 = 372.0;

/// Round values from 0 to at least `most`.
fn ticks(most: f64) -> Vec<f64> {
    let unit = 10f64.powf((most / 6.0).log10().floor());
    let steps = [1.0, 2.0, 5.0, 10.0].map(|factor| factor * unit);
    let step = steps
        .into_iter()
        .find(|step| most / step <= 8.0)
        .unwrap_or(most);
    (0..=(most / step).ceil() as usize)
        .map(|index| index as f64 * step)
        .collect()
}

/// Training and dev loss against the step.
pub fn draw(curve: &Curve) -> String {
    let Curve { training, dev, .. } = curve;
    let all = || training.iter().chain(dev);
    let steps = ticks(all().fold(6.0, |most, point| point[0].max(most)));
    let losses = ticks(all().fold(0.6, |most, point| point[1].max(most)));
    let x = |step: f64| LEFT + (RIGHT - LEFT) * step / steps[steps.len() - 1];
    let y = |loss: f64| BOTTOM - (BOTTOM - TOP) * loss / losses[losses.len() - 1];

    let mut svg = String::from(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 420" font-family="sans-serif" font-size="13">
<title>Learning curve</title><rect width="720" height="420" fill="white"/>
<text x="16" y="28" font-weight="bold">Loss per symbol, in nats</text>
<text x="378" y="412" text-anchor="middle">step</text>
<path d="M520 24h24" stroke="#1f66b3" stroke-width="2"/><text x="550" y="28">training</text>
<circle cx="630" cy="24" r="4" fill="#c2410c"/><text x="640" y="28">dev</text>
"##,
    );
    for &loss in &losses {
        let (y, label) = (y(loss), loss as f32);
        svg += &format!(r##"<path d="M{LEFT} {y:.1}H{RIGHT}" stroke="#ddd"/>"##);
        svg +=
            &format!("<text x=\"48\" y=\"{y:.1}\" dy=\"4\" text-anchor=\"end\">{label}</text>\n");
    }
    for &step in &steps {
        let x = x(step);
        svg += &format!("<text x=\"{x:.1}\" y=\"392\" text-anchor=\"middle\">{step}</text>\n");
    }
    let points = training
        .iter()
        .map(|&[step, loss]| format!("{:.1},{:.1} ", x(step), y(loss)));
    let points: String = points.collect();
    svg += &format!(
        r##"<polyline points="{points}" fill="none" stroke="#1f66b3" stroke-width="2"/>"##
    );
    for &[step, loss] in dev {
        let (x, y) = (x(step), y(loss));
        svg += &format!("\n<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"4\" fill=\"#c2410c\"/>");
    }
    svg + "\n</svg>\n"
}
