//! Pointers, and the ops that make and follow them.
//!
//! An *address* is a run of an op's operands: a pointer, and then the indices that select a part of
//! what it points to. Two addresses with one pointer, and different constants at one position, do
//! not overlap.

use crate::attributes::Attr;
use crate::ir::{Builder, Ir, Op, Value, ValueRange};
use crate::ops::Interface;
use crate::types::{Shape, Type};

/// Finds an op's address. There is none if the op does more than its [`Access`] says, as a volatile
/// one does.
pub type FindAddress = for<'a> fn(Op, &'a Ir) -> Option<ValueRange<'a>>;

/// The interface of an op that does one plain thing with a pointer, and does not keep it.
///
/// A pass may shorten an address, so the op must not store how many indices it has.
pub enum Access {
    /// Its one result is the value at the address.
    Load {
        /// Finds the address.
        address: FindAddress,
        /// What stands for the result, given the value that is read. That is the value itself,
        /// unless the op says more about it, which a new op must then say.
        forward: fn(Op, Value, &mut Builder<'_>) -> Value,
    },
    /// It puts a value at the address.
    Store {
        /// Finds the address.
        address: FindAddress,
        /// The position of the value among the operands.
        value: usize,
    },
    /// Its one result is the pointer to the address.
    Part {
        /// Finds the address.
        address: FindAddress,
    },
    /// It copies all that one pointer points to.
    Copy {
        /// Finds the pointer that is read and the one that is written, unless the op does more.
        pointers: fn(Op, &Ir) -> Option<(Value, Value)>,
    },
}

/// The interface of an op whose one result points to new memory that nothing has to free, such as
/// a local variable. `mem2reg` turns it into values, and `sroa` splits it.
pub struct Slot {
    /// The type of the one value that the slot holds, if there is such a type.
    pub contents: fn(Op, &Ir) -> Option<Type>,
    /// The value that it starts with, if that is defined.
    pub initial: fn(Op, &Ir) -> Option<Value>,
    /// Makes what is read from a slot before anything is written.
    pub undefined: fn(&mut Builder<'_>, Type) -> Value,
    /// If the slot can be split: the bounds of the first indices of an address, which pick a part.
    pub shape: fn(Op, &Ir) -> Option<Shape>,
    /// Makes a slot for the part with this number, in row-major order, and returns its pointer.
    pub allocate_part: fn(Op, usize, &mut Builder<'_>) -> Value,
    /// How values with parts are handled. Without this, each access to a slot that has
    /// [`contents`](Self::contents) covers all of it, whatever its indices are.
    pub composites: Option<Composites>,
}

/// How a [`Slot`] that holds a value with parts, such as a struct, is accessed as a whole, and how
/// accesses to its parts become ops on values.
pub struct Composites {
    /// Whether these indices, of which there is at least one, can select from a value of this type.
    pub can_select: fn(&Ir, Type, &[Value]) -> bool,
    /// Makes the part of a value that such indices select.
    pub extract: fn(&mut Builder<'_>, Value, &[Value]) -> Value,
    /// Makes the first value with the second in the place that such indices select.
    pub insert: fn(&mut Builder<'_>, Value, &[Value], Value) -> Value,
    /// Makes the part of a value that has this number.
    pub part: fn(&mut Builder<'_>, Value, usize) -> Value,
    /// Makes a value of this type from all its parts.
    pub construct: fn(&mut Builder<'_>, Type, &[Value]) -> Value,
    /// Makes a load through a pointer.
    pub load: fn(&mut Builder<'_>, Value) -> Value,
    /// Makes a store through the first value, of the second.
    pub store: fn(&mut Builder<'_>, Value, Value),
}

/// The interface of an op whose one result points to memory that outlives the function.
pub struct GlobalAddress {
    /// What is known about that memory.
    pub memory: fn(Op, &Ir) -> GlobalMemory,
}

/// What a [`GlobalAddress`] points to.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum GlobalMemory {
    /// Memory that does not change while the function runs.
    Constant,
    /// Memory that overlaps none with another name. Variables that may overlap share a name.
    Named(Attr),
}

/// The interface of an op whose one result may be taken to be any value of its type.
pub struct Undefined;

without_checks!(Access, Slot, GlobalAddress, Undefined);
