//! Parsing in parallel, by reading ahead.
//!
//! Nothing scans the file for the ends of functions. When the parser meets its first function, it
//! *guesses*: every later line that starts the same way probably starts a function too. Workers
//! parse from such lines, each into an arena of its own, and leave *runs* of finished ops. The
//! parser then goes on in order, and whenever it arrives exactly where a run starts, in the state
//! that the run assumed, it takes the run's ops and jumps to the run's end.
//!
//! So a wrong guess costs only time. A worker that meets an error just ends its run there; the
//! parser reads that op itself, and so reports the first error in the file.

use std::collections::VecDeque;

use memchr::memmem::Finder;

use super::super::cursor::{Cursor, breaks, line_finder};
use super::{Deferred, Miss, OpParser};
use crate::diagnostic::Result;
use crate::ir::{Arena, Block, Ir, MAX_ARENAS, Op, is_nearly_all};
use crate::ops::{Flags, OpDef};
use crate::text::Release;

/// About how much text goes into one arena, so that an arena fits the cache.
const WINDOW_BYTES: usize = 64 << 10;
/// A text that one thread reads is worth cutting into arenas only beyond this size.
const ONE_ARENA_BYTES: usize = 4 << 20;
/// How often one file can be searched for lines to start from.
const MAX_SEARCHES: u32 = 6;

#[derive(Default)]
pub(super) struct Ahead<'a> {
    runs: VecDeque<Run>,
    /// The default dialect and the depth that the runs were read with.
    assumed: (&'static str, u32),
    /// The starts of lines that were searched for, and how many aliases there were at the time.
    searched: Vec<(&'a [u8], usize)>,
}

impl Ahead<'_> {
    /// The state of a parser that reads everything itself.
    pub fn never() -> Self {
        Self { searched: vec![(&[], 0); MAX_SEARCHES as usize], ..Self::default() }
    }
}

/// Consecutive ops that a worker has read, which are in no block yet.
struct Run {
    start: Cursor,
    ops: Vec<Op>,
    deferred: Vec<Deferred>,
    release: Option<&'static Release>,
    /// What comes after the last op.
    end: Cursor,
}

/// The start of a line where an op may begin.
#[derive(Clone, Copy)]
pub(super) struct Start {
    pub offset: usize,
    pub line: u32,
}

/// How much goes into one arena, of a text of this many bytes.
fn window_bytes(text: usize) -> usize {
    WINDOW_BYTES.max(text.div_ceil((MAX_ARENAS / (MAX_SEARCHES + 2)) as usize))
}

impl Start {
    /// There is about an op to a line, and no op is shorter than a few bytes.
    pub fn ops_until(self, end: Self) -> usize {
        ((end.line - self.line) as usize).min((end.offset - self.offset) / 8)
    }
}

impl<'a> OpParser<'a> {
    /// Appends the next op to `block`, and maybe more that start before `limit`, or a run of ops.
    pub(super) fn next_ops(&mut self, block: Block, limit: usize) -> Result {
        // Workers know no values, so their runs hold only where none has been named.
        let may_skip = self.values.len() == 0 && self.forward.is_empty() && !self.speculative;
        if may_skip && self.take_run(block) {
            return Ok(());
        }
        let (start, limit) = (self.offset, if may_skip { self.offset + 1 } else { limit });
        match self.ops_from_templates(block, limit)? {
            None if self.offset > start => Ok(()),
            miss => self.operation(Some(block), miss.unwrap_or(Miss::Other)).map(|_| ()),
        }
    }

    #[inline(never)]
    fn take_run(&mut self, block: Block) -> bool {
        let offset = self.offset;
        while self.ahead.runs.pop_front_if(|run| run.start.offset < offset).is_some() {}
        if self.ahead.runs.is_empty() {
            self.read_ahead();
        }
        let holds = self.ahead.assumed == (self.default_dialect, self.depth);
        let Some(mut run) = self.ahead.runs.pop_front_if(|run| holds && run.start.offset == offset)
        else {
            return false;
        };
        self.ir.append_guests(&run.ops, block);
        self.deferred.append(&mut run.deferred);
        if let Some(release) = run.release {
            self.note_release(release);
        }
        self.set_cursor(run.end);
        true
    }

    /// Reads the rest of the file in parallel, if the next op is one of many like it.
    fn read_ahead(&mut self) {
        let is_worthwhile = self.rest().len() > 2 * WINDOW_BYTES
            && self.ahead.searched.len() < MAX_SEARCHES as usize;
        let Some((def, marker)) = is_worthwhile.then(|| self.isolated_op_at_line_start()).flatten()
        else {
            return;
        };
        if self.ahead.searched.contains(&(marker, self.alias_count())) {
            return;
        }
        self.ahead.searched.push((marker, self.alias_count()));

        if !self.cx.is_parallel() && self.text.len() <= ONE_ARENA_BYTES {
            self.ahead = Ahead::never();
            let lines = breaks(self.rest()) as usize;
            return self.ir.home_mut().make_room(lines);
        }
        let window = window_bytes(self.rest().len());
        // A few large modules are better split at the functions in them.
        let (needle, near) = ([b"\n", marker].concat(), &self.rest()[..2 * WINDOW_BYTES]);
        let is_module = def.has(Flags::SYMBOL_TABLE);
        if is_module && memchr::memmem::find(near, &needle).is_none() {
            return;
        }
        let finder = line_finder(&needle);
        let starts = self.lines_starting_with(&finder, window);
        if is_module && starts.len() * window < self.rest().len() / 2 {
            return;
        }
        let is_huge =
            |[start, end]: &&[Start; 2]| is_nearly_all(end.offset - start.offset, self.text.len());
        if let Some(&[start, end]) = starts.array_windows().find(is_huge) {
            return self.make_room(start.ops_until(end), true);
        }
        let jobs = starts.array_windows().copied().zip(self.ir.next_arena()..MAX_ARENAS);
        let read = |idle: &mut _, job| self.read_window(idle, &finder, job);
        for (arena, runs) in self.cx.par_map_lazily(jobs, || None, read) {
            self.ir.push_arena(arena);
            self.ahead.runs.extend(runs.into_iter().filter(|run| !run.ops.is_empty()));
        }
        let guests = self.ahead.runs.iter().map(|run| run.ops.len()).sum();
        self.ir.home_mut().make_room_for_stubs(guests);
        self.ahead.assumed = (self.default_dialect, self.depth);
    }

    fn make_room(&mut self, ops: usize, reads_parts: bool) {
        self.ir.home_mut().make_room(ops);
        // Parts make room for their own names, while the next are being read.
        if !reads_parts || !self.cx.is_parallel() {
            self.values.reserve(ops);
        }
    }

    /// The next op, if it is isolated and is first on its line, and that line up to its name's end.
    fn isolated_op_at_line_start(&mut self) -> Option<(&'static OpDef, &'a [u8])> {
        let (def, length) = match self.rest() {
            [b'"', quoted @ ..] => {
                let name = &quoted[..memchr::memchr(b'"', quoted)?];
                (self.def_named(name)?, name.len() + 2)
            }
            _ => {
                let name = self.peek_keyword()?;
                (self.def_spelled(name)?, name.len())
            }
        };
        let line = &self.parser.text[self.line_start..self.offset + length];
        (def.has(Flags::ISOLATED) && line.trim_ascii_start().len() == length).then_some((def, line))
    }

    /// This line, the first line in each later window that `finder` finds from the break before it,
    /// and the end.
    fn lines_starting_with(&self, finder: &Finder<'_>, window: usize) -> Vec<Start> {
        let text = self.text;
        let windows = (self.line_start..text.len()).step_by(window).collect();
        let searched = self.cx.par_map(windows, |from| {
            let own = &text[from..text.len().min(from + window)];
            let found = finder.find(own).map(|at| (from + at + 1, breaks(&own[..=at])));
            (found, breaks(own))
        });
        let (mut starts, mut line) =
            (vec![Start { offset: self.line_start, line: self.line }], self.line);
        for (index, (found, lines)) in searched.into_iter().enumerate() {
            let found = found.filter(|_| index > 0);
            starts.extend(found.map(|(offset, before)| Start { offset, line: line + before }));
            line += lines;
        }
        starts.push(Start { offset: text.len(), line });
        starts
    }

    /// Reads the ops that begin between `start` and `end`, as far as each can be a guest. Where a
    /// region ends, it goes on at the next line that `finder` finds. `idle` keeps a worker and its
    /// caches between windows.
    fn read_window(
        &self,
        idle: &mut Option<Self>,
        finder: &Finder<'_>,
        ([start, end], arena): ([Start; 2], u32),
    ) -> (Arena, Vec<Run>) {
        let new = || Self::new(self.fork(), Arena::new(arena, 0), self.default_dialect);
        let mut worker = idle.take().unwrap_or_else(new);
        worker.ir = Ir::new(self.cx, Arena::new(arena, 0));
        // Reading in parts is more work, and pays only if other threads would be idle.
        let is_large_share = end.offset - start.offset > self.rest().len() / 4;
        worker.parts_end = if is_large_share { end.offset } else { 0 };
        worker.make_room(start.ops_until(end), is_large_share);
        worker.go_to_line(start.offset, start.line);

        let mut runs = Vec::new();
        let is_sound = loop {
            let (run, is_sound) = worker.read_run(end.offset);
            runs.push(run);
            let rest = self.text.get(worker.offset..end.offset).filter(|_| is_sound);
            let Some((rest, at)) = rest.and_then(|rest| Some((rest, finder.find(rest)?))) else {
                break is_sound;
            };
            let (offset, line) = (worker.offset + at + 1, worker.line + breaks(&rest[..=at]));
            worker.go_to_line(offset, line);
        };
        let arena = std::mem::take(worker.ir.home_mut()).trimmed();
        *idle = is_sound.then_some(worker);
        (arena, runs)
    }

    /// Reads the ops that begin before `end` in the current region, and says whether it got that far.
    /// A worker that did not may be in any state.
    fn read_run(&mut self, end: usize) -> (Run, bool) {
        let start = self.cursor();
        let mut run =
            Run { start, ops: Vec::new(), deferred: Vec::new(), release: None, end: start };
        while self.offset < end && self.peek() != b'}' {
            match self.operation(None, Miss::Other) {
                Ok(op) if op.is_self_contained(&self.ir) && self.forward.is_empty() => {
                    run.ops.push(op)
                }
                _ => return (run, false),
            }
            run.deferred.append(&mut self.deferred);
            (run.release, run.end) = (self.release, self.cursor());
        }
        (run, true)
    }
}
