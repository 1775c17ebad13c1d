//! Structured control flow among the blocks of one region.

use crate::context::Context;
use crate::ir::{Block, Ir, Op};
use crate::ops::{Flags, Interface};
use crate::types::Type;

/// The interface of the marker that begins a structured construct. That is a
/// [`BlockMarker`](crate::Trait::BlockMarker) for a loop, whose header is part of it, and a
/// [`BranchMarker`](crate::Trait::BranchMarker) for a selection.
///
/// Control enters a construct at its header. It leaves for the merge block, or for the merge block
/// or the continue target of a construct around it.
pub struct Construct {
    /// The marker in the block where control goes on after the construct.
    pub merge: fn(Op, &Ir) -> Option<Op>,
    /// For a loop, the marker in the block that begins the way back to its header.
    pub continue_target: fn(Op, &Ir) -> Option<Op>,
    /// Whether a merge block can have an argument of this type.
    pub can_merge: fn(Type, &Context) -> bool,
}

impl Construct {
    /// The marker of the construct that `block` is the header of, with its interface.
    pub fn headed_by(ir: &Ir, block: Block) -> Option<(Op, &'static Self)> {
        let leading = block.ops(ir).take_while(|op| op.has(ir, Flags::BLOCK_MARKER));
        let last = block.last_op(ir).and_then(|terminator| terminator.previous(ir));
        let mut markers = leading.chain(last.filter(|op| op.has(ir, Flags::BRANCH_MARKER)));
        markers.find_map(|op| Some((op, op.interface::<Self>(ir)?)))
    }
}

without_checks!(Construct);
