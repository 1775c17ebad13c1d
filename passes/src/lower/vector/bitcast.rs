//! Lowering `vector.bitcast`.

use tessir_dialect::spirv::*;
use tessir_dialect::vector::BitCast;
use tessir_engine::convert::Outcome;
use tessir_engine::{Type, Value, Values};

use super::lanes::{Lanes, is_emulated};
use super::replace;
use crate::lower::integers::resize;
use crate::lower::{Emit, Emulate, Lowerer, Sign};

pub(super) fn lower(op: BitCast, rw: &mut Lowerer<'_>) -> Outcome {
    let ends = [op.source(rw), op.result(rw)];
    let elements = ends.map(|it| it.ty(rw).element_or_self(rw));
    if elements.contains(&Type::INDEX) && !rw.state.env.options.has_64bit_index {
        return Err("an 'index' has 32 bits on the target, and 64 in a bitcast".into());
    }
    let (ty, source) = (rw.converted_type(ends[1])?, rw.converted(ends[0])?);
    let result = if !is_emulated(rw, ends[0])? && !is_emulated(rw, ends[1])? {
        bitcast(rw, source, ty)
    } else if rw.state.env.options.is_exact {
        regroup(rw, source, elements, ty)
    } else {
        return Err("the target lacks the type of its elements".into());
    };
    replace(*op, rw, result)
}

fn bitcast(rw: &mut Lowerer<'_>, value: Value, ty: Type) -> Value {
    if value.ty(rw) == ty { value } else { rw.emit::<Bitcast>(ty, &[value]) }
}

/// Cuts the bits of `source`, whose unconverted elements are `from`, into elements `to`. The lowest
/// bits come first. They pass through 32-bit words, which each target has.
fn regroup(rw: &mut Lowerer<'_>, source: Value, [from, to]: [Type; 2], ty: Type) -> Value {
    let [from_width, to_width] = [from, to].map(|it| it.width(rw).expect("it is a number").min(32));
    let pieces: Values =
        rw.lanes(source).into_iter().flat_map(|it| to_words(rw, it, from)).collect();
    let mut words = Values::new();
    for group in pieces.chunks((to_width / from_width).max(1) as usize) {
        let joined = group.iter().rev().copied().reduce(|high, low| {
            let amount = rw.int(Type::I32, from_width.into());
            let high = rw.binary::<ShiftLeftLogical>(high, amount);
            rw.binary::<BitwiseOr>(high, low)
        });
        let joined = joined.expect("no chunk is empty");
        for start in (0..from_width).step_by(to_width as usize) {
            let amount = rw.int(Type::I32, start.into());
            words.push(rw.folded::<ShiftRightLogical>(Type::I32, &[joined, amount]));
        }
    }
    let (held, words_per_lane) = (ty.element_or_self(rw), words.len() / rw.lane_count(ty) as usize);
    let lanes: Values =
        words.chunks(words_per_lane).map(|it| from_words(rw, it, to, held)).collect();
    rw.assemble(ty, &lanes)
}

fn pair(rw: &Lowerer<'_>, element: Type) -> Type {
    Type::vector(rw, &[2], element).expect("it is a valid vector")
}

/// The bits of `lane`, which stands for an `own`, in one word or two. Spare bits are zero.
fn to_words(rw: &mut Lowerer<'_>, lane: Value, own: Type) -> Values {
    let (held, width) = (lane.ty(rw), own.width(rw).expect("it is a number"));
    let word = match width {
        64 => {
            let words = pair(rw, Type::I32);
            let words = bitcast(rw, lane, words);
            return rw.lanes(words);
        }
        32 => bitcast(rw, lane, Type::I32),
        _ if held == Type::F32 => rw.narrow_float_to_bits(lane, own),
        // The target may have no 16-bit integer to hold the bits.
        _ if held.is_float(rw) => {
            let (halves, zero) = (pair(rw, held), rw.float(held, 0.0));
            let halves = rw.assemble(halves, &[lane, zero]);
            bitcast(rw, halves, Type::I32)
        }
        _ => {
            let word = resize(rw, lane, Type::I32, Sign::Unsigned);
            rw.extend_from(word, width, Sign::Unsigned)
        }
    };
    Values::from_elem(word, 1)
}

/// The `held` that stands for the `own` in the low bits of `words`.
fn from_words(rw: &mut Lowerer<'_>, words: &[Value], own: Type, held: Type) -> Value {
    match own.width(rw) {
        Some(64) => {
            let both = pair(rw, Type::I32);
            let both = rw.assemble(both, words);
            bitcast(rw, both, held)
        }
        Some(32) => bitcast(rw, words[0], held),
        _ if held == Type::F32 => rw.narrow_float_from_bits(words[0], own),
        _ if held.is_float(rw) => {
            let halves = pair(rw, held);
            let halves = bitcast(rw, words[0], halves);
            rw.lane(halves, 0)
        }
        _ => resize(rw, words[0], held, Sign::Unsigned),
    }
}
