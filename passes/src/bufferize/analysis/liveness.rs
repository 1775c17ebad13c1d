//! When the elements of each tensor are read, found in one walk from the last step to the first.

use crate::bufferize::Relation;
use crate::bufferize::program::*;

pub(in crate::bufferize) struct Liveness {
    /// The operands that read each tensor, in order, and where those of each start.
    reads: Vec<OperandId>,
    starts: Vec<u32>,
    futures: Vec<Future>,
    operands: Vec<Need>,
}

/// What happens to a tensor after the step that the walk has come to.
#[derive(Clone, Copy, Default)]
struct Future {
    read_count: u32,
    /// The last read of it, or of a tensor that could share its buffer because of it.
    reach: Time,
    /// The first write that could go to its buffer.
    write: Option<OperandId>,
    /// The destination of an insertion of it, or of a changed copy.
    inserted_at: Option<OperandId>,
}

#[derive(Clone, Copy, Default)]
struct Need {
    reads: bool,
    gives_way: bool,
}

impl Liveness {
    pub fn new(program: &Program) -> Self {
        let mut this = Self {
            reads: Vec::new(),
            starts: Vec::new(),
            futures: vec![Future::default(); program.tensors.len()],
            operands: vec![Need::default(); program.operands.len()],
        };
        let mut branch_ends = Vec::new();
        for step in program.steps.iter().rev() {
            let is_branch = |scope: ScopeId| program.scopes[scope].kind == ScopeKind::Branch;
            match *step {
                Step::Close(scope) if is_branch(scope) => {
                    branch_ends.push(program.scopes[scope].end)
                }
                Step::Open(scope) if is_branch(scope) => _ = branch_ends.pop(),
                Step::Op { operands, .. } => {
                    let horizon = branch_ends.last().copied().unwrap_or(Time::NEVER);
                    operands.ids().rev().for_each(|id| this.visit(program, id, horizon));
                }
                _ => {}
            }
        }
        this.list_reads(program);
        this
    }

    /// A write after `horizon` may be in another branch than the operand `id`.
    fn visit(&mut self, program: &Program, id: OperandId, horizon: Time) {
        let operand = &program.operands[id];
        let (mut reads, mut derived, mut is_slice) = (operand.reads, Future::default(), false);
        for link in operand.links.of(&program.links) {
            let target = self.futures[link.target];
            let keeps_elements = match operand.access {
                Access::Keep => true,
                Access::Enter => program.tensors[link.target].origin != Origin::Linked,
                _ => false,
            };
            reads |= keeps_elements && target.read_count > 0;
            is_slice |= link.relation == Relation::Slice;
            derived = Future {
                reach: derived.reach.max(target.reach),
                write: derived.write.or(target.write),
                inserted_at: derived.inserted_at.or(target.inserted_at),
                ..derived
            };
        }
        let own = &mut self.futures[operand.tensor];
        let later = own.write.map(|it| &program.operands[it]).filter(|it| it.time > operand.time);
        let is_put_back =
            derived.inserted_at == own.write && later.is_some_and(|it| it.slice == operand.slice);
        let is_in_the_way = later.is_some_and(|it| it.time <= derived.reach && it.time < horizon);
        let is_cheap_to_move = is_slice || operand.access == Access::Write && !reads;
        let gives_way = is_cheap_to_move && is_in_the_way && !is_put_back;
        if !gives_way {
            let is_last_read = own.read_count == 0 && !(reads && operand.repeated_in.is_some());
            if is_last_read || is_put_back {
                let write = if operand.access.writes() { Some(id) } else { derived.write };
                own.write = write.or(own.write);
            }
            own.reach = own.reach.max(derived.reach);
            if !is_slice {
                own.inserted_at = derived.inserted_at.or(own.inserted_at);
            }
        }
        if reads {
            own.read_count += 1;
            own.reach = own.reach.max(program.last_time(id));
        }
        self.operands[id] = Need { reads, gives_way };
        if let Some(source) = program.inserted(id) {
            self.futures[program.operands[source].tensor].inserted_at = Some(id);
        }
    }

    fn list_reads(&mut self, program: &Program) {
        let mut total = 0;
        let ends = self.futures.iter().map(|future| {
            total += future.read_count;
            total
        });
        self.starts = ends.collect();
        self.reads = vec![OperandId::default(); total as usize];
        for (id, operand) in program.operands.iter().enumerate().rev() {
            if self.operands[id].reads {
                self.starts[operand.tensor] -= 1;
                self.reads[self.starts[operand.tensor] as usize] = OperandId(id as u32);
            }
        }
    }

    /// The operands that read `tensor`, ordered by [`Program::last_time`].
    pub fn reads_of(&self, tensor: TensorId) -> &[OperandId] {
        &self.reads[self.starts[tensor] as usize..][..self.futures[tensor].read_count as usize]
    }

    /// The last read of `tensor`, or of one that is made of it.
    pub fn reach(&self, tensor: TensorId) -> Time {
        self.futures[tensor].reach
    }

    /// Whether the elements of `operand` are read, by its op or through a view.
    pub fn reads(&self, operand: OperandId) -> bool {
        self.operands[operand].reads
    }

    /// Whether a later write would have to go to a copy if the result of `operand` stayed in its
    /// buffer. Then it is better moved: it is only a slice, or needs none of the old elements.
    ///
    /// This is advice. Either choice keeps the program's meaning.
    pub fn gives_way(&self, operand: OperandId) -> bool {
        self.operands[operand].gives_way
    }
}
