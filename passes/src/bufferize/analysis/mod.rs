//! Deciding which operands must be copied, in one walk from the first step to the last.
//!
//! Each tensor is in a buffer, and buffers that may overlap are one class. A write can go in place
//! if no tensor in its class is read afterwards. Otherwise it goes to a new buffer, and the class
//! stays as it was. So a decision depends only on earlier ones, and none is ever taken back.
//!
//! A loop needs no second walk, because of one invariant: at the start of each trip, each carried
//! tensor has a buffer that nothing else needs. Entering the loop counts as a write for that, and a
//! tensor goes round again only in the buffer that it came in, or in one made during the trip.

mod conflicts;
mod liveness;
mod loops;
mod memory;

use hashbrown::HashMap;
use tessir_engine::{Ir, Op, Result};

use super::functions::{Parameter, Returned, Summary};
use super::program::*;
use super::{Contents, Relation};
use conflicts::OpenBranch;
use liveness::Liveness;
use loops::Carried;
pub(super) use loops::CarriedLayout;
use memory::{Buffer, Memory};

/// What is done about one operand.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub(super) enum Action {
    /// The op gets the tensor's own buffer.
    #[default]
    InPlace,
    /// The op gets a new buffer, with the tensor's elements if they are needed.
    Move { copies: bool },
    /// The op makes a view of the tensor's own buffer, and that view is moved to a new one.
    MoveView { copies: bool },
    /// The op would insert elements where they are already.
    Skip,
}

/// How freely a function can be changed.
#[derive(Clone, Copy)]
pub(super) struct Rules {
    pub copies_before_writes: bool,
    pub loops_can_allocate: bool,
    /// Whether callers count on being able to write whatever it returns.
    pub returns_writable: bool,
}

/// The result of the analysis.
pub(super) struct Plan {
    /// For each operand.
    pub actions: Vec<Action>,
    /// For each tensor that a loop carries.
    pub layouts: HashMap<TensorId, CarriedLayout>,
    pub summary: Summary,
}

pub(super) fn plan(ir: &Ir, program: &Program, rules: Rules) -> Result<Plan> {
    let liveness = Liveness::new(program);
    let mut planner = Planner {
        ir,
        program,
        liveness: &liveness,
        rules,
        now: Time(0),
        memory: Memory::default(),
        buffers: vec![Buffer::default(); program.tensors.len()],
        passed: vec![Buffer::default(); program.operands.len()],
        actions: vec![Action::InPlace; program.operands.len()],
        branches: Vec::new(),
        loops: Vec::new(),
        parallel_starts: Vec::new(),
        carried: HashMap::new(),
    };
    for step in &program.steps {
        planner.step(*step)?;
        planner.now.0 += 1;
    }
    let summary = planner.summarize();
    let layouts = planner.carried.values().map(|it| (it.tensor, it.layout)).collect();
    Ok(Plan { actions: planner.actions, layouts, summary })
}

struct Planner<'a> {
    ir: &'a Ir,
    program: &'a Program,
    liveness: &'a Liveness,
    rules: Rules,
    now: Time,
    memory: Memory,
    /// The buffer of each tensor.
    buffers: Vec<Buffer>,
    /// The buffer that the op gets for each operand.
    passed: Vec<Buffer>,
    actions: Vec<Action>,
    /// The scopes that are open, outermost first. A loop has the places of what it carries.
    branches: Vec<OpenBranch>,
    loops: Vec<(ScopeId, Vec<memory::Place>)>,
    parallel_starts: Vec<Time>,
    carried: HashMap<memory::Place, Carried>,
}

impl Planner<'_> {
    fn step(&mut self, step: Step) -> Result {
        match step {
            Step::Op { op, kind, operands, results } => {
                self.op(op, kind, operands, results)?;
                self.define(results);
            }
            Step::Block { arguments: tensors, .. } | Step::Finish { results: tensors, .. } => {
                self.define(tensors);
            }
            Step::Open(id) => match self.program.scopes[id] {
                scope @ Scope { kind: ScopeKind::Branch, .. } => {
                    self.branches.push(OpenBranch::new(scope))
                }
                _ => self.open_loop(id),
            },
            Step::Close(id) => match self.program.scopes[id].kind {
                ScopeKind::Branch => self.close_branch(),
                _ => self.close_loop(),
            },
        }
        Ok(())
    }

    fn op(&mut self, op: Op, kind: Kind, operands: Span, results: Span) -> Result {
        let program = self.program;
        for id in operands.ids::<OperandId>() {
            self.passed[id] = self.buffers[program.operands[id].tensor];
        }
        for id in operands.ids::<OperandId>() {
            let own = self.passed[id];
            match program.operands[id].access {
                Access::Keep if self.liveness.gives_way(id) && own.is_writable => {
                    self.actions[id] = Action::MoveView { copies: self.needs_elements(id) };
                }
                Access::Keep if matches!(kind, Kind::Return) => {
                    let is_own = own.is_writable && !self.memory.class(own).is_borrowed;
                    if self.rules.returns_writable && !is_own {
                        self.move_out(id);
                    }
                }
                Access::Keep | Access::Repeat(_) => {}
                Access::Write | Access::Enter => self.write(id),
                Access::Insert { placement, .. } => self.insert(op, id, placement)?,
                Access::Escape { writes } => {
                    if writes {
                        self.write(id);
                    }
                    self.memory.pin(self.passed[id], Time::NEVER);
                }
                // Once that op is bufferized too, its results may be in this buffer.
                Access::Foreign => {
                    let reaches =
                        results.of(&program.defined).iter().map(|&it| self.liveness.reach(it));
                    self.memory.pin(own, reaches.max().map_or(self.now, |it| Time(it.0 + 1)));
                }
            }
        }
        if let Kind::Flow = kind { self.repeat(op, operands) } else { Ok(()) }
    }

    fn needs_elements(&self, id: OperandId) -> bool {
        self.passed[id].is_defined && self.liveness.reads(id)
    }

    /// Gives the operand `id` a new buffer.
    fn move_out(&mut self, id: OperandId) {
        self.actions[id] = Action::Move { copies: self.needs_elements(id) };
        let Buffer { lineage, is_defined, .. } = self.passed[id];
        self.passed[id] = Buffer { lineage, is_defined, ..self.memory.allocate(self.now) };
    }

    fn write(&mut self, id: OperandId) {
        let must_move = self.rules.copies_before_writes
            || self.liveness.gives_way(id)
            || !self.can_write(id, self.passed[id].place);
        if must_move {
            self.move_out(id);
        }
        self.note_write(id);
    }

    fn note_write(&mut self, id: OperandId) {
        self.passed[id].is_defined = true;
        let class = self.memory.class(self.passed[id]);
        (class.claimed, class.is_written) = (Some(self.now), true);
    }

    fn insert(&mut self, op: Op, id: OperandId, placement: Placement) -> Result {
        let source_id =
            self.program.inserted(id).expect("an insertion has a tensor for its source");
        let (source, dest) = (self.passed[source_id], self.passed[id]);
        let (place, view) = self.memory.part(dest, self.program.operands[id].slice);
        if source.view == view {
            self.actions[id] = Action::Skip;
            self.passed[id].is_defined |= source.is_defined;
            return Ok(());
        }
        if source.place != place || !dest.is_writable {
            match placement {
                Placement::Free
                    if self.rules.copies_before_writes || !self.can_write(id, place) =>
                {
                    self.move_out(id);
                }
                Placement::Required if !self.can_write(id, place) => {
                    let reason = match dest.is_writable {
                        true => "cannot avoid RaW conflict",
                        false => "would write to read-only buffer",
                    };
                    return Err(op.error(
                        self.ir,
                        format!("not bufferizable under the given constraints: {reason}"),
                    ));
                }
                _ if self.memory.class_id(source) == self.memory.class_id(dest)
                    && source.is_defined =>
                {
                    self.move_out(source_id);
                }
                _ => {}
            }
        }
        self.note_write(id);
        Ok(())
    }

    fn define(&mut self, tensors: Span) {
        for &tensor in tensors.of(&self.program.defined) {
            let buffer = self.buffer_of(tensor);
            self.buffers[tensor] = buffer;
            if buffer.is_defined && !self.liveness.reads_of(tensor).is_empty() {
                self.memory.class(buffer).members.push(tensor);
            }
        }
    }

    fn buffer_of(&mut self, tensor: TensorId) -> Buffer {
        let origin = self.program.tensors[tensor].origin;
        let mut linked = self.linked_buffer(tensor);
        if let Origin::Returned { like: Some(other), .. } = origin {
            linked = Some(self.memory.view(self.buffers[other], Relation::Unknown, SliceId::WHOLE));
        }
        let buffer = linked.unwrap_or_else(|| self.memory.allocate(self.now));
        match origin {
            Origin::Linked | Origin::Made(Contents::New) => buffer,
            Origin::Made(Contents::Undefined) => Buffer { is_defined: false, ..buffer },
            Origin::Made(Contents::Borrowed { is_writable }) => {
                self.memory.class(buffer).is_borrowed = true;
                Buffer { is_writable, is_packed: false, ..buffer }
            }
            Origin::Foreign => Buffer { is_writable: false, is_packed: false, ..buffer },
            Origin::Parameter { is_writable, is_packed }
            | Origin::Returned { is_writable, is_packed, .. } => Buffer {
                is_writable: is_writable && buffer.is_writable,
                is_defined: true,
                is_packed,
                ..buffer
            },
            Origin::Carried | Origin::Cycled => self.carry(tensor, buffer),
        }
    }

    /// The buffer that the links to `tensor` give it, if it has any.
    fn linked_buffer(&mut self, tensor: TensorId) -> Option<Buffer> {
        let (program, mut joined) = (self.program, None);
        for Link { source, relation, .. } in program.links_to(tensor) {
            let operand = &program.operands[source];
            let mut buffer = self.passed[source];
            if let Action::MoveView { copies } = self.actions[source] {
                buffer = Buffer { is_defined: copies, ..self.memory.allocate(self.now) };
            } else if operand.time == self.now {
                buffer = self.memory.view(buffer, relation, operand.slice);
            } else if let Step::Finish { .. } = program.steps[self.now] {
                buffer = self.after_loop(buffer);
            }
            joined = Some(joined.map_or(buffer, |other| self.memory.either(other, buffer)));
        }
        joined
    }

    /// What callers must know of the function.
    fn summarize(&mut self) -> Summary {
        let (program, mut summary) = (self.program, Summary::default());
        let mut returned: Vec<Option<Buffer>> = Vec::new();
        for step in &program.steps {
            let Step::Op { op, kind: Kind::Return, operands, .. } = *step else { continue };
            returned.resize(op.operands(self.ir).len(), None);
            for id in operands.ids::<OperandId>() {
                let (slot, own) =
                    (&mut returned[program.operands[id].position as usize], self.passed[id]);
                *slot = Some(slot.map_or(own, |other| self.memory.either(other, own)));
            }
        }
        let mut parameters = HashMap::new();
        let mut by_class: HashMap<ClassId, Vec<usize>> = HashMap::new();
        for (id, tensor) in (0..).map(TensorId).zip(&program.tensors) {
            let Origin::Parameter { .. } = tensor.origin else { continue };
            let tessir_engine::Definition::Argument(_, position) = tensor.value.definition(self.ir)
            else {
                unreachable!("a parameter is an argument");
            };
            let buffer = self.buffers[id];
            summary.parameters.resize_with(position, Parameter::default);
            summary.parameters.push(Parameter {
                is_read: !self.liveness.reads_of(id).is_empty(),
                is_written: buffer.is_writable && self.memory.class(buffer).is_written,
                ..Parameter::default()
            });
            parameters.insert(buffer.place, position);
            by_class.entry(self.memory.class_id(buffer)).or_default().push(position);
        }
        let mut firsts = HashMap::new();
        summary.results.resize(returned.len(), Returned::default());
        for (result, buffer) in returned.into_iter().enumerate() {
            let Some(buffer) = buffer else { continue };
            let (class, own) = (self.memory.class_id(buffer), &mut summary.results[result]);
            own.is_writable = buffer.is_writable && !self.memory.class(buffer).is_borrowed;
            if let Some(&parameter) = parameters.get(&buffer.place) {
                summary.parameters[parameter].returned_as.push((result, Relation::Reshaped));
                continue;
            }
            own.like = Some(*firsts.entry(class).or_insert(result)).filter(|&it| it != result);
            for parameter in by_class.remove(&class).unwrap_or_default() {
                summary.parameters[parameter].returned_as.push((result, Relation::Unknown));
            }
        }
        summary
    }
}
