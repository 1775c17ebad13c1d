//! What bufferization asks of an op.

use tessir_engine::{Interface, Ir, Op, Result};

use super::BufferBuilder;

/// The interface of an op on tensors that can become ops on buffers.
///
/// An op needs none to pass tensors through its regions or to other blocks:
/// [`RegionBranch`](tessir_engine::interfaces::RegionBranch) and
/// [`Branch`](tessir_engine::interfaces::Branch) say enough.
pub struct Bufferizable {
    /// What the op does with the tensor at this position among its operands.
    pub role: fn(Op, usize, &Ir) -> Role,
    /// What is in the buffer of each result that no [`Role`] names.
    pub contents: fn(Op, &Ir) -> Result<Contents>,
    /// Whether the op reads each element of the operand at the first position only to write the
    /// same element of the operand at the second. One buffer can then serve both.
    pub is_elementwise: fn(Op, [usize; 2], &Ir) -> bool,
    /// Replaces the op, or changes it in place. Its operands are buffers already, and it can write
    /// those that its roles say. Each use of a tensor result must end up with a buffer.
    pub rewrite: fn(Op, &mut BufferBuilder<'_>) -> Result,
}

impl Bufferizable {
    /// For an op that reads its operands, and puts each result in a new buffer.
    pub const fn new(rewrite: fn(Op, &mut BufferBuilder<'_>) -> Result) -> Self {
        Self {
            role: |_, _, _| Role::Read,
            contents: |_, _| Ok(Contents::New),
            is_elementwise: |_, _, _| false,
            rewrite,
        }
    }
}

impl Interface for Bufferizable {
    fn has_checks(&self) -> bool {
        false
    }
}

/// What an op does with the buffer of one operand.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Role {
    /// It touches no element, as when it asks for a size.
    Unread,
    /// It reads elements.
    Read,
    /// It writes elements, and the buffer is then that of a result.
    Write {
        /// The position of that result.
        result: usize,
        /// Whether any old element is read, or is kept in the result.
        reads: bool,
    },
    /// A result is a view of the buffer.
    View {
        /// The position of that result.
        result: usize,
        /// Which elements it has.
        relation: Relation,
    },
    /// It copies another operand into its [`Slice`](tessir_dialect::views::Slice) of the buffer,
    /// which is then that of its one result.
    Insert {
        /// The position of that operand.
        source: usize,
    },
    /// It copies another operand over the whole buffer, which is then that of its one result. It is
    /// an error if that cannot be done in place.
    Receive {
        /// The position of that operand.
        source: usize,
    },
    /// It hands the buffer to ops that can read it at any later time.
    Escape {
        /// Whether they can also write it.
        writes: bool,
    },
}

/// Which elements of a buffer a view has.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Relation {
    /// All, at the same indices. The view must not be a copy.
    Same,
    /// All, in the same order. The view may be a copy.
    Reshaped,
    /// Those in the op's [`Slice`](tessir_dialect::views::Slice). The view must not be a copy.
    Slice,
    /// Any, or none.
    Unknown,
}

/// What is in the buffer of a result that is no operand's.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Contents {
    /// The op allocates it with the identity layout, and fills it.
    New,
    /// The op allocates it so, and leaves any elements there.
    Undefined,
    /// It existed before. No other tensor is in it, unless neither is written.
    Borrowed {
        /// Whether ops can write it in place.
        is_writable: bool,
    },
}
