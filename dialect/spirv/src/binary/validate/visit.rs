//! What the rules note as they go through a function, and what is kept of it.

use super::definition::{Definition, Flag};
use super::index::Index;
use super::limits::Limit;
use crate::binary::words::Instruction;

/// What a function does that matters to the rest of its module.
#[derive(Default)]
pub(super) struct Summary {
    /// The functions that it calls.
    pub callees: Vec<u32>,
    /// The global variables that it uses.
    pub variables: Vec<u32>,
    /// What it asks of an entry point, each with the offset of an instruction that asks it.
    pub limits: Vec<(Limit, usize)>,
    /// The offsets of instructions that need an explicit layout of a type.
    pub laid_out: Vec<usize>,
    /// Whether a logical pointer is undefined, or is chosen at run time.
    pub has_unfixed_pointer: bool,
    pub has_body: bool,
}

/// Where the check of a function has got to. Places are offsets.
pub(super) struct Visit {
    pub summary: Summary,
    globals_end: usize,
    /// Where the function and the current block start. Outside functions, both are zero.
    pub function: usize,
    pub block: usize,
    /// How many words there are from `function` to the end of its first block, once that has ended.
    entry_len: usize,
    checks_dominance: bool,
    /// Definitions that must dominate a use in another block, each with that use.
    pub far_uses: Vec<(usize, usize)>,
}

impl Visit {
    pub fn new(index: &Index<'_>) -> Self {
        Self {
            summary: Summary::default(),
            globals_end: index.globals().end,
            function: 0,
            block: 0,
            entry_len: 0,
            checks_dominance: index.checks_dominance(),
            far_uses: Vec::new(),
        }
    }

    pub fn start_function(&mut self, offset: usize) {
        (self.function, self.block, self.summary) = (offset, offset, Summary::default());
        self.entry_len = if self.checks_dominance { 0 } else { u32::MAX as usize - offset };
        self.far_uses.clear();
    }

    /// Starts a block other than the first.
    pub fn start_block(&mut self, offset: usize) {
        self.block = offset;
        if self.entry_len == 0 {
            self.entry_len = offset - self.function;
        }
    }

    /// Notes that `user` takes the value `id`, and tells whether that is defined before it, either
    /// in the same function or outside all.
    #[inline(always)]
    pub fn note_use(&mut self, id: u32, definition: Definition, user: Instruction<'_>) -> bool {
        let at = definition.offset();
        if definition.is(Flag::GlobalVariable) {
            self.summary.variables.push(id);
        }
        let is_in_entry = at.wrapping_sub(self.function) < self.entry_len;
        if !((at < self.globals_end) | (at >= self.block) | is_in_entry) {
            if at < self.function {
                return false;
            }
            self.far_uses.push((at, user.offset));
        }
        at < user.offset
    }

    /// Notes that `inst` can run only in some entry points.
    pub fn limit(&mut self, limit: Limit, inst: Instruction<'_>) {
        self.summary.limits.push((limit, inst.offset));
    }

    /// The summary of the function that has ended.
    pub fn finish(&mut self) -> Summary {
        let mut summary = std::mem::take(&mut self.summary);
        for ids in [&mut summary.callees, &mut summary.variables] {
            ids.sort_unstable();
            ids.dedup();
        }
        summary
    }
}
