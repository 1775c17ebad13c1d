//! The ways in which reductions combine elements.

use tessir_dialect_core::arith::*;
use tessir_engine::number::{Float, Int};
use tessir_engine::{Attr, Builder, Context, EnumStorage, Type, Value, define_enum};

define_enum! {
    /// How a reduction combines two elements. Each is the `arith` op of that name.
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

impl CombiningKind {
    /// Whether an op can combine scalars of type `ty` in this way.
    pub fn admits(self, cx: &Context, ty: Type) -> bool {
        use CombiningKind::*;
        let is_integer = ty.is_integer(cx) || ty == Type::INDEX;
        match self {
            Add | Mul => is_integer || ty.is_float(cx),
            MinUI | MinSI | MaxUI | MaxSI | And | Or | Xor => is_integer,
            MinNumF | MaxNumF | MinimumF | MaximumF => ty.is_float(cx),
        }
    }

    /// Whether `arith` has an op that combines scalars of type `ty` in this way.
    pub fn has_op_for(self, cx: &Context, ty: Type) -> bool {
        self.admits(cx, ty) && (ty.is_signless_integer(cx) || !ty.is_integer(cx))
    }

    /// The scalar of type `ty` that changes nothing that it is combined with. There
    /// [must be an op](Self::has_op_for) for that type.
    pub fn identity(self, cx: &Context, ty: Type) -> Attr {
        if let Some(kind) = ty.as_float(cx) {
            let largest = Float::infinity(kind).unwrap_or(Float::largest(kind));
            let value = match self {
                Self::Add => Float::from_f64(kind, 0.0),
                Self::Mul => Float::one(kind),
                Self::MinNumF => Float::nan(kind).unwrap_or(largest),
                Self::MaxNumF => Float::nan(kind).unwrap_or(-largest),
                Self::MinimumF => largest,
                _ => -largest,
            };
            return Attr::float(cx, value);
        }
        let width = ty.width(cx).expect("an integer has a width");
        let value = match self {
            Self::Mul => Int::one(width),
            Self::And | Self::MinUI => Int::all_ones(width),
            Self::MinSI => Int::signed_max(width),
            Self::MaxSI => Int::signed_min(width),
            _ => Int::zero(width),
        };
        Attr::integer(cx, ty, &value)
    }

    /// Makes the `arith` op that combines `x` and `y`, which are scalars or vectors. There
    /// [must be one](Self::has_op_for). The `flags` are for floats.
    pub fn combine(self, b: &mut Builder<'_>, x: Value, y: Value, flags: FastMath) -> Value {
        let is_float = x.ty(b).element_or_self(b).is_float(b);
        let step = match self {
            Self::Add if is_float => *AddF::build(b, x, y).set_fastmath(b, flags),
            Self::Mul if is_float => *MulF::build(b, x, y).set_fastmath(b, flags),
            Self::MinNumF => *MinNumF::build(b, x, y).set_fastmath(b, flags),
            Self::MaxNumF => *MaxNumF::build(b, x, y).set_fastmath(b, flags),
            Self::MinimumF => *MinimumF::build(b, x, y).set_fastmath(b, flags),
            Self::MaximumF => *MaximumF::build(b, x, y).set_fastmath(b, flags),
            Self::Add => *AddI::build(b, x, y),
            Self::Mul => *MulI::build(b, x, y),
            Self::MinUI => *MinUI::build(b, x, y),
            Self::MinSI => *MinSI::build(b, x, y),
            Self::MaxUI => *MaxUI::build(b, x, y),
            Self::MaxSI => *MaxSI::build(b, x, y),
            Self::And => *AndI::build(b, x, y),
            Self::Or => *OrI::build(b, x, y),
            Self::Xor => *XOrI::build(b, x, y),
        };
        step.result(b, 0)
    }
}
