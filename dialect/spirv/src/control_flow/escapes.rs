//! The values that a construct defines and that are used after it.

use tessir_engine::{Block, Flags, InsertPoint, Ir, Mapping, Op, Value, Values};

use super::BlockGraph;
use crate::{AddressOf, ReferenceOf, SpecConstantOperation, Undef};

/// The blocks from a header up to its merge block.
#[derive(Clone, Copy)]
pub(super) struct Interior<'a> {
    pub graph: &'a BlockGraph,
    pub header: usize,
    pub merge: usize,
}

/// Whether `op` stands for something outside the function. Some operands must be such an op's
/// result, so that is never passed on as an argument or a result.
pub(super) fn is_declaration(op: Op, ir: &Ir) -> bool {
    op.has(ir, Flags::CONSTANT)
        || op.is::<ReferenceOf>(ir)
        || op.is::<SpecConstantOperation>(ir)
        || op.is::<AddressOf>(ir)
        || op.is::<Undef>(ir)
}

impl Interior<'_> {
    fn contains(self, ir: &Ir, op: Op) -> bool {
        let position = |block| self.graph.graph.position(block);
        let inside = position(self.header)..position(self.merge);
        self.graph.number_of(ir, op).is_some_and(|block| inside.contains(&position(block)))
    }

    /// The values of `blocks` that are used outside, in order. The blocks are given from last to
    /// first, each before its dominators. An op that `is_redone` picks is copied to `after` instead.
    pub fn escaping(
        self,
        ir: &mut Ir,
        blocks: &[Block],
        after: InsertPoint,
        is_redone: fn(Op, &Ir) -> bool,
    ) -> Values {
        let mut escaping = Values::new();
        for &block in blocks {
            let escapes = |value: Value, ir: &Ir| {
                value.users(ir).any(|it| it.block(ir) != Some(block) && !self.contains(ir, it))
            };
            let mut previous = block.last_op(ir);
            while let Some(op) = previous {
                previous = op.previous(ir);
                let known = escaping.len();
                escaping.extend(op.results(ir).filter(|&it| escapes(it, ir)));
                if escaping.len() == known {
                    continue;
                }
                escaping[known..].reverse();
                if is_redone(op, ir) {
                    escaping.truncate(known);
                    self.redo(ir, op, after);
                }
            }
            let known = escaping.len();
            escaping.extend(block.arguments(ir).filter(|&it| escapes(it, ir)));
            escaping[known..].reverse();
        }
        escaping.reverse();
        escaping
    }

    /// The copy uses the operands of `op`, which then escape in their turn.
    fn redo(self, ir: &mut Ir, op: Op, after: InsertPoint) {
        let copy = ir.clone_op(op, after, &mut Mapping::default());
        for position in 0..op.results(ir).len() {
            self.replace_outside(ir, op.result(ir, position), copy.result(ir, position));
        }
        if op.is_dead(ir) {
            ir.erase_op(op);
        }
    }

    /// Makes the ops outside use `new` for `old`.
    pub fn replace_outside(self, ir: &mut Ir, old: Value, new: Value) {
        ir.replace_uses_if(old, new, |ir, at| !self.contains(ir, at.op));
    }
}
