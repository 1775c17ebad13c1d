//! Combining what the threads of a workgroup have reduced.
//!
//! A reduction is any region, so no neutral element is known. Instead, the threads that have a value
//! are the first ones, and a thread combines its value only with that of another such thread.

use tessir_dialect::Mixed::{self, Dynamic, Static};
use tessir_dialect::scf::{self, Parallel, Reduce, terminator_of};
use tessir_dialect::{gpu, memref};
use tessir_engine::{Builder, Effects, Enum, Ir, Mapping, Op, Type, Value, Values};

use super::index;
use crate::gpu::sink::captures;

/// Whether threads can pass the values of the loop's reductions to each other, and combine them
/// outside an iteration.
pub fn can_share(op: Parallel, ir: &Ir) -> bool {
    let (body, exit) = (op.body(ir), terminator_of::<Op>(op.body(ir), ir));
    let is_number = |ty: Type| ty == Type::INDEX || ty.is_integer(ir) || ty.is_float(ir);
    op.inits(ir).is_empty()
        || op.inits(ir).types().all(|ty| is_number(ty) || ty.is_vector(ir))
            && exit.effects(ir) == Effects::NONE
            && captures(exit, ir).iter().all(|it| it.region(ir) != Some(body))
}

/// Applies each reduction of the loop to a pair of values.
pub fn combine(b: &mut Builder<'_>, op: Parallel, lhs: &[Value], rhs: &[Value]) -> Values {
    let (exit, point) = (terminator_of::<Reduce>(op.body(b), b), b.point);
    let (mut mapping, mut results) = (Mapping::default(), Values::new());
    for (position, (&lhs, &rhs)) in lhs.iter().zip(rhs).enumerate() {
        let region = exit.region(b, position);
        for (argument, value) in region.arguments(b).zip([lhs, rhs]) {
            mapping.map_value(argument, value);
        }
        let last = terminator_of::<scf::ReduceReturn>(region, b);
        for op in region.ops(b).filter(|&it| it != *last).collect::<Vec<_>>() {
            b.clone_op(op, point, &mut mapping);
        }
        results.push(mapping.value(last.value(b)));
    }
    results
}

/// The element at `position` of each buffer.
pub fn load_each(b: &mut Builder<'_>, buffers: &[Value], position: Mixed) -> Values {
    let position = [position.to_value(b)];
    buffers.iter().map(|&it| memref::Load::build(b, it, &position).result(b)).collect()
}

/// Sets the element at `position` of each buffer.
pub fn store_each(b: &mut Builder<'_>, values: &[Value], buffers: &[Value], position: Mixed) {
    let position = [position.to_value(b)];
    for (&value, &buffer) in values.iter().zip(buffers) {
        memref::Store::build(b, value, buffer, &position);
    }
}

/// The threads of a launch's workgroup, all of which get to the ops that are made for it.
#[derive(Clone, Copy)]
pub struct Workgroup {
    pub launch: gpu::Launch,
    pub size: i64,
}

impl Workgroup {
    /// The position of a thread.
    pub fn thread(self, ir: &Ir) -> Mixed {
        Dynamic(self.launch.arguments(ir, gpu::LaunchArgument::ThreadId)[0])
    }

    /// Combines the `values` of the first `active` threads in a tree, and gives the results to all.
    pub fn reduce(
        self,
        b: &mut Builder<'_>,
        op: Parallel,
        values: &[Value],
        active: Mixed,
    ) -> Values {
        let (thread, space) = (self.thread(b), gpu::AddressSpace::Workgroup.to_attr(b));
        let mut slots = Values::new();
        for value in values {
            let ty = Type::memref(b, &[self.size], value.ty(b), None, Some(space));
            slots.push(self.launch.add_workgroup_attribution(b, ty.expect("it holds numbers")));
        }
        store_each(b, values, &slots, thread);
        gpu::Barrier::build(b);
        for level in (0..(self.size as u64).next_power_of_two().ilog2()).rev() {
            let distance = Static(1 << level);
            let partners = index::sub(b, active, distance);
            let pairs = index::min(b, partners, distance);
            if matches!(pairs, Static(..=0)) {
                continue;
            }
            let inside = index::if_less(b, thread, pairs);
            let inner = &mut b.at(inside);
            let partner = index::add(inner, thread, distance);
            let [own, other] = [thread, partner].map(|it| load_each(inner, &slots, it));
            let combined = combine(inner, op, &own, &other);
            store_each(inner, &combined, &slots, thread);
            gpu::Barrier::build(b);
        }
        let results = load_each(b, &slots, Static(0));
        // The slots are written again if this is in a loop.
        gpu::Barrier::build(b);
        results
    }
}
