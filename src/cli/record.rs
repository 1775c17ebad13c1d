//! Keeping count of what came of each file, and writing it as JSON for `--report`.

use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::time::Instant;

use serde_json::{Value, json};

use super::job::{Entry, Job, Outcome, Status, cannot};
use super::output::Output;
use crate::{Diagnostic, Place};

/// The outcomes so far.
pub(super) struct Record<'a> {
    files: usize,
    failed: usize,
    report: Option<Report<'a>>,
}

/// The JSON document. It is written as files finish, so that it takes no memory.
struct Report<'a> {
    path: &'a Path,
    output: Output,
    start: Instant,
    /// The first error in writing.
    written: io::Result<()>,
}

impl<'a> Record<'a> {
    /// An empty record, or the message about a report that cannot be written.
    pub fn open<W>(job: &Job<'a, W>) -> Result<Self, String> {
        let open = |path: &'a Path| {
            let mut output = Output::open(path, job.console)
                .map_err(|error| cannot("open report file", path, error))?;
            let written = output.writer.write_all(b"{\"files\":[");
            Ok::<_, String>(Report { path, output, start: Instant::now(), written })
        };
        Ok(Self {
            files: 0,
            failed: 0,
            report: job.flags.files.report.as_deref().map(open).transpose()?,
        })
    }

    /// Adds the next file.
    pub fn add(&mut self, entry: &Entry, outcome: &Outcome) {
        if let Some(Report { output, written: written @ Ok(()), .. }) = &mut self.report {
            let comma = if self.files == 0 { "" } else { "," };
            *written = write!(output.writer, "{comma}\n{}", file(entry, outcome));
        }
        self.files += 1;
        self.failed += usize::from(outcome.status != Status::Ok);
    }

    /// The counts, for people.
    pub fn summary(&self) -> String {
        let Self { files, failed, .. } = self;
        let noun = if *files == 1 { "file" } else { "files" };
        format!("{files} {noun}: {} succeeded, {failed} failed", files - failed)
    }

    /// Completes the report, and tells whether every file has succeeded.
    pub fn finish(self) -> Result<bool, String> {
        let Self { files, failed, report } = self;
        if let Some(Report { path, mut output, start, written }) = report {
            let seconds = start.elapsed().as_secs_f64();
            let summary = json!({
                "files": files, "succeeded": files - failed, "failed": failed, "seconds": seconds
            });
            let ended =
                written.and_then(|()| writeln!(output.writer, "\n],\"summary\":{summary}}}"));
            match ended.and_then(|()| output.commit()) {
                Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                    return Err(cannot("write report file", path, error));
                }
                _ => {}
            }
        }
        Ok(failed == 0)
    }
}

fn file(entry: &Entry, outcome: &Outcome) -> Value {
    let Outcome { status, diagnostics, meter, elapsed } = outcome;
    let output = entry.output.as_ref().filter(|_| *status == Status::Ok);
    let [ops_read, ops_written] = meter.ops.unwrap_or_default();
    json!({
        "input": entry.input.to_string_lossy(),
        "output": output.map(|path| path.to_string_lossy()),
        "status": match status {
            Status::Ok => "ok",
            Status::Failed => "failed",
            Status::Panicked => "panicked",
        },
        "diagnostics": Value::from_iter(diagnostics.iter().map(diagnostic)),
        "ops": { "input": ops_read, "output": ops_written },
        "seconds": {
            "read": meter.reading.as_secs_f64(),
            "passes": meter.passes.as_secs_f64(),
            "write": meter.writing.as_secs_f64(),
            "total": elapsed.as_secs_f64(),
        },
    })
}

fn diagnostic(it: &Diagnostic) -> Value {
    let (file, line, column) = match &it.place {
        Place::File { file, line, column } => (Some(file), Some(line), Some(column)),
        Place::Other(_) | Place::Unknown => (None, None, None),
    };
    json!({
        "severity": it.severity.to_string(),
        "message": it.message,
        "file": file,
        "line": line,
        "column": column,
        "end_line": it.end.map(|end| end.line),
        "end_column": it.end.map(|end| end.column),
        "notes": Value::from_iter(it.notes.iter().map(diagnostic)),
    })
}
