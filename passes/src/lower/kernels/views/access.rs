//! Sending loads, stores and atomics to the buffers that their views are of.

use tessir_dialect::arith::{self, IntPredicate};
use tessir_dialect::memref::{self, AtomicKind};
use tessir_dialect::{Mixed, gpu, scf, ub, vector};
use tessir_engine::{Builder, InsertPoint, Ir, Mapping, Op, Result, Type, Types, Values};

use super::Flattener;
use super::buffers::storable;
use super::layout::{Extents, View};
use super::units::Units;
use crate::gpu::index;
use crate::lower::Environment;
use crate::lower::memref::{has_float_addition, memref_operand};
use crate::lower::types::element_bits;

/// The most bits in an element, so that a short text cannot ask for all memory.
const MAX_ELEMENT_BITS: u64 = 1 << 22;

/// If `op` reaches elements: the position of its memref among its operands. The indices follow.
pub(super) fn memref_position(op: Op, ir: &Ir) -> Option<usize> {
    if op.is::<memref::GenericAtomicRmw>(ir) || op.is::<gpu::MmaLoad>(ir) {
        Some(0)
    } else if op.is::<gpu::MmaStore>(ir) {
        Some(1)
    } else {
        memref_operand(op, ir)
    }
}

/// What a buffer is best an array of, for the access `op` to a view of `element`s.
pub(super) fn unit_for(op: Op, ir: &Ir, element: Type, env: &Environment) -> Type {
    // Only integers can be compared and exchanged.
    let exchanges = match op.cast::<memref::AtomicRmw>(ir) {
        Some(op) => op.kind(ir) != AtomicKind::AddF || !has_float_addition(env, element),
        None => op.is::<memref::GenericAtomicRmw>(ir),
    };
    match element.as_float(ir) {
        Some(kind) if exchanges => Type::integer(ir, kind.width()),
        _ => storable(ir, element),
    }
}

impl Flattener {
    pub(super) fn rewrite_access(
        &self,
        b: &mut Builder<'_>,
        op: Op,
        position: usize,
        view: &View,
    ) -> Result {
        let indices: Extents = op.operands(b).skip(position + 1).map(Mixed::Dynamic).collect();
        op.require(b, indices.len() == view.sizes.len(), "needs an index for each dimension")?;
        let has_size = (1..=MAX_ELEMENT_BITS).contains(&element_bits(b, view.element, &self.env));
        op.require(b, has_size, "reaches elements that are no numbers, or are too large")?;
        let index = view.position(b, &indices);
        let redirect = |ir: &mut Ir, op: Op, number: usize| {
            let buffer = &self.origins.buffers[number];
            let units = Units { buffer: buffer.value, unit: buffer.unit(ir), env: &self.env };
            redirect(&mut Builder::before(ir, op), op, position, view, index, &units)
        };

        let (candidates, types) =
            (self.origins.candidates(view), Types::from_iter(op.results(b).types()));
        let Some((&last, others)) = candidates.split_last() else {
            let poison: Values =
                types.iter().map(|&ty| ub::Poison::build(b, ty).result(b)).collect();
            b.replace(op, &poison);
            return Ok(());
        };
        // Each turn puts a copy in one arm of a branch, and the op in the other.
        for &number in others {
            let b = &mut Builder::before(b, op);
            let [chosen, own] =
                [view.buffer, Mixed::Static(number as i64)].map(|it| it.to_value(b));
            let is_chosen = arith::CmpI::build(b, chosen, own, IntPredicate::Eq).result(b);
            let branch = scf::If::build(b, &types, is_chosen);
            for position in 0..types.len() {
                let (old, new) = (op.result(b, position), branch.result(b, position));
                b.replace_uses(old, new);
            }
            let regions = [branch.then_region(b), branch.else_region(b)];
            let [then, otherwise] = regions.map(|it| InsertPoint::End(b.append_block(it)));
            let copy = b.clone_op(op, then, &mut Mapping::default());
            b.move_op(op, otherwise);
            for (access, end) in [(copy, then), (op, otherwise)] {
                let results = access.results(b).to_vec();
                scf::Yield::build(&mut b.at(end), &results);
            }
            redirect(b, copy, number)?;
        }
        redirect(b, op, last)
    }
}

/// Makes `op` reach the element at `index` in the memory of `view`, which is in `units`.
fn redirect(
    b: &mut Builder<'_>,
    op: Op,
    position: usize,
    view: &View,
    index: Mixed,
    units: &Units<'_>,
) -> Result {
    let (count, bits) =
        (units.count_in(b, view.element), element_bits(b, units.unit, units.env) as i64);
    if view.start.constant(b).is_some_and(|bytes| bytes.wrapping_mul(8) % bits != 0) {
        return Err(op.error(b, "reaches a view whose shift is no multiple of its elements' size"));
    }
    let start = if bits < 8 {
        index::mul(b, view.start, Mixed::Static(8 / bits))
    } else {
        index::div(b, view.start, Mixed::Static(bits / 8))
    };
    let distance = index::mul(b, index, Mixed::Static(count));
    let first = index::add(b, start, distance);
    let aim = |b: &mut Builder<'_>| {
        let mut operands = op.operands(b).to_vec();
        operands.drain(position..=position + view.sizes.len());
        operands.insert_from_slice(position, &[units.buffer, first.to_value(b)]);
        b.set_operands(op, &operands);
    };

    let scalar = view.element.element_or_self(b);
    let has_bits = scalar == Type::INDEX || scalar.is_signless_integer(b) || scalar.is_float(b);
    if view.element == units.unit {
        aim(b);
    } else if let Some(load) = op.cast::<gpu::MmaLoad>(b) {
        aim(b);
        let stride = load.lead_dimension(b).saturating_mul(count);
        load.set_lead_dimension(b, stride);
    } else if let Some(store) = op.cast::<gpu::MmaStore>(b) {
        aim(b);
        let stride = store.lead_dimension(b).saturating_mul(count);
        store.set_lead_dimension(b, stride);
    } else if !has_bits && scalar != units.unit {
        let scalar = scalar.display(b);
        return Err(
            op.error(b, format!("reaches memory as '{scalar}' that is reached as other types too"))
        );
    } else if op.is::<memref::Load>(b) || op.is::<vector::Load>(b) {
        let value = units.load(b, op.result(b, 0).ty(b), first);
        b.replace(op, &[value]);
    } else if op.is::<memref::Store>(b) || op.is::<vector::Store>(b) {
        units.store(b, op.operand(b, 0), first);
        b.erase(op);
    } else if count == 1 {
        units.update(b, op, first);
    } else {
        return Err(
            op.error(b, "cannot be atomic, since its memory is reached as a narrower type too")
        );
    }
    Ok(())
}
