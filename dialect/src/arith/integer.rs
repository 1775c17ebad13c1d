//! The ops on two integers.

use tessir_engine::constraints::{BOOL_LIKE, UnitAttr};
use tessir_engine::define_ops;
use tessir_engine::text::Namer;

use super::{INTEGER_LIKE, Overflow};

define_ops! {
    pub(super) const OPS;

    /// An op that wraps, unless its flags make the result poison instead.
    pub struct Wrapping {
        operands: { lhs: INTEGER_LIKE, rhs: INTEGER_LIKE },
        inferred_results: { result: INTEGER_LIKE },
        options: { overflow as "overflowFlags": Overflow = Overflow::NONE },
        format: "$lhs `,` $rhs (`overflow` `` $overflowFlags^)? attr-dict `:` type($result)",
        traits: [Pure, SameOperandsAndResultType, Elementwise],
    } for {
        /// Addition.
        AddI = "arith.addi" { traits: [Commutative] },
        /// Subtraction.
        SubI = "arith.subi",
        /// Multiplication.
        MulI = "arith.muli" { traits: [Commutative] },
        /// A shift to the left. Shifting by the width or more gives poison.
        ShLI = "arith.shli",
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
        DivUI = "arith.divui" { traits: [NoEffects] },
        /// Signed division, rounding toward zero. Dividing by zero and overflow are undefined
        /// behaviour.
        DivSI = "arith.divsi" { traits: [NoEffects] },
        /// A shift to the right that brings in zeros.
        ShRUI = "arith.shrui" { traits: [Pure] },
        /// A shift to the right that brings in the sign.
        ShRSI = "arith.shrsi" { traits: [Pure] },
    }

    /// An op on two integers that has no flags.
    pub struct IntBinary {
        operands: { lhs: INTEGER_LIKE, rhs: INTEGER_LIKE },
        inferred_results: { result: INTEGER_LIKE },
        format: "$lhs `,` $rhs attr-dict `:` type($result)",
        traits: [SameOperandsAndResultType, Elementwise],
    } for {
        /// Unsigned division, rounding up.
        CeilDivUI = "arith.ceildivui" { traits: [NoEffects] },
        /// Signed division, rounding up.
        CeilDivSI = "arith.ceildivsi" { traits: [NoEffects] },
        /// Signed division, rounding down.
        FloorDivSI = "arith.floordivsi" { traits: [NoEffects] },
        /// The unsigned remainder.
        RemUI = "arith.remui" { traits: [NoEffects] },
        /// The signed remainder, which has the sign of `lhs`.
        RemSI = "arith.remsi" { traits: [NoEffects] },
        /// Bitwise and.
        AndI = "arith.andi" { traits: [Pure, Commutative, Idempotent] },
        /// Bitwise or.
        OrI = "arith.ori" { traits: [Pure, Commutative, Idempotent] },
        /// Bitwise exclusive or.
        XOrI = "arith.xori" { traits: [Pure, Commutative] },
        /// The signed maximum.
        MaxSI = "arith.maxsi" { traits: [Pure, Commutative] },
        /// The unsigned maximum.
        MaxUI = "arith.maxui" { traits: [Pure, Commutative] },
        /// The signed minimum.
        MinSI = "arith.minsi" { traits: [Pure, Commutative] },
        /// The unsigned minimum.
        MinUI = "arith.minui" { traits: [Pure, Commutative] },
    }

    /// Unsigned addition that also gives the carry.
    pub struct AddUIExtended = "arith.addui_extended" {
        operands: { lhs: INTEGER_LIKE, rhs: INTEGER_LIKE },
        results: { sum: INTEGER_LIKE, overflow: BOOL_LIKE },
        format: "$lhs `,` $rhs attr-dict `:` type($sum) `,` type($overflow)",
        traits: [Pure, Commutative, SameTypes(&["lhs", "rhs", "sum"]), Elementwise],
        result_names: name_sum,
    }

    /// Multiplication that gives both halves of the product at twice the width.
    pub struct MulExtended {
        operands: { lhs: INTEGER_LIKE, rhs: INTEGER_LIKE },
        inferred_results: { low: INTEGER_LIKE, high: INTEGER_LIKE },
        format: "$lhs `,` $rhs attr-dict `:` type($lhs)",
        traits: [Pure, Commutative, SameTypes(&["lhs", "rhs", "low", "high"]), Elementwise],
        result_names: name_halves,
    } for {
        /// Signed multiplication at twice the width.
        MulSIExtended = "arith.mulsi_extended",
        /// Unsigned multiplication at twice the width.
        MulUIExtended = "arith.mului_extended",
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
