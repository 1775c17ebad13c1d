//! What every tool does around its own work: read, split, report and write.

use std::io::{self, ErrorKind, Write};
use std::ops::Range;
use std::path::Path;

use super::console::Console;
use super::flags::JobFlags;
use super::input::{Input, Text};
use super::output::Output;
use super::report::Reporter;
use super::split::{Position, Split};
use crate::text::ParseOptions;
use crate::{Context, Error, Module, Place, Result};

/// One run of a tool.
pub(super) struct Job<'a> {
    pub flags: &'a JobFlags,
    pub console: &'a Console<'a>,
}

/// A tool's work on one piece of the input.
pub(super) struct Task<'a> {
    pub piece: Piece,
    pub out: &'a mut (dyn Write + Send),
    /// Takes warnings and remarks. Errors are returned.
    pub reporter: &'a mut Reporter,
    /// Whether the process exits after this task, so that freeing memory would waste time.
    pub ends_process: bool,
}

/// A part of the input that stands alone. Without `--split-input-file`, it is all of it.
pub(super) struct Piece {
    cx: Context,
    text: Text,
    bytes: Range<usize>,
    options: ParseOptions,
}

/// Why a task ended early.
pub(super) enum Failure {
    /// The piece is at fault. The job goes on with the next.
    Input(Error),
    /// The output cannot be written. The job ends.
    Output(io::Error),
}

impl Job<'_> {
    /// Does `work` on each piece of the input, and tells whether the tool has succeeded.
    pub fn run(&self, mut cx: Context, work: impl Fn(Task) -> Result<(), Failure> + Sync) -> bool {
        self.flags.configure(&mut cx.options);
        let outcome = match self.flags.threads() {
            Some(threads @ 2..) => {
                match rayon::ThreadPoolBuilder::new().num_threads(threads).build() {
                    Ok(pool) => pool.install(|| self.process(&cx, &work)),
                    Err(error) => Err(format!("cannot start {threads} threads: {error}")),
                }
            }
            // Rayon's own pool starts on first use, which a small input never makes.
            _ => self.process(&cx, &work),
        };
        outcome.inspect_err(|message| self.console.stderr.say_line(message)).unwrap_or(false)
    }

    /// Like [`run`](Self::run), but returns the message about a file that cannot be used.
    fn process(
        &self,
        cx: &Context,
        work: impl Fn(Task) -> Result<(), Failure>,
    ) -> Result<bool, String> {
        let Self { flags, console } = self;
        let input = Input::read(&flags.input, console, cx)
            .map_err(|error| cannot("open input file", &flags.input, error))?;
        let mut output = Output::open(&flags.output, console)
            .map_err(|error| cannot("open output file", &flags.output, error))?;
        let mut reporter = Reporter::new(&input, flags, console.stderr.clone());

        let cannot_write = |error| cannot("write output file", &flags.output, error);
        let written = self.process_pieces(cx, input, &mut output.writer, &mut reporter, work);
        match written.and_then(|()| output.writer.flush()) {
            Ok(()) if reporter.finish() => output.commit().map(|()| true).map_err(cannot_write),
            Ok(()) => Ok(false),
            // The reader has seen all that it wants, as `head` does.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(reporter.is_clean()),
            Err(error) => Err(cannot_write(error)),
        }
    }

    fn process_pieces(
        &self,
        cx: &Context,
        input: Input,
        out: &mut (dyn Write + Send),
        reporter: &mut Reporter,
        work: impl Fn(Task) -> Result<(), Failure>,
    ) -> io::Result<()> {
        let Input { name, text, .. } = input;
        let Split { pieces, near_misses } = Split::new(&text, self.flags.split_marker());
        for Position { line, column } in near_misses {
            let place = Place::File { file: name.clone(), line, column };
            reporter.warn(&place, "near miss with file split marker");
        }

        let count = pieces.len();
        // The last piece gets the last reference to the text, and frees it once it is parsed.
        let texts = std::iter::repeat_n(text, count);
        for (index, ((bytes, start), text)) in pieces.into_iter().zip(texts).enumerate() {
            if index > 0 {
                writeln!(out, "{}", self.flags.output_split_marker)?;
            }
            let options = ParseOptions {
                name: name.clone(),
                first_line: start.line,
                first_column: start.column,
                implicit_module: !self.flags.no_implicit_module,
                upgrade: self.flags.upgrade,
                ..ParseOptions::default()
            };
            let cx = if count > 1 { cx.fresh() } else { cx.clone() };
            let piece = Piece { cx, text, bytes, options };
            let ends_process = index + 1 == count && self.console.is_process();
            match work(Task { piece, out, reporter, ends_process }) {
                Ok(()) => {}
                Err(Failure::Input(error)) => reporter.report(error.diagnostics()),
                Err(Failure::Output(error)) => return Err(error),
            }
        }
        Ok(())
    }
}

impl Piece {
    /// What locations call the input.
    pub fn name(&self) -> &str {
        &self.options.name
    }

    /// Gives the piece's bytes to `reader`, and then lets go of them.
    pub fn read(self, reader: impl FnOnce(&Context, &[u8]) -> Result<Module>) -> Result<Module> {
        reader(&self.cx, &self.text[self.bytes])
    }

    /// Parses and verifies the piece, and lets go of its text.
    pub fn parse(self) -> Result<Module> {
        Module::parse(&self.cx, &self.text[self.bytes], &self.options)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Input(error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

/// The message for a failed `action` on a file, without the number that Rust adds to the reason.
fn cannot(action: &str, path: &Path, error: io::Error) -> String {
    let error = error.to_string();
    let reason = error.split_once(" (os error").map_or(&*error, |(reason, _)| reason);
    format!("cannot {action} '{}': {reason}", path.display())
}
