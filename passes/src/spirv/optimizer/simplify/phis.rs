//! The arguments of blocks, which are phis in a binary.

use smallvec::{SmallVec, smallvec};
use tessir_engine::rewrite::edit_branches;
use tessir_engine::{Block, Components, Value};

use super::Simplifier;
use crate::spirv::optimizer::flow::passed;

/// What the edges to a block pass to one of its arguments, other than that argument itself.
#[derive(Clone, Copy, Default)]
struct Incoming {
    defined: Option<Value>,
    has_undefined: bool,
    has_several: bool,
}

impl Simplifier<'_> {
    /// Removes the arguments of `block` that are unused, or that always get the same value. The edges
    /// from blocks that are known not to be live do not count.
    pub(super) fn phis(&mut self, block: Block, is_live: &Components<Block, bool>) {
        if block.arguments(self).is_empty() || block.is_entry(self) {
            return;
        }
        let arguments = block.arguments(self).to_vec();
        let mut incoming: SmallVec<[Incoming; 8]> = smallvec![Incoming::default(); arguments.len()];
        for edge in block.uses(self) {
            if edge.op.block(self).and_then(|it| is_live.get(it)) == Some(&false) {
                continue;
            }
            let values = passed(self, edge.op, edge.position);
            for ((value, &argument), it) in values.zip(&arguments).zip(&mut incoming) {
                if self.is_undefined(value) {
                    it.has_undefined = true;
                } else if value != argument {
                    it.has_several |= *it.defined.get_or_insert(value) != value;
                }
            }
        }
        for (&argument, incoming) in arguments.iter().zip(incoming) {
            if let Some(value) = self.only_value(argument, incoming) {
                self.ir.replace_uses(argument, value);
            }
        }
        if arguments.iter().all(|it| it.is_used(self)) {
            return;
        }
        let is_kept: SmallVec<[bool; 8]> = arguments.iter().map(|it| it.is_used(self)).collect();
        for edge in block.uses(self.ir) {
            let dropped = passed(self.ir, edge.op, edge.position).zip(&is_kept).filter(|it| !it.1);
            self.orphans.extend(dropped.filter_map(|it| it.0.defining_op(self.ir)));
        }
        edit_branches(self.ir, &[block], |_, successor, values| {
            if successor == block {
                let mut is_kept = is_kept.iter();
                values.retain(|_| is_kept.next() == Some(&true));
            }
        });
        self.ir.erase_arguments(block, |position| !is_kept[position]);
        self.erase_orphans();
    }

    /// `phi(x, x) = x`, and `phi(x, undefined) = x` if `x` is there on every path.
    fn only_value(&mut self, argument: Value, incoming: Incoming) -> Option<Value> {
        let Some(value) = incoming.defined else { return Some(self.undefined(argument.ty(self))) };
        let is_everywhere = || value.block(self).is_some_and(|it| it.is_entry(self));
        let is_only = !incoming.has_several && (!incoming.has_undefined || is_everywhere());
        is_only.then_some(value)
    }
}
