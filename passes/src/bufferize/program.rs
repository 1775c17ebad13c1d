//! What one function does with tensors, as flat tables.
//!
//! The steps are in an order in which they can run, so only a loop goes back to an earlier
//! [`Time`]. Ops that have nothing to do with tensors are left out.

use std::ops::{Index, IndexMut};

use tessir_engine::{Block, Op, Type, Value};

use super::{Bufferizable, Contents, Relation};

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default, Debug)]
        pub(super) struct $name(pub u32);

        impl From<u32> for $name {
            fn from(index: u32) -> Self {
                Self(index)
            }
        }

        impl<T> Index<$name> for Vec<T> {
            type Output = T;

            fn index(&self, id: $name) -> &T {
                &self[id.0 as usize]
            }
        }

        impl<T> IndexMut<$name> for Vec<T> {
            fn index_mut(&mut self, id: $name) -> &mut T {
                &mut self[id.0 as usize]
            }
        }
    )*};
}

ids! {
    /// The position of a [`Step`].
    Time,
    TensorId,
    OperandId,
    LinkId,
    ScopeId,
    /// Stands for offsets, sizes and strides. Equal slices have one id.
    SliceId,
    /// Stands for buffers that may overlap.
    ClassId,
}

impl Time {
    pub const NEVER: Self = Self(u32::MAX);
}

impl SliceId {
    pub const WHOLE: Self = Self(0);
}

/// The id that the next entry of `table` gets.
pub(super) fn next_id<Id: From<u32>, T>(table: &[T]) -> Id {
    Id::from(table.len() as u32)
}

/// A run of entries in one table.
#[derive(Clone, Copy, Default)]
pub(super) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// From `start` to the end of `table`.
    pub fn since<T>(start: usize, table: &[T]) -> Self {
        Self { start: start as u32, end: table.len() as u32 }
    }

    pub fn ids<Id: From<u32>>(self) -> impl DoubleEndedIterator<Item = Id> + Clone {
        (self.start..self.end).map(Id::from)
    }

    pub fn of<T>(self, table: &[T]) -> &[T] {
        &table[self.start as usize..self.end as usize]
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }
}

pub(super) struct Program {
    pub steps: Vec<Step>,
    pub tensors: Vec<Tensor>,
    pub operands: Vec<Operand>,
    pub links: Vec<Link>,
    pub scopes: Vec<Scope>,
    /// The tensors that each step defines.
    pub defined: Vec<TensorId>,
}

#[derive(Clone, Copy)]
pub(super) enum Step {
    /// An op uses its operands. It defines its results too, unless they come from its regions.
    Op {
        op: Op,
        kind: Kind,
        operands: Span,
        results: Span,
    },
    /// A block gets its arguments.
    Block {
        block: Block,
        arguments: Span,
    },
    /// An op gets its results from its regions.
    Finish {
        op: Op,
        results: Span,
    },
    Open(ScopeId),
    Close(ScopeId),
}

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Modelled(&'static Bufferizable),
    /// A call of this function.
    Call(Op),
    Return,
    /// It passes tensors to a region, to a block or out of a region.
    Flow,
    /// It stays on tensors.
    Foreign,
}

/// The steps from a [`Step::Open`] to its [`Step::Close`].
#[derive(Clone, Copy)]
pub(super) struct Scope {
    pub kind: ScopeKind,
    pub start: Time,
    pub end: Time,
    /// For a branch, when the last of its alternatives has ended.
    pub join: Time,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ScopeKind {
    /// One of several regions, of which at most one runs.
    Branch,
    /// Runs any number of times in a row.
    Loop,
    /// Runs any number of times at once.
    Parallel,
}

pub(super) struct Tensor {
    pub value: Value,
    pub ty: Type,
    pub origin: Origin,
    /// [`Time::NEVER`] until then.
    pub defined: Time,
    /// The last link to it.
    pub link: Option<LinkId>,
    /// One of its uses that stays on tensors.
    pub foreign_use: Option<OperandId>,
}

/// Where the buffer of a tensor comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    /// From an op, which says what is in it.
    Made(Contents),
    /// From any of its links.
    Linked,
    /// From its links, in a loop that is an op.
    Carried,
    /// From its links, in a cycle of blocks.
    Cycled,
    Parameter {
        is_writable: bool,
        is_packed: bool,
    },
    /// From a call: any of its links, that of the result `like`, or one that the callee has found.
    Returned {
        like: Option<TensorId>,
        is_writable: bool,
        is_packed: bool,
    },
    /// From an op that stays on tensors.
    Foreign,
}

/// One use of a tensor.
pub(super) struct Operand {
    pub tensor: TensorId,
    pub time: Time,
    /// Its position in its op.
    pub position: u32,
    pub access: Access,
    /// Whether the op itself reads its elements.
    pub reads: bool,
    /// The part of it that is viewed or written.
    pub slice: SliceId,
    /// The outermost loop that has this use and not the definition.
    pub repeated_in: Option<ScopeId>,
    pub links: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    /// The op leaves the buffer as it is. It may read it, or link it to other tensors.
    Keep,
    Write,
    /// The op copies the operand at the position `source` into the buffer.
    Insert {
        source: u32,
        placement: Placement,
    },
    Escape {
        writes: bool,
    },
    /// The buffer goes into a loop, which can write it.
    Enter,
    /// The buffer goes back to the start of a loop, as this tensor.
    Repeat(TensorId),
    /// The op stays on tensors.
    Foreign,
}

/// Where an insertion goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Placement {
    /// Into a copy if need be.
    Free,
    /// In place, or it is an error.
    Required,
    /// In place, in the shared tensor of a parallel loop.
    Shared,
}

impl Access {
    pub fn writes(self) -> bool {
        matches!(
            self,
            Self::Write | Self::Insert { .. } | Self::Enter | Self::Escape { writes: true }
        )
    }
}

/// Says that `target` can be in the buffer of `source`.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub source: OperandId,
    pub target: TensorId,
    pub relation: Relation,
    /// The previous link to the same target.
    pub previous: Option<LinkId>,
}

impl Program {
    /// An empty one, whose tables need not grow for this many usual ops.
    pub fn with_room_for(ops: usize) -> Self {
        Self {
            steps: Vec::with_capacity(ops + 1),
            tensors: Vec::with_capacity(2 * ops),
            operands: Vec::with_capacity(2 * ops),
            links: Vec::with_capacity(ops),
            scopes: Vec::new(),
            defined: Vec::with_capacity(2 * ops),
        }
    }

    pub fn links_to(&self, tensor: TensorId) -> impl Iterator<Item = Link> + Clone {
        let get = |id: Option<LinkId>| id.map(|id| self.links[id]);
        std::iter::successors(get(self.tensors[tensor].link), move |link| get(link.previous))
    }

    /// The last time at which `operand` is used, counting later trips of the loops around it.
    pub fn last_time(&self, operand: OperandId) -> Time {
        let operand = &self.operands[operand];
        operand.repeated_in.map_or(operand.time, |scope| self.scopes[scope].end)
    }

    /// The op that has `operand`, and its position there.
    pub fn site(&self, operand: OperandId) -> (Op, usize) {
        let operand = &self.operands[operand];
        let Step::Op { op, .. } = self.steps[operand.time] else { unreachable!("ops use tensors") };
        (op, operand.position as usize)
    }

    /// What the insertion into `dest` copies there, or `None` if it is no insertion.
    pub fn inserted(&self, dest: OperandId) -> Option<OperandId> {
        let dest = &self.operands[dest];
        let (Access::Insert { source, .. }, Step::Op { operands, .. }) =
            (dest.access, self.steps[dest.time])
        else {
            return None;
        };
        operands.ids().find(|&it: &OperandId| self.operands[it].position == source)
    }
}
