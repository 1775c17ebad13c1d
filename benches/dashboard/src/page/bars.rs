//! Charts of horizontal bars.

use maud::Markup;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::axis::Axis;
use super::canvas::{self, INK, Labels, font};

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
