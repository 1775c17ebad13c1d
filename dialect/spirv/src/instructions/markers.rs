//! Merge information for the constructs that no region can hold.
//!
//! A header has an op whose result is a token, and its merge block and continue target each have
//! one that uses it. Successors would not do: they add edges that no run takes, and so break
//! dominance. The ops have unknown effects, so passes leave them in their blocks. A pass that
//! erases a merge block as unreachable erases its op too, and the serializer writes a new block.

use tessir_engine::constraints::{DenseI32ArrayAttr, TypeConstraint};
use tessir_engine::{Ir, Result, Type, define_ops};

use crate::ops::IN_FUNCTION;
use crate::{LoopControl, SelectionControl};

const TOKEN: TypeConstraint = TypeConstraint::only("none", Type::NONE);

define_ops! {
    pub(crate) const OPS;

    /// The terminator of this block begins a selection: `OpSelectionMerge`.
    pub struct SelectionHeader = "spirv.mlir.selection_header" {
        inferred_results: { construct: TOKEN },
        attributes: { control: SelectionControl },
        format: "$control attr-dict",
        traits: [IN_FUNCTION],
    }

    /// This block begins a loop: `OpLoopMerge`. `parameters` are those of `control`.
    pub struct LoopHeader = "spirv.mlir.loop_header" {
        inferred_results: { construct: TOKEN },
        attributes: { control: LoopControl },
        options: { parameters: DenseI32ArrayAttr },
        format: "$control ($parameters^)? attr-dict",
        traits: [IN_FUNCTION],
    }

    /// Says what this block is to a construct.
    pub struct Marker {
        operands: { construct: TOKEN },
        format: "$construct attr-dict",
        traits: [],
        verify: verify_marker,
    } for {
        /// This block is the merge block of a selection or a loop.
        MergeBlock = "spirv.mlir.merge_block",
        /// This block is the continue target of a loop.
        ContinueBlock = "spirv.mlir.continue_block",
    }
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
        _ => return Ok(()),
    };
    Err(op.error(ir, problem))
}
