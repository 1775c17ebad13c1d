//! An axis with round ticks, linear or logarithmic.

use std::ops::Range;

use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint, Ranged};

#[derive(Clone)]
pub struct Axis {
    pub range: Range<f64>,
    ticks: Vec<f64>,
    is_logarithmic: bool,
}

impl Axis {
    pub fn linear(range: Range<f64>, ticks: Vec<f64>) -> Self {
        Self { range, ticks, is_logarithmic: false }
    }

    /// From zero to a tick at or above `most`, in at most `steps` steps.
    pub fn from_zero(most: f64, steps: u32) -> Self {
        let least_step = most / f64::from(steps);
        let step = round_numbers(least_step, &[1.0, 2.0, 5.0]).find(|&step| step >= least_step);
        let step = step.unwrap_or(least_step);
        let steps = (most / step).ceil() as u32;
        Self::linear(
            0.0..step * f64::from(steps),
            (0..=steps).map(|n| step * f64::from(n)).collect(),
        )
    }

    /// A logarithmic axis that covers `values`, which are positive, and is at least an octave long.
    pub fn logarithmic(values: impl Iterator<Item = f64> + Clone, most_ticks: u32) -> Self {
        let least = values.clone().reduce(f64::min).unwrap_or(1.0);
        let most = values.fold(least * 2.0, f64::max);
        let ticks = |mantissas: &[f64]| -> Vec<f64> {
            let ticks = round_numbers(least, mantissas).take_while(|&tick| tick <= most);
            ticks.filter(|&tick| tick >= least).collect()
        };
        let mut dense = [ticks(&[1.0, 2.0, 5.0]), ticks(&[1.0, 3.0])].into_iter();
        let ticks = dense.find(|ticks| ticks.len() <= most_ticks as usize).unwrap_or(ticks(&[1.0]));
        Self { range: least..most, ticks, is_logarithmic: true }
    }
}

/// Each mantissa times each power of ten, from that at or below `least`.
fn round_numbers(least: f64, mantissas: &[f64]) -> impl Iterator<Item = f64> {
    (least.log10().floor() as i32..f64::MAX_10_EXP)
        .flat_map(move |power| mantissas.iter().map(move |mantissa| mantissa * 10f64.powi(power)))
}

impl Ranged for Axis {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, &value: &f64, (from, to): (i32, i32)) -> i32 {
        let Range { start, end } = self.range;
        let [value, start, end] = [value.clamp(start, end), start, end]
            .map(|value| if self.is_logarithmic { value.ln() } else { value });
        from + (f64::from(to - from) * (value - start) / (end - start)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.weight().allow_light_points() { Vec::new() } else { self.ticks.clone() }
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}
