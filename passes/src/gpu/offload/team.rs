//! Giving each iteration of a loop to a whole workgroup, whose threads share the loops in it.
//!
//! All threads run the rest of the body, and so compute the same values and take the same branches.
//! Only the first makes its writes. Barriers keep each write apart from the accesses around it.

use tessir_dialect::Mixed::{self, Static};
use tessir_dialect::{arith, gpu, memref, scf};
use tessir_engine::{Builder, Flags, InsertPoint, Ir, Op, Values};

use super::eligibility::is_shared;
use super::grid::{MAX_THREADS, MIN_THREADS, threads_for};
use super::index;
use super::iterations::{Iterations, mappings, static_total};
use super::reduction::{self, Workgroup};

/// Whether `op` is one that the threads of a workgroup or a subgroup run together.
pub fn is_collective(op: Op, ir: &Ir) -> bool {
    op.has(ir, Flags::CONVERGENT) || op.is::<gpu::Yield>(ir)
}

fn allocates_shared(op: Op, ir: &Ir) -> bool {
    op.cast::<memref::Allocation>(ir).is_some_and(|it| is_shared(ir, it.memref(ir).ty(ir)))
}

/// Whether an iteration of the loop means something only as the work of a workgroup.
pub fn is_needed(op: Op, ir: &Ir) -> bool {
    op.walk(ir).any(|it| is_collective(it, ir) || allocates_shared(it, ir))
}

/// How a workgroup runs the body of a loop.
pub struct Plan {
    /// How many threads it has.
    pub size: i64,
    /// Whether there is enough work for them.
    pub pays: bool,
    /// The loops that they share.
    shared: Vec<Op>,
    /// The other ops that write.
    writes: Vec<Op>,
    needs_barriers: bool,
}

impl Plan {
    /// The plan for an `scf.parallel` or an `scf.forall`, if it has one.
    pub fn new(op: Op, ir: &Ir) -> Option<Self> {
        let is_for_threads = mappings(op, ir).any(|it| !it.is_block);
        if !op.results(ir).is_empty() || is_for_threads {
            return None;
        }
        let (mut shared, mut writes, mut accesses) = (Vec::new(), Vec::new(), 0);
        let mut walk = op.region(ir, 0).walk(ir);
        while let Some(inner) = walk.next() {
            if inner.is::<scf::If>(ir) {
                continue;
            }
            if inner.is::<scf::For>(ir) {
                // Each access in it follows itself.
                accesses += 1;
                continue;
            }
            walk.skip_regions();
            let effects = inner.effects(ir);
            if inner.is::<gpu::Barrier>(ir)
                || inner.is::<memref::Dealloc>(ir)
                || allocates_shared(inner, ir)
            {
                continue;
            }
            accesses += usize::from(effects.reads || effects.writes);
            if inner.is::<scf::Forall>(ir)
                || inner.cast(ir).is_some_and(|it| reduction::can_share(it, ir))
            {
                shared.push(inner);
            } else if is_collective(inner, ir) || is_needed(inner, ir) {
                return None;
            } else if effects.writes && inner.results(ir).is_empty() && inner.next(ir).is_some() {
                writes.push(inner);
            } else if effects.writes || effects.allocates {
                return None;
            }
        }
        let (size, has_work) = size_for(&shared, ir)?;
        let is_asked_for = mappings(op, ir).any(|it| it.is_block) && !shared.is_empty();
        let pays = has_work || is_asked_for || is_needed(op, ir);
        Some(Self { size, pays, shared, writes, needs_barriers: accesses > 1 })
    }

    /// Divides the work, once the body is in the launch and each loop is an `scf.parallel`.
    pub fn apply(self, ir: &mut Ir, launch: gpu::Launch) {
        let workgroup = Workgroup { launch, size: self.size };
        for &op in self.shared.iter().chain(&self.writes) {
            if self.needs_barriers && op.effects(ir).writes {
                let b = &mut Builder::before(ir, op);
                if !op.previous(b).is_some_and(|it| it.is::<gpu::Barrier>(b)) {
                    gpu::Barrier::build(b);
                }
                if !op.next(b).is_some_and(|it| it.is::<gpu::Barrier>(b)) {
                    gpu::Barrier::build(&mut b.at(InsertPoint::After(op)));
                }
            }
        }
        for op in self.writes {
            let thread = workgroup.thread(ir);
            let inside = index::if_less(&mut Builder::before(ir, op), thread, Static(1));
            ir.move_op(op, inside);
        }
        for op in self.shared {
            let op: scf::Parallel = op.cast(ir).expect("each loop has become one");
            share(&mut Builder::before(ir, *op), op, workgroup);
        }
    }
}

/// The size of a workgroup for these loops, and whether one of them keeps many threads busy.
fn size_for(shared: &[Op], ir: &Ir) -> Option<(i64, bool)> {
    if shared.iter().any(|op| op.walk(ir).any(|it| allocates_shared(it, ir))) {
        return None;
    }
    // Iterations that work together must all run at once.
    let mut sizes = shared.iter().filter(|&&it| is_needed(it, ir)).map(|&it| static_total(it, ir));
    if let Some(size) = sizes.next() {
        let size = size.filter(|&it| it > 0 && sizes.all(|other| other == size))?;
        return Some((size, true));
    }
    let totals = shared.iter().map(|&it| static_total(it, ir).unwrap_or(MAX_THREADS));
    let most = totals.max().unwrap_or(0);
    Some((threads_for(Static(most)), most >= MIN_THREADS))
}

fn share(b: &mut Builder<'_>, op: scf::Parallel, workgroup: Workgroup) {
    let (iterations, thread) = (Iterations::new(b, op), workgroup.thread(b));
    let own = iterations.run(b, thread, Static(workgroup.size));
    let mut results: Values = op.inits(b).to_vec();
    if !own.is_empty() {
        let active = index::min(b, iterations.total, Static(workgroup.size));
        let all = workgroup.reduce(b, op, &own, active);
        let combined = reduction::combine(b, op, &results, &all);
        if matches!(active, Mixed::Static(1..)) {
            results = combined;
        } else {
            let has_any = index::is_less(b, Static(0), active);
            for (result, combined) in results.iter_mut().zip(combined) {
                *result = arith::Select::build(b, has_any, combined, *result).result(b);
            }
        }
    }
    b.replace(op, &results);
}
