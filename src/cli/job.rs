//! What every tool does around its own work: read, split, report and write.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::batch;
use super::claims::{Claims, Role};
use super::console::{Console, Stream};
use super::draft::folder_of;
use super::flags::JobFlags;
use super::format::{FileType, Format};
use super::input::{Contents, Input, LARGE_BYTES};
use super::meter::Meter;
use super::output::Output;
use super::piece::Piece;
use super::record::Record;
use super::report::Reporter;
use super::split::{Position, Split};
use super::timing::Stopwatch;
use crate::text::ParseOptions;
use crate::{Context, Diagnostic, Error, Module, Place, Result, Severity};

const BATCH_FLAGS: &str = "--output-dir DIR or --check";

/// One run of a tool.
pub(super) struct Job<'a, W = Work<'a>> {
    pub flags: &'a JobFlags,
    pub console: &'a Console<'a>,
    pub stopwatch: &'a Stopwatch<'a>,
    /// Whether files of a format are taken from a folder.
    pub reads: &'a (dyn Fn(Format) -> bool + Sync),
    /// What is made of each input, if anything is.
    pub writes: Option<FileType>,
    pub work: W,
}

/// What a tool does to each piece of each input.
pub(super) type Work<'a> = &'a (dyn Fn(Task) -> Result<(), Failure> + Sync);

/// A file to work on, and where the result goes, if anywhere.
pub(super) struct Entry {
    pub input: PathBuf,
    pub output: Option<PathBuf>,
}

/// What came of one file.
#[derive(Default)]
pub(super) struct Outcome {
    pub status: Status,
    /// What was shown, as far as `--report` wants it.
    pub diagnostics: Vec<Diagnostic>,
    pub meter: Meter,
    pub elapsed: Duration,
}

/// Whether a file has an output.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub(super) enum Status {
    Ok,
    #[default]
    Failed,
    /// It failed through a fault of the tool's.
    Panicked,
}

/// A tool's work on one piece of the input.
pub(super) struct Task<'a> {
    pub piece: Piece,
    pub out: &'a mut (dyn Write + Send),
    /// Takes warnings and remarks. Errors are returned.
    pub reporter: &'a mut Reporter,
    pub meter: &'a mut Meter,
    /// Whether the process exits after this task, so that freeing memory would waste time.
    pub ends_process: bool,
    /// The file behind `out`, if the piece may be [streamed](super::stream) into it: it is large and
    /// all of the input, nobody measures its phases, and what is written can be taken back.
    pub draft: Option<&'a File>,
}

/// Why a task ended early.
pub(super) enum Failure {
    /// The piece is at fault. The work goes on with the next.
    Input(Error),
    /// The output cannot be written. The work on the file ends.
    Output(io::Error),
}

impl Job<'_> {
    /// Does the work on each piece of each input, and tells whether the tool has succeeded.
    pub fn run(&self, mut cx: Context) -> bool {
        self.flags.configure(&mut cx.options);
        let run = || if self.flags.is_batch() { batch::run(self, &cx) } else { self.run_one(&cx) };
        let outcome = match self.flags.threads() {
            Some(threads @ 2..) => {
                match rayon_core::ThreadPoolBuilder::new().num_threads(threads).build() {
                    Ok(pool) => pool.install(run),
                    Err(error) => Err(format!("cannot start {threads} threads: {error}")),
                }
            }
            // Rayon's own pool starts on first use, which a small input never makes.
            _ => run(),
        };
        outcome.inspect_err(|message| self.console.stderr.say_line(message)).unwrap_or(false)
    }

    fn run_one(&self, cx: &Context) -> Result<bool, String> {
        let input = match &self.flags.files.inputs[..] {
            [input] if batch::list_path(input).is_none() => input.clone(),
            _ => return Err(format!("error: several inputs need {BATCH_FLAGS}")),
        };
        if let Some(report) = &self.flags.files.report {
            // The output is claimed last, since it may replace the input.
            let mut claims = Claims::new(Some(report), self.console)?;
            claims.read(Role::Input(&input))?;
            let path = &self.flags.files.output;
            claims.write(Role::Output { path, input: &input, is_in_place: false })?;
        }
        let entry = Entry { input, output: self.writes.map(|_| self.flags.files.output.clone()) };
        let mut record = Record::open(self)?;
        let outcome = self.process(cx, &entry, &self.console.stderr);
        record.add(&entry, &outcome);
        record.finish()
    }

    /// Works on one file, and says what there is to say about it on `stderr`.
    pub fn process(&self, cx: &Context, entry: &Entry, stderr: &Stream) -> Outcome {
        let start = Instant::now();
        let meter = Meter::new(self.flags.files.report.is_some());
        let mut outcome = Outcome { meter, ..Outcome::default() };
        if let Err(message) = self.try_process(cx, entry, stderr, &mut outcome) {
            outcome.fail(Status::Failed, message, stderr);
        }
        outcome.elapsed = start.elapsed();
        self.stopwatch.add(&outcome.meter);
        outcome
    }

    /// Fills in `outcome`, or returns the message about a file that cannot be used.
    fn try_process(
        &self,
        cx: &Context,
        entry: &Entry,
        stderr: &Stream,
        outcome: &mut Outcome,
    ) -> Result<(), String> {
        let is_scanned =
            self.flags.split_marker().is_some() || self.flags.verify_diagnostics.is_some();
        let may_stream =
            !is_scanned && self.flags.files.report.is_none() && !self.stopwatch.is_on();
        let read = |mut input: Input| match may_stream {
            true => Ok(input),
            false => input.contents.bytes(cx).map(|_| ()).map(|()| input),
        };
        let input = Input::open(&entry.input, self.console).and_then(read).map_err(|error| {
            let is_folder = error.kind() == ErrorKind::IsADirectory;
            let hint = is_folder.then(|| format!("; a folder needs {BATCH_FLAGS}"));
            cannot("open input file", &entry.input, error) + &hint.unwrap_or_default()
        })?;
        let mut output = entry
            .output
            .as_ref()
            .map_or_else(|| Ok(Output::discarded()), |path| self.open(path))?;
        let mut reporter = Reporter::new(&input, self.flags, stderr.clone());

        if input.contents.size() >= LARGE_BYTES && self.has_one_file() && cx.options.threading {
            join_pool();
        }
        let draft = output.draft().filter(|_| may_stream && input.contents.size() >= LARGE_BYTES);
        let (out, meter) = (&mut output.writer, &mut outcome.meter);
        let written = self.process_pieces(cx, input, out, draft.as_deref(), &mut reporter, meter);
        drop(draft);
        let succeeded = match written.and_then(|()| output.writer.flush()) {
            Ok(()) if reporter.finish() => output.commit().map(|()| true),
            Ok(()) => Ok(false),
            // The reader has seen all that it wants, as `head` does.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(reporter.is_clean()),
            Err(error) => Err(error),
        };
        outcome.diagnostics = reporter.into_shown();
        let path = entry.output.as_deref().unwrap_or(Path::new(""));
        if succeeded.map_err(|error| cannot("write output file", path, error))? {
            outcome.status = Status::Ok;
        }
        Ok(())
    }

    /// Whether the process has only one file to work on.
    fn has_one_file(&self) -> bool {
        self.console.is_process() && !self.flags.is_batch()
    }

    fn process_pieces(
        &self,
        cx: &Context,
        input: Input,
        out: &mut (dyn Write + Send),
        draft: Option<&File>,
        reporter: &mut Reporter,
        meter: &mut Meter,
    ) -> io::Result<()> {
        let Input { name, contents, .. } = input;
        // The text is freed with the last piece, once that is parsed.
        let pieces = match (contents, self.flags.split_marker()) {
            (Contents::Read(text, _), Some(marker)) if Format::of(&text) != Format::Bytecode => {
                let Split { pieces, near_misses } = Split::new(&text, marker);
                for Position { line, column } in near_misses {
                    let place = Place::File { file: name.clone(), line, column };
                    reporter.warn(&place, "near miss with file split marker");
                }
                let piece = |(bytes, start)| (Contents::Read(text.clone(), bytes), start);
                pieces.into_iter().map(piece).collect()
            }
            (whole, _) => vec![(whole, Position::START)],
        };

        let count = pieces.len();
        for (index, (contents, start)) in pieces.into_iter().enumerate() {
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
            let piece = Piece { cx, contents, options };
            let ends_process = index + 1 == count && self.has_one_file();
            match (self.work)(Task { piece, out, reporter, meter, ends_process, draft }) {
                Ok(()) => {}
                Err(Failure::Input(error)) => reporter.report(error.diagnostics()),
                Err(Failure::Output(error)) => return Err(error),
            }
        }
        Ok(())
    }
}

impl<W> Job<'_, W> {
    /// The output at `path`, or the message about why it cannot be written.
    pub fn open(&self, path: &Path) -> Result<Output, String> {
        let open = || Output::open(path, self.console);
        let output = open().or_else(|error| match error.kind() {
            ErrorKind::NotFound if self.flags.is_batch() => {
                fs::create_dir_all(folder_of(path)).and_then(|()| open())
            }
            _ => Err(error),
        });
        match output {
            Ok(output) if output.is_terminal && self.writes.is_some_and(|it| !it.is_text) => {
                Err("error: a binary is not written to a terminal; use -o FILE or a pipe".into())
            }
            _ => output.map_err(|error| cannot("open output file", path, error)),
        }
    }
}

/// Makes this thread one of rayon's, unless it has a pool, so that no phase starts with it going to
/// sleep and ends with it being woken.
fn join_pool() {
    if rayon_core::current_thread_index().is_none() {
        _ = rayon_core::ThreadPoolBuilder::new().use_current_thread().build_global();
    }
}

/// Lets go of a module, and so of its context, when the process is about to exit. Nothing waits for
/// it to be freed, but what another thread frees meanwhile the system need not.
pub(super) fn abandon(module: Module) {
    match rayon_core::current_thread_index() {
        Some(_) => rayon_core::spawn(|| drop(module)),
        None => std::mem::forget(module),
    }
}

impl Outcome {
    /// Ends with a message about the file as a whole.
    pub fn fail(&mut self, status: Status, message: String, stderr: &Stream) {
        stderr.say_line(&message);
        self.status = status;
        self.diagnostics.push(Diagnostic::at(Severity::Error, Place::Unknown, message));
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
pub(super) fn cannot(action: &str, path: &Path, error: io::Error) -> String {
    let error = error.to_string();
    let reason = error.split_once(" (os error").map_or(&*error, |(reason, _)| reason);
    format!("cannot {action} '{}': {reason}", path.display())
}
