//! Debug information other than locations.

use crate::ir::{Builder, Ir, Op, Value};
use crate::ops::Interface;

/// The interface of an [isolated](crate::Trait::Isolated) op that has debug information in its
/// attributes or among its ops.
pub struct DebugInfo {
    /// Removes that, but leaves the contents of nested isolated ops to their own interfaces.
    pub strip: fn(Op, &mut Ir),
}

/// The interface of an op that may be there only for a debugger. Such an op keeps no code alive, and
/// touches no memory.
pub struct DebugOp {
    /// What the op says, if it is of that kind.
    pub role: fn(Op, &Ir) -> Option<DebugRole>,
    /// Given an op that declares a variable, makes one which says that it now has this value.
    pub describe: fn(Op, Value, &mut Builder<'_>),
    /// Given the same, makes one which says that the part with this number is at this pointer.
    pub declare_part: fn(Op, usize, Value, &mut Builder<'_>),
    /// Makes an op that describes a variable say that its value is not known.
    pub forget: fn(Op, &mut Ir),
}

/// What a [`DebugOp`] says.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum DebugRole {
    /// Where in the source the ops after it are.
    Position,
    /// Nothing by itself. Other debug ops use its result, and it can be anywhere before them.
    Detail,
    /// That a variable of the source is where this operand points.
    Declares(Value),
    /// That a variable of the source now has this operand as its value.
    Describes(Value),
}

impl Op {
    /// What the op says, if it is there only for a debugger.
    #[inline]
    pub fn debug_role(self, ir: &Ir) -> Option<DebugRole> {
        (self.interface::<DebugOp>(ir)?.role)(self, ir)
    }
}

without_checks!(DebugInfo, DebugOp);
