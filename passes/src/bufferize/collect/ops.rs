//! What one op does with the tensors that it is given.

use smallvec::SmallVec;
use tessir_dialect::views::Slice;
use tessir_dialect::{func, scf, vector};
use tessir_engine::interfaces::{Branch, CountedLoop, RegionBranch};
use tessir_engine::{Flags, Folder, Ir, Op, Result, Value, ValueRange};

use super::{Collector, Entry, has_tensors, tensors};
use crate::bufferize::functions::{Returned, returns_packed};
use crate::bufferize::program::*;
use crate::bufferize::{Bufferizable, Relation, Role, models};

/// A tensor operand, by its position, and the value that it is passed on to.
type Passes = SmallVec<[(usize, Value); 4]>;

impl Collector<'_> {
    pub(super) fn kind(&mut self, ir: &Ir, op: Op) -> Kind {
        let def = op.def(ir);
        *self.kinds.entry(def).or_insert_with(|| {
            let passes_on = op.interface::<RegionBranch>(ir).is_some()
                || op.interface::<Branch>(ir).is_some()
                || op.is::<vector::Mask>(ir);
            match models::of(op, ir) {
                _ if !self.options.includes(def.dialect()) => Kind::Foreign,
                Some(model) => Kind::Modelled(model),
                None if passes_on => Kind::Flow,
                None => Kind::Foreign,
            }
        })
    }

    pub(super) fn op(&mut self, ir: &Ir, op: Op) -> Result {
        if !has_tensors(ir, op.operands(ir)) && !has_tensors(ir, op.results(ir)) {
            return Ok(());
        }
        let (first, mut kind) = (self.program.operands.len(), self.kind(ir, op));
        let mut from = op;
        if let Kind::Foreign = kind {
            let parent = op.parent(ir).expect("the op is in the root");
            if let Some(callee) =
                op.cast::<func::Call>(ir).and_then(|it| self.functions.callee(ir, it))
            {
                kind = Kind::Call(callee);
            } else if op.is::<func::Return>(ir) && self.functions.get(parent).is_some() {
                kind = Kind::Return;
            } else if op.has(ir, Flags::TERMINATOR)
                && op.successor_count(ir) == 0
                && matches!(self.kind(ir, parent), Kind::Flow)
            {
                (kind, from) = (Kind::Flow, parent);
            }
        }
        let results = match kind {
            Kind::Modelled(model) => self.modelled(ir, op, model)?,
            Kind::Call(callee) => self.call(ir, op, callee)?,
            Kind::Flow => self.flow(ir, op, from)?,
            Kind::Return => {
                for (position, _) in tensors(ir, op.operands(ir)) {
                    self.operand(ir, op, position, Access::Keep, true)?;
                }
                Span::default()
            }
            Kind::Foreign => {
                self.allow_foreign(ir, op)?;
                for (position, _) in tensors(ir, op.operands(ir)) {
                    self.operand(ir, op, position, Access::Foreign, true)?;
                }
                self.define(ir, op.results(ir), |_, _| Origin::Foreign)
            }
        };
        let operands = Span::since(first, &self.program.operands);
        self.program.steps.push(Step::Op { op, kind, operands, results });
        Ok(())
    }

    fn allow_foreign(&self, ir: &Ir, op: Op) -> Result {
        let is_allowed = self.options.allow_unknown_ops
            || self.options.analysis_only
            || !self.options.includes(op.def(ir).dialect())
            || op.is_dead(ir);
        if is_allowed { Ok(()) } else { Err(op.bare_error(ir, "op was not bufferized")) }
    }

    fn modelled(&mut self, ir: &Ir, op: Op, model: &Bufferizable) -> Result<Span> {
        for (position, value) in tensors(ir, op.operands(ir)) {
            let role = (model.role)(op, position, ir);
            let insert = |source, placement| Access::Insert { source: source as u32, placement };
            let is_sliced =
                matches!(role, Role::Insert { .. } | Role::View { relation: Relation::Slice, .. });
            let slice = is_sliced.then(|| Slice::of(op, ir));
            let (access, reads, link) = match role {
                Role::Unread => (Access::Keep, false, None),
                Role::Read => (Access::Keep, true, None),
                Role::Escape { writes } => (Access::Escape { writes }, true, None),
                Role::Write { result, reads } => {
                    (Access::Write, reads, Some((result, Relation::Same)))
                }
                Role::View { result, relation } => (Access::Keep, false, Some((result, relation))),
                Role::Receive { source } => {
                    (insert(source, Placement::Required), false, Some((0, Relation::Same)))
                }
                Role::Insert { source } if op.results(ir).is_empty() => {
                    (insert(source, Placement::Shared), true, None)
                }
                Role::Insert { source } => {
                    let is_whole = slice.as_ref().is_some_and(|it| covers(ir, it, value));
                    (insert(source, Placement::Free), !is_whole, Some((0, Relation::Same)))
                }
            };
            let id = self.operand(ir, op, position, access, reads)?;
            if let Some(mut slice) = slice {
                slice.embed_constants(ir);
                let new = SliceId(self.slices.len() as u32 + 1);
                self.program.operands[id].slice = *self.slices.entry(slice).or_insert(new);
            }
            if let Some((result, relation)) = link {
                self.link(ir, id, op.result(ir, result), relation);
            }
        }
        let contents = (model.contents)(op, ir)?;
        Ok(self.define(ir, op.results(ir), |_, _| Origin::Made(contents)))
    }

    fn call(&mut self, ir: &Ir, op: Op, callee: Op) -> Result<Span> {
        let summary = self.functions.summary(callee);
        for (position, _) in tensors(ir, op.operands(ir)) {
            let parameter = &summary.parameters[position];
            let access = if parameter.is_written { Access::Write } else { Access::Keep };
            let id = self.operand(ir, op, position, access, parameter.is_read)?;
            for &(result, relation) in &parameter.returned_as {
                self.link(ir, id, op.result(ir, result), relation);
            }
        }
        let results = self.define(ir, op.results(ir), |_, _| Origin::Linked);
        for (position, value) in tensors(ir, op.results(ir)) {
            let Returned { like, is_writable } = summary.results[position];
            let like = like.map(|it| self.ids[op.result(ir, it)]);
            let is_packed = returns_packed(ir, callee, position);
            self.program.tensors[self.ids[value]].origin =
                Origin::Returned { like, is_writable, is_packed };
        }
        Ok(results)
    }

    /// Reads `op`, which is a branch, or is `owner` or one of its exits.
    fn flow(&mut self, ir: &Ir, op: Op, owner: Op) -> Result<Span> {
        let mut passes = passes(ir, op, owner);
        passes.sort_by_key(|it| it.0);
        let runs_once =
            op.interface::<CountedLoop>(ir).and_then(|it| (it.trip_count)(op, ir)) > Some(0);
        for (position, _) in tensors(ir, op.operands(ir)) {
            let own = &passes[passes.partition_point(|it| it.0 < position)..];
            let targets = own.iter().take_while(|it| it.0 == position).map(|it| it.1);
            let (mut access, mut leaves) = (Access::Keep, false);
            for target in targets.clone() {
                let id = self.id(ir, target);
                let block = target.block(ir).filter(|_| target.defining_op(ir).is_none());
                leaves |= block.is_none();
                access = match block.and_then(|it| self.entries.get(&it)) {
                    Some(Entry::Foreign) => Access::Foreign,
                    Some(_) if self.program.tensors[id].defined == Time::NEVER => Access::Enter,
                    Some(_) if self.program.tensors[id].link.is_none() => Access::Foreign,
                    Some(_) => Access::Repeat(id),
                    None => access,
                };
            }
            if targets.clone().next().is_none() {
                self.allow_foreign(ir, op)?;
                access = Access::Foreign;
            }
            let reads = match access {
                Access::Enter => leaves && !runs_once,
                _ => access != Access::Keep,
            };
            let id = self.operand(ir, op, position, access, reads)?;
            for target in targets.filter(|_| access != Access::Foreign) {
                if access != Access::Repeat(self.ids[target]) {
                    self.link(ir, id, target, Relation::Same);
                }
            }
        }
        Ok(Span::default())
    }
}

/// Where the operands of `op` go. It is a branch, or is `owner` or one of its exits.
fn passes(ir: &Ir, op: Op, owner: Op) -> Passes {
    let mut passes = Passes::new();
    let mut add = |from: ValueRange<'_>, to: ValueRange<'_>| {
        passes.extend(from.positions().rev().zip(to.rev()))
    };
    if let Some(forall) = op.cast::<scf::Forall>(ir) {
        add(forall.shared(ir), forall.body(ir).arguments(ir));
        add(forall.shared(ir), forall.outputs(ir));
    } else if let Some(branch) = op.interface::<Branch>(ir) {
        branch.edges(op, ir).for_each(|(block, operands)| add(operands, block.arguments(ir)));
    } else if let Some(branch) = owner.interface::<RegionBranch>(ir) {
        for edge in (branch.edges)(owner, op, &Folder::blind(ir)) {
            add(edge.operands, edge.inputs);
        }
    } else if op != owner {
        add(op.operands(ir), owner.results(ir));
    }
    passes
}

/// Whether `slice` is known to be all of `tensor`.
fn covers(ir: &Ir, slice: &Slice, tensor: Value) -> bool {
    let shape = tensor.ty(ir).shape(ir).unwrap_or_default();
    slice.is_prefix(ir)
        && slice.sizes.iter().zip(shape).all(|(own, &all)| own.constant(ir) == Some(all))
}
