//! Reading a value.

use super::records::{ARGUMENT, LATER_RESULT, Links};
use super::{Block, Ir, Op, Region, Value};
use crate::attributes::{Attr, Location};
use crate::ops::{Flags, OpView};
use crate::types::Type;

/// What defines a value.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Definition {
    /// The result at this position of this op.
    Result(Op, usize),
    /// The argument at this position of this block.
    Argument(Block, usize),
}

/// One operand or one successor of an op.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Use {
    /// The op that has the operand or successor.
    pub op: Op,
    /// Its position in that op.
    pub position: usize,
}

impl Value {
    /// The value's type.
    #[cfg_attr(feature = "inline-more", inline(always))]
    #[track_caller]
    pub fn ty(self, ir: &Ir) -> Type {
        ir.node_of(self).1.value_type()
    }

    /// What defines the value.
    #[cfg_attr(feature = "inline-more", inline(always))]
    #[track_caller]
    pub fn definition(self, ir: &Ir) -> Definition {
        let (arena, node) = ir.node_of(self);
        let Links { parent: owner, previous: position, .. } = node.links;
        match node.def {
            def if def == &ARGUMENT => Definition::Argument(arena.block(owner), position as usize),
            def if def == &LATER_RESULT => Definition::Result(arena.op(owner), position as usize),
            _ => Definition::Result(Op(self.0), 0),
        }
    }

    /// The op that the value is a result of.
    #[cfg_attr(feature = "inline-more", inline(always))]
    #[track_caller]
    pub fn defining_op(self, ir: &Ir) -> Option<Op> {
        if let Definition::Result(op, _) = self.definition(ir) { Some(op) } else { None }
    }

    /// The op that the value is a result of, if that is a `T`.
    #[inline(always)]
    #[track_caller]
    pub fn defined_by<T: OpView>(self, ir: &Ir) -> Option<T> {
        self.defining_op(ir)?.cast(ir)
    }

    /// The value as an attribute, if a constant op defines it.
    #[cfg_attr(feature = "inline-more", inline(always))]
    #[track_caller]
    pub fn constant(self, ir: &Ir) -> Option<Attr> {
        // A constant has one result, whose node is the op's.
        let node = Some(ir.node_of(self).1).filter(|node| node.def.has(Flags::CONSTANT))?;
        node.attr.or_else(|| node.def.default_attr(ir, 0))
    }

    /// The block that the value is defined in.
    #[track_caller]
    pub fn block(self, ir: &Ir) -> Option<Block> {
        match self.definition(ir) {
            Definition::Result(op, _) => op.block(ir),
            Definition::Argument(block, _) => Some(block),
        }
    }

    /// The region that the value is defined in.
    #[track_caller]
    pub fn region(self, ir: &Ir) -> Option<Region> {
        self.block(ir)?.parent(ir)
    }

    /// Where the value comes from.
    #[track_caller]
    pub fn location(self, ir: &Ir) -> Location {
        match self.definition(ir) {
            Definition::Result(op, _) => op.location(ir),
            Definition::Argument(..) => ir.node_of(self).1.location,
        }
    }

    /// Each place where the value is an operand, newest first.
    #[track_caller]
    pub fn uses(self, ir: &Ir) -> impl Iterator<Item = Use> + Clone {
        let (arena, node) = ir.node_of(self);
        arena.operands.chain(node.first_use).map(|slot| {
            let owner = arena.operands[slot].owner;
            Use {
                op: arena.op(owner),
                position: (slot - arena.nodes[owner].operands.start) as usize,
            }
        })
    }

    /// The ops that use the value, once for each use.
    #[track_caller]
    pub fn users(self, ir: &Ir) -> impl Iterator<Item = Op> + Clone {
        self.uses(ir).map(|operand| operand.op)
    }

    /// Whether any op uses the value.
    #[track_caller]
    pub fn is_used(self, ir: &Ir) -> bool {
        ir.node_of(self).1.first_use != 0
    }

    /// The value's use, if it has exactly one.
    #[track_caller]
    pub fn single_use(self, ir: &Ir) -> Option<Use> {
        let mut uses = self.uses(ir);
        uses.next().filter(|_| uses.next().is_none())
    }
}
