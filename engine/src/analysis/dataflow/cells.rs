//! Keeping facts, and passing on each rise to just what depends on it.
//!
//! An edge that has been taken links each operand's cell to its input's for good. So a branch, a call
//! or a loop with many operands is not gone over again when one of them rises.

use std::collections::VecDeque;

use smallvec::SmallVec;

use super::{Fact, Lattice};
use crate::ir::{Components, Op, Value};

/// How often a fact is passed on before it is widened where paths meet, and before it is given up.
const WIDEN_AFTER: u8 = 4;
const GIVE_UP_AFTER: u8 = 32;

/// Where a fact is kept: that of a value, or of a function's result.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct CellId(u32);

/// The cell that all values share of which nothing was ever known.
const UNKNOWN: CellId = CellId(0);

struct Cell<L> {
    fact: Fact<L>,
    /// The cells that cover this one.
    targets: SmallVec<[CellId; 4]>,
    /// The ops that have read the fact since it was last passed on.
    readers: SmallVec<[Op; 2]>,
    times_passed_on: u8,
    is_queued: bool,
}

pub(super) struct Cells<L> {
    ids: Components<Value, CellId>,
    cells: Vec<Cell<L>>,
    /// The cells that have risen since they were last passed on.
    queue: VecDeque<CellId>,
}

impl<L> Cells<L> {
    pub fn new() -> Self {
        let mut cells = Self { ids: Components::new(), cells: Vec::new(), queue: VecDeque::new() };
        cells.add(Fact::Unknown);
        cells
    }

    #[inline]
    pub fn fact(&self, value: Value) -> &Fact<L> {
        match self.ids.get(value) {
            Some(id) => &self.cells[id.0 as usize].fact,
            None => &Fact::Unreached,
        }
    }

    pub fn add(&mut self, fact: Fact<L>) -> CellId {
        let (targets, readers) = Default::default();
        self.cells.push(Cell { fact, targets, readers, times_passed_on: 0, is_queued: false });
        CellId(self.cells.len() as u32 - 1)
    }

    /// The cell of `value`.
    pub fn of(&mut self, value: Value) -> CellId {
        self.ids.get(value).copied().unwrap_or_else(|| {
            let id = self.add(Fact::Unreached);
            self.ids.insert(value, id);
            id
        })
    }

    /// Has `op` told when the fact about `value` next rises.
    pub fn subscribe(&mut self, op: Op, value: Value) {
        let id = self.of(value);
        let readers = &mut self.cell(id).readers;
        if readers.last() != Some(&op) {
            readers.push(op);
        }
    }

    fn cell(&mut self, id: CellId) -> &mut Cell<L> {
        &mut self.cells[id.0 as usize]
    }
}

impl<L: Lattice> Cells<L> {
    /// Makes the fact about `value` cover one that an op has computed.
    #[inline]
    pub fn raise(&mut self, value: Value, fact: Fact<L>) {
        match (self.ids.get(value), fact) {
            (Some(&id), fact) => self.join(id, fact, false),
            (None, Fact::Unreached) => {}
            (None, Fact::Unknown) => _ = self.ids.insert(value, UNKNOWN),
            (None, known) => {
                let id = self.add(known);
                self.ids.insert(value, id);
            }
        }
    }

    /// Makes the fact about `input` cover `source` from now on. No source stands for anything.
    pub fn pass(&mut self, source: Option<CellId>, input: Value) {
        if source.is_none_or(|source| source == UNKNOWN) {
            self.raise(input, Fact::Unknown);
        } else {
            let target = self.of(input);
            self.link(source, target);
        }
    }

    /// The same for any cell.
    pub fn link(&mut self, source: Option<CellId>, target: CellId) {
        let source = source.unwrap_or(UNKNOWN);
        let fact = self.cell(source).fact.clone();
        self.join(target, fact, true);
        if !matches!(self.cell(target).fact, Fact::Unknown) {
            self.cell(source).targets.push(target);
        }
    }

    /// Passes on every rise along the links, and calls `tell` with each op that has read an old fact.
    pub fn propagate(&mut self, mut tell: impl FnMut(Op)) {
        while let Some(id) = self.queue.pop_front() {
            let cell = self.cell(id);
            (cell.is_queued, cell.times_passed_on) = (false, cell.times_passed_on + 1);
            cell.readers.drain(..).for_each(&mut tell);
            let fact = cell.fact.clone();
            for position in 0..cell.targets.len() {
                let target = self.cell(id).targets[position];
                self.join(target, fact.clone(), true);
            }
        }
    }

    fn join(&mut self, id: CellId, fact: Fact<L>, may_widen: bool) {
        let cell = self.cell(id);
        cell.fact = match (&cell.fact, fact) {
            (Fact::Unknown, _) | (_, Fact::Unreached) => return,
            (Fact::Known(old), Fact::Known(new)) => match old.join(&new) {
                Some(next) if next == *old => return,
                _ if cell.times_passed_on >= GIVE_UP_AFTER => Fact::Unknown,
                Some(next) if may_widen && cell.times_passed_on >= WIDEN_AFTER => {
                    old.widen(next).into()
                }
                next => next.into(),
            },
            (_, fact) => fact,
        };
        let is_needed = !cell.targets.is_empty() || !cell.readers.is_empty();
        if is_needed && !std::mem::replace(&mut cell.is_queued, true) {
            self.queue.push_back(id);
        }
    }
}
