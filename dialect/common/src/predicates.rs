//! The predicates of comparisons, and what they mean.

use std::cmp::Ordering;

use tessir_engine::number::{Int, IntRange};
use tessir_engine::{EnumStorage, Type, define_enum};

define_enum! {
    /// How `arith.cmpi` compares.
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
    /// How `arith.cmpf` compares. If an operand is NaN, the ordered predicates (`o`) are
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

impl IntPredicate {
    /// Whether `lhs` and `rhs` are so related.
    pub fn holds(self, lhs: &Int, rhs: &Int) -> bool {
        self.accepts(if self.is_signed() { lhs.scmp(rhs) } else { lhs.ucmp(rhs) })
    }

    /// Whether it holds of all operands in these ranges, or of none. Otherwise there is no answer.
    pub fn decide(self, lhs: IntRange, rhs: IntRange) -> Option<bool> {
        if self.is_equality() && lhs.intersection(rhs).is_none() {
            return Some(self == Self::Ne);
        }
        let (a, b) = (lhs.bounds(self.is_signed()), rhs.bounds(self.is_signed()));
        let (least, greatest) = (a.0.cmp(&b.1), a.1.cmp(&b.0));
        let mut orders = [Ordering::Less, Ordering::Equal, Ordering::Greater].into_iter();
        let answer = self.accepts(least);
        orders.all(|it| it < least || it > greatest || self.accepts(it) == answer).then_some(answer)
    }

    /// Whether it holds of operands that are in this order.
    pub fn accepts(self, order: Ordering) -> bool {
        match self {
            Self::Eq => order.is_eq(),
            Self::Ne => order.is_ne(),
            Self::Slt | Self::Ult => order.is_lt(),
            Self::Sle | Self::Ule => order.is_le(),
            Self::Sgt | Self::Ugt => order.is_gt(),
            Self::Sge | Self::Uge => order.is_ge(),
        }
    }

    /// Whether it reads its operands as signed.
    pub fn is_signed(self) -> bool {
        matches!(self, Self::Slt | Self::Sle | Self::Sgt | Self::Sge)
    }

    /// Whether it is `eq` or `ne`.
    pub fn is_equality(self) -> bool {
        matches!(self, Self::Eq | Self::Ne)
    }

    /// The predicate that holds exactly when this one does not.
    pub fn inverse(self) -> Self {
        use IntPredicate::*;
        self.partner(&[(Eq, Ne), (Slt, Sge), (Sle, Sgt), (Ult, Uge), (Ule, Ugt)])
    }

    /// The predicate that says the same with the operands exchanged.
    pub fn swapped(self) -> Self {
        use IntPredicate::*;
        self.partner(&[(Slt, Sgt), (Sle, Sge), (Ult, Ugt), (Ule, Uge)])
    }

    fn partner(self, pairs: &[(Self, Self)]) -> Self {
        let pair = pairs.iter().find(|&&(a, b)| self == a || self == b);
        pair.map_or(self, |&(a, b)| if self == a { b } else { a })
    }
}

impl FloatPredicate {
    /// Whether it holds of operands that are in this order, or in none because one is NaN.
    pub fn accepts(self, order: Option<Ordering>) -> bool {
        use FloatPredicate::*;
        let Some(order) = order else {
            return matches!(self, Ueq | Ugt | Uge | Ult | Ule | Une | Uno | True);
        };
        match self {
            False | Uno => false,
            True | Ord => true,
            Oeq | Ueq => order.is_eq(),
            One | Une => order.is_ne(),
            Olt | Ult => order.is_lt(),
            Ole | Ule => order.is_le(),
            Ogt | Ugt => order.is_gt(),
            Oge | Uge => order.is_ge(),
        }
    }
}
