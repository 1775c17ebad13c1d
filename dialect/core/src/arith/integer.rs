//! The ops on two integers.

use tessir_engine::constraints::{BOOL_LIKE, EnumAttr, UnitAttr};
use tessir_engine::number::Int;
use tessir_engine::text::Namer;
use tessir_engine::{Type, Value, define_ops};

use super::rules::bitwise::{self, fold_shift};
use super::rules::multiplicative::{self, fold_quotient, fold_remainder};
use super::rules::reassociation::{merge_factors, merge_offsets};
use super::rules::{additive, extended, ranges};
use super::{INTEGER_LIKE, Overflow};
use tessir_dialect_common::fold::{SIGNED_DIVISION, UNSIGNED_DIVISION};

define_ops! {
    pub(super) const OPS;

    /// An op that wraps, unless its flags make the result poison instead.
    pub struct Wrapping {
        operands: { lhs: INTEGER_LIKE, rhs: INTEGER_LIKE },
        inferred_results: { result: INTEGER_LIKE },
        options: { overflow as "overflowFlags": EnumAttr<Overflow> = Overflow::NONE },
        format: "$lhs `,` $rhs (`overflow` `` $overflowFlags^)? attr-dict `:` type($result)",
        traits: [Pure, SameOperandsAndResultType, Elementwise],
    } for {
        /// Addition.
        AddI = "arith.addi" {
            traits: [Commutative],
            interfaces: [ranges::FLAGGED_ADD],
            fold: additive::fold_add,
            patterns: [merge_offsets, additive::add_negated],
        },
        /// Subtraction.
        SubI = "arith.subi" {
            interfaces: [ranges::FLAGGED_SUB],
            fold: additive::fold_sub,
            patterns: [merge_offsets, additive::subtract_minuend],
        },
        /// Multiplication.
        MulI = "arith.muli" {
            traits: [Commutative],
            interfaces: [ranges::FLAGGED_MUL],
            fold: multiplicative::fold_mul,
            patterns: [merge_factors],
            result_names: name_scaled,
            result_names: name_scalable_size,
        },
        /// A shift to the left. Shifting by the width or more gives poison.
        ShLI = "arith.shli" {
            interfaces: [ranges::FLAGGED_SHL],
            fold: |op, ir| fold_shift(op, ir, Int::shl),
        },
    }

    /// An op that drops a remainder, unless it is `exact`, when having one gives poison.
    pub struct Truncating {
        operands: { lhs: INTEGER_LIKE, rhs: INTEGER_LIKE },
        inferred_results: { result: INTEGER_LIKE },
        options: { is_exact as "isExact": UnitAttr = false },
        format: "$lhs `,` $rhs (`exact` $isExact^)? attr-dict `:` type($result)",
        traits: [SameOperandsAndResultType, Elementwise],
    } for {
        /// Unsigned division. Dividing by zero is undefined behaviour.
        DivUI = "arith.divui" {
            traits: [NoEffects],
            interfaces: [UNSIGNED_DIVISION, ranges::UDIV],
            fold: multiplicative::fold_divui,
        },
        /// Signed division, rounding toward zero. Dividing by zero and overflow are undefined
        /// behaviour.
        DivSI = "arith.divsi" {
            traits: [NoEffects],
            interfaces: [SIGNED_DIVISION, ranges::SDIV],
            fold: multiplicative::fold_divsi,
        },
        /// A shift to the right that brings in zeros.
        ShRUI = "arith.shrui" {
            traits: [Pure],
            interfaces: [ranges::LSHR],
            fold: |op, ir| fold_shift(op, ir, Int::lshr),
        },
        /// A shift to the right that brings in the sign.
        ShRSI = "arith.shrsi" {
            traits: [Pure],
            interfaces: [ranges::ASHR],
            fold: |op, ir| fold_shift(op, ir, Int::ashr),
        },
    }

    /// An op on two integers that has no flags.
    pub struct IntBinary {
        operands: { lhs: INTEGER_LIKE, rhs: INTEGER_LIKE },
        inferred_results: { result: INTEGER_LIKE },
        format: "$lhs `,` $rhs attr-dict `:` type($result)",
        traits: [SameOperandsAndResultType, Elementwise],
    } for {
        /// Unsigned division, rounding up.
        CeilDivUI = "arith.ceildivui" {
            traits: [NoEffects],
            interfaces: [UNSIGNED_DIVISION, ranges::CEIL_UDIV],
            fold: |op, ir| fold_quotient(op, ir, Int::ceil_udiv),
        },
        /// Signed division, rounding up.
        CeilDivSI = "arith.ceildivsi" {
            traits: [NoEffects],
            interfaces: [SIGNED_DIVISION, ranges::CEIL_SDIV],
            fold: |op, ir| fold_quotient(op, ir, Int::ceil_sdiv),
        },
        /// Signed division, rounding down.
        FloorDivSI = "arith.floordivsi" {
            traits: [NoEffects],
            interfaces: [SIGNED_DIVISION, ranges::FLOOR_SDIV],
            fold: |op, ir| fold_quotient(op, ir, Int::floor_sdiv),
        },
        /// The unsigned remainder.
        RemUI = "arith.remui" {
            traits: [NoEffects],
            interfaces: [UNSIGNED_DIVISION, ranges::UREM],
            fold: |op, ir| fold_remainder(op, ir, Int::urem),
        },
        /// The signed remainder, which has the sign of `lhs`.
        RemSI = "arith.remsi" {
            traits: [NoEffects],
            interfaces: [SIGNED_DIVISION, ranges::SREM],
            fold: |op, ir| fold_remainder(op, ir, Int::srem),
        },
        /// Bitwise and.
        AndI = "arith.andi" {
            traits: [Pure, Commutative, Idempotent],
            interfaces: [ranges::AND],
            fold: bitwise::fold_and,
            patterns: [bitwise::narrow],
        },
        /// Bitwise or.
        OrI = "arith.ori" {
            traits: [Pure, Commutative, Idempotent],
            interfaces: [ranges::OR],
            fold: bitwise::fold_or,
            patterns: [bitwise::narrow],
        },
        /// Bitwise exclusive or.
        XOrI = "arith.xori" {
            traits: [Pure, Commutative],
            interfaces: [ranges::XOR],
            fold: bitwise::fold_xor,
            patterns: [bitwise::invert_comparison, bitwise::narrow],
        },
        /// The signed maximum.
        MaxSI = "arith.maxsi" {
            traits: [Pure, Commutative, Idempotent],
            interfaces: [ranges::SMAX],
            fold: bitwise::fold_maxsi,
        },
        /// The unsigned maximum.
        MaxUI = "arith.maxui" {
            traits: [Pure, Commutative, Idempotent],
            interfaces: [ranges::UMAX],
            fold: bitwise::fold_maxui,
        },
        /// The signed minimum.
        MinSI = "arith.minsi" {
            traits: [Pure, Commutative, Idempotent],
            interfaces: [ranges::SMIN],
            fold: bitwise::fold_minsi,
        },
        /// The unsigned minimum.
        MinUI = "arith.minui" {
            traits: [Pure, Commutative, Idempotent],
            interfaces: [ranges::UMIN],
            fold: bitwise::fold_minui,
        },
    }

    /// Unsigned addition that also gives the carry.
    pub struct AddUIExtended = "arith.addui_extended" {
        operands: { lhs: INTEGER_LIKE, rhs: INTEGER_LIKE },
        results: { sum: INTEGER_LIKE, overflow: BOOL_LIKE },
        format: "$lhs `,` $rhs attr-dict `:` type($sum) `,` type($overflow)",
        traits: [Pure, Commutative, SameTypes(&["lhs", "rhs", "sum"]), Elementwise],
        interfaces: [ranges::EXTENDED_ADD],
        result_names: name_sum,
        fold: extended::fold_add,
        patterns: [extended::drop_carry],
    }

    /// Multiplication that gives both halves of the product at twice the width.
    pub struct MulExtended {
        operands: { lhs: INTEGER_LIKE, rhs: INTEGER_LIKE },
        inferred_results: { low: INTEGER_LIKE, high: INTEGER_LIKE },
        format: "$lhs `,` $rhs attr-dict `:` type($lhs)",
        traits: [Pure, Commutative, SameTypes(&["lhs", "rhs", "low", "high"]), Elementwise],
        interfaces: [ranges::EXTENDED_MUL],
        result_names: name_halves,
    } for {
        /// Signed multiplication at twice the width.
        MulSIExtended = "arith.mulsi_extended" {
            fold: extended::fold_signed_mul,
            patterns: [extended::drop_high_half, extended::signed_mul_by_one],
        },
        /// Unsigned multiplication at twice the width.
        MulUIExtended = "arith.mului_extended" {
            fold: extended::fold_unsigned_mul,
            patterns: [extended::drop_high_half],
        },
    }
}

fn name_sum(op: AddUIExtended, namer: &mut Namer<'_>) {
    namer.name(op.sum(namer.ir()), "sum");
    namer.name(op.overflow(namer.ir()), "overflow");
}

fn name_halves(op: MulExtended, namer: &mut Namer<'_>) {
    namer.name(op.low(namer.ir()), "low");
    namer.name(op.high(namer.ir()), "high");
}

/// `%c8_vscale`, for a constant times `vector.vscale`.
fn name_scalable_size(op: MulI, namer: &mut Namer<'_>) {
    let ir = namer.ir();
    if op.result(ir).ty(ir) != Type::INDEX {
        return;
    }
    let factor = |constant: Value, scale: Value| {
        scale.defining_op(ir).filter(|it| it.def(ir).name == "vector.vscale")?;
        constant.constant(ir)?.as_i64(ir)
    };
    let (lhs, rhs) = (op.lhs(ir), op.rhs(ir));
    if let Some(factor) = factor(lhs, rhs).or_else(|| factor(rhs, lhs)) {
        namer.name(op.result(ir), format!("c{factor}_vscale"));
    }
}

/// A constant times `vector.vscale` is named after both, as in `%c8_vscale`.
fn name_scaled(op: MulI, namer: &mut Namer<'_>) {
    let ir = namer.ir();
    for (scale, factor) in [(op.lhs(ir), op.rhs(ir)), (op.rhs(ir), op.lhs(ir))] {
        if scale.defining_op(ir).is_some_and(|it| it.def(ir).name == "vector.vscale")
            && let Some(factor) = factor.constant(ir).and_then(|it| it.as_i64(ir))
        {
            namer.name(op.result(ir), format!("c{factor}_vscale"));
        }
    }
}
