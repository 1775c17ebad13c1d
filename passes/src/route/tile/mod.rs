//! `gpu-tile-linalg`: turns the structured ops on buffers into launches and parallel loops.
//!
//! Each op is a [`nest`] of loops, and neighbours form a [`group`]. A [`plan`] gives each [`point`] of
//! a group to one of many [`threads`], or to one of some [`teams`] of them, or to one of the [`tiles`]
//! of a [`contraction`].

mod combiner;
mod contraction;
mod group;
mod nest;
mod plan;
mod point;
mod teams;
mod threads;
mod tiles;
mod workgroups;

use hashbrown::HashSet;
use tessir_dialect::linalg::{self, StructuredOp, build_named};
use tessir_dialect::{gpu, memref, scf};
use tessir_engine::{Block, Builder, Effects, Ir, Op, PassContext, PassDef};

use self::group::Group;
use self::nest::Nest;
use self::plan::{Limits, Plan};
use self::point::Work;
use super::buffers::erase_if_unused;
use super::code::parallel;
use crate::linalg::{Loops, lower_to_loops};

/// Replaces each structured op on buffers. The host's copies become kernels too, so
/// that the data stays on the device.
pub static GPU_TILE_LINALG: PassDef = PassDef {
    title: "GpuTileLinalg",
    is_divisible: true,
    options: super::LIMITS,
    ..PassDef::new(
        "gpu-tile-linalg",
        "Turn linalg ops on buffers into launches and parallel loops",
        |options| {
            let limits = super::limits_of(options)?;
            Ok(Box::new(move |_, ir: &mut Ir, cx: &mut PassContext<'_>| {
                tile(ir, cx, &limits);
                Ok(())
            }))
        },
    )
};

fn tile(ir: &mut Ir, cx: &PassContext<'_>, limits: &Limits) {
    let is_on_host = |op: &Op| !op.ancestors(ir).any(|it| is_parallel(it, ir));
    let is_work = |op: &Op| op.is::<memref::CopyOp>(ir) || on_buffers(*op, ir).is_some();
    let (host, device): (Vec<Op>, Vec<Op>) = cx.walk(ir).filter(is_work).partition(is_on_host);
    for &op in device.iter().rev() {
        if let Some(op) = on_buffers(op, ir) {
            lower_to_loops(&mut Builder::before(ir, *op), op, Loops::Parallel);
        }
    }
    let mut seen = HashSet::new();
    let blocks: Vec<Block> =
        host.iter().filter_map(|it| it.block(ir)).filter(|&it| seen.insert(it)).collect();
    for op in host {
        if let Some(copy) = op.cast(ir) {
            structure_copy(ir, copy);
        }
    }
    for block in blocks {
        tile_block(ir, block, limits);
    }
}

fn on_buffers(op: Op, ir: &Ir) -> Option<StructuredOp> {
    StructuredOp::of(op, ir).filter(|it| it.has_buffers(ir) && it.results(ir).is_empty())
}

/// Whether the ops in `op` are already the work of a device's threads.
fn is_parallel(op: Op, ir: &Ir) -> bool {
    op.is::<gpu::Launch>(ir)
        || op.is::<scf::Parallel>(ir)
        || op.is::<scf::Forall>(ir)
        || op.is::<gpu::Module>(ir)
        || StructuredOp::of(op, ir).is_some()
}

fn structure_copy(ir: &mut Ir, op: memref::CopyOp) -> Option<()> {
    let (source, target) = (op.source(ir), op.target(ir));
    source.ty(ir).shape(ir).zip(target.ty(ir).shape(ir))?;
    let b = &mut Builder::before(ir, *op);
    build_named::<linalg::CopyOp>(b, &[source], target).ok()?;
    b.erase(op);
    Some(())
}

fn tile_block(ir: &mut Ir, block: Block, limits: &Limits) {
    // Only the groups from `open` on have nothing with an effect between them.
    let (mut groups, mut open, mut irregular) = (Vec::<Group>::new(), 0, Vec::new());
    for op in block.ops(ir) {
        let structured = on_buffers(op, ir);
        let Some(nest) = structured.and_then(|it| Nest::of(it, ir)) else {
            if (Effects { allocates: false, ..op.effects(ir) }) != Effects::NONE {
                open = groups.len();
            }
            irregular.extend(structured);
            continue;
        };
        let mut group = Group::of(nest, ir);
        while let Some(both) = groups[open..].last().and_then(|it| it.followed_by(&group, ir))
            && Plan::of(&both, ir, limits).is_some()
        {
            groups.pop();
            group = both;
        }
        groups.push(group);
    }
    for group in groups {
        launch(ir, &group, limits);
    }
    for op in irregular {
        // Its iterations may depend on their order, so one thread runs them all.
        let (inside, _) = parallel(&mut Builder::before(ir, *op), &[]);
        ir.move_op(*op, inside);
        lower_to_loops(&mut Builder::before(ir, *op), op, Loops::Sequential);
    }
}

fn launch(ir: &mut Ir, group: &Group, limits: &Limits) {
    let ops: Vec<Op> = group.stages.iter().map(|it| *it.nest.op).collect();
    let plan =
        Plan::of(group, ir, limits).expect("each group has been checked, and any op has one");
    let b = &mut Builder::before(ir, ops[ops.len() - 1]);
    b.location = group.loops().next().map_or(b.location, |it| it.nest.op.location(b));
    let work = Work::new(b, group);
    match plan {
        Plan::Threads => threads::launch(b, &work),
        Plan::Teams(plan) => teams::launch(b, &work, plan, limits),
        Plan::Tiles(plan, product) => tiles::launch(b, &work, &product, plan, limits),
    }
    ir.erase_ops(&ops);
    for access in group.stages.iter().flat_map(|it| &it.accesses) {
        erase_if_unused(ir, access.buffer);
    }
}
