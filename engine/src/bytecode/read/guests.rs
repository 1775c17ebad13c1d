//! Reading the functions of a module in parallel.
//!
//! An isolated op's regions come with their length, so one thread steps from function to function
//! and cuts the module into *runs*. Each is then read into an arena of its own.

use super::cursor::Cursor;
use super::ops::{Head, OpReader};
use crate::bytecode::format::{Section, has};
use crate::diagnostic::Result;
use crate::ir::{Block, InsertPoint, MAX_ARENAS, is_nearly_all};
use crate::ops::Flags;

/// About how many bytes go into one arena, so that an arena fits the cache.
const RUN_BYTES: usize = 8 << 10;
/// A low guess at the size of an op.
const OP_BYTES: usize = 9;

/// Consecutive ops that refer to nothing around them.
struct Run<'a> {
    input: Cursor<'a>,
    ops: usize,
}

impl<'a> OpReader<'a> {
    /// Reads `count` ops into `block`, as guests where that is worthwhile.
    pub fn ops_and_guests(&mut self, block: Block, mut count: usize) -> Result {
        while count > 0 {
            let (runs, after) = self.runs(count)?;
            let ops = runs.iter().map(|run| run.ops).sum::<usize>().max(1);
            let bytes = after.offset() - self.decoder.input.offset();
            let all = self.decoder.file.ops.rest().len();
            if runs.iter().any(|run| is_nearly_all(run.input.rest().len(), all)) {
                self.ir.home_mut().make_room(bytes / OP_BYTES);
                self.ops(block, ops)?;
            } else if bytes > 2 * RUN_BYTES {
                self.read_runs(block, runs)?;
                self.decoder.input = after;
            } else {
                self.ops(block, ops)?;
            }
            count -= ops;
        }
        Ok(())
    }

    /// As many of the next `count` ops as can be guests, and the input after them.
    fn runs(&self, mut count: usize) -> Result<(Vec<Run<'a>>, Cursor<'a>)> {
        let size = RUN_BYTES.max(self.decoder.file.ops.rest().len() / (MAX_ARENAS / 4) as usize);
        let (mut runs, mut input) = (Vec::new(), self.decoder.input);
        loop {
            let (mut end, mut ops) = (input, 0);
            while ops < count
                && end.offset() - input.offset() < size
                && let Some(after) = self.after_guest(end)
            {
                (end, ops) = (after, ops + 1);
            }
            if ops == 0 {
                return Ok((runs, input));
            }
            runs.push(Run { input: input.take((end.offset() - input.offset()) as u64)?, ops });
            count -= ops;
        }
    }

    /// The input after the next op, if that can be a guest. A fault is left for the reader to find.
    fn after_guest(&self, mut input: Cursor<'a>) -> Option<Cursor<'a>> {
        let Head { kind, parts, .. } = Head::read(self.decoder.file, &mut input).ok()?;
        match parts & !(has::DICTIONARY | has::PROPERTIES) {
            // Where there are values, an op is likely to be given one, and should be beside them.
            0 => (self.values.is_empty() && !kind.def.has(Flags::TERMINATOR)).then_some(input),
            has::REGIONS if kind.def.has(Flags::ISOLATED) && input.flagged().ok()?.1 => {
                let size = input.section_of(Section::Ops).ok()?.rest().len();
                // A large module is better cut at the functions in it.
                (size <= 2 * RUN_BYTES || !kind.def.has(Flags::SYMBOL_TABLE)).then_some(input)
            }
            _ => None,
        }
    }

    fn read_runs(&mut self, block: Block, runs: Vec<Run<'a>>) -> Result {
        let (file, depth) = (self.decoder.file, self.depth);
        let with_guess = |run: Run<'a>| {
            let ops = run.input.rest().len() / OP_BYTES;
            (run, ops)
        };
        self.ir.append_in_parallel(block, runs.into_iter().map(with_guess).collect(), |to, run| {
            let InsertPoint::End(block) = to.point else { unreachable!("jobs append to a block") };
            let mut reader = OpReader::new(file, to, run.input);
            reader.depth = depth;
            reader.ops(block, run.ops)
        })
    }
}
