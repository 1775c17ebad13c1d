//! The drivers behind the command-line tools.
//!
//! A tool for your own dialects and passes is [`Opt`] with your context and your registry.

// A tool reads its `args` into `flags` and starts a `job`. The job reads the `input`, `split`s it
// and hands each piece to the tool, which writes to the `output`. Diagnostics go to `report`,
// which shows them with their `source` lines or checks them against those that are `expected`.
mod args;
mod console;
mod expected;
mod flags;
mod input;
mod job;
mod opt;
mod output;
mod report;
mod source;
mod split;
mod translate;

pub use console::Captured;
pub use opt::Opt;
pub use translate::Translate;
