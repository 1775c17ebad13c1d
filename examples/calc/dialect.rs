//! The dialect and its ops.

use tessir::constraints::I64Attr;
use tessir::{Attr, Builder, Dialect, Type, Value, define_ops};

use crate::bounds::{self, Bounded};
use crate::rules;
use crate::types::{NUM, NUM_TYPE, RANGE, RangeAttr};

/// The `calc` dialect.
pub static DIALECT: Dialect = Dialect {
    ops: &[OPS],
    types: &[&NUM_TYPE],
    attributes: &[&RANGE],
    constant: materialize,
    ..Dialect::named("calc")
};

/// Makes the op for a constant that a fold has found.
fn materialize(builder: &mut Builder, value: Attr, ty: Type) -> Option<Value> {
    let value = value.as_i64(builder)?;
    Some(Constant::build(builder, ty, value).result(builder))
}

define_ops! {
    const OPS;

    /// A constant.
    pub struct Constant = "calc.constant" {
        results: { result: NUM },
        attributes: { value: I64Attr },
        format: "$value attr-dict `:` type($result)",
        traits: [Pure, Constant],
        interfaces: [Bounded { range: bounds::of_constant }],
    }

    /// The number in `range` that is nearest to `input`.
    pub struct Clamp = "calc.clamp" {
        operands: { input: NUM },
        inferred_results: { result: NUM },
        attributes: { range: RangeAttr },
        format: "$input `to` $range attr-dict `:` type($result)",
        traits: [Pure, SameOperandsAndResultType],
        interfaces: [Bounded { range: bounds::of_clamp }],
        fold: rules::fold_clamp,
    }

    /// Arithmetic on two numbers.
    pub struct Binary {
        operands: { lhs: NUM, rhs: NUM },
        inferred_results: { result: NUM },
        format: "$lhs `,` $rhs attr-dict `:` type($result)",
        traits: [Pure, SameOperandsAndResultType],
    } for {
        /// Addition.
        Add = "calc.add" {
            traits: [Commutative],
            interfaces: [Bounded { range: bounds::of_sum }],
            fold: rules::fold_add,
        },
        /// Multiplication.
        Mul = "calc.mul" { traits: [Commutative], fold: rules::fold_mul },
        /// `lhs` to the power of `rhs`, or 1 if `rhs` is negative.
        Pow = "calc.pow" { patterns: [rules::expand_square] },
    }
}
