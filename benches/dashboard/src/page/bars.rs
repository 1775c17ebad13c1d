//! Charts of horizontal bars.

use maud::{Markup, html};
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::axis::Axis;
use super::canvas::{self, INK, Labels, PEER, font};
use super::responsive;
use crate::summary::Spread;
use crate::units;

const ROW_HEIGHT: u32 = 23;
/// The width of a letter in a label, on average.
const LETTER_WIDTH: f64 = 6.3;

const PADDING: u32 = 14;

pub struct Bar {
    pub label: String,
    pub value: f64,
    /// The ends of a whisker.
    pub range: (f64, f64),
    /// The value, as it stands after the bar.
    pub text: String,
    pub color: RGBColor,
}

impl Bar {
    /// A ratio to a peer. One below 1 has the peer's colour.
    pub fn of_ratio(
        label: String,
        Spread { mean, least, most, .. }: Spread,
        color: RGBColor,
    ) -> Self {
        let color = if mean < 1.0 { PEER } else { color };
        Self { label, value: mean, range: (least, most), text: units::times(mean), color }
    }
}

/// Bars that start at 1, on a logarithmic scale.
pub fn draw_ratios(title: &str, width: u32, bars: &[Bar]) -> Markup {
    let ends = bars.iter().flat_map(|bar| [1.0, bar.range.0, bar.range.1]);
    let axis = Axis::logarithmic(ends, width / 72);
    draw(title, width, (axis, &|&tick| format!("{}×", units::short(tick))), 1.0, bars)
}

/// A card with a chart of ratios, or nothing if there are none.
pub fn ratio_card(title: &str, note: Markup, bars: &[Bar]) -> Markup {
    html! {
        @if !bars.is_empty() {
            figure.card {
                figcaption { h3 { (title) } (note) }
                (responsive(|width| draw_ratios(title, width, bars)))
            }
        }
    }
}

pub fn height(bars: usize) -> u32 {
    ROW_HEIGHT * bars.max(1) as u32 + 30
}

/// Bars that start at `origin`.
pub fn draw(title: &str, width: u32, axis: (Axis, Labels), origin: f64, bars: &[Bar]) -> Markup {
    let longest = |text: fn(&Bar) -> &str| {
        let letters = bars.iter().map(|bar| text(bar).chars().count()).max().unwrap_or(0);
        ((letters as f64 * LETTER_WIDTH) as u32 + PADDING).min(width * 3 / 5)
    };
    let margins = (longest(|bar| &bar.label), longest(|bar| &bar.text));
    canvas::svg((width, height(bars.len())), title, |area| {
        let rows = Axis::linear(0.0..bars.len().max(1) as f64, Vec::new());
        let chart = canvas::chart(area, margins, axis, (rows, &|_| String::new()))?;
        for (row, bar) in bars.iter().rev().enumerate() {
            let pixel = |value| chart.backend_coord(&(value, row as f64 + 0.5));
            let [(start, y), (end, _), (low, _), (high, _)] =
                [origin, bar.value, bar.range.0, bar.range.1].map(pixel);
            let corners = [(start.min(end), y - 7), (start.max(end), y + 7)];
            area.draw(&Rectangle::new(corners, bar.color.filled()))?;
            if high - low > 2 {
                let whisker =
                    [(low, y - 3), (low, y + 3), (low, y), (high, y), (high, y - 3), (high, y + 3)];
                area.draw(&PathElement::new(whisker, INK.mix(0.55)))?;
            }
            area.draw_text(
                &shortened(&bar.label, margins.0),
                &font(12.0, INK, HPos::Right),
                (margins.0 as i32 - 8, y),
            )?;
            area.draw_text(
                &bar.text,
                &font(12.0, INK, HPos::Left),
                (high.max(start).max(end) + 6, y),
            )?;
        }
        Ok(Vec::new())
    })
}

/// As much of `label` as fits in a margin.
fn shortened(label: &str, margin: u32) -> String {
    let room = (f64::from(margin - PADDING) / LETTER_WIDTH).ceil() as usize;
    if label.chars().count() <= room {
        label.into()
    } else {
        label.chars().take(room - 2).chain(['…']).collect()
    }
}
