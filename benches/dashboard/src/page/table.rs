//! Tables that fit any width, without scrolling.

use maud::{Markup, html};

use crate::record::Estimate;
use crate::units::{self, Unit};

/// A heading, and how the cells under it are laid out.
#[derive(Clone, Copy)]
pub enum Column {
    /// Says what the row is about.
    Name(&'static str),
    Number(&'static str),
    Text(&'static str),
}

impl Column {
    fn class_and_heading(self) -> (&'static str, &'static str) {
        match self {
            Column::Name(heading) => ("name", heading),
            Column::Number(heading) => ("number", heading),
            Column::Text(heading) => ("text", heading),
        }
    }
}

/// Nothing if there are no rows.
pub fn draw(columns: &[Column], rows: impl Iterator<Item = Vec<Markup>>) -> Markup {
    let columns = || columns.iter().map(|column| column.class_and_heading());
    let mut rows = rows.peekable();
    html! {
        @if rows.peek().is_some() {
            .card.table { table {
                thead { tr { @for (class, heading) in columns() { th.(class) { (heading) } } } }
                tbody { @for cells in rows { tr {
                    @for ((class, heading), cell) in columns().zip(cells) {
                        td.(class) data-heading=(heading) { (cell) }
                    }
                } } }
            } }
        }
    }
}

pub fn time(nanoseconds: Option<Estimate>) -> Markup {
    html! {
        @if let Some(Estimate { median, noise }) = nanoseconds {
            (Unit::Nanoseconds.show(median)) " " small { (units::noise(noise)) }
        }
    }
}

pub fn ratio(ratio: Option<f64>) -> Markup {
    html! { @if let Some(ratio) = ratio { b { (units::times(ratio)) } } }
}

pub fn count(count: Option<u64>) -> Markup {
    html! { @if let Some(count) = count { (units::count(count as f64)) } }
}
