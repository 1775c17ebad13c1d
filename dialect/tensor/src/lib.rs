//! The dialects that tensor programs are written in, beside the core and kernel ones.

#![forbid(unsafe_code)]
#![deny(clippy::print_stdout, clippy::print_stderr, clippy::dbg_macro, clippy::exit)]

/// A typed pattern for an op of another dialect.
macro_rules! pattern {
    ($op:literal, $pattern:path) => {
        tessir_engine::Attachment::Pattern($op, &|op, rw| {
            $pattern(tessir_engine::OpView::wrap(op), rw)
        })
    };
}

pub mod bufferization;
mod destinations;
pub mod linalg;
mod shaped;
mod syntax;
pub mod tensor;

pub use destinations::Destinations;
