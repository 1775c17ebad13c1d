//! Terminators that pass values to the arguments of their successors.

use crate::diagnostic::Result;
use crate::ir::{Block, Ir, Op, Value, ValueRange};
use crate::ops::{Folder, Interface};

/// The interface of a terminator that passes operands to its successors' arguments.
pub struct Branch {
    /// Which operands go to each successor.
    pub forwarding: Forwarding,
    /// The successor that is taken, if the constant operands decide that.
    pub taken: fn(Op, &Folder<'_>) -> Option<Block>,
}

/// Which operands a branch passes to each successor.
pub enum Forwarding {
    /// The operand groups with these names, one for each successor.
    Groups(&'static [&'static str]),
    /// What these functions, given a successor's position, read and replace.
    #[allow(missing_docs)]
    Custom {
        get: for<'a> fn(Op, &'a Ir, usize) -> ValueRange<'a>,
        set: fn(Op, &mut Ir, usize, &[Value]),
    },
}

impl Branch {
    /// The operands that `op` passes to its successor at `position`.
    #[inline]
    pub fn operands<'a>(&self, op: Op, ir: &'a Ir, position: usize) -> ValueRange<'a> {
        match self.forwarding {
            Forwarding::Groups(names) => op
                .named_values(ir, names[position])
                .expect("the op declares the forwarded operands"),
            Forwarding::Custom { get, .. } => get(op, ir, position),
        }
    }

    /// Replaces the operands that `op` passes to its successor at `position`.
    pub fn set_operands(&self, op: Op, ir: &mut Ir, position: usize, values: &[Value]) {
        match self.forwarding {
            Forwarding::Groups(names) => ir.set_operand_group(op, names[position], values),
            Forwarding::Custom { set, .. } => set(op, ir, position, values),
        }
    }
}

impl Interface for Branch {
    fn verify(&self, op: Op, ir: &Ir) -> Result {
        for (position, successor) in op.successors(ir).enumerate() {
            let (passed, expected) = (self.operands(op, ir, position), successor.arguments(ir));
            if passed.len() != expected.len() {
                let (passed, expected) = (passed.len(), expected.len());
                let message = format!(
                    "branch has {passed} operands for successor #{position}, but target block has {expected}"
                );
                return Err(op.bare_error(ir, message));
            }
            if let Some(argument) = passed.types().zip(expected.types()).position(|(a, b)| a != b) {
                let message =
                    format!("type mismatch for bb argument #{argument} of successor #{position}");
                return Err(op.bare_error(ir, message));
            }
        }
        Ok(())
    }
}
