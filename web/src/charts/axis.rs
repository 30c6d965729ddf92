//! A linear axis with round ticks.

pub struct Axis {
    first: f64,
    step: f64,
    steps: u32,
}

impl Axis {
    /// The shortest that holds all finite values in about five steps.
    pub fn around(values: impl Iterator<Item = f64>) -> Self {
        let ends = (values.filter(|value| value.is_finite()).map(|v| (v, v)))
            .reduce(|(low, high), (value, _)| (low.min(value), high.max(value)));
        let (low, high) = ends.unwrap_or((0.0, 1.0));
        let span = if high > low { high - low } else { 1.0 };
        let unit = 10f64.powf((span / 5.0).log10().floor());
        let mut steps = [1.0, 2.0, 5.0].map(|factor| factor * unit).into_iter();
        let step = steps.find(|step| span / step <= 5.0).unwrap_or(10.0 * unit);
        let first = (low / step).floor() * step;
        let steps = (((high - first) / step).ceil() as u32).clamp(1, 10);
        Self { first, step, steps }
    }

    /// Where a value lies, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        (value - self.first) / (self.step * f64::from(self.steps))
    }

    /// Each tick's share and label.
    pub fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        let decimals = (-self.step.log10().floor()).max(0.0) as usize;
        (0..=self.steps).map(move |index| {
            let value = self.first + f64::from(index) * self.step;
            (self.share(value), format!("{value:.decimals$}"))
        })
    }
}
