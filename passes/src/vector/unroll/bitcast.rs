//! `vector.bitcast`, by shifts of integers. The first lane has the lowest bits.

use tessir_dialect::arith::{Bitcast, ExtUI, OrI, ShLI, ShRUI, TruncI};
use tessir_dialect::vector::BitCast;
use tessir_engine::convert::Outcome;
use tessir_engine::{Attr, Builder, Type, Value, Values};

use super::Unroller;
use super::pieces::{Pieces, tabulate};
use crate::vector::emit::Emit;

pub(super) fn unroll(op: BitCast, rw: &mut Unroller<'_>) -> Outcome<Values> {
    let [from, to] = [op.source(rw), op.result(rw)].map(|it| it.ty(rw).element_or_self(rw));
    let width = |ty: Type| {
        let has_arithmetic = ty.is_signless_integer(rw) || ty.is_float(rw);
        let width = ty.width(rw).filter(|&it| has_arithmetic && it > 0);
        width.map(i64::from).ok_or("its elements are neither signless integers nor floats")
    };
    let (from_width, to_width) = (width(from)?, width(to)?);
    let [old, new] = [from_width, to_width].map(|it| Type::integer(rw, it as u32));
    let (source, result) = (op.source(rw), op.result(rw));
    let source = Pieces::of(rw, source);
    Ok(tabulate(rw, result, &mut |rw, flat| {
        let (start, mut joined) = (flat * to_width, None);
        for at in start / from_width..=(start + to_width - 1) / from_width {
            let scalar = source.scalar(rw, at);
            let bits = reinterpret(rw, scalar, old);
            let part = moved(rw, bits, at * from_width - start, new);
            joined = Some(joined.map_or(part, |low| OrI::build(rw, low, part).result(rw)));
        }
        reinterpret(rw, joined.expect("a lane has bits"), to).into()
    }))
}

fn reinterpret(b: &mut Builder<'_>, value: Value, ty: Type) -> Value {
    if value.ty(b) == ty { value } else { Bitcast::build(b, ty, value).result(b, 0) }
}

/// The integer of type `ty` that has the lowest bit of `bits` at `place`, which can be negative.
fn moved(b: &mut Builder<'_>, mut bits: Value, place: i64, ty: Type) -> Value {
    if place < 0 {
        let amount = b.constant(Attr::int(b, bits.ty(b), -place));
        bits = ShRUI::build(b, bits, amount).result(b);
    }
    if bits.ty(b).width(b) < ty.width(b) {
        bits = ExtUI::build(b, ty, bits).output(b);
    } else if bits.ty(b) != ty {
        bits = TruncI::build(b, ty, bits).output(b);
    }
    if place > 0 {
        let amount = b.constant(Attr::int(b, ty, place));
        bits = ShLI::build(b, bits, amount).result(b);
    }
    bits
}
