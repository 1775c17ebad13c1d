//! Reaching values in a buffer that is an array of another type: of their scalars, or of integers
//! that are no wider.

use tessir_dialect::memref::{self, AtomicKind};
use tessir_dialect::{Mixed, arith, vector};
use tessir_engine::{Attr, Builder, InsertPoint, Ir, Op, Type, Value, Values};

use crate::gpu::index;
use crate::lower::types::element_bits;
use crate::lower::{Emit, Environment};

/// A flattened buffer.
pub(super) struct Units<'a> {
    pub buffer: Value,
    pub unit: Type,
    pub env: &'a Environment,
}

impl Units<'_> {
    /// Replaces the atomic `op` on a float with one on its bits, which are the unit at `index`.
    pub fn update(&self, b: &mut Builder<'_>, op: Op, index: Mixed) {
        let (ty, index) = (op.result(b, 0).ty(b), index.to_value(b));
        let old = match op.cast::<memref::AtomicRmw>(b) {
            Some(op) if op.kind(b) == AtomicKind::Assign => {
                let bits = self.encode(b, op.value(b));
                memref::AtomicRmw::build(b, bits, self.buffer, &[index], AtomicKind::Assign)
                    .result(b)
            }
            simple => {
                let update = memref::GenericAtomicRmw::build(b, self.buffer, &[index]);
                let (body, b) = (update.body(b), &mut b.at(InsertPoint::Before(op)));
                b.point = InsertPoint::End(b.append_block_with(body, &[self.unit]));
                let old = self.decode(b, update.current(b), ty);
                let new = match simple {
                    Some(op) => op.kind(b).combine(b, old, op.value(b)),
                    None => inline_body(b, op, old),
                };
                let bits = self.encode(b, new);
                memref::AtomicYield::build(b, bits);
                update.result(b)
            }
        };
        let old = self.decode(b, old, ty);
        b.replace(op, &[old]);
    }

    /// How many units a value of type `ty` takes.
    pub fn count_in(&self, ir: &Ir, ty: Type) -> i64 {
        (element_bits(ir, ty, self.env) / element_bits(ir, self.unit, self.env)) as i64
    }

    fn index(b: &mut Builder<'_>, first: Mixed, distance: i64) -> Value {
        index::add(b, first, Mixed::Static(distance)).to_value(b)
    }

    /// The scalar or vector of type `ty` that starts at the unit `first`.
    pub fn load(&self, b: &mut Builder<'_>, ty: Type, first: Mixed) -> Value {
        let (scalar, mut lanes) = (ty.element_or_self(b), Values::new());
        let (count, bits) = (self.count_in(b, scalar), self.integer_for(b, scalar));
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
            lanes.push(self.decode(b, whole.expect("a scalar has a unit"), scalar));
        }
        if ty == scalar { lanes[0] } else { vector::FromElements::build(b, ty, &lanes).dest(b) }
    }

    /// Stores a scalar or a vector from the unit `first` on.
    pub fn store(&self, b: &mut Builder<'_>, value: Value, first: Mixed) {
        let (ty, count) = (value.ty(b), self.count_in(b, value.ty(b).element_or_self(b)));
        let lanes = match ty.is_vector(b) {
            true => vector::ToElements::build(b, value).elements(b).to_vec(),
            false => Values::from_elem(value, 1),
        };
        for (lane, scalar) in (0..).zip(lanes) {
            let whole = self.encode(b, scalar);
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

    fn encode(&self, b: &mut Builder<'_>, scalar: Value) -> Value {
        let bits = self.integer_for(b, scalar.ty(b));
        match scalar.ty(b) {
            ty if ty == bits => scalar,
            Type::I1 => b.emit::<arith::ExtUI>(bits, &[scalar]),
            Type::INDEX => b.emit::<arith::IndexCast>(bits, &[scalar]),
            _ => b.emit::<arith::Bitcast>(bits, &[scalar]),
        }
    }

    fn decode(&self, b: &mut Builder<'_>, bits: Value, scalar: Type) -> Value {
        match scalar {
            _ if scalar == bits.ty(b) => bits,
            Type::I1 => b.emit::<arith::TruncI>(scalar, &[bits]),
            Type::INDEX => b.emit::<arith::IndexCast>(scalar, &[bits]),
            _ => b.emit::<arith::Bitcast>(scalar, &[bits]),
        }
    }
}

/// Moves the body of a `memref.generic_atomic_rmw` here, and returns what it makes of `old`.
fn inline_body(b: &mut Builder<'_>, op: Op, old: Value) -> Value {
    let (block, point) = (op.region(b, 0).entry(b).expect("it has a body"), b.point);
    let end = block.terminator(b).expect("the body yields");
    b.inline_block(block, point, &[old]);
    let new = end.operand(b, 0);
    b.erase_op(end);
    new
}
