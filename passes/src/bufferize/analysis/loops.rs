//! The tensors that loops carry.

use tessir_engine::{Op, Result};

use super::Planner;
use super::memory::{Buffer, Place};
use crate::bufferize::Relation;
use crate::bufferize::program::*;

/// The layout that suits a carried tensor on every trip.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::bufferize) enum CarriedLayout {
    /// The one that it enters with.
    Kept,
    /// The identity, if it enters with that.
    Packed,
    /// A fully dynamic one.
    Any,
}

pub(super) struct Carried {
    pub tensor: TensorId,
    pub layout: CarriedLayout,
    /// The buffer that goes into the loop, and any that goes round again.
    entry: Buffer,
    next: Option<Buffer>,
}

impl Planner<'_> {
    pub(super) fn open_loop(&mut self, id: ScopeId) {
        self.loops.push((id, Vec::new()));
        if self.program.scopes[id].kind == ScopeKind::Parallel {
            self.parallel_starts.push(self.now);
        }
    }

    /// The buffer of the carried `tensor`, which is `entry` on the first trip.
    pub(super) fn carry(&mut self, tensor: TensorId, entry: Buffer) -> Buffer {
        let (scope, places) = self.loops.last_mut().expect("a loop carries the tensor");
        // Any block of a cycle can leave it, so there the class must be complete from the start.
        let own = if self.program.tensors[tensor].origin == Origin::Cycled {
            self.memory.view(entry, Relation::Unknown, SliceId::WHOLE)
        } else {
            self.memory.pin(entry, self.program.scopes[*scope].end);
            self.memory.allocate(self.now)
        };
        places.push(own.place);
        self.carried
            .insert(own.place, Carried { tensor, layout: CarriedLayout::Kept, entry, next: None });
        Buffer { is_packed: entry.is_packed, ..own }
    }

    /// Decides about the operands of `op` that go round a loop again.
    pub(super) fn repeat(&mut self, op: Op, operands: Span) -> Result {
        let program = self.program;
        let repeated =
            operands.ids().filter_map(|id: OperandId| match program.operands[id].access {
                Access::Repeat(tensor) => Some((id, tensor)),
                _ => None,
            });
        for (id, tensor) in repeated.clone() {
            if self.passed[id].place == self.buffers[tensor].place {
                self.memory.class(self.passed[id]).claimed = Some(self.now);
            }
        }
        for (id, tensor) in repeated {
            let (own, passed, defined) =
                (self.buffers[tensor], self.passed[id], &program.tensors[tensor]);
            if passed.lineage != own.lineage
                && defined.origin == Origin::Carried
                && !self.rules.loops_can_allocate
            {
                let position = program.operands[id].position;
                return Err(op.bare_error(self.ir, format_args!("Yield operand #{position} is not equivalent to the corresponding iter bbArg")));
            }
            if passed.place != own.place {
                let class = self.memory.class(passed);
                let is_free = passed.is_writable
                    && !class.is_borrowed
                    && class.born >= defined.defined
                    && class.pinned_until <= self.now
                    && class.claimed.replace(self.now) != Some(self.now);
                if !is_free {
                    self.move_out(id);
                }
            }
            let (next, carried) =
                (self.passed[id], self.carried.get_mut(&own.place).expect("the tensor is carried"));
            if next.view != own.view {
                carried.layout = carried.layout.max(if next.is_packed {
                    CarriedLayout::Packed
                } else {
                    CarriedLayout::Any
                });
            }
            if defined.origin == Origin::Carried {
                carried.next =
                    Some(carried.next.map_or(next, |other| self.memory.either(other, next)));
            }
        }
        Ok(())
    }

    pub(super) fn close_loop(&mut self) {
        let (scope, places) = self.loops.pop().expect("a loop is open");
        if self.program.scopes[scope].kind == ScopeKind::Parallel {
            self.parallel_starts.pop();
        }
        for place in places {
            let Carried { tensor, entry, next, .. } = self.carried[&place];
            for other in [entry].into_iter().chain(next) {
                self.memory.unite(self.buffers[tensor], other);
            }
        }
    }

    /// What `buffer` is to the steps after the loop that has just ended, if any has.
    pub(super) fn after_loop(&self, buffer: Buffer) -> Buffer {
        let id = buffer.lineage;
        let Step::Close(scope) = self.program.steps[Time(self.now.0 - 1)] else { return buffer };
        let is_own = |it: &&Carried| {
            self.program.tensors[it.tensor].defined > self.program.scopes[scope].start
        };
        let Some(&Carried { entry, next: Some(next), layout, .. }) =
            self.carried.get(&id).filter(is_own)
        else {
            return buffer;
        };
        let resolve = |part: fn(Buffer) -> Place| {
            part(if part(buffer) == id && part(next) == id { entry } else { buffer })
        };
        Buffer {
            place: resolve(|it| it.place),
            view: resolve(|it| it.view),
            lineage: resolve(|it| it.lineage),
            is_packed: buffer.is_packed && layout != CarriedLayout::Any,
            ..buffer
        }
    }
}
