//! The predicates and flags of arithmetic ops.

use tessir_engine::{EnumStorage, Type, define_enum, define_flags};

define_enum! {
    /// How [`CmpI`](super::CmpI) compares.
    pub enum IntPredicate {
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
    name: "::mlir::arith::CmpIPredicate",
    summary: "allowed 64-bit signless integer cases: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9",
    storage: EnumStorage::Integer(Type::I64),
}

define_enum! {
    /// How [`CmpF`](super::CmpF) compares. If an operand is NaN, the ordered predicates (`o`) are
    /// false and the unordered ones (`u`) are true.
    pub enum FloatPredicate {
        False = 0 as "false",
        Oeq = 1 as "oeq",
        Ogt = 2 as "ogt",
        Oge = 3 as "oge",
        Olt = 4 as "olt",
        Ole = 5 as "ole",
        One = 6 as "one",
        Ord = 7 as "ord",
        Ueq = 8 as "ueq",
        Ugt = 9 as "ugt",
        Uge = 10 as "uge",
        Ult = 11 as "ult",
        Ule = 12 as "ule",
        Une = 13 as "une",
        Uno = 14 as "uno",
        True = 15 as "true",
    }
    name: "::mlir::arith::CmpFPredicate",
    summary: "allowed 64-bit signless integer cases: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15",
    storage: EnumStorage::Integer(Type::I64),
}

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
