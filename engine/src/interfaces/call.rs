//! Ops that call a function.

use crate::attributes::Attr;
use crate::ir::{Ir, Op, Value, ValueRange};
use crate::ops::Interface;

/// The interface of an op that calls a function. Its results are what the function returns.
pub struct CallLike {
    /// The function that is called.
    pub callee: fn(Op, &Ir) -> Callee,
    /// The operands that become the function's arguments.
    pub arguments: for<'a> fn(Op, &'a Ir) -> ValueRange<'a>,
}

/// How a call names its function.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Callee {
    /// A symbol reference, for [`SymbolTable::resolve`](crate::analysis::SymbolTable::resolve).
    Symbol(Attr),
    /// A value of function type.
    Value(Value),
}

impl CallLike {
    /// A call of the symbol in the op's first attribute, with all of its operands. Anything
    /// else there, or nothing, resolves to no function.
    pub const DIRECT: Self = Self {
        callee: |op, ir| Callee::Symbol(op.declared_attr(ir, 0).unwrap_or(Attr::UNIT)),
        arguments: Op::operands,
    };
}

impl Interface for CallLike {
    fn has_checks(&self) -> bool {
        false
    }
}
