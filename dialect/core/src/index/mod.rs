//! The `index` dialect: arithmetic on integers as wide as the target's pointers.

mod rules;

use tessir_engine::constraints::{BoolAttr, EnumAttr, I1, INDEX, IndexAttr, TypeConstraint};
use tessir_engine::interfaces::{InferIntRange, Inlining};
use tessir_engine::number::Int;
use tessir_engine::text::Namer;
use tessir_engine::{
    Attr, Builder, Dialect, Enum, EnumStorage, Type, Value, define_enum, define_ops,
};

use self::rules::{fold, fold_offset, reassociate};
use crate::arith::verify_one_is_index;
use tessir_dialect_common::fold::{SIGNED_DIVISION, UNSIGNED_DIVISION};
use tessir_dialect_common::ranges;

/// The `index` dialect.
pub static DIALECT: Dialect = Dialect {
    ops: &[OPS],
    enums: &[Predicate::DEF],
    constant: materialize,
    inlining: Some(Inlining::ALWAYS),
    dependencies: &[&crate::arith::DIALECT],
    is_checked_lazily: true,
    ..Dialect::named("index")
};

const INTEGER_OR_INDEX: TypeConstraint =
    TypeConstraint::new("integer or index", |ty, cx| ty == Type::INDEX || ty.is_integer(cx));

define_enum! {
    /// How [`Cmp`] compares.
    pub enum Predicate {
        Eq = 0 as "eq",
        Ne = 1 as "ne",
        Slt = 2 as "slt",
        Sle = 3 as "sle",
        Sgt = 4 as "sgt",
        Sge = 5 as "sge",
        Ult = 6 as "ult",
        Ule = 7 as "ule",
        Ugt = 8 as "ugt",
        Uge = 9 as "uge",
    }
    name: "::mlir::index::IndexCmpPredicate",
    summary: "index comparison predicate kind",
    storage: EnumStorage::Bare("index.cmp_predicate"),
    attr_class: Some("IndexCmpPredicateAttr"),
}

define_ops! {
    const OPS;

    /// An op on two indices, which wraps.
    pub struct Binary {
        operands: { lhs: INDEX, rhs: INDEX },
        inferred_results: { result: INDEX },
        format: "$lhs `,` $rhs attr-dict",
        traits: [],
    } for {
        /// Addition.
        Add = "index.add" {
            traits: [Pure, Commutative],
            interfaces: [ranges::ADD],
            fold: |op, ir| fold_offset(op, ir, |a, b| Some(a.wrapping_add(b))),
            patterns: [reassociate],
        },
        /// Subtraction.
        Sub = "index.sub" {
            traits: [Pure],
            interfaces: [ranges::SUB],
            fold: |op, ir| fold_offset(op, ir, |a, b| Some(a.wrapping_sub(b))),
        },
        /// Multiplication.
        Mul = "index.mul" {
            traits: [Pure, Commutative],
            interfaces: [ranges::MUL],
            fold: rules::fold_mul,
            patterns: [reassociate],
        },
        /// Signed division, rounding toward zero.
        DivS = "index.divs" {
            traits: [NoEffects],
            interfaces: [SIGNED_DIVISION, ranges::SDIV],
            fold: |op, ir| fold(op, ir, Int::sdiv),
        },
        /// Unsigned division.
        DivU = "index.divu" {
            traits: [NoEffects],
            interfaces: [UNSIGNED_DIVISION, ranges::UDIV],
            fold: |op, ir| fold(op, ir, Int::udiv),
        },
        /// Signed division, rounding up.
        CeilDivS = "index.ceildivs" {
            traits: [NoEffects],
            interfaces: [SIGNED_DIVISION, ranges::CEIL_SDIV],
            fold: |op, ir| fold(op, ir, rules::ceil_divide),
        },
        /// Unsigned division, rounding up.
        CeilDivU = "index.ceildivu" {
            traits: [NoEffects],
            interfaces: [UNSIGNED_DIVISION, ranges::CEIL_UDIV],
            fold: |op, ir| fold(op, ir, Int::ceil_udiv),
        },
        /// Signed division, rounding down.
        FloorDivS = "index.floordivs" {
            traits: [NoEffects],
            interfaces: [SIGNED_DIVISION, ranges::FLOOR_SDIV],
            fold: |op, ir| fold(op, ir, Int::floor_sdiv),
        },
        /// The signed remainder, which has the sign of `lhs`.
        RemS = "index.rems" {
            traits: [NoEffects],
            interfaces: [SIGNED_DIVISION, ranges::SREM],
            fold: |op, ir| fold(op, ir, Int::srem),
        },
        /// The unsigned remainder.
        RemU = "index.remu" {
            traits: [NoEffects],
            interfaces: [UNSIGNED_DIVISION, ranges::UREM],
            fold: |op, ir| fold(op, ir, Int::urem),
        },
        /// The signed maximum.
        MaxS = "index.maxs" {
            traits: [Pure, Commutative],
            interfaces: [ranges::SMAX],
            fold: |op, ir| fold(op, ir, |a, b| Some(a.smax(b))),
            patterns: [reassociate],
        },
        /// The unsigned maximum.
        MaxU = "index.maxu" {
            traits: [Pure, Commutative],
            interfaces: [ranges::UMAX],
            fold: |op, ir| fold(op, ir, |a, b| Some(a.umax(b))),
            patterns: [reassociate],
        },
        /// The signed minimum.
        MinS = "index.mins" {
            traits: [Pure, Commutative],
            interfaces: [ranges::SMIN],
            fold: |op, ir| fold(op, ir, |a, b| Some(a.smin(b))),
            patterns: [reassociate],
        },
        /// The unsigned minimum.
        MinU = "index.minu" {
            traits: [Pure, Commutative],
            interfaces: [ranges::UMIN],
            fold: |op, ir| fold(op, ir, |a, b| Some(a.umin(b))),
            patterns: [reassociate],
        },
        /// A shift to the left. Shifting by the width or more gives poison.
        Shl = "index.shl" {
            traits: [Pure],
            interfaces: [ranges::SHL],
            fold: |op, ir| fold(op, ir, Int::shl),
        },
        /// A shift to the right that brings in the sign.
        ShrS = "index.shrs" {
            traits: [Pure],
            interfaces: [ranges::ASHR],
            fold: |op, ir| fold(op, ir, Int::ashr),
        },
        /// A shift to the right that brings in zeros.
        ShrU = "index.shru" {
            traits: [Pure],
            interfaces: [ranges::LSHR],
            fold: |op, ir| fold(op, ir, Int::lshr),
        },
        /// Bitwise and.
        And = "index.and" {
            traits: [Pure, Commutative],
            interfaces: [ranges::AND],
            fold: |op, ir| fold(op, ir, |a, b| Some(a & b)),
            patterns: [reassociate],
        },
        /// Bitwise or.
        Or = "index.or" {
            traits: [Pure, Commutative],
            interfaces: [ranges::OR],
            fold: |op, ir| fold(op, ir, |a, b| Some(a | b)),
            patterns: [reassociate],
        },
        /// Bitwise exclusive or.
        XOr = "index.xor" {
            traits: [Pure, Commutative],
            interfaces: [ranges::XOR],
            fold: |op, ir| fold(op, ir, |a, b| Some(a ^ b)),
            patterns: [reassociate],
        },
    }

    /// A conversion between `index` and an integer, which extends or truncates.
    pub struct Cast {
        operands: { input: INTEGER_OR_INDEX },
        results: { output: INTEGER_OR_INDEX },
        format: "$input attr-dict `:` type($input) `to` type($output)",
        traits: [Pure],
        verify_outline: verify_one_is_index,
        fold: rules::fold_cast,
    } for {
        /// Converts, extending with the sign.
        CastS = "index.casts" { interfaces: [ranges::SEXT] },
        /// Converts, extending with zeros.
        CastU = "index.castu" { interfaces: [ranges::ZEXT] },
    }

    /// Compares two indices.
    pub struct Cmp = "index.cmp" {
        operands: { lhs: INDEX, rhs: INDEX },
        inferred_results: { result: I1 },
        attributes: { predicate as "pred": EnumAttr<Predicate> },
        format: "$pred `(` $lhs `,` $rhs `)` attr-dict",
        traits: [Pure],
        interfaces: [InferIntRange::Custom(rules::range_of_cmp)],
        fold: rules::fold_cmp,
        patterns: [rules::compare_terms],
    }

    /// The width of an index on the target, in bits.
    pub struct SizeOf = "index.sizeof" {
        inferred_results: { result: INDEX },
        format: "attr-dict",
        traits: [Pure],
        interfaces: [InferIntRange::Custom(rules::range_of_size)],
    }

    /// An index.
    pub struct Constant = "index.constant" {
        inferred_results: { result: INDEX },
        attributes: { value: IndexAttr },
        format: "attr-dict $value",
        traits: [Constant, Pure],
        result_names: name_constant,
    }

    /// `true` or `false`.
    pub struct BoolConstant = "index.bool.constant" {
        inferred_results: { result: I1 },
        attributes: { value: BoolAttr },
        format: "attr-dict $value",
        traits: [Constant, Pure],
        result_names: name_bool_constant,
    }
}

fn materialize(builder: &mut Builder<'_>, value: Attr, ty: Type) -> Option<Value> {
    if value.ty(builder) != Some(ty) {
        None
    } else if ty == Type::INDEX {
        let value = value.as_i64(builder)?;
        Some(Constant::build(builder, value).result(builder))
    } else {
        Some(BoolConstant::build(builder, value.as_bool()?).result(builder))
    }
}

fn name_constant(op: Constant, namer: &mut Namer<'_>) {
    let ir = namer.ir();
    namer.name_with(op.result(ir), |name| {
        name.extend_from_slice(b"idx");
        name.extend_from_slice(itoa::Buffer::new().format(op.value(ir)).as_bytes());
    });
}

fn name_bool_constant(op: BoolConstant, namer: &mut Namer<'_>) {
    let ir = namer.ir();
    namer.name(op.result(ir), if op.value(ir) { "true" } else { "false" });
}
