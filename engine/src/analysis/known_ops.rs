//! Finding an equivalent op among those that a walk has passed.

use crate::ir::{Ir, Op, ReadAhead};
use crate::scoped_table::ScopedTable;

/// Ops of one function, which come and go like a stack, to be found by
/// [equivalence](Op::is_equivalent_to).
///
/// Equivalent ops have the same operands, and most values have one user. So the first op whose
/// newest operand is some value is kept with that value, and only the others are hashed.
#[derive(Default)]
pub struct KnownOps {
    /// The ops that are kept with a value, each after the slot of that.
    anchored: Vec<(u32, Known)>,
    /// By the slot of a value, where in `anchored` its op is, if the entry there agrees.
    positions: Vec<u32>,
    hashed: ScopedTable<Known>,
    read_ahead: ReadAhead,
}

#[derive(Clone, Copy)]
struct Known {
    op: Op,
    key: u32,
}

/// The ops that were [known](KnownOps) at some time. The default is none.
#[derive(Clone, Copy, Default)]
pub struct KnownScope {
    anchored: u32,
    hashed: u32,
}

impl KnownOps {
    /// The ops that are known now.
    pub fn scope(&self) -> KnownScope {
        KnownScope { anchored: self.anchored.len() as u32, hashed: self.hashed.len() as u32 }
    }

    /// Forgets all ops but those of `kept`.
    pub fn truncate(&mut self, kept: KnownScope) {
        self.anchored.truncate(kept.anchored as usize);
        self.hashed.truncate(kept.hashed as usize);
    }

    /// An op that is equivalent to `op`, was added with the same `key` and is not among the `hidden`.
    /// If there is none, adds `op`.
    pub fn find_or_add(&mut self, ir: &Ir, op: Op, key: u32, hidden: KnownScope) -> Option<Op> {
        let is_equal = |known: &Known| known.key == key && known.op.is_equivalent_to(ir, op);
        let data = op.data(ir);
        self.read_ahead.visit(data);
        if let Some(anchor) = data.operands().map(|operand| operand.slot()).max() {
            if self.positions.len() <= anchor as usize {
                self.positions.resize(data.arena().slot_count(), 0);
                self.anchored.reserve(self.positions.len() / 2);
            }
            let position = &mut self.positions[anchor as usize];
            let Some((_, first)) =
                self.anchored.get(*position as usize).filter(|it| it.0 == anchor)
            else {
                *position = self.anchored.len() as u32;
                self.anchored.push((anchor, Known { op, key }));
                return None;
            };
            if *position >= hidden.anchored && first.op.def(ir) == op.def(ir) && is_equal(first) {
                return Some(first.op);
            }
        }
        let hash = op.structural_hash(ir).wrapping_add(key);
        let found = self.hashed.find(hash, hidden.hashed as usize, is_equal).map(|known| known.op);
        if found.is_none() {
            self.hashed.push(hash, Known { op, key });
        }
        found
    }
}
