//! Reading a function into a [`Program`]. This file puts its blocks and regions in order.

mod ops;
mod tables;

use hashbrown::HashMap;
use tessir_dialect::views::Slice;
use tessir_dialect::{scf, vector};
use tessir_engine::analysis::Cfg;
use tessir_engine::interfaces::RegionBranch;
use tessir_engine::{Block, Components, Flags, Ir, Op, OpDef, Region, Result, Value, ValueRange};

use super::functions::Functions;
use super::program::*;
use super::{Options, models};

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
        program: Program::with_room_for(root.regions(ir).flat_map(|it| it.ops(ir)).count()),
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

/// Whether `op` is like most structured ops, with a flat body that has nothing to do with tensors.
fn is_scalar_inside(ir: &Ir, op: Op) -> bool {
    let is_scalar = |op: Op| {
        op.region_count(ir) == 0
            && !has_tensors(ir, op.operands(ir))
            && !has_tensors(ir, op.results(ir))
    };
    let body = op.region(ir, 0).single_block(ir).filter(|_| op.region_count(ir) == 1);
    body.is_some_and(|it| !has_tensors(ir, it.arguments(ir)) && it.ops(ir).all(is_scalar))
}

/// The tensors among `values`, with their positions.
fn tensors(ir: &Ir, values: ValueRange<'_>) -> impl Iterator<Item = (usize, Value)> {
    let all = values.types().zip(values).enumerate();
    all.filter(|(_, (ty, _))| ty.is_tensor(ir)).map(|(position, (_, value))| (position, value))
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

    fn op_with_regions(&mut self, ir: &mut Ir, op: Op) -> Result {
        if op.has(ir, Flags::ISOLATED) {
            self.nested.push(op);
            return self.op(ir, op);
        }
        let is_flow = matches!(self.kind(ir, op), Kind::Flow);
        if !is_flow && is_scalar_inside(ir, op) {
            return self.op(ir, op);
        }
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
}
