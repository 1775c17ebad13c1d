//! Whether a write would change a tensor that is still to be read.
//!
//! A check looks at the members of one class until it finds such a read. It drops the members that
//! have no read left, and sets aside those that only other branches read, so neither is seen again.

use super::memory::Place;
use super::{Action, Planner};
use crate::bufferize::program::*;

pub(super) struct OpenBranch {
    scope: Scope,
    /// The tensors that are out of their classes until the branch ends.
    set_aside: Vec<TensorId>,
}

impl OpenBranch {
    pub fn new(scope: Scope) -> Self {
        Self { scope, set_aside: Vec::new() }
    }
}

/// What a write means to one tensor.
enum Verdict {
    /// No step can read it any more.
    Dead,
    /// No step can read it before this open branch ends.
    Elsewhere(usize),
    /// Its reads do not mind this write.
    Unharmed,
    Harmed,
}

impl Planner<'_> {
    /// Whether the operand `write` can change the elements at `place` in its own buffer.
    pub(super) fn can_write(&mut self, write: OperandId, place: Place) -> bool {
        let (buffer, now) = (self.passed[write], self.now);
        let class = self.memory.class(buffer);
        let is_shared_by_threads = self.parallel_starts.last().is_some_and(|&it| class.born < it);
        if !buffer.is_writable
            || is_shared_by_threads
            || now < class.pinned_until
            || class.claimed == Some(now)
        {
            return false;
        }
        let (mut members, mut at) = (std::mem::take(&mut class.members), 0);
        while let Some(&member) = members.get(at) {
            match self.verdict(member, write, place) {
                Verdict::Harmed => break,
                Verdict::Unharmed => at += 1,
                Verdict::Dead => _ = members.swap_remove(at),
                Verdict::Elsewhere(branch) => {
                    self.branches[branch].set_aside.push(members.swap_remove(at))
                }
            }
        }
        let is_harmless = at == members.len();
        self.memory.class(buffer).members = members;
        is_harmless
    }

    pub(super) fn close_branch(&mut self) {
        for tensor in self.branches.pop().expect("a branch is open").set_aside {
            self.memory.class(self.buffers[tensor]).members.push(tensor);
        }
    }

    fn verdict(&mut self, tensor: TensorId, write: OperandId, place: Place) -> Verdict {
        let program = self.program;
        let (mut reads, mut since, mut verdict) =
            (self.liveness.reads_of(tensor), self.now, Verdict::Dead);
        loop {
            reads = &reads[reads.partition_point(|&it| program.last_time(it) < since)..];
            let Some((&read, later)) = reads.split_first() else { return verdict };
            if let Some(branch) = self.branch_that_excludes(program.last_time(read)) {
                since = self.branches[branch].scope.join;
                if let Verdict::Dead = verdict {
                    verdict = Verdict::Elsewhere(branch);
                }
            } else if self.is_unharmed(read, write, place) {
                (reads, verdict) = (later, Verdict::Unharmed);
            } else {
                return Verdict::Harmed;
            }
        }
    }

    /// The open branch that has an alternative with the step at `time`.
    fn branch_that_excludes(&self, time: Time) -> Option<usize> {
        let innermost = self.branches.partition_point(|it| time < it.scope.join).checked_sub(1)?;
        (self.branches[innermost].scope.end < time).then_some(innermost)
    }

    fn is_unharmed(&mut self, read: OperandId, write: OperandId, place: Place) -> bool {
        let [reader, writer] = [read, write].map(|it| &self.program.operands[it]);
        let buffer = self.buffers[reader.tensor];
        if reader.repeated_in.is_some() {
            return false;
        }
        if reader.time > self.now {
            // An insertion reads only what is around its slice.
            let Access::Insert { .. } = reader.access else { return false };
            let (hole, _) = self.memory.part(buffer, reader.slice);
            return self.memory.is_within(place, hole);
        }
        // A copy is made before the op. The source of an insertion gets one if it must.
        if read == write
            || matches!(self.actions[read], Action::Move { .. })
            || self.program.inserted(write) == Some(read)
        {
            return true;
        }
        let Step::Op { op, kind: Kind::Modelled(model), .. } = self.program.steps[self.now] else {
            return false;
        };
        let positions = [reader, writer].map(|it| it.position as usize);
        buffer.view == self.passed[write].view && (model.is_elementwise)(op, positions, self.ir)
    }
}
