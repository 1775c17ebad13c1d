//! Reading a function into a [`Program`].

use hashbrown::HashMap;
use smallvec::SmallVec;
use tessir_dialect::views::Slice;
use tessir_dialect::{func, scf, vector};
use tessir_engine::analysis::Cfg;
use tessir_engine::interfaces::{Branch, CountedLoop, RegionBranch};
use tessir_engine::{
    Block, Components, Flags, Folder, Ir, Op, OpDef, Region, Result, Value, ValueRange,
};

use super::functions::{Functions, Returned};
use super::program::*;
use super::{Bufferizable, Options, Relation, Role, models};

/// Reads the regions of `root`. The isolated ops in them are added to `nested`, and not read.
pub(super) fn collect(
    ir: &mut Ir,
    root: Op,
    options: &Options,
    functions: &mut Functions,
    nested: &mut Vec<Op>,
) -> Result<Program> {
    let mut collector = Collector {
        options,
        functions,
        nested,
        root,
        program: Program::default(),
        tasks: Vec::new(),
        ids: Components::new(),
        kinds: HashMap::new(),
        slices: HashMap::new(),
        entries: HashMap::new(),
        open: Vec::new(),
        loops: Vec::new(),
    };
    collector.tasks.extend(root.regions(ir).rev().map(Task::Region));
    while let Some(task) = collector.tasks.pop() {
        collector.run(ir, task)?;
    }
    Ok(collector.program)
}

enum Task {
    Region(Region),
    Block(Block),
    /// This op and those after it.
    Ops(Op),
    Open(ScopeKind),
    Close,
    /// Ends the branches from this scope on, which are those of one op.
    Join(ScopeId),
    Finish(Op),
}

/// What is special about the way into a block.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Entry {
    /// It starts a loop, and its arguments have this origin.
    Header(Origin),
    /// An op that stays on tensors branches to it.
    Foreign,
}

/// A tensor operand, by its position, and the value that it is passed on to.
type Passes = SmallVec<[(usize, Value); 4]>;

struct Collector<'a> {
    options: &'a Options,
    functions: &'a mut Functions,
    nested: &'a mut Vec<Op>,
    root: Op,
    program: Program,
    tasks: Vec<Task>,
    ids: Components<Value, TensorId>,
    kinds: HashMap<&'static OpDef, Kind>,
    slices: HashMap<Slice, SliceId>,
    entries: HashMap<Block, Entry>,
    /// The scopes around the next step, and those of them that are no branches.
    open: Vec<ScopeId>,
    loops: Vec<ScopeId>,
}

fn has_tensors(ir: &Ir, values: ValueRange<'_>) -> bool {
    values.types().any(|ty| ty.is_tensor(ir))
}

fn tensors(ir: &Ir, values: ValueRange<'_>) -> SmallVec<[(usize, Value); 4]> {
    values.enumerate().filter(|it| it.1.ty(ir).is_tensor(ir)).collect()
}

impl Collector<'_> {
    fn now(&self) -> Time {
        next_id(&self.program.steps)
    }

    fn run(&mut self, ir: &mut Ir, task: Task) -> Result {
        match task {
            Task::Region(region) => match region.single_block(ir) {
                Some(block) if block.uses(ir).next().is_none() => self.block(ir, block),
                _ => self.plan_blocks(ir, region),
            },
            Task::Block(block) => self.block(ir, block),
            Task::Ops(first) => return self.ops(ir, first),
            Task::Open(kind) => self.open(kind),
            Task::Close => self.close(),
            Task::Join(first) => {
                let (mut scope, join) = (first.0 as usize, self.now());
                while let Some(branch) = self.program.scopes.get_mut(scope) {
                    branch.join = join;
                    let end = branch.end;
                    scope += self.program.scopes[scope..].partition_point(|it| it.start < end);
                }
            }
            Task::Finish(op) => {
                let results = self.define(ir, op.results(ir), |_, _| Origin::Foreign);
                self.program.steps.push(Step::Finish { op, results });
            }
        }
        Ok(())
    }

    fn open(&mut self, kind: ScopeKind) {
        let (id, start) = (next_id(&self.program.scopes), self.now());
        self.program.scopes.push(Scope { kind, start, end: start, join: start });
        self.program.steps.push(Step::Open(id));
        self.open.push(id);
        if kind != ScopeKind::Branch {
            self.loops.push(id);
        }
    }

    fn close(&mut self) {
        let id = self.open.pop().expect("a scope is open");
        self.loops.pop_if(|it| *it == id);
        if self.program.steps.pop_if(|it| matches!(it, Step::Open(_))).is_some() {
            self.program.scopes.pop();
        } else {
            self.program.scopes[id].end = self.now();
            self.program.steps.push(Step::Close(id));
        }
    }

    /// Plans the blocks in reverse postorder. A loop reaches from each header to the last block that
    /// branches back to it, and on to the end of any loop that starts on the way.
    fn plan_blocks(&mut self, ir: &Ir, region: Region) {
        let cfg = Cfg::new(ir, region);
        let unreachable = region.blocks(ir).filter(|&it| !cfg.is_reachable(it));
        let blocks: Vec<Block> = cfg.reverse_postorder().chain(unreachable).collect();
        let positions: HashMap<Block, usize> = blocks.iter().copied().zip(0..).collect();
        let mut ends = vec![None; blocks.len()];
        for (at, block) in blocks.iter().enumerate() {
            let Some(branch) = block.last_op(ir) else { continue };
            let is_foreign = !matches!(self.kind(ir, branch), Kind::Flow);
            for target in branch.successors(ir) {
                if positions[&target] <= at {
                    ends[positions[&target]] = Some(at);
                    self.entries.entry(target).or_insert(Entry::Header(Origin::Cycled));
                }
                if is_foreign {
                    self.entries.insert(target, Entry::Foreign);
                }
            }
        }
        let (first, mut open) = (self.tasks.len(), Vec::new());
        for (at, (&block, end)) in blocks.iter().zip(ends).enumerate() {
            if let Some(end) = end {
                open.push(end);
                self.tasks.push(Task::Open(ScopeKind::Loop));
            }
            self.tasks.push(Task::Block(block));
            while open.pop_if(|end| *end <= at).is_some() {
                self.tasks.push(Task::Close);
            }
        }
        self.tasks[first..].reverse();
    }

    fn block(&mut self, ir: &Ir, block: Block) {
        self.tasks.extend(block.first_op(ir).map(Task::Ops));
        if !has_tensors(ir, block.arguments(ir)) {
            return;
        }
        let is_entry = block.is_entry(ir) && block.parent_op(ir) == Some(self.root);
        let function = self.functions.get(self.root).filter(|_| is_entry);
        let arguments = self.define(ir, block.arguments(ir), |ir, position| {
            function.map_or(Origin::Foreign, |it| super::functions::parameter(ir, it, position))
        });
        if let Some(&Entry::Header(origin)) = self.entries.get(&block) {
            for &id in arguments.of(&self.program.defined) {
                let tensor = &mut self.program.tensors[id];
                if tensor.origin == Origin::Linked {
                    tensor.origin = origin;
                }
            }
        }
        self.program.steps.push(Step::Block { block, arguments });
    }

    /// Reads ops until one has regions.
    fn ops(&mut self, ir: &mut Ir, first: Op) -> Result {
        let mut next = Some(first);
        while let Some(op) = next {
            next = op.next(ir);
            if op.region_count(ir) > 0 {
                self.tasks.extend(next.map(Task::Ops));
                return self.op_with_regions(ir, op);
            }
            self.op(ir, op)?;
        }
        Ok(())
    }

    fn kind(&mut self, ir: &Ir, op: Op) -> Kind {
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

    fn op_with_regions(&mut self, ir: &mut Ir, op: Op) -> Result {
        if op.has(ir, Flags::ISOLATED) {
            self.nested.push(op);
            return self.op(ir, op);
        }
        let is_flow = matches!(self.kind(ir, op), Kind::Flow);
        if let Some(forall) = op.cast::<scf::Forall>(ir).filter(|_| is_flow) {
            models::parallel::read_originals(ir, forall);
        }
        let scope = self.scope_of(ir, op);
        self.op(ir, op)?;
        if is_flow && has_tensors(ir, op.results(ir)) {
            self.tasks.push(Task::Finish(op));
        }
        let regions = op.regions(ir).rev().map(Task::Region);
        match scope {
            None => self.tasks.extend(regions),
            Some(ScopeKind::Branch) => {
                self.tasks.push(Task::Join(next_id(&self.program.scopes)));
                let scoped = |it| [Task::Close, it, Task::Open(ScopeKind::Branch)];
                self.tasks.extend(regions.flat_map(scoped));
            }
            Some(kind) => {
                self.open(kind);
                self.tasks.push(Task::Close);
                self.tasks.extend(regions);
            }
        }
        Ok(())
    }

    /// How the regions of `op` run, unless once each and in order. Notes which start a loop.
    fn scope_of(&mut self, ir: &Ir, op: Op) -> Option<ScopeKind> {
        if op.is::<vector::Mask>(ir) || op.is::<scf::InParallel>(ir) {
            return None;
        }
        let Some(branch) = op.interface::<RegionBranch>(ir) else {
            return Some(ScopeKind::Parallel);
        };
        let mut kind = Some(ScopeKind::Branch);
        branch.for_each_edge(op, ir, |from, edge| {
            let (Some(to), true) = (edge.to, from != op) else { return };
            if from.parent_region(ir).is_some_and(|own| to.position(ir) <= own.position(ir)) {
                kind = Some(ScopeKind::Loop);
                self.entries.extend(to.entry(ir).map(|it| (it, Entry::Header(Origin::Carried))));
            } else if kind == Some(ScopeKind::Branch) {
                kind = None;
            }
        });
        let is_parallel = op.is::<scf::Forall>(ir) || op.is::<scf::Parallel>(ir);
        if is_parallel { Some(ScopeKind::Parallel) } else { kind }
    }

    fn op(&mut self, ir: &Ir, op: Op) -> Result {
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
            let is_packed = super::functions::returns_packed(ir, callee, position);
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

    fn id(&mut self, ir: &Ir, value: Value) -> TensorId {
        if let Some(&id) = self.ids.get(value) {
            return id;
        }
        let id = next_id(&self.program.tensors);
        self.ids.insert(value, id);
        self.program.tensors.push(Tensor {
            value,
            ty: value.ty(ir),
            origin: Origin::Linked,
            defined: Time::NEVER,
            link: None,
            foreign_use: None,
        });
        id
    }

    /// Defines the tensors among `values` in the next step. `origin` is for those without a link.
    fn define(
        &mut self,
        ir: &Ir,
        values: ValueRange<'_>,
        origin: impl Fn(&Ir, usize) -> Origin,
    ) -> Span {
        let (first, now) = (self.program.defined.len(), self.now());
        for (position, value) in values.enumerate().filter(|it| it.1.ty(ir).is_tensor(ir)) {
            let id = self.id(ir, value);
            let tensor = &mut self.program.tensors[id];
            tensor.defined = now;
            if tensor.link.is_none() {
                tensor.origin = origin(ir, position);
            }
            self.program.defined.push(id);
        }
        Span::since(first, &self.program.defined)
    }

    /// Adds an operand of the next step.
    fn operand(
        &mut self,
        ir: &Ir,
        op: Op,
        position: usize,
        access: Access,
        reads: bool,
    ) -> Result<OperandId> {
        let (id, time) = (next_id(&self.program.operands), self.now());
        let tensor = self.id(ir, op.operand(ir, position));
        let Program { tensors, operands, scopes, links, .. } = &mut self.program;
        let defined = tensors[tensor].defined;
        if defined == Time::NEVER {
            return Err(op.error(
                ir,
                "cannot be bufferized: it comes before the definition of a tensor that it uses",
            ));
        }
        if access == Access::Foreign {
            tensors[tensor].foreign_use = Some(id);
        }
        let outermost = self.loops.partition_point(|&it| scopes[it].start < defined);
        operands.push(Operand {
            tensor,
            time,
            position: position as u32,
            access,
            reads,
            slice: SliceId::WHOLE,
            repeated_in: self.loops.get(outermost).copied(),
            links: Span::since(links.len(), links),
        });
        Ok(id)
    }

    /// Links the last operand that was added to `target`.
    fn link(&mut self, ir: &Ir, source: OperandId, target: Value, relation: Relation) {
        let target = self.id(ir, target);
        let Program { tensors, operands, links, .. } = &mut self.program;
        let previous = tensors[target].link.replace(next_id(links));
        links.push(Link { source, target, relation, previous });
        operands[source].links.end += 1;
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
