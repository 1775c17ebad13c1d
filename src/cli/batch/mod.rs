//! Working on many files at once.
//!
//! Each thread of the pool takes one file at a time, so no more than that are in memory. A thread
//! that finds none left helps with the functions of those in flight. What the files have to say is
//! held back until it is their turn.

mod inputs;
mod joint;
mod outputs;

use std::any::Any;
use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use indicatif::{ProgressBar, ProgressStyle};

use super::console::{Buffer, Stream};
use super::job::{Entry, Job, Outcome, Status};
use super::record::Record;
use crate::Context;
use inputs::State;
use outputs::Item;

pub(super) use inputs::list_path;
pub(super) use joint::Joint;

/// A file that is done, with the text that it has for standard error.
type Finished = (Outcome, Vec<u8>);

/// Shows and records files in the order of the input, whichever finishes first.
struct InOrder<'a> {
    items: &'a [Item],
    /// The position of the file whose turn it is.
    next: usize,
    waiting: BTreeMap<usize, Finished>,
    record: Record<'a>,
    stderr: &'a Stream,
    progress: Option<ProgressBar>,
}

/// Runs `job` on all its inputs, and tells whether all have succeeded. An error means that no file
/// was touched, or that the report is missing.
pub(super) fn run(job: &Job, cx: &Context) -> Result<bool, String> {
    let items = outputs::assign(inputs::gather(job, cx)?, job)?;
    let stderr = &job.console.stderr;
    let in_order = Mutex::new(InOrder {
        items: &items,
        next: 0,
        waiting: BTreeMap::new(),
        record: Record::open(job)?,
        stderr,
        progress: stderr.is_terminal().then(|| progress_bar(items.len())),
    });
    if job.console.is_process() && std::env::var_os("RUST_BACKTRACE").is_none() {
        // A panic is shown in its file's turn.
        panic::set_hook(Box::new(|_| {}));
    }

    let taken = AtomicUsize::new(0);
    let work = || {
        let mut own = cx.fresh();
        let empty = own.footprint();
        let positions = std::iter::repeat_with(|| taken.fetch_add(1, Ordering::Relaxed));
        for position in positions.take_while(|&position| position < items.len()) {
            let finished = process(job, &own, &items[position]);
            // A context frees its types and attributes only all at once, so no file gets another's.
            if own.footprint() != empty {
                own = cx.fresh();
            }
            in_order.lock().expect("recording does not panic").add(position, finished);
        }
    };
    // A thread cannot steal another's share of a broadcast, and so never starts a second file
    // while it waits for help with its first.
    if items.len() > 1 && cx.is_parallel() {
        rayon_core::broadcast(|_| work());
    } else {
        work();
    }

    let InOrder { record, progress, .. } = in_order.into_inner().expect("recording does not panic");
    progress.inspect(ProgressBar::finish_and_clear);
    let summary = record.summary();
    let finished = record.finish();
    stderr.say_line(summary);
    finished
}

fn process(job: &Job, cx: &Context, item: &Item) -> Finished {
    let Item { entry, state, .. } = item;
    let said = Buffer::default();
    let stderr = Stream::Buffer(said.clone());
    let failure = |status, message| {
        let mut outcome = Outcome::default();
        outcome.fail(status, message, &stderr);
        outcome
    };
    if let State::Unreadable(message) = state {
        return (failure(Status::Failed, message.clone()), said.take());
    }
    let attempt = AssertUnwindSafe(|| job.process(cx, entry, &stderr));
    let outcome = panic::catch_unwind(attempt).unwrap_or_else(|panic| {
        let (path, reason) = (entry.input.display(), panic_message(&*panic));
        failure(Status::Panicked, format!("{path}: internal error: {reason}"))
    });
    (outcome, said.take())
}

fn panic_message(panic: &dyn Any) -> &str {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    formatted.or(panic.downcast_ref().copied()).unwrap_or("a panic")
}

fn progress_bar(files: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} files, {eta} left");
    ProgressBar::new(files as u64).with_style(style.expect("the template is valid"))
}

impl InOrder<'_> {
    fn add(&mut self, position: usize, finished: Finished) {
        self.progress.iter().for_each(|progress| progress.inc(1));
        self.waiting.insert(position, finished);
        while let Some((outcome, text)) = self.waiting.remove(&self.next) {
            let entry = &self.items[self.next].entry;
            self.record.add(entry, &outcome);
            if !text.is_empty() {
                self.show(entry, &text);
            }
            self.next += 1;
        }
    }

    /// Shows `text`, under the name of its file unless it starts by naming that.
    fn show(&self, entry: &Entry, text: &[u8]) {
        let name = entry.input.to_string_lossy();
        let first_line = text.split(|&byte| byte == b'\n').next().unwrap_or(text);
        let say = || {
            if memchr::memmem::find(first_line, name.as_bytes()).is_none() {
                self.stderr.say_line(format_args!("In {name}:"));
            }
            self.stderr.say(text);
        };
        match &self.progress {
            Some(progress) => progress.suspend(say),
            None => say(),
        }
    }
}
