//! Merge information in the [flat form](crate::control_flow).
//!
//! A header has an op whose result is a token, and its merge block and continue target each have
//! one that uses it. Successors would not do: they add edges that no run takes, and so break
//! dominance. If a construct lacks its merge block or its continue target, the serializer writes an
//! unreachable one.

use tessir_engine::constraints::{DenseI32ArrayAttr, EnumAttr, TypeConstraint};
use tessir_engine::{Block, Flags, Ir, Op, Result, Type, define_ops, interfaces};

use crate::ops::IN_FUNCTION;
use crate::rules::selections::store_selected_in_blocks;
use crate::{LoopControl, SelectionControl, control_flow};

const TOKEN: TypeConstraint = TypeConstraint::only("none", Type::NONE);

const CONSTRUCT: interfaces::Construct = interfaces::Construct {
    merge: |op, ir| op.result(ir, 0).users(ir).find(|it| it.is::<MergeBlock>(ir)),
    continue_target: |op, ir| op.result(ir, 0).users(ir).find(|it| it.is::<ContinueBlock>(ir)),
    can_merge: crate::memory::is_data,
};

const UNROLL_HINT: interfaces::UnrollHint = interfaces::UnrollHint {
    wants_unrolling: |op, ir| match op.cast::<LoopHeader>(ir)?.control(ir) {
        control if control.contains(LoopControl::DONT_UNROLL) => Some(false),
        control if control.contains(LoopControl::UNROLL) => Some(true),
        _ => None,
    },
};

define_ops! {
    pub(crate) const OPS;

    /// The terminator after this op begins a selection: `OpSelectionMerge`.
    pub struct SelectionHeader = "spirv.mlir.selection_header" {
        inferred_results: { construct: TOKEN },
        attributes: { control: EnumAttr<SelectionControl> },
        format: "$control attr-dict",
        traits: [IN_FUNCTION, BranchMarker],
        interfaces: [CONSTRUCT],
        verify: verify_selection_header,
        patterns: [store_selected_in_blocks],
    }

    /// This block begins a loop: `OpLoopMerge`. `parameters` are those of `control`.
    pub struct LoopHeader = "spirv.mlir.loop_header" {
        inferred_results: { construct: TOKEN },
        attributes: { control: EnumAttr<LoopControl> },
        options: { parameters: DenseI32ArrayAttr },
        format: "$control ($parameters^)? attr-dict",
        traits: [IN_FUNCTION, BlockMarker],
        interfaces: [interfaces::Loop { regions: &[] }, CONSTRUCT, UNROLL_HINT],
        verify: verify_loop_header,
    }

    /// Says what this block is to a construct.
    pub struct Marker {
        operands: { construct: TOKEN },
        format: "$construct attr-dict",
        traits: [BlockMarker],
        verify: verify_marker,
    } for {
        /// This block is the merge block of a selection or a loop.
        MergeBlock = "spirv.mlir.merge_block",
        /// This block is the continue target of a loop.
        ContinueBlock = "spirv.mlir.continue_block",
    }
}

impl SelectionHeader {
    /// The marker of the selection that `block` begins.
    #[inline]
    pub fn of(ir: &Ir, block: Block) -> Option<Self> {
        block.last_op(ir)?.previous(ir)?.cast(ir)
    }

    /// The marker in the selection's merge block.
    pub fn merge_marker(self, ir: &Ir) -> Option<MergeBlock> {
        self.construct(ir).users(ir).find_map(|op| op.cast(ir))
    }
}

impl LoopHeader {
    /// The marker of the loop that `block` begins.
    #[inline]
    pub fn of(ir: &Ir, block: Block) -> Option<Self> {
        control_flow::leading_markers(ir, block).find_map(|op| op.cast(ir))
    }

    /// The marker in the loop's merge block.
    pub fn merge_marker(self, ir: &Ir) -> Option<MergeBlock> {
        self.construct(ir).users(ir).find_map(|op| op.cast(ir))
    }

    /// The marker in the loop's continue target.
    pub fn continue_marker(self, ir: &Ir) -> Option<ContinueBlock> {
        self.construct(ir).users(ir).find_map(|op| op.cast(ir))
    }
}

fn verify_selection_header(op: Op, ir: &Ir) -> Result {
    let is_last = op.next(ir).is_some_and(|next| next.successor_count(ir) > 0);
    op.require(ir, is_last, "must be just before a branch")?;
    control_flow::verify(ir, op)
}

fn verify_loop_header(op: Op, ir: &Ir) -> Result {
    verify_first(op, ir)?;
    control_flow::verify(ir, op)
}

fn verify_first(op: Op, ir: &Ir) -> Result {
    let is_first = op.previous(ir).is_none_or(|previous| previous.has(ir, Flags::BLOCK_MARKER));
    op.require(ir, is_first, "must be at the start of its block")
}

fn verify_marker(op: Marker, ir: &Ir) -> Result {
    let (construct, is_merge) = (op.construct(ir), op.is::<MergeBlock>(ir));
    let header = construct
        .defining_op(ir)
        .filter(|it| it.is::<LoopHeader>(ir) || is_merge && it.is::<SelectionHeader>(ir));
    let problem = match header {
        None if is_merge => "must refer to the header of a selection or a loop",
        None => "must refer to the header of a loop",
        Some(header) if header.parent_region(ir) != op.parent_region(ir) => {
            "must be in the same region as its header"
        }
        _ if construct.users(ir).any(|other| other != *op && other.def(ir) == op.def(ir)) => {
            "must be the only one for its header"
        }
        _ => return verify_first(*op, ir),
    };
    Err(op.error(ir, problem))
}
