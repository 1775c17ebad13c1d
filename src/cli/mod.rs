//! The drivers behind the command-line tools.
//!
//! A tool for your own dialects and passes is [`Opt`] with your context and your registry.

// A tool reads its `args` into `flags` and starts a `job` on one file or on a `batch` of them. The
// job reads each `input`, `split`s it and hands each piece to the tool, which reads and writes some
// `format`. An `output` file is a `draft` until it is complete. Diagnostics go to `report`, which
// shows them with their `source` lines or checks them against those that are `expected`. What a
// file took is noted by a `meter`, for `timing` and for the `record` of the run. Before any of
// that, a run `claims` the files that it will write, by the paths that they `resolve` to.
mod args;
mod batch;
mod binary;
mod claims;
mod console;
mod draft;
mod expected;
mod flags;
mod format;
mod input;
mod job;
mod meter;
mod opt;
mod optimize_flags;
mod output;
mod piece;
mod record;
mod report;
mod resolve;
mod run;
mod source;
mod spirv;
mod split;
mod stream;
mod timing;
mod translate;

pub use console::Captured;
pub use opt::Opt;
pub use run::Run;
pub use spirv::Spirv;
pub use translate::Translate;
