//! Viewing bytes as a buffer of any type.

use tessir_engine::constraints::*;
use tessir_engine::text::Namer;
use tessir_engine::{Outline, Result, Type, define_ops};

use super::allocation::check_dynamic_sizes;
use super::rules::views::{fold_view, make_view_static, view_uncast_bytes};
use super::{MEMREF, MemRefType, RANKED};

const BYTES: TypeConstraint =
    TypeConstraint::new("1D memref of 8-bit signless integer values", |ty, cx| {
        MemRefType::of(cx, ty).is_some_and(|it| it.shape.len() == 1 && it.element == Type::I8)
    })
    .of_class(&RANKED);

define_ops! {
    pub(super) const OPS;

    /// The bytes of `source` from `byte_shift` on, as a packed buffer with these dynamic sizes.
    pub struct View = "memref.view" {
        operands: { source: BYTES, byte_shift: INDEX, dynamic_sizes: Variadic<INDEX> },
        results: { result: MEMREF },
        format: "$source `[` $byte_shift `]` `` `[` $dynamic_sizes `]` attr-dict `:` \
            type($source) `to` type($result)",
        traits: [Pure],
        result_names: name,
        verify_outline: verify,
        fold: fold_view,
        patterns: [make_view_static, view_uncast_bytes],
    }
}

fn name(op: View, namer: &mut Namer<'_>) {
    namer.name(op.result(namer.ir()), "view");
}

fn verify(op: Outline<'_>) -> Result {
    let (cx, types) = (op.context(), ["source", "result"].map(|it| op.ty(it)));
    let [source, result] = types.map(|ty| MemRefType::expect(cx, ty));
    let [base, view] = types.map(|ty| ty.display(cx));
    let message = if !source.has_identity_layout(cx) {
        format!("unsupported map for base memref type '{base}'")
    } else if !result.has_identity_layout(cx) {
        format!("unsupported map for result memref type '{view}'")
    } else if source.memory_space != result.memory_space {
        format!(
            "different memory spaces specified for base memref type '{base}' and view memref type \
             '{view}'"
        )
    } else {
        return check_dynamic_sizes(op, result.shape);
    };
    Err(op.bare_error(message))
}
