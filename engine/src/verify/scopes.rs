//! Checking that each value is defined where it is used: dominance and isolation.
//!
//! Nearly every operand was defined earlier in a block that the verifier is still inside, which
//! takes two lookups to see. Only the rest are kept for the dominator tree.

use crate::analysis::Dominance;
use crate::attributes::Location;
use crate::diagnostic::{Error, Result};
use crate::ir::{Arena, Block, Definition, Ir, Op, OpData, Slot, Use, Value};

#[derive(Default)]
pub(super) struct Scopes {
    /// By slot, for each value that has been passed, the serial number of its block. What other
    /// scopes and arenas have left here is lower than any number in the current scope.
    defined: Vec<u32>,
    /// By serial number, whether a block's values are in scope, as it plainly dominates the current one.
    is_open: Vec<bool>,
    /// Those blocks, outermost first.
    open: Vec<OpenBlock>,
    /// The serial number of the last.
    current: u32,
    /// The operands that were not plainly in scope.
    doubtful: Vec<Operand>,
    scope: Scope,
}

/// A use, with the slot of its value.
#[derive(Clone, Copy)]
pub(super) struct Operand {
    op: Op,
    position: u32,
    value: Slot,
}

#[derive(Clone, Copy)]
struct OpenBlock {
    block: Block,
    serial: u32,
    is_entry: bool,
}

/// Where the current isolated op's part of each list starts.
#[derive(Clone, Copy, Default)]
pub(super) struct Scope {
    first_block: u32,
    open: usize,
    doubtful: usize,
}

impl Scopes {
    /// Hides every value so far, until [`end`](Self::end) is given the result.
    pub fn begin(&mut self, arena: &Arena) -> Scope {
        let slots = arena.slot_count();
        if self.defined.len() < slots {
            // Fresh zeros cost nothing until they are used.
            let room = slots.max(2 * self.defined.len());
            let known = std::mem::replace(&mut self.defined, vec![0; room]);
            self.defined[..known.len()].copy_from_slice(&known);
        }
        // No block has the number that marks a value as never passed.
        self.is_open.resize(self.is_open.len().max(1), false);
        let (first_block, open, doubtful) =
            (self.is_open.len() as u32, self.open.len(), self.doubtful.len());
        std::mem::replace(&mut self.scope, Scope { first_block, open, doubtful })
    }

    pub fn end(&mut self, outer: Scope) {
        self.close(self.scope.open);
        self.doubtful.truncate(self.scope.doubtful);
        self.scope = outer;
    }

    /// Like [`begin`](Self::begin), for a span in the arena of `block`.
    pub fn begin_span(&mut self, ir: &Ir, block: Block) -> Scope {
        let arena = ir.arena(ir.arena_number(block));
        // The spans will use all of the table, and zeros that are read first are faulted in twice.
        self.defined.resize(self.defined.len().max(arena.slot_count()), 0);
        let outer = self.begin(arena);
        self.open_block(block, true);
        outer
    }

    /// Like [`end`](Self::end), for a span. It gives the operands that the span takes from elsewhere.
    pub fn end_span(&mut self, outer: Scope) -> Vec<Operand> {
        let operands = self.doubtful.split_off(self.scope.doubtful);
        self.end(outer);
        operands
    }

    /// Passes a span that takes `operands`, and adds `results` to the current block.
    pub fn add_span(&mut self, mut operands: Vec<Operand>, results: &[Slot]) {
        operands.retain(|operand| !self.is_in_scope(operand.value));
        self.doubtful.append(&mut operands);
        results.iter().for_each(|&result| self.defined[result as usize] = self.current);
    }

    #[inline(always)]
    fn open_block(&mut self, block: Block, is_entry: bool) {
        self.current = self.is_open.len() as u32;
        self.is_open.push(true);
        self.open.push(OpenBlock { block, serial: self.current, is_entry });
    }

    #[inline(always)]
    pub fn enter_block(&mut self, ir: &Ir, block: Block, is_entry: bool) {
        self.open_block(block, is_entry);
        for argument in block.argument_data(ir) {
            self.defined[argument.slot() as usize] = self.current;
        }
    }

    /// Goes on to another block of the same region. The entry block stays open, and so do those up to
    /// that block's only predecessor.
    pub fn leave_for(&mut self, only_predecessor: Option<Block>) {
        let stays = |it: &OpenBlock| it.is_entry || Some(it.block) == only_predecessor;
        self.close(self.open.iter().rposition(stays).map_or(0, |at| at + 1));
    }

    /// Closes the blocks of the innermost region.
    pub fn leave_region(&mut self) {
        self.close(self.open.iter().rposition(|it| it.is_entry).unwrap_or(0));
    }

    /// Closes all but the `kept` outermost blocks.
    fn close(&mut self, kept: usize) {
        for block in self.open.iter().skip(kept) {
            self.is_open[block.serial as usize] = false;
        }
        self.open.truncate(kept);
        self.current = self.open.last().map_or(0, |block| block.serial);
    }

    #[inline(always)]
    pub fn define_results(&mut self, op: OpData<'_>) {
        if let Some(first) = op.first_result() {
            self.defined[first.slot() as usize] = self.current;
        }
        for result in op.later_results() {
            self.defined[result.slot() as usize] = self.current;
        }
    }

    #[inline(always)]
    pub fn use_operands(&mut self, op: OpData<'_>) {
        for (operand, position) in op.operands().zip(0..) {
            if !self.is_in_scope(operand.slot()) {
                self.doubtful.push(Operand { op: op.op(), position, value: operand.slot() });
            }
        }
    }

    #[inline(always)]
    fn is_in_scope(&self, value: Slot) -> bool {
        let serial = self.defined[value as usize];
        serial >= self.scope.first_block && self.is_open[serial as usize]
    }

    fn doubtful(&self) -> impl Iterator<Item = Use> {
        let operands = self.doubtful[self.scope.doubtful..].iter();
        operands.map(|it| Use { op: it.op, position: it.position as usize })
    }

    pub fn check_isolation(&self, ir: &Ir, isolated: Op) -> Result {
        let is_outside = |at: &Use| !is_defined_in(ir, at.op.operand(ir, at.position), isolated);
        self.doubtful().find(is_outside).map_or(Ok(()), |at| {
            let error = at.op.error(ir, "using value defined outside the region");
            Err(error.note(ir, isolated.location(ir), "required by region isolation constraints"))
        })
    }

    pub fn check_dominance(&self, ir: &Ir, root: Op) -> Result {
        let mut dominance = None;
        for at in self.doubtful() {
            let (dominance, value) =
                (dominance.get_or_insert_with(Dominance::default), at.op.operand(ir, at.position));
            let is_fine = dominance.is_available(ir, value, at.op)
                || !at.op.block(ir).is_some_and(|block| dominance.is_reachable(ir, block))
                || root.block(ir).is_some() && !is_defined_in(ir, value, root);
            if !is_fine {
                return Err(undominated(ir, at, value));
            }
        }
        Ok(())
    }
}

fn is_defined_in(ir: &Ir, value: Value, op: Op) -> bool {
    value
        .region(ir)
        .and_then(|region| region.parent(ir))
        .is_some_and(|owner| op.contains(ir, owner))
}

#[cold]
fn undominated(ir: &Ir, at: Use, value: Value) -> Error {
    let error =
        at.op.bare_error(ir, format_args!("operand #{} does not dominate this use", at.position));
    let relation = match (value.region(ir), at.op.parent_region(ir)) {
        _ if value.block(ir) == at.op.block(ir) => "in the same block",
        (Some(defined), Some(used)) if defined == used => "in the same region",
        (Some(defined), Some(used)) if defined.contains(ir, used) => "in a parent region",
        (Some(defined), Some(used)) if used.contains(ir, defined) => "in a child region",
        _ => "neither in a parent nor in a child region",
    };
    match value.definition(ir) {
        Definition::Result(op, _) => {
            error.note(ir, op.location(ir), format_args!("operand defined here (op {relation})"))
        }
        Definition::Argument(block, _) => {
            let number =
                std::iter::successors(block.previous(ir), |block| block.previous(ir)).count();
            let location = block.parent_op(ir).map_or(Location::UNKNOWN, |op| op.location(ir));
            error.note(
                ir,
                location,
                format_args!("operand defined as a block argument (block #{number} {relation})"),
            )
        }
    }
}
