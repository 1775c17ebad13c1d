//! Vectors whose length is a multiple of a factor that the target decides.

use tessir_engine::constraints::*;
use tessir_engine::text::Namer;
use tessir_engine::{Ir, Op, Value, define_ops};

use super::VectorType;
use super::types::keeps_element;

const ROW: TypeConstraint = TypeConstraint::new(" of ranks 1", |ty, cx| {
    VectorType::of(cx, ty).is_some_and(|it| it.rank() == 1)
});

const SCALABLE_ROW: TypeConstraint = TypeConstraint::new(ROW.summary, |ty, cx| {
    VectorType::of(cx, ty).is_some_and(|it| it.rank() == 1 && !it.is_fixed())
});

define_ops! {
    pub(super) const OPS;

    /// The factor by which scalable dimensions are longer than their types say. It is positive.
    pub struct VScale = "vector.vscale" {
        inferred_results: { result: INDEX },
        format: "attr-dict",
        traits: [Pure],
        result_names: name_scale,
    }

    /// The part of a scalable vector from `pos` on. For a scalable part, `pos` is scaled too.
    pub struct ScalableExtract = "vector.scalable.extract" {
        operands: { source: SCALABLE_ROW },
        results: { result: ROW },
        attributes: { pos: I64Attr },
        format: "$source `[` $pos `]` attr-dict `:` type($result) `from` type($source)",
        traits: [
            Pure,
            Holds("all of {source, result} have same element type", keeps_element::<0>),
            Holds("position is a multiple of the result length.", |op, ir| {
                is_aligned(op, ir, op.result(ir, 0))
            }),
        ],
    }

    /// `dest`, with `value` from `pos` on. For a scalable value, `pos` is scaled too.
    pub struct ScalableInsert = "vector.scalable.insert" {
        operands: { value: ROW, dest: SCALABLE_ROW },
        inferred_results: { result: SCALABLE_ROW },
        attributes: { pos: I64Attr },
        format: "$value `,` $dest `[` $pos `]` attr-dict `:` type($value) `into` type($dest)",
        traits: [
            Pure,
            Holds("all of {valueToStore, dest} have same element type", keeps_element::<0>),
            SameTypes(&["dest", "result"]),
            Holds("position is a multiple of the source length.", |op, ir| {
                is_aligned(op, ir, op.operand(ir, 0))
            }),
        ],
    }
}

fn name_scale(op: VScale, namer: &mut Namer<'_>) {
    namer.name(op.result(namer.ir()), "vscale");
}

fn is_aligned(op: Op, ir: &Ir, part: Value) -> bool {
    let position = op.stored_attr(ir, 0).and_then(|it| it.as_i64(ir));
    position.is_some_and(|it| it % VectorType::of_value(ir, part).count() == 0)
}
