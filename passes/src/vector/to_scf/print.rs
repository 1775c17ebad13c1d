//! `vector.print` of a vector, as loops that print its elements and punctuation.

use tessir_dialect::Mixed;
use tessir_dialect::arith::{ExtSI, ExtUI, IntPredicate, MulI, SubI};
use tessir_dialect::vector::*;
use tessir_engine::{Builder, Rewriter, Signedness, Type, Value, Values};

use super::MAX_RANK;
use crate::vector::emit::Emit;

pub(super) fn by_elements(op: Print, rw: &mut Rewriter<'_>) -> Option<()> {
    let source = op.source(rw)?;
    let ty = VectorType::of(rw, source.ty(rw))?;
    let (mut extents, count) = (ty.extents(), ty.count());
    if ty.rank() > 1 && !ty.is_fixed() || ty.rank() > MAX_RANK || count == i64::MAX {
        return None;
    }
    let mut flat = widened(rw, source);
    if extents.len() > 1 {
        let ty = vector_of(rw, &[Extent::fixed(count)], flat.ty(rw).element_or_self(rw));
        flat = ShapeCast::build(rw, ty, flat).result(rw);
    }
    extents.resize(extents.len().max(1), Extent::UNIT);
    print_rows(rw, flat, &extents, &[]);
    let last = op.punctuation(rw);
    punctuate(rw, last);
    rw.erase(op);
    Some(())
}

fn punctuate(b: &mut Builder<'_>, punctuation: Punctuation) {
    Print::build(b, None).set_punctuation(b, punctuation);
}

/// A vector of integers in a width that a runtime can print: a power of two, and at least 8.
fn widened(b: &mut Builder<'_>, vector: Value) -> Value {
    let ty = vector.ty(b);
    let Some((width, signedness)) = ty.element_or_self(b).as_integer(b) else { return vector };
    let wide = width.max(8).next_power_of_two();
    if wide == width || width == 0 || wide > 1 << 16 {
        return vector;
    }
    let elements =
        [Type::integer(b, width), Type::integer(b, wide), Type::integer_with(b, wide, signedness)];
    let [narrow, extended, last] = elements.map(|it| ty.with_element(b, it));
    let bits = BitCast::build(b, narrow, vector).result(b);
    let bits = match width == 1 || signedness == Signedness::Unsigned {
        true => ExtUI::build(b, extended, bits).output(b),
        false => ExtSI::build(b, extended, bits).output(b),
    };
    BitCast::build(b, last, bits).result(b)
}

/// Prints the part of the vector at `indices`. `flat` has its elements in one row.
fn print_rows(b: &mut Builder<'_>, flat: Value, extents: &[Extent], indices: &[Value]) {
    let Some(&extent) = extents.get(indices.len()) else {
        return print_element(b, flat, extents, indices);
    };
    let [zero, size, one] = [0, extent.size, 1].map(|it| b.index(it));
    let end = if extent.is_scalable { b.scaled(size) } else { size };
    let last = SubI::build(b, end, one).result(b);
    punctuate(b, Punctuation::Open);
    b.repeat([zero, end, one], &[], &mut |b, at, _| {
        print_rows(b, flat, extents, &[indices, &[at]].concat());
        let has_next = b.compare(IntPredicate::Ult, at, last);
        let comma = &mut |b: &mut Builder<'_>| {
            punctuate(b, Punctuation::Comma);
            Values::new()
        };
        b.branch(has_next, &[], comma, None)
    });
    punctuate(b, Punctuation::Close);
}

fn print_element(b: &mut Builder<'_>, flat: Value, extents: &[Extent], indices: &[Value]) {
    let (mut position, mut stride) = (None, 1);
    for (&index, extent) in indices.iter().zip(extents).rev() {
        let factor = b.index(stride);
        let term = MulI::build(b, factor, index).result(b);
        position = Some(position.map_or(term, |sum| b.add(sum, term)));
        stride *= extent.size;
    }
    let ty = VectorType::of_value(b, flat);
    let (element, position) = (ty.element, position.filter(|_| ty.rank() > 0).map(Mixed::Dynamic));
    let scalar = Extract::at(b, element, flat, position.as_slice()).result(b);
    Print::build(b, Some(scalar)).set_punctuation(b, Punctuation::Nothing);
}
