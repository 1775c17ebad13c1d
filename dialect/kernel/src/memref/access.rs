//! Reading, writing and freeing buffers.

use tessir_engine::constraints::*;
use tessir_engine::{Attr, Directive, Ir, Op, Result, Rewriter, Type, Value, define_ops};

use super::{ANY_MEMREF, AlignmentAttr, Cast, MEMREF, MemRefType};

define_ops! {
    pub(super) const OPS;

    /// The element at `indices`, which must be in bounds.
    pub struct Load = "memref.load" {
        operands: { memref: MEMREF, indices: Variadic<INDEX> },
        inferred_results: { result: ANY },
        options: { nontemporal: BoolAttr, alignment: AlignmentAttr },
        format: "$memref `[` $indices `]` `` custom<Hints>(attr-dict) `:` type($memref)",
        traits: [
            Reads("memref"),
            TypeFrom {
                summary: "result type matches element type of 'memref'",
                from: "memref",
                to: "result",
                map: Type::element_or_self,
            },
        ],
        directives: [HINTS],
        verify: verify_load,
        patterns: [bypass_cast],
    }

    /// Sets the element at `indices`, which must be in bounds.
    pub struct Store = "memref.store" {
        operands: { value: ANY, memref: MEMREF, indices: Variadic<INDEX> },
        options: { nontemporal: BoolAttr, alignment: AlignmentAttr },
        format: "$value `,` $memref `[` $indices `]` `` custom<Hints>(attr-dict) `:` type($memref)",
        traits: [
            Writes("memref"),
            TypeFrom {
                summary: "type of 'value' matches element type of 'memref'",
                from: "memref",
                to: "value",
                map: Type::element_or_self,
            },
        ],
        directives: [HINTS],
        verify: verify_store,
        patterns: [bypass_cast],
    }

    /// Frees what an [`Alloc`](super::Alloc) allocated.
    pub struct Dealloc = "memref.dealloc" {
        operands: { memref: ANY_MEMREF },
        format: "$memref attr-dict `:` type($memref)",
        traits: [Frees("memref")],
        patterns: [bypass_cast],
    }
}

/// The attribute dictionary, without `nontemporal = false`. That is not declared as a default,
/// because the generic form shows it only if it was given.
pub(crate) const HINTS: Directive = Directive {
    name: "Hints",
    parse: |p, fields| p.optional_attr_dict(&mut fields.state),
    print: |op, p| {
        let is_false = op.stored_attr(p.ir(), 0) == Some(Attr::bool(false));
        p.attr_dict(op, if is_false { &["nontemporal"] } else { &[] });
    },
};

pub(super) fn rank(ir: &Ir, memref: Value) -> usize {
    memref.ty(ir).shape(ir).map_or(0, <[i64]>::len)
}

fn verify_load(op: Load, ir: &Ir) -> Result {
    let (found, rank) = (op.indices(ir).len(), rank(ir, op.memref(ir)));
    if found == rank {
        return Ok(());
    }
    Err(op.error(
        ir,
        format!("incorrect number of indices for load, expected {rank} but got {found}"),
    ))
}

fn verify_store(op: Store, ir: &Ir) -> Result {
    if op.indices(ir).len() == rank(ir, op.memref(ir)) {
        return Ok(());
    }
    Err(op.error(ir, "store index operand count not equal to memref rank"))
}

/// An access to `cast(x)` is an access to `x`, if that is ranked.
pub(crate) fn bypass_cast(op: Op, rw: &mut Rewriter<'_>) -> Option<()> {
    // The buffer comes first, unless there is a value to store.
    let position = usize::from(op.def(rw).operand_group("value").is_some());
    let memref = op.operand(rw, position);
    let source = memref.defined_by::<Cast>(rw)?.source(rw);
    MemRefType::of(rw, source.ty(rw))?;
    (source != memref).then(|| rw.set_operand(op, position, source))
}
