//! Lists of indices in which each is a number or an operand, such as `[4, %n]`.
//!
//! An op keeps such a list as an array of numbers, in which [`DYNAMIC`] stands for the next operand
//! of a group.

use smallvec::SmallVec;
use tessir_engine::text::{OpParser, OpPrinter, OperandNames};
use tessir_engine::{Attr, Builder, Context, DYNAMIC, Ir, Result, Value, ValueRange, Values};

use crate::arith;

/// An index that an op has as a number or as an operand.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Mixed {
    /// A number in the op.
    Static(i64),
    /// An operand.
    Dynamic(Value),
}

impl Mixed {
    /// The number, or the constant that the operand is.
    pub fn constant(self, ir: &Ir) -> Option<i64> {
        match self {
            Self::Static(number) => Some(number),
            Self::Dynamic(value) => value.constant(ir)?.as_i64(ir),
        }
    }

    /// The operand, or a new constant for the number.
    pub fn to_value(self, b: &mut Builder<'_>) -> Value {
        match self {
            Self::Static(number) => arith::Constant::index(b, number),
            Self::Dynamic(value) => value,
        }
    }
}

/// The numbers of a list, with [`DYNAMIC`] for each operand.
pub fn numbers(cx: &Context, array: Attr) -> impl ExactSizeIterator<Item = i64> + Clone {
    array.as_dense_array(cx).expect("a list's numbers are a dense array").iter()
}

/// The list that an op keeps as `array` and `operands`.
pub fn join<'a>(
    cx: &'a Context,
    array: Attr,
    mut operands: ValueRange<'a>,
) -> impl Iterator<Item = Mixed> + 'a {
    numbers(cx, array).filter_map(move |number| match number {
        DYNAMIC => operands.next().map(Mixed::Dynamic),
        _ => Some(Mixed::Static(number)),
    })
}

/// The array and the operands that keep `list`.
pub fn split(cx: &Context, list: impl IntoIterator<Item = Mixed>) -> (Attr, Values) {
    let (mut numbers, mut operands) = (SmallVec::<[i64; 4]>::new(), Values::new());
    for item in list {
        numbers.push(match item {
            Mixed::Static(number) => number,
            Mixed::Dynamic(value) => {
                operands.push(value);
                DYNAMIC
            }
        });
    }
    (Attr::i64_array(cx, &numbers), operands)
}

/// Reads a list between `brackets`, as its array and the names of its operands.
pub fn parse(p: &mut OpParser<'_>, brackets: &str) -> Result<(Attr, OperandNames)> {
    let (mut numbers, mut names) = (SmallVec::<[i64; 4]>::new(), OperandNames::new());
    p.each_item_in(brackets, |p| {
        let name = p.optional_operand()?;
        names.extend(name);
        numbers.push(if name.is_some() { DYNAMIC } else { p.integer()? });
        Ok(())
    })?;
    Ok((Attr::i64_array(p.context(), &numbers), names))
}

/// Writes a list, without brackets.
pub fn print(p: &mut OpPrinter<'_>, list: impl Iterator<Item = Mixed>) {
    p.each_item(list, |p, item| match item {
        Mixed::Static(number) => p.number(number),
        Mixed::Dynamic(value) => p.operand(value),
    });
}
