//! Sending loads, stores and atomics to the buffers that their views are of.

use tessir_dialect::arith::{self, IntPredicate};
use tessir_dialect::memref::{self, AtomicKind};
use tessir_dialect::{Mixed, scf, ub, vector};
use tessir_engine::{
    Attr, Builder, InsertPoint, Ir, Mapping, Op, Result, Type, Types, Value, Values,
};

use super::Flattener;
use super::buffers::{element_bits, storable};
use super::layout::{Arithmetic, Extents, View};
use crate::lower::memref::memref_operand;
use crate::lower::{Emit, Environment};

/// If `op` reaches elements: the position of its memref among its operands. The indices follow.
pub(super) fn memref_position(op: Op, ir: &Ir) -> Option<usize> {
    memref_operand(op, ir)
}

/// What a buffer is best an array of, for the access `op` to its view `memref`.
pub(super) fn unit_for(op: Op, ir: &Ir, memref: Value, _env: &Environment) -> Type {
    let element = memref.ty(ir).element_or_self(ir);
    // Only integers can be compared and exchanged.
    let is_exchange =
        op.cast::<memref::AtomicRmw>(ir).is_some_and(|it| it.kind(ir) == AtomicKind::Assign);
    match element.as_float(ir) {
        Some(kind) if is_exchange => Type::integer(ir, kind.width()),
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
        let indices = op.operands(b).skip(position + 1).take(view.sizes.len());
        let indices: Extents = indices.map(Mixed::Dynamic).collect();
        let index = view.position(b, &indices);
        let index = b.plus(view.start, index);
        let redirect = |ir: &mut Ir, op: Op, number: usize| {
            let buffer = &self.origins.buffers[number];
            let array = Array { buffer: buffer.value, unit: buffer.unit(ir), env: &self.env };
            array.redirect(&mut Builder::before(ir, op), op, position, view, index)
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

/// A flattened buffer.
struct Array<'a> {
    buffer: Value,
    unit: Type,
    env: &'a Environment,
}

impl Array<'_> {
    /// Makes `op` reach the element of `view` that is the one at `index` of the whole buffer.
    fn redirect(
        &self,
        b: &mut Builder<'_>,
        op: Op,
        position: usize,
        view: &View,
        index: Mixed,
    ) -> Result {
        let first = b.times(index, Mixed::Static(self.units_in(b, view.element)));
        let aim = |b: &mut Builder<'_>| {
            let mut operands = op.operands(b).to_vec();
            operands.drain(position..=position + view.sizes.len());
            operands.insert_from_slice(position, &[self.buffer, first.to_value(b)]);
            b.set_operands(op, &operands);
        };
        let scalar = view.element.element_or_self(b);
        if view.element == self.unit {
            aim(b);
        } else if scalar != Type::INDEX
            && !scalar.is_signless_integer(b)
            && !scalar.is_float(b)
            && scalar != self.unit
        {
            let ty = scalar.display(b);
            return Err(
                op.error(b, format!("reaches memory as '{ty}' that is reached as other types too"))
            );
        } else if op.is::<memref::Load>(b) || op.is::<vector::Load>(b) {
            let value = self.load(b, op.result(b, 0).ty(b), first);
            b.replace(op, &[value]);
        } else if op.is::<memref::Store>(b) || op.is::<vector::Store>(b) {
            self.store(b, op.operand(b, 0), first);
            b.erase(op);
        } else if self.units_in(b, view.element) == 1 {
            aim(b);
            self.exchange_bits(b, op);
        } else {
            return Err(
                op.error(b, "cannot be atomic, since its memory is reached as a narrower type too")
            );
        }
        Ok(())
    }

    /// Makes an atomic exchange of floats one of their bits.
    fn exchange_bits(&self, b: &mut Builder<'_>, op: Op) {
        let (value, result) = (op.operand(b, 0), op.result(b, 0));
        let (ty, bits) = (value.ty(b), self.to_bits(b, value));
        b.set_operand(op, 0, bits);
        b.set_type(result, self.unit);
        b.point = InsertPoint::After(op);
        let old = self.from_bits(b, result, ty);
        let cast = old.defining_op(b).expect("it is a result");
        b.replace_uses(result, old);
        b.set_operand(cast, 0, result);
    }

    fn units_in(&self, ir: &Ir, ty: Type) -> i64 {
        (element_bits(ir, ty, self.env) / element_bits(ir, self.unit, self.env)) as i64
    }

    fn index(b: &mut Builder<'_>, first: Mixed, distance: i64) -> Value {
        b.plus(first, Mixed::Static(distance)).to_value(b)
    }

    /// The scalar or vector of type `ty` that starts at the unit `first`.
    fn load(&self, b: &mut Builder<'_>, ty: Type, first: Mixed) -> Value {
        let (scalar, mut lanes) = (ty.element_or_self(b), Values::new());
        let (count, bits) = (self.units_in(b, scalar), self.integer_for(b, scalar));
        for lane in 0..ty.element_count(b).unwrap_or(1) as i64 {
            let mut whole = None;
            for part in 0..count {
                let index = Self::index(b, first, lane * count + part);
                let mut value = memref::Load::build(b, self.buffer, &[index]).result(b);
                if count > 1 {
                    let (wide, amount) =
                        (b.emit::<arith::ExtUI>(bits, &[value]), self.shift(b, bits, part));
                    value = b.binary::<arith::ShLI>(wide, amount);
                }
                whole = Some(whole.map_or(value, |low| b.binary::<arith::OrI>(low, value)));
            }
            lanes.push(self.from_bits(b, whole.expect("a scalar has a unit"), scalar));
        }
        if ty == scalar { lanes[0] } else { vector::FromElements::build(b, ty, &lanes).dest(b) }
    }

    fn store(&self, b: &mut Builder<'_>, value: Value, first: Mixed) {
        let (ty, count) = (value.ty(b), self.units_in(b, value.ty(b).element_or_self(b)));
        let lanes = match ty.is_vector(b) {
            true => vector::ToElements::build(b, value).elements(b).to_vec(),
            false => Values::from_elem(value, 1),
        };
        for (lane, scalar) in (0..).zip(lanes) {
            let whole = self.to_bits(b, scalar);
            for part in 0..count {
                let mut value = whole;
                if count > 1 {
                    let amount = self.shift(b, whole.ty(b), part);
                    let low = b.binary::<arith::ShRUI>(whole, amount);
                    value = b.emit::<arith::TruncI>(self.unit, &[low]);
                }
                let index = Self::index(b, first, lane * count + part);
                memref::Store::build(b, value, self.buffer, &[index]);
            }
        }
    }

    /// How many bits come before the unit `part` of an integer of type `ty`.
    fn shift(&self, b: &mut Builder<'_>, ty: Type, part: i64) -> Value {
        let amount = Attr::int(b, ty, part * element_bits(b, self.unit, self.env) as i64);
        arith::Constant::build(b, amount).result(b)
    }

    /// What the units of a `scalar` make together.
    fn integer_for(&self, ir: &Ir, scalar: Type) -> Type {
        if scalar == self.unit {
            scalar
        } else {
            Type::integer(ir, element_bits(ir, scalar, self.env) as u32)
        }
    }

    fn to_bits(&self, b: &mut Builder<'_>, scalar: Value) -> Value {
        let bits = self.integer_for(b, scalar.ty(b));
        match scalar.ty(b) {
            ty if ty == bits => scalar,
            Type::I1 => b.emit::<arith::ExtUI>(bits, &[scalar]),
            Type::INDEX => b.emit::<arith::IndexCast>(bits, &[scalar]),
            _ => b.emit::<arith::Bitcast>(bits, &[scalar]),
        }
    }

    #[allow(clippy::wrong_self_convention, reason = "it is the inverse of `to_bits`")]
    fn from_bits(&self, b: &mut Builder<'_>, bits: Value, scalar: Type) -> Value {
        match scalar {
            _ if scalar == bits.ty(b) => bits,
            Type::I1 => b.emit::<arith::TruncI>(scalar, &[bits]),
            Type::INDEX => b.emit::<arith::IndexCast>(scalar, &[bits]),
            _ => b.emit::<arith::Bitcast>(scalar, &[bits]),
        }
    }
}
