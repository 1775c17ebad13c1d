//! SVG from plotters, in colours that `charts.css` restyles for a dark page.

use maud::{Markup, PreEscaped, html};
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::axis::Axis;

pub const INK: RGBColor = RGBColor(0x1c, 0x24, 0x30);
pub const MUTED: RGBColor = RGBColor(0x5f, 0x6b, 0x7a);
pub const GRID: RGBColor = RGBColor(0xe4, 0xe8, 0xed);
pub const FAINT: RGBColor = RGBColor(0xb4, 0xbd, 0xc9);
pub const TESSIR: RGBColor = RGBColor(0x0d, 0x94, 0x88);
pub const SECOND: RGBColor = RGBColor(0x63, 0x66, 0xf1);
pub const PEER: RGBColor = RGBColor(0xd9, 0x77, 0x06);
pub const BAD: RGBColor = RGBColor(0xdc, 0x26, 0x26);

pub type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub type Chart<'a> = ChartContext<'a, SVGBackend<'a>, Cartesian2d<Axis, Axis>>;
pub type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<std::io::Error>>;

/// A text that shows while the pointer is near a pixel.
pub struct Tip {
    pub at: (i32, i32),
    pub text: String,
}

/// The `svg` element with what `draw` draws.
pub fn svg(size: (u32, u32), title: &str, draw: impl FnOnce(&Area) -> Drawn<Vec<Tip>>) -> Markup {
    let mut document = String::new();
    let tips = draw(&SVGBackend::with_string(&mut document, size).into_drawing_area());
    let shapes =
        document.split_once('>').and_then(|(_, rest)| rest.trim_end().strip_suffix("</svg>"));
    html! {
        svg.chart xmlns="http://www.w3.org/2000/svg" width=(size.0) height=(size.1)
            viewBox={ "0 0 " (size.0) " " (size.1) } role="img" aria-label=(title) {
            (PreEscaped(shapes.expect("plotters writes one svg element")))
            @for Tip { at: (x, y), text } in tips.expect("a string takes any drawing") {
                circle.tip cx=(x) cy=(y) r="8" { title { (text) } }
            }
        }
    }
}

/// Text of `pixels` in height, centred on its line.
pub fn font(pixels: f64, color: RGBColor, anchor: HPos) -> TextStyle<'static> {
    /// Plotters divides a font's size by this.
    const SCALE: f64 = 1.24;
    ("sans-serif", pixels * SCALE).into_font().color(&color).pos(Pos::new(anchor, VPos::Center))
}

/// How the numbers on an axis read.
pub type Labels<'a> = &'a dyn Fn(&f64) -> String;

/// A chart with a light grid. `margins` are the pixels at its left and right.
pub fn chart<'a>(
    area: &Area<'a>,
    (left, right): (u32, u32),
    (x, x_labels): (Axis, Labels),
    (y, y_labels): (Axis, Labels),
) -> Drawn<Chart<'a>> {
    let mut chart = ChartBuilder::on(area)
        .margin_top(8)
        .margin_right(right)
        .x_label_area_size(22)
        .y_label_area_size(left)
        .build_cartesian_2d(x, y)?;
    chart
        .configure_mesh()
        .bold_line_style(GRID)
        .axis_style(TRANSPARENT)
        .label_style(font(11.0, MUTED, HPos::Center))
        .x_label_formatter(x_labels)
        .y_label_formatter(y_labels)
        .draw()?;
    Ok(chart)
}
