//! Passes that move allocations outwards.
//!
//! Both ask in which blocks a buffer can have a name. The blocks form one tree, in which each is
//! below its dominator, or else below the block of its op. So the first and the last of those blocks
//! in the tree's order say which blocks are above them all.

use std::ops::Range;

use hashbrown::HashMap;
use tessir_dialect::memref::{self, Alloc, Allocation};
use tessir_dialect::{affine, scf};
use tessir_engine::analysis::DomTree;
use tessir_engine::interfaces::{Branch, Loop, RegionBranch};
use tessir_engine::{
    Block, Effect, Effects, Flags, InsertPoint, Ir, Op, PassContext, PassDef, Region, Result,
    Value, ValueRange,
};

/// Moves each `memref.alloc` up to the closest block that is above all names of its buffer, but out
/// of no loop.
pub static BUFFER_HOISTING: PassDef = PassDef {
    title: "BufferHoistingPass",
    anchor: Some("func.func"),
    ..PassDef::new(
        "buffer-hoisting",
        "Move allocations out of the branches that they outlive",
        |_| Ok(Box::new(out_of_branches)),
    )
};

/// Moves each allocation out of the sequential loops in which its buffer serves a single trip.
pub static BUFFER_LOOP_HOISTING: PassDef = PassDef {
    title: "BufferLoopHoistingPass",
    anchor: Some("func.func"),
    ..PassDef::new("buffer-loop-hoisting", "Move allocations out of loops", |_| {
        Ok(Box::new(out_of_loops))
    })
};

fn out_of_branches(function: Op, ir: &mut Ir, _: &mut PassContext<'_>) -> Result {
    let (tree, flows) = (BlockTree::new(ir, function), Flows::new(ir, function));
    let names = flows.names(ir, &tree, &[]);
    for op in function.walk(ir).filter(|it| it.is::<Alloc>(ir)).collect::<Vec<_>>() {
        hoist(ir, op, |ir, block| {
            let node = tree.nodes.get(&block).filter(|it| !it.is_in_cyclic_region)?;
            if node.has_all(names.get(&op.result(ir, 0))?) {
                return None;
            }
            let runs_once = |it: &Op| {
                it.interface::<RegionBranch>(ir).is_some() && it.interface::<Loop>(ir).is_none()
            };
            node.dominator
                .map_or_else(|| block.parent_op(ir).filter(runs_once), |it| it.last_op(ir))
        });
    }
    Ok(())
}

fn out_of_loops(function: Op, ir: &mut Ir, _: &mut PassContext<'_>) -> Result {
    let (tree, flows) = (BlockTree::new(ir, function), Flows::new(ir, function));
    let names = flows.names(ir, &tree, &flows.lost);
    let mut ops: Vec<Op> = function.walk(ir).filter(|it| it.is::<Allocation>(ir)).collect();
    ops.sort_by_key(|it| !it.is::<Alloc>(ir));
    for op in ops {
        hoist(ir, op, |ir, block| {
            let (node, names) = (tree.nodes.get(&block)?, names.get(&op.result(ir, 0))?);
            let is_sequential = |it: &Op| {
                let is_parallel = it.is::<scf::Parallel>(ir)
                    || it.is::<scf::Forall>(ir)
                    || it.is::<affine::Parallel>(ir);
                it.interface::<Loop>(ir).is_some() && !is_parallel
            };
            block
                .parent_op(ir)
                .filter(|it| node.dominator.is_none() && node.has_all(names) && is_sequential(it))
        });
    }
    Ok(())
}

/// Moves `op` for as long as its operands allow, and `above` gives an op to put it before.
fn hoist(ir: &mut Ir, op: Op, above: impl Fn(&Ir, Block) -> Option<Op>) {
    let step = |place: &Op| {
        let block = place.block(ir)?;
        above(ir, block).filter(|_| op.operands(ir).all(|it| it.block(ir) != Some(block)))
    };
    if let Some(place) = std::iter::successors(Some(op), step).skip(1).last() {
        ir.move_op(op, InsertPoint::Before(place));
    }
}

/// The reachable blocks of a function, numbered from 1.
struct BlockTree {
    nodes: HashMap<Block, Node>,
}

struct Node {
    /// The numbers of the block and of those below it.
    span: Range<usize>,
    dominator: Option<Block>,
    is_in_cyclic_region: bool,
}

impl Node {
    fn has_all(&self, numbers: &[usize; 2]) -> bool {
        numbers.iter().all(|it| self.span.contains(it))
    }
}

impl BlockTree {
    fn new(ir: &Ir, function: Op) -> Self {
        let (mut nodes, mut order) = (HashMap::<Block, Node>::new(), Vec::new());
        let blocks_of = |region: Region| {
            let tree = DomTree::new(ir, region);
            let goes_back = |it: Block| it.successors(ir).any(|to| tree.cfg().is_back_edge(it, to));
            let is_cyclic = tree.cfg().preorder().any(goes_back);
            let blocks = tree.preorder().into_iter().rev();
            blocks
                .map(|(block, _)| (block, tree.immediate_dominator(block), is_cyclic))
                .collect::<Vec<_>>()
        };
        let mut pending: Vec<_> = function.regions(ir).flat_map(blocks_of).collect();
        while let Some((block, dominator, is_in_cyclic_region)) = pending.pop() {
            order.push(block);
            nodes.insert(
                block,
                Node { span: order.len()..order.len() + 1, dominator, is_in_cyclic_region },
            );
            pending.extend(block.ops(ir).flat_map(|op| op.regions(ir)).flat_map(blocks_of));
        }
        for block in order.into_iter().rev() {
            let Node { span: Range { end, .. }, dominator, .. } = nodes[&block];
            let outer = || block.parent_op(ir).filter(|&it| it != function)?.block(ir);
            if let Some(parent) = dominator.or_else(outer).and_then(|it| nodes.get_mut(&it)) {
                parent.span.end = parent.span.end.max(end);
            }
        }
        Self { nodes }
    }
}

/// How buffers get other names.
#[derive(Default)]
struct Flows {
    /// For each buffer, those that it can be another name for.
    sources: HashMap<Value, Vec<Value>>,
    /// The buffers that are freed, or are themselves stored.
    lost: Vec<Value>,
}

impl Flows {
    fn new(ir: &Ir, function: Op) -> Self {
        let mut this = Self::default();
        for op in function.walk(ir) {
            if op.is::<Allocation>(ir) {
                this.sources.entry(op.result(ir, 0)).or_default();
            } else if let Some(branch) = op.interface::<RegionBranch>(ir) {
                branch.for_each_edge(op, ir, |_, edge| {
                    this.pass(ir, edge.operands.clone(), edge.inputs.clone())
                });
            } else if let Some(branch) = op.interface::<Branch>(ir) {
                branch
                    .edges(op, ir)
                    .for_each(|(to, operands)| this.pass(ir, operands, to.arguments(ir)));
            } else {
                this.add_any(ir, op);
            }
        }
        this
    }

    fn pass(&mut self, ir: &Ir, from: ValueRange<'_>, to: ValueRange<'_>) {
        for (from, to) in from.rev().zip(to.rev()).filter(|it| it.0.ty(ir).is_memref(ir)) {
            self.sources.entry(to).or_default().push(from);
        }
    }

    /// Any result of `op` may be any of its operands.
    fn add_any(&mut self, ir: &Ir, op: Op) {
        let buffers = op.operands(ir).filter(|it| it.ty(ir).is_memref(ir));
        if buffers.clone().next().is_none() {
            return;
        }
        for result in op.results(ir).filter(|it| it.ty(ir).is_memref(ir) || it.ty(ir).is_tensor(ir))
        {
            self.sources.entry(result).or_default().extend(buffers.clone());
        }
        let is_known = |it: Op| it.interface::<RegionBranch>(ir).is_some();
        if op.has(ir, Flags::TERMINATOR) && !op.parent(ir).is_some_and(is_known) {
            self.lost.extend(buffers);
        } else if let Some(store) = op.cast::<memref::Store>(ir) {
            self.lost.extend(Some(store.value(ir)).filter(|it| it.ty(ir).is_memref(ir)));
        } else if op.region_count(ir) == 0 && op.effects(ir) != Effects::ALL && op.effects(ir).frees
        {
            let freed = op.effect_list(ir).into_iter().filter(|it| matches!(it, Effect::Free(_)));
            self.lost.extend(
                freed.flat_map(|it| it.value().map_or(buffers.clone().collect(), |it| vec![it])),
            );
        }
    }

    /// For each buffer, the least and the greatest number of a block in which it can have a name.
    /// Those in `everywhere` count as having one outside all blocks.
    fn names(&self, ir: &Ir, tree: &BlockTree, everywhere: &[Value]) -> HashMap<Value, [usize; 2]> {
        let number = |&value: &Value| Some((tree.nodes.get(&value.block(ir)?)?.span.start, value));
        let mut named: Vec<_> = everywhere
            .iter()
            .map(|&it| (0, it))
            .chain(self.sources.keys().filter_map(number))
            .collect();
        named.sort_unstable_by_key(|it| it.0);
        let (least, greatest) = (self.spread(named.iter()), self.spread(named.iter().rev()));
        least.into_iter().map(|(value, number)| (value, [number, greatest[&value]])).collect()
    }

    /// Gives each buffer the number of the first of `named` that can be a name for it.
    fn spread<'a>(&self, named: impl Iterator<Item = &'a (usize, Value)>) -> HashMap<Value, usize> {
        let (mut numbers, mut pending) = (HashMap::new(), Vec::new());
        for &(number, name) in named {
            pending.push(name);
            while let Some(value) = pending.pop() {
                if numbers.try_insert(value, number).is_ok() {
                    pending.extend(self.sources.get(&value).into_iter().flatten());
                }
            }
        }
        numbers
    }
}
