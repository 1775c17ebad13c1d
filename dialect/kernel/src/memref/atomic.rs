//! Updating an element in one indivisible step.

use tessir_engine::constraints::*;
use tessir_engine::{Context, Enum, EnumStorage, Ir, Result, Type, define_enum, define_ops};

use super::access::{bypass_cast, rank};
use super::{MemRefType, RANKED};

define_enum! {
    /// How an [`AtomicRmw`] combines an element with its operand.
    pub enum AtomicKind {
        AddF = 0 as "addf",
        AddI = 1 as "addi",
        AndI = 2 as "andi",
        Assign = 3 as "assign",
        MaximumF = 4 as "maximumf",
        MaxNumF = 5 as "maxnumf",
        MaxS = 6 as "maxs",
        MaxU = 7 as "maxu",
        MinimumF = 8 as "minimumf",
        MinNumF = 9 as "minnumf",
        MinS = 10 as "mins",
        MinU = 11 as "minu",
        MulF = 12 as "mulf",
        MulI = 13 as "muli",
        OrI = 14 as "ori",
        XOrI = 15 as "xori",
    }
    name: "::mlir::arith::AtomicRMWKind",
    summary: "allowed 64-bit signless integer cases: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15",
    storage: EnumStorage::Integer(Type::I64),
}

fn is_number(ty: Type, cx: &Context) -> bool {
    ty.is_signless_integer(cx) || ty.is_float(cx)
}

const NUMBER: TypeConstraint = TypeConstraint::new("signless integer or floating-point", is_number);

const NUMBERS: TypeConstraint =
    TypeConstraint::new("memref of signless integer or floating-point values", |ty, cx| {
        MemRefType::of(cx, ty).is_some_and(|it| is_number(it.element, cx))
    })
    .of_class(&RANKED);

define_ops! {
    pub(super) const OPS;

    /// Combines the element at `indices` with `value`, and gives what the element was before.
    pub struct AtomicRmw = "memref.atomic_rmw" {
        operands: { value: NUMBER, memref: NUMBERS, indices: Variadic<INDEX> },
        inferred_results: { result: NUMBER },
        attributes: { kind: AtomicKind },
        format: "$kind $value `,` $memref `[` $indices `]` attr-dict `:` \
                 `(` type($value) `,` type($memref) `)` `->` type($result)",
        traits: [
            Reads("memref"),
            Writes("memref"),
            SameTypes(&["value", "result"]),
            TypeFrom {
                summary: "value type matches element type of memref",
                from: "memref",
                to: "value",
                map: Type::element_or_self,
            },
        ],
        verify: verify,
        patterns: [bypass_cast],
    }
}

fn verify(op: AtomicRmw, ir: &Ir) -> Result {
    use AtomicKind::*;
    let has_all_indices = op.indices(ir).len() == rank(ir, op.memref(ir));
    op.require(ir, has_all_indices, "expects the number of subscripts to be equal to memref rank")?;
    let expected = match (op.kind(ir), op.value(ir).ty(ir).is_float(ir)) {
        (AddF | MulF | MaximumF | MinimumF | MaxNumF | MinNumF, false) => "a floating-point",
        (AddI | MulI | MaxS | MaxU | MinS | MinU | AndI | OrI | XOrI, true) => "an integer",
        _ => return Ok(()),
    };
    Err(op.error(ir, format!("with kind '{}' expects {expected} type", op.kind(ir).spelling())))
}
