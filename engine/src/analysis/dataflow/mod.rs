//! Sparse conditional forward dataflow: what is true of each value on every path that can run.
//!
//! A client gives a [`Lattice`], and a [`ForwardAnalysis`] that says what ops compute. [`solve`] does
//! the rest. It starts by assuming that nothing runs, and follows branches, the edges of
//! [`RegionBranch`](crate::interfaces::RegionBranch) ops, and direct calls and their returns. Of any
//! other control flow it assumes the worst.

mod cells;
mod solver;

use std::cell::RefCell;
use std::ops::Deref;

use self::cells::Cells;
use crate::attributes::Attr;
use crate::ir::{Block, Components, Ir, Op, Value, Values};
use crate::ops::Folder;

pub use self::solver::solve;

/// What an analysis can know about a value. The top and the bottom are added by [`Fact`].
///
/// It need not have a finite height. A fact that keeps rising is [widened](Self::widen), and one that
/// has been passed on 32 times becomes unknown, so the solver always ends.
pub trait Lattice: Clone + PartialEq {
    /// What is true of a value that either describes, or `None` if nothing is. It must equal `self`
    /// if that covers `other`.
    fn join(&self, other: &Self) -> Option<Self>;

    /// Something that covers `next`, which this has risen to, and that can rise only a few times
    /// more. It is asked for where paths meet, once a fact has been passed on four times.
    fn widen(&self, next: Self) -> Option<Self> {
        Some(next)
    }
}

/// What is known about a value. While the solver runs, it only ever rises through these.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Fact<L> {
    /// It is never computed.
    Unreached,
    /// This is true of it whenever it is computed.
    Known(L),
    /// It may be anything.
    Unknown,
}

impl<L> Fact<L> {
    /// What is known, if anything.
    pub fn known(&self) -> Option<&L> {
        if let Self::Known(known) = self { Some(known) } else { None }
    }
}

/// `None` is [`Fact::Unknown`].
impl<L> From<Option<L>> for Fact<L> {
    fn from(known: Option<L>) -> Self {
        known.map_or(Self::Unknown, Self::Known)
    }
}

/// What ops compute, in terms of a [`Lattice`].
///
/// An op is asked about once its operands have been reached, or at once in a graph region. It is asked
/// again when a fact that it has read rises.
pub trait ForwardAnalysis: Sized {
    /// What it knows about a value.
    type Lattice: Lattice;

    /// Pushes a fact for each result of `op`, which has no regions and calls no known function. The
    /// results that are left out are unknown.
    fn transfer(&self, op: Op, facts: &Facts<'_, Self>, results: &mut Vec<Fact<Self::Lattice>>);

    /// The fact about a `value` that `op` makes in a way of its own: a result or a region's argument
    /// that no edge passes anything to, such as a loop's variable or a public function's argument.
    fn generate(&self, _op: Op, _value: Value, _facts: &Facts<'_, Self>) -> Fact<Self::Lattice> {
        Fact::Unknown
    }

    /// The constant that `value` is, given what is `known` about it. Constants rule out edges.
    fn constant(&self, _ir: &Ir, _value: Value, _known: &Self::Lattice) -> Option<Attr> {
        None
    }
}

/// The facts so far, as a [`ForwardAnalysis`] reads them. It dereferences to the IR.
pub struct Facts<'a, A: ForwardAnalysis> {
    ir: &'a Ir,
    analysis: &'a A,
    cells: &'a Cells<A::Lattice>,
    /// The values whose facts have been read, and can still rise.
    read: RefCell<Values>,
}

impl<A: ForwardAnalysis> Facts<'_, A> {
    /// The fact about `value`.
    #[inline]
    pub fn get(&self, value: Value) -> &Fact<A::Lattice> {
        let fact = self.cells.fact(value);
        if !matches!(fact, Fact::Unknown) {
            self.read.borrow_mut().push(value);
        }
        fact
    }

    /// Asks a question of a folder that believes the facts so far.
    pub fn with_folder<T>(&self, question: impl FnOnce(&Folder<'_>) -> T) -> T {
        let assumed = |value| self.analysis.constant(self.ir, value, self.get(value).known()?);
        let constant = |value: Value| value.constant(self.ir).or_else(|| assumed(value));
        question(&Folder::assuming(self.ir, &constant))
    }
}

impl<A: ForwardAnalysis> Deref for Facts<'_, A> {
    type Target = Ir;

    fn deref(&self) -> &Ir {
        self.ir
    }
}

/// What [`solve`] has found. It borrows nothing, so it can be read while the IR changes.
pub struct Solution<L> {
    cells: Cells<L>,
    /// The blocks that can run.
    blocks: Components<Block, Taken>,
}

/// The successors that a block can branch to.
#[derive(Clone, Copy, PartialEq)]
enum Taken {
    None,
    Only(Block),
    All,
}

impl<L> Solution<L> {
    /// The fact about `value`. One that was made after solving is [`Fact::Unreached`].
    #[inline]
    pub fn fact(&self, value: Value) -> &Fact<L> {
        self.cells.fact(value)
    }

    /// Whether `block` can run.
    pub fn is_executable(&self, block: Block) -> bool {
        self.blocks.contains(block)
    }

    /// Whether `block` can run and then branch to `successor`, which is one of its successors.
    pub fn is_edge_executable(&self, block: Block, successor: Block) -> bool {
        self.blocks.get(block).is_some_and(|&it| it == Taken::All || it == Taken::Only(successor))
    }
}
