//! Finding the reductions that all threads of a workgroup reach together, or none does.

use hashbrown::HashSet;
use tessir_dialect::{gpu, memref, scf};
use tessir_engine::interfaces::RegionBranch;
use tessir_engine::{Ir, Op, Value};

/// Marks each `gpu.all_reduce` in `kernel` as `uniform`, unless threads may part on the way to it.
pub(super) fn mark_uniform_reductions(ir: &mut Ir, kernel: gpu::Func) {
    let reductions = kernel.walk(ir).filter_map(|op| op.cast::<gpu::AllReduce>(ir));
    let reductions: Vec<_> = reductions.filter(|op| !op.uniform(ir)).collect();
    if reductions.is_empty() || kernel.body(ir).single_block(ir).is_none() {
        return;
    }
    let divergence = Divergence::of(ir, kernel);
    for op in reductions {
        if !op.ancestors(ir).any(|it| divergence.branches.contains(&it)) {
            op.set_uniform(ir, true);
        }
    }
}

/// What may differ between the threads of a workgroup.
#[derive(Default)]
struct Divergence {
    values: HashSet<Value>,
    /// The ops whose regions only some threads may run.
    branches: HashSet<Op>,
    /// The values whose users have not been looked at.
    pending: Vec<Value>,
}

impl Divergence {
    fn of(ir: &Ir, kernel: gpu::Func) -> Self {
        let mut divergence = Self::default();
        divergence.add(kernel.private_attributions(ir));
        for op in kernel.walk(ir).filter(|&op| is_source(op, ir)) {
            divergence.add(op.results(ir));
        }
        while let Some(value) = divergence.pending.pop() {
            for it in value.uses(ir) {
                divergence.follow(ir, it.op, it.position);
            }
        }
        divergence
    }

    fn add(&mut self, values: impl IntoIterator<Item = Value>) {
        for value in values {
            if self.values.insert(value) {
                self.pending.push(value);
            }
        }
    }

    /// Notes what follows if the operand of `user` at `position` differs.
    fn follow(&mut self, ir: &Ir, user: Op, position: usize) {
        let is_exit = user.is::<scf::Yield>(ir) || user.is::<scf::Condition>(ir);
        let owner = if is_exit { user.parent(ir).expect("it ends a region") } else { user };
        let Some(branch) = owner.interface::<RegionBranch>(ir) else {
            if !user.is::<gpu::AllReduce>(ir) {
                self.add(user.results(ir));
            }
            return;
        };
        let mut is_passed_on = false;
        branch.for_each_edge(owner, ir, |from, edge| {
            let passed = edge.operands.positions();
            if from == user && passed.contains(&position) {
                is_passed_on = true;
                self.add(edge.inputs.get(position - passed.start));
            }
        });
        // Any other operand decides where control goes.
        if !is_passed_on && self.branches.insert(owner) {
            self.add(owner.results(ir).chain(owner.regions(ir).flat_map(|it| it.arguments(ir))));
        }
    }
}

/// Whether `op` can give threads different results for the same operands. A load from memory that
/// they share cannot, since a race has no meaning.
fn is_source(op: Op, ir: &Ir) -> bool {
    let is_id = op.is::<gpu::ThreadId>(ir)
        || op.is::<gpu::GlobalId>(ir)
        || op.is::<gpu::LaneId>(ir)
        || op.is::<gpu::SubgroupId>(ir);
    let is_opaque = op.region_count(ir) == 0 && (op.is_convergent(ir) || op.effects(ir).writes);
    is_id || is_opaque || op.is::<memref::Allocation>(ir) || op.is::<memref::GenericAtomicRmw>(ir)
}
