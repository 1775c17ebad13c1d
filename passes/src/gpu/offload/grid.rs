//! Replacing a parallel loop of the host with a launch.

use tessir_dialect::Mixed::{self, Dynamic, Static};
use tessir_dialect::gpu::{Launch, LaunchArgument};
use tessir_dialect::memref;
use tessir_dialect::scf::{self, Parallel, block_of, terminator_of};
use tessir_engine::{Builder, Effects, InsertPoint, Ir, Op, Type, Types, Values};

use super::iterations::{Iterations, mappings};
use super::reduction::{self, Workgroup};
use super::{index, team};

/// A subgroup of most GPUs.
pub const MIN_THREADS: i64 = 32;
/// What every Vulkan device allows in a workgroup.
pub const MAX_THREADS: i64 = 128;
/// What every Vulkan device allows along an axis of a grid.
pub const MAX_WORKGROUPS: i64 = 65535;
/// Enough to fill a large GPU, and few enough for the host to combine their results.
const MAX_REDUCING_WORKGROUPS: i64 = 1024;

/// The size of a workgroup for this many iterations.
pub fn threads_for(total: Mixed) -> i64 {
    match total {
        Static(total) => (total.clamp(MIN_THREADS, MAX_THREADS) as u64).next_power_of_two() as i64,
        Dynamic(_) => MAX_THREADS,
    }
}

/// Replaces an eligible loop in which there is no `scf.forall`.
pub fn launch(b: &mut Builder<'_>, op: Parallel) -> Launch {
    while merge_inner_loop(b, op).is_some() {}
    let total = Iterations::new(b, op).total;
    if !op.inits(b).is_empty() {
        return launch_reduction(b, op, total);
    }
    let plan = team::Plan::new(*op, b).filter(|it| it.pays);
    let size = plan.as_ref().map_or(threads_for(total), |it| it.size);
    let share = Static(if plan.is_some() { 1 } else { size });
    let count = workgroups_for(b, total, share, MAX_WORKGROUPS);
    let (workgroup, grid) = Grid::launch(b, count, size);

    let inner = &mut b.at(grid.inside);
    let mut first = index::mul(inner, grid.position, share);
    if plan.is_none() {
        first = index::add(inner, first, workgroup.thread(inner));
    }
    let stride = index::mul(inner, grid.size, share);
    Iterations::new(inner, op).run(inner, first, stride);
    b.erase(op);
    if let Some(plan) = plan {
        plan.apply(b, workgroup.launch);
    }
    workgroup.launch
}

/// Each workgroup writes what it has reduced to a buffer, and the host combines those.
fn launch_reduction(b: &mut Builder<'_>, op: Parallel, total: Mixed) -> Launch {
    let (size, inits) = (threads_for(total), op.inits(b).to_vec());
    let types: Types = inits.iter().map(|it| it.ty(b)).collect();
    let count = workgroups_for(b, total, Static(size), MAX_REDUCING_WORKGROUPS);
    let room = if let Static(count) = count { count.max(1) } else { MAX_REDUCING_WORKGROUPS };
    let mut buffers = Values::new();
    for &ty in &types {
        let ty = Type::memref(b, &[room], ty, None, None).expect("it holds numbers");
        buffers.push(memref::Alloc::build(b, ty, &[], &[]).memref(b));
    }
    let (workgroup, grid) = Grid::launch(b, count, size);

    let inner = &mut b.at(grid.inside);
    let (thread, iterations) = (workgroup.thread(inner), Iterations::new(inner, op));
    let start = index::mul(inner, grid.position, Static(size));
    let first = index::add(inner, start, thread);
    let stride = index::mul(inner, grid.size, Static(size));
    let own = iterations.run(inner, first, stride);
    let active = index::sub(inner, iterations.total, start);
    let all = workgroup.reduce(inner, op, &own, active);
    let leader = index::if_less(inner, thread, Static(1));
    reduction::store_each(&mut inner.at(leader), &all, &buffers, grid.position);

    let [lower, upper, step] = [Static(0), count, Static(1)].map(|it| it.to_value(b));
    let sum = scf::For::build(b, &types, lower, upper, step, &inits);
    let (body, arguments) = (sum.body(b), [&[Type::INDEX], &types[..]].concat());
    let end = InsertPoint::End(b.append_block_with(body, &arguments));
    let (position, so_far) = (Dynamic(sum.variable(b)), sum.carried(b).to_vec());
    let inner = &mut b.at(end);
    let next = reduction::load_each(inner, &buffers, position);
    let combined = reduction::combine(inner, op, &so_far, &next);
    scf::Yield::build(inner, &combined);
    for buffer in buffers {
        memref::Dealloc::build(b, buffer);
    }
    b.replace_with(op, sum);
    workgroup.launch
}

/// How many workgroups get an iteration, if each takes `share` at a time.
fn workgroups_for(b: &mut Builder<'_>, total: Mixed, share: Mixed, most: i64) -> Mixed {
    let count = index::ceil_div(b, total, share);
    index::min(b, count, Static(most))
}

/// A row of workgroups, as one of them sees it.
pub struct Grid {
    /// Where the ops of the kernel go.
    pub inside: InsertPoint,
    pub position: Mixed,
    pub size: Mixed,
}

impl Grid {
    /// Launches `count` workgroups, or one if that is 0.
    pub fn launch(b: &mut Builder<'_>, count: Mixed, threads: i64) -> (Workgroup, Self) {
        let count = index::max(b, count, Static(1));
        let [x, one, size] = [count, Static(1), Static(threads)].map(|it| it.to_value(b));
        let launch = Launch::with_sizes(b, [x, one, one], [size, one, one]);
        let argument = |kind| Dynamic(launch.arguments(b, kind)[0]);
        let grid = Self {
            inside: InsertPoint::Before(terminator_of(launch.body(b), b)),
            position: if count == Static(1) {
                Static(0)
            } else {
                argument(LaunchArgument::BlockId)
            },
            size: if let Static(_) = count { count } else { argument(LaunchArgument::GridSize) },
        };
        (Workgroup { launch, size: threads }, grid)
    }
}

/// Makes one loop of `op` and the loop in it, if that has the same bounds in each iteration and all
/// other ops only compute values.
fn merge_inner_loop(ir: &mut Ir, op: Parallel) -> Option<()> {
    let (body, exit) = (op.body(ir), terminator_of::<Op>(op.body(ir), ir));
    let inner = exit.previous(ir)?.cast::<Parallel>(ir)?;
    let before: Vec<Op> = body.ops(ir).take_while(|&it| it != *inner).collect();
    let is_plain = |it: Parallel| it.inits(ir).is_empty() && mappings(*it, ir).next().is_none();
    let only_computes = |it: &Op| it.region_count(ir) == 0 && it.effects(ir) == Effects::NONE;
    if !is_plain(op)
        || !is_plain(inner)
        || !before.iter().all(only_computes)
        || team::is_needed(*op, ir)
    {
        return None;
    }
    for other in before {
        if other.is_speculatable(ir) && other.operands(ir).all(|it| it.region(ir) != Some(body)) {
            ir.move_op(other, InsertPoint::Before(*op));
        }
    }
    if inner.operands(ir).any(|it| it.region(ir) == Some(body)) {
        return None;
    }
    let loops: Vec<_> = op.dimensions(ir).chain(inner.dimensions(ir)).collect();
    let (block, inner_body, location) = (block_of(body, ir), inner.body(ir), inner.location(ir));
    let rank = inner.steps(ir).len();
    let variables: Values =
        (0..rank).map(|_| ir.add_argument(block, Type::INDEX, location)).collect();
    ir.erase_op(terminator_of::<Op>(inner_body, ir));
    ir.inline_block(block_of(inner_body, ir), InsertPoint::Before(exit), &variables);
    ir.erase_op(inner);
    op.set_dimensions(ir, &loops);
    Some(())
}
