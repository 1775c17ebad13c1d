//! Making one output of many inputs, as a linker does.

use std::io::Write;
use std::path::Path;
use std::time::Instant;

use super::inputs::{Inputs, State, gather};
use crate::Context;
use crate::cli::binary::whole_file;
use crate::cli::claims::{Claims, Role};
use crate::cli::input::{Input, Text};
use crate::cli::job::{Entry, Failure, Job, Outcome, Status, cannot};
use crate::cli::meter::Meter;
use crate::cli::record::Record;
use crate::cli::report::Reporter;

/// A tool's work on all its inputs at once.
pub(in crate::cli) struct Joint<'a> {
    /// The name and the contents of each.
    pub inputs: &'a [(String, Text)],
    pub out: &'a mut dyn Write,
    pub meter: &'a mut Meter,
}

impl<W: Fn(Joint<'_>) -> Result<(), Failure>> Job<'_, W> {
    /// Does the work once, and tells whether it has succeeded. The report has one entry, which is
    /// under the first argument.
    pub fn run_joint(&self, cx: &Context) -> bool {
        let (files, stderr) = (&self.flags.files, &self.console.stderr);
        let run = || {
            let (start, inputs) = (Instant::now(), gather(self, cx)?);
            let entry =
                Entry { input: files.inputs[0].clone(), output: Some(files.output.clone()) };
            self.check_joint_overlap(&inputs, &entry.input)?;
            let (mut record, mut outcome) = (Record::open(self)?, Outcome::default());
            if let Err(message) = self.process_joint(cx, inputs, &mut outcome) {
                outcome.fail(Status::Failed, message, stderr);
            }
            outcome.elapsed = start.elapsed();
            record.add(&entry, &outcome);
            record.finish()
        };
        run().inspect_err(|message| stderr.say_line(message)).unwrap_or(false)
    }

    /// Refuses to write over a file that is read. The next run would read the output too.
    fn check_joint_overlap(&self, inputs: &Inputs, first: &Path) -> Result<(), String> {
        let files = &self.flags.files;
        let mut claims = Claims::new(files.report.as_deref(), self.console)?;
        claims.write(Role::Output { path: &files.output, input: first, is_in_place: false })?;
        inputs.lists.iter().try_for_each(|list| claims.read(Role::List(list)))?;
        inputs.files.iter().try_for_each(|(path, _)| claims.read(Role::Input(path)))
    }

    fn process_joint(
        &self,
        cx: &Context,
        inputs: Inputs,
        outcome: &mut Outcome,
    ) -> Result<(), String> {
        let mut opened = Vec::new();
        for (path, state) in inputs.files {
            if let State::Unreadable(message) = state {
                return Err(message);
            }
            let failed = |error| cannot("open input file", &path, error);
            let mut input = Input::open(&path, self.console).map_err(failed)?;
            input.contents.bytes(cx).map_err(failed)?;
            opened.push(input);
        }
        // Only standard input cannot be read again for a quote.
        let Some(quoted) = opened.iter().min_by_key(|input| input.can_be_read_again) else {
            return Err("error: the inputs hold no file that this tool reads".into());
        };
        let mut reporter = Reporter::new(quoted, self.flags, self.console.stderr.clone());
        let texts = opened.iter().filter_map(|it| Some((it.name.clone(), it.text()?.clone())));
        let inputs = &texts.collect::<Vec<_>>();

        let path = &self.flags.files.output;
        let failed = |error| cannot("write output file", path, error);
        let mut output = self.open(path)?;
        match (self.work)(Joint { inputs, out: &mut output.writer, meter: &mut outcome.meter }) {
            Ok(()) => {
                output.commit().map_err(failed)?;
                outcome.status = Status::Ok;
            }
            Err(Failure::Input(error)) => {
                reporter.report(error.or_at(&whole_file(&opened[0].name)).diagnostics());
                outcome.diagnostics = reporter.into_shown();
            }
            Err(Failure::Output(error)) => return Err(failed(error)),
        }
        Ok(())
    }
}
