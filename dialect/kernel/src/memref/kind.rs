//! The ways to combine two numbers, in an atomic update or a reduction.

use tessir_dialect_core::arith;
use tessir_engine::number::{Float, Int};
use tessir_engine::{
    Attr, Builder, Context, Enum, EnumStorage, Ir, Op, OpDef, OpKind, Type, Value, define_enum,
};

define_enum! {
    /// How an atomic update or a reduction combines two numbers.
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

impl AtomicKind {
    /// Whether it takes floats and not integers, unless it takes both.
    pub fn takes_floats(self) -> Option<bool> {
        use AtomicKind::*;
        match self {
            Assign => None,
            _ => Some(matches!(self, AddF | MulF | MaximumF | MinimumF | MaxNumF | MinNumF)),
        }
    }

    /// The op of `arith` that combines two values so.
    fn def(self) -> Option<&'static OpDef> {
        Some(match self {
            Self::Assign => return None,
            Self::AddF => arith::AddF::def(),
            Self::AddI => arith::AddI::def(),
            Self::AndI => arith::AndI::def(),
            Self::MaximumF => arith::MaximumF::def(),
            Self::MaxNumF => arith::MaxNumF::def(),
            Self::MaxS => arith::MaxSI::def(),
            Self::MaxU => arith::MaxUI::def(),
            Self::MinimumF => arith::MinimumF::def(),
            Self::MinNumF => arith::MinNumF::def(),
            Self::MinS => arith::MinSI::def(),
            Self::MinU => arith::MinUI::def(),
            Self::MulF => arith::MulF::def(),
            Self::MulI => arith::MulI::def(),
            Self::OrI => arith::OrI::def(),
            Self::XOrI => arith::XOrI::def(),
        })
    }

    /// The kind that combines two values as `op` does.
    pub fn of_op(op: Op, ir: &Ir) -> Option<Self> {
        (0..).map_while(Self::from_bits).find(|it| it.def() == Some(op.def(ir)))
    }

    /// Makes the op that combines `old` with `new`, and gives its result.
    pub fn combine(self, b: &mut Builder<'_>, old: Value, new: Value) -> Value {
        let Some(def) = self.def() else { return new };
        let ty = old.ty(b);
        b.create_plain(def, &[old, new], Some(ty)).result(b, 0)
    }

    /// The value of the scalar type `ty` that a reduction starts from, if there is one.
    pub fn identity(self, cx: &Context, ty: Type) -> Option<Attr> {
        use AtomicKind::*;
        if let Some(kind) = ty.as_float(cx) {
            let largest = Float::infinity(kind).unwrap_or(Float::largest(kind));
            let value = match self {
                AddF => Float::zero(kind)?,
                MulF => Float::one(kind),
                MaximumF => -largest,
                MinimumF => largest,
                MaxNumF => -Float::nan(kind).unwrap_or(largest),
                MinNumF => Float::nan(kind).unwrap_or(largest),
                _ => return None,
            };
            return Some(Attr::float(cx, value));
        }
        let width = ty.width(cx).filter(|&width| width > 0)?;
        let value = match self {
            AddI | OrI | XOrI | MaxU => Int::zero(width),
            MulI => Int::one(width),
            AndI | MinU => Int::all_ones(width),
            MaxS => Int::signed_min(width),
            MinS => Int::signed_max(width),
            _ => return None,
        };
        Some(Attr::integer(cx, ty, &value))
    }
}
