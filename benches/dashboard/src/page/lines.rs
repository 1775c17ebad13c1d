//! Charts of lines, each in a band of its noise.

use maud::Markup;
use plotters::prelude::*;

use super::axis::Axis;
use super::canvas::{self, BAD, Labels, Tip};
use crate::record::Estimate;

pub struct Line {
    pub color: RGBColor,
    pub dots: Vec<Dot>,
}

pub struct Dot {
    pub x: f64,
    pub y: Estimate,
    pub tip: String,
    pub is_regression: bool,
}

pub fn dots(lines: &[Line]) -> impl Iterator<Item = &Dot> + Clone {
    lines.iter().flat_map(|line| &line.dots)
}

pub fn draw(
    title: &str,
    size: (u32, u32),
    x: (Axis, Labels),
    y: (Axis, Labels),
    lines: &[Line],
) -> Markup {
    canvas::svg(size, title, |area| {
        let mut chart = canvas::chart(area, (50, 26), x, y)?;
        for Line { color, dots } in lines {
            let highs = dots.iter().map(|dot| (dot.x, dot.y.high()));
            let lows = dots.iter().rev().map(|dot| (dot.x, dot.y.low()));
            chart.draw_series([Polygon::new(
                highs.chain(lows).collect::<Vec<_>>(),
                color.mix(0.16),
            )])?;
            let medians = dots.iter().map(|dot| (dot.x, dot.y.median));
            chart.draw_series(LineSeries::new(medians, color.stroke_width(2)))?;
            chart.draw_series(dots.iter().map(|dot| {
                let (radius, color) = if dot.is_regression { (5, BAD) } else { (3, *color) };
                Circle::new((dot.x, dot.y.median), radius, color.filled())
            }))?;
        }
        let tip = |dot: &Dot| Tip {
            at: chart.backend_coord(&(dot.x, dot.y.median)),
            text: dot.tip.clone(),
        };
        Ok(dots(lines).map(tip).collect())
    })
}
