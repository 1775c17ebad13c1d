//! Arithmetic that only vectors have.

use tessir_engine::constraints::*;
use tessir_engine::{Builder, Enum, EnumStorage, Ir, Result, Type, Value, define_enum, define_ops};

use super::VectorType;
use super::rules::reduction;
use super::types::{VECTOR, keeps_element};
use tessir_dialect_core::arith::*;

define_enum! {
    /// How a [`Reduction`] combines two elements. Each is the `arith` op of that name.
    pub enum CombiningKind {
        Add = 0 as "add",
        Mul = 1 as "mul",
        MinUI = 2 as "minui",
        MinSI = 3 as "minsi",
        MinNumF = 4 as "minnumf",
        MaxUI = 5 as "maxui",
        MaxSI = 6 as "maxsi",
        MaxNumF = 7 as "maxnumf",
        And = 8 as "and",
        Or = 9 as "or",
        Xor = 10 as "xor",
        MaximumF = 12 as "maximumf",
        MinimumF = 11 as "minimumf",
    }
    name: "::mlir::vector::CombiningKind",
    summary: "Kind of combining function for contractions and reductions",
    storage: EnumStorage::Named("vector.kind"),
    attr_class: Some("Vector_CombiningKindAttr"),
}

const FLOAT_VECTOR: TypeConstraint =
    TypeConstraint::new("vector of floating-point values", |ty, cx| {
        VectorType::of(cx, ty).is_some_and(|it| it.element.is_float(cx))
    })
    .of_class(TypeClass::VECTOR);

define_ops! {
    pub(super) const OPS;

    /// `lhs * rhs + acc`, rounded once.
    pub struct Fma = "vector.fma" {
        operands: { lhs: FLOAT_VECTOR, rhs: FLOAT_VECTOR, acc: FLOAT_VECTOR },
        inferred_results: { result: FLOAT_VECTOR },
        format: "$lhs `,` $rhs `,` $acc attr-dict `:` type($lhs)",
        traits: [Pure, SameTypes(&["lhs", "rhs", "acc", "result"]), Elementwise],
    }

    /// Combines the elements of a vector of at most one dimension, and `acc` if it is given.
    pub struct Reduction = "vector.reduction" {
        operands: { vector: VECTOR, acc: Optional<ANY> },
        results: { dest: ANY },
        attributes: { kind: CombiningKind },
        options: { fastmath: FastMath = FastMath::NONE },
        format: "$kind `,` $vector (`,` $acc^)? (`fastmath` `` $fastmath^)? attr-dict `:` \
                 type($vector) `into` type($dest)",
        traits: [
            Pure,
            Holds("source operand and result have same element type", keeps_element::<0>),
            TypeFrom {
                summary: "dest and acc have the same type",
                from: "dest",
                to: "acc",
                map: |ty, _| ty,
            },
        ],
        verify: verify_reduction,
        patterns: [reduction::of_one_element],
    }
}

impl Reduction {
    /// Makes the `arith` op for one step, which combines the scalars `x` and `y`.
    pub fn combine(self, b: &mut Builder<'_>, x: Value, y: Value) -> Value {
        use CombiningKind as Kind;
        let (is_float, flags) = (x.ty(b).is_float(b), self.fastmath(b));
        let step = match self.kind(b) {
            Kind::Add if is_float => *AddF::build(b, x, y).set_fastmath(b, flags),
            Kind::Mul if is_float => *MulF::build(b, x, y).set_fastmath(b, flags),
            Kind::MinNumF => *MinNumF::build(b, x, y).set_fastmath(b, flags),
            Kind::MaxNumF => *MaxNumF::build(b, x, y).set_fastmath(b, flags),
            Kind::MinimumF => *MinimumF::build(b, x, y).set_fastmath(b, flags),
            Kind::MaximumF => *MaximumF::build(b, x, y).set_fastmath(b, flags),
            Kind::Add => *AddI::build(b, x, y),
            Kind::Mul => *MulI::build(b, x, y),
            Kind::MinUI => *MinUI::build(b, x, y),
            Kind::MinSI => *MinSI::build(b, x, y),
            Kind::MaxUI => *MaxUI::build(b, x, y),
            Kind::MaxSI => *MaxSI::build(b, x, y),
            Kind::And => *AndI::build(b, x, y),
            Kind::Or => *OrI::build(b, x, y),
            Kind::Xor => *XOrI::build(b, x, y),
        };
        step.result(b, 0)
    }
}

fn verify_reduction(op: Reduction, ir: &Ir) -> Result {
    use CombiningKind::*;
    let rank = VectorType::of_value(ir, op.vector(ir)).rank();
    op.require(ir, rank <= 1, format_args!("unsupported reduction rank: {rank}"))?;

    let (ty, kind) = (op.dest(ir).ty(ir), op.kind(ir));
    let is_integer = ty.is_integer(ir) || ty == Type::INDEX;
    let is_supported = match kind {
        Add | Mul => is_integer || ty.is_float(ir),
        MinUI | MinSI | MaxUI | MaxSI | And | Or | Xor => is_integer,
        MinNumF | MaxNumF | MinimumF | MaximumF => ty.is_float(ir),
    };
    if is_supported {
        return Ok(());
    }
    let (ty, kind) =
        (ty.display(ir), CombiningKind::DEF.keyword_of(kind.bits()).unwrap_or_default());
    Err(op.error(ir, format!("unsupported reduction type ''{ty}'' for kind '{kind}'")))
}
