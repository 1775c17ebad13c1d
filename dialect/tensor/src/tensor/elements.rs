//! Reading and replacing one element, and asking for sizes.

use tessir_engine::constraints::*;
use tessir_engine::interfaces::Speculation;
use tessir_engine::{Ir, Op, OpView, Outline, Result, Type, define_ops};

use super::rules::elements::*;
use super::{ANY_TENSOR, TENSOR, name};
use crate::Destinations;
use crate::shaped::{shape_in, shape_of};

const WITH_DIMENSIONS: TypeConstraint =
    TypeConstraint::new("non-0-ranked or unranked tensor", |ty, cx| {
        ty.is_tensor(cx) && ty.shape(cx).is_none_or(|shape| !shape.is_empty())
    });

define_ops! {
    pub(super) const OPS;

    /// The element at `indices`.
    pub struct Extract = "tensor.extract" {
        operands: { tensor: TENSOR, indices: Variadic<INDEX> },
        inferred_results: { result: ANY },
        format: "$tensor `[` $indices `]` attr-dict `:` type($tensor)",
        traits: [
            Pure,
            TypeFrom {
                summary: "result type matches element type of tensor",
                from: "tensor",
                to: "result",
                map: Type::element_or_self,
            },
        ],
        result_names: name,
        verify_outline: |op| verify_indices(op, "tensor", " for extract_element"),
        fold: fold_extract,
        patterns: [extract_uncast, extract_generated, extract_before_index_cast],
    }

    /// `dest` with `scalar` at `indices`.
    pub struct Insert = "tensor.insert" {
        operands: { scalar: ANY, dest: TENSOR, indices: Variadic<INDEX> },
        inferred_results: { result: TENSOR },
        format: "$scalar `into` $dest `[` $indices `]` attr-dict `:` type($dest)",
        traits: [
            Pure,
            TypeFrom { summary: "result type matches type of dest", from: "dest", to: "result", map: |ty, _| ty },
            TypeFrom {
                summary: "scalar type matches element type of dest",
                from: "dest",
                to: "scalar",
                map: Type::element_or_self,
            },
        ],
        interfaces: [Destinations { group: 1 }],
        result_names: name,
        verify_outline: |op| verify_indices(op, "dest", ""),
        fold: fold_insert,
        patterns: [insert_uncast],
    }

    /// The size of the dimension `index`, which must exist.
    pub struct Dim = "tensor.dim" {
        operands: { source: WITH_DIMENSIONS, index: INDEX },
        inferred_results: { result: INDEX },
        format: "attr-dict $source `,` $index `:` type($source)",
        traits: [NoEffects],
        interfaces: [Speculation { is_safe: dimension_exists }],
        result_names: name,
        fold: fold_dim,
        patterns: [measure_origin, read_reshaped_size],
    }

    /// The number of dimensions.
    pub struct Rank = "tensor.rank" {
        operands: { tensor: ANY_TENSOR },
        inferred_results: { result: INDEX },
        format: "$tensor attr-dict `:` type($tensor)",
        traits: [Pure],
        result_names: name,
        fold: fold_rank,
    }
}

impl Dim {
    /// The dimension, if it is a constant and the source is known to have it.
    pub fn known_dim(self, ir: &Ir) -> Option<usize> {
        let dim = usize::try_from(self.index(ir).constant(ir)?.as_i64(ir)?).ok()?;
        (dim < shape_of(ir, self.source(ir)).len()).then_some(dim)
    }
}

fn dimension_exists(op: Op, ir: &Ir) -> bool {
    Dim::wrap(op).known_dim(ir).is_some()
}

fn verify_indices(op: Outline<'_>, tensor: &str, suffix: &str) -> Result {
    let is_right = op.types("indices").len() == shape_in(op, tensor).len();
    op.require(is_right, format_args!("incorrect number of indices{suffix}"))
}
