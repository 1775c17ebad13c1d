//! Where control can go within each op. See [`RegionBranch`](tessir_engine::interfaces::RegionBranch).

use smallvec::smallvec;
use tessir_engine::interfaces::{RegionEdge, RegionEdges};
use tessir_engine::{Flags, Folder, Ir, Op, OpView, Region, Value};

use super::{Condition, For, If, IndexSwitch, While};

/// The edges of an op that runs one of `regions` and then ends. An empty region is skipped.
fn run_one<'a>(
    ir: &'a Ir,
    op: Op,
    from: Op,
    regions: impl IntoIterator<Item = Region>,
) -> RegionEdges<'a> {
    let mut edges = RegionEdges::new();
    if from == op {
        let targets = regions.into_iter().map(|it| (!it.is_empty(ir)).then_some(it));
        targets.for_each(|to| edges.push(RegionEdge::bare(ir, op, to)));
    } else if from.has(ir, Flags::RETURN_LIKE) {
        edges.push(RegionEdge::out_of(ir, op, from.operands(ir)));
    }
    edges
}

fn truth(ir: &Folder<'_>, condition: Value) -> Option<bool> {
    ir.constant(condition)?.as_bool()
}

pub(super) fn of_if<'a>(op: Op, from: Op, ir: &'a Folder<'_>) -> RegionEdges<'a> {
    match truth(ir, If::wrap(op).condition(ir)) {
        Some(holds) => run_one(ir, op, from, [op.region(ir, usize::from(!holds))]),
        None => run_one(ir, op, from, op.regions(ir)),
    }
}

pub(super) fn of_index_switch<'a>(op: Op, from: Op, ir: &'a Folder<'_>) -> RegionEdges<'a> {
    let switch = IndexSwitch::wrap(op);
    match (from == op).then(|| ir.constant(switch.flag(ir))?.as_i64(ir)).flatten() {
        Some(flag) => run_one(ir, op, from, [switch.region_for(ir, flag)]),
        None => run_one(ir, op, from, op.regions(ir)),
    }
}

pub(super) fn of_execute_region<'a>(op: Op, from: Op, ir: &'a Folder<'_>) -> RegionEdges<'a> {
    run_one(ir, op, from, op.regions(ir))
}

pub(super) fn of_for<'a>(op: Op, from: Op, ir: &'a Folder<'_>) -> RegionEdges<'a> {
    let this = For::wrap(op);
    let operands = if from == op { this.inits(ir) } else { from.operands(ir) };
    let trip = RegionEdge {
        to: Some(this.body(ir)),
        operands: operands.clone(),
        inputs: this.carried(ir),
    };
    RegionEdges::from_buf([trip, RegionEdge::out_of(ir, op, operands)])
}

pub(super) fn of_while<'a>(op: Op, from: Op, ir: &'a Folder<'_>) -> RegionEdges<'a> {
    let this = While::wrap(op);
    let Some(test) = from.cast::<Condition>(ir) else {
        return smallvec![RegionEdge::into_region(ir, this.before(ir), from.operands(ir))];
    };
    let end = RegionEdge::out_of(ir, op, test.values(ir));
    let go_on = RegionEdge::into_region(ir, this.after(ir), test.values(ir));
    match truth(ir, test.condition(ir)) {
        Some(holds) => smallvec![if holds { go_on } else { end }],
        None => RegionEdges::from_buf([end, go_on]),
    }
}

/// The trips of a parallel loop pass nothing on: its results are combined from all of them.
pub(super) fn of_parallel_loop<'a>(op: Op, _: Op, ir: &'a Folder<'_>) -> RegionEdges<'a> {
    RegionEdges::from_buf([Some(op.region(ir, 0)), None].map(|to| RegionEdge::bare(ir, op, to)))
}
