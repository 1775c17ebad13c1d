//! The flags of arithmetic ops.

use tessir_engine::{EnumStorage, Type, define_enum, define_flags};

define_enum! {
    /// Which way a narrowing of a float rounds.
    pub enum RoundingMode {
        ToNearestEven = 0 as "to_nearest_even",
        Downward = 1 as "downward",
        Upward = 2 as "upward",
        TowardZero = 3 as "toward_zero",
        ToNearestAway = 4 as "to_nearest_away",
    }
    name: "::mlir::arith::RoundingMode",
    summary: "Floating point rounding mode",
    storage: EnumStorage::Integer(Type::I32),
}

define_flags! {
    /// What a float op may assume, and how it may depart from IEEE 754.
    pub struct FastMath {
        NONE = 0 as "none",
        REASSOC = 1 as "reassoc",
        NNAN = 2 as "nnan",
        NINF = 4 as "ninf",
        NSZ = 8 as "nsz",
        ARCP = 16 as "arcp",
        CONTRACT = 32 as "contract",
        AFN = 64 as "afn",
        FAST = 127 as "fast",
    }
    separator: ",",
    name: "::mlir::arith::FastMathFlags",
    summary: "Floating point fast math flags",
    storage: EnumStorage::Named("arith.fastmath"),
    attr_class: Some("Arith_FastMathAttr"),
}

define_flags! {
    /// The kinds of wrapping, signed and unsigned, that make an integer op's result poison.
    pub struct Overflow {
        NONE = 0 as "none",
        NSW = 1 as "nsw",
        NUW = 2 as "nuw",
    }
    separator: ", ",
    name: "::mlir::arith::IntegerOverflowFlags",
    summary: "Integer overflow arith flags",
    storage: EnumStorage::Named("arith.overflow"),
    attr_class: Some("Arith_IntegerOverflowAttr"),
}
