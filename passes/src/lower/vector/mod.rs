//! `convert-vector-to-spirv`
//!
//! A vector of one element becomes a scalar, so each pattern takes a scalar for a vector too.

mod bitcast;
mod lanes;
mod memory;
mod reduction;

use tessir_dialect::spirv;
use tessir_dialect::vector::*;
use tessir_engine::convert::Outcome;
use tessir_engine::{Op, PassDef, Value, Values};

use self::lanes::Lane;
pub(super) use self::lanes::Lanes;
use super::*;

/// Lowers the ops of the `vector` dialect whose types the target has.
pub static CONVERT_VECTOR_TO_SPIRV: PassDef = PassDef {
    title: "ConvertVectorToSPIRVPass",
    ..PassDef::new("convert-vector-to-spirv", "Lower vector to SPIR-V", |it| LOWERING.pass(it))
};

static LOWERING: Lowering = Lowering::partial(|_, patterns| {
    populate(patterns);
    // The folds of vector ops make poison.
    ub::populate(patterns);
});

/// Adds the patterns for the `vector` dialect. With [`is_exact`](Options::is_exact) they need
/// those for `arith` and `memref` too.
pub fn populate(patterns: &mut Patterns) {
    patterns
        .add(|op: Fma, rw| math::lower_fma(*op, rw))
        .add(lower_broadcast)
        .add(lower_from_elements)
        .add(lower_to_elements)
        .add(lower_step)
        .add(lower_extract)
        .add(lower_insert)
        .add(lower_shape_cast)
        .add(lower_shuffle)
        .add(lower_interleave)
        .add(lower_deinterleave)
        .add(lower_extract_slice)
        .add(lower_insert_slice)
        .add(bitcast::lower)
        .add(reduction::lower)
        .add(memory::lower_load)
        .add(memory::lower_store);
}

fn replace(op: Op, rw: &mut Lowerer<'_>, value: Value) -> Outcome {
    rw.replace(op, &[value]);
    Ok(())
}

/// Replaces `op` with the vector of these converted scalars.
fn replace_with_lanes(op: Op, rw: &mut Lowerer<'_>, lanes: &[Value]) -> Outcome {
    let ty = rw.converted_type(op.result(rw, 0))?;
    let vector = rw.assemble(ty, lanes);
    replace(op, rw, vector)
}

/// Replaces `op` with the lanes of two converted vectors that `pick` gives for each of its own.
fn replace_with_shuffle(
    op: Op,
    rw: &mut Lowerer<'_>,
    sources: [Value; 2],
    pick: impl Fn(i64) -> i64,
) -> Outcome {
    let ty = rw.converted_type(op.result(rw, 0))?;
    let vector = rw.shuffle(ty, sources, pick);
    replace(op, rw, vector)
}

/// A source that is not folded away has one element, since no vector has two dimensions.
fn lower_broadcast(op: Broadcast, rw: &mut Lowerer<'_>) -> Outcome {
    let (ty, source) = (rw.converted_type(op.vector(rw))?, op.source(rw));
    let source = rw.converted(source)?;
    if source.ty(rw) == ty {
        return replace(*op, rw, source);
    }
    let lanes = Values::from_elem(source, rw.lane_count(ty) as usize);
    replace_with_lanes(*op, rw, &lanes)
}

fn lower_from_elements(op: FromElements, rw: &mut Lowerer<'_>) -> Outcome {
    rw.converted_type(op.dest(rw))?;
    let lanes = rw.converted_operands(op)?;
    replace_with_lanes(*op, rw, &lanes)
}

fn lower_to_elements(op: ToElements, rw: &mut Lowerer<'_>) -> Outcome {
    let source = rw.converted_operands(op)?[0];
    let mut lanes = op.elements(rw).to_vec();
    for (element, at) in lanes.iter_mut().zip(0..) {
        // Nothing reads what replaces an unused result.
        *element = if element.is_used(rw) { rw.lane(source, at) } else { source };
    }
    rw.replace(op, &lanes);
    Ok(())
}

fn lower_step(op: Step, rw: &mut Lowerer<'_>) -> Outcome {
    let (ty, index) = (rw.converted_type(op.result(rw))?, rw.state.env.index_type());
    let lanes: Values = (0..rw.lane_count(ty)).map(|at| rw.int(index, at)).collect();
    replace_with_lanes(*op, rw, &lanes)
}

fn lower_extract(op: Extract, rw: &mut Lowerer<'_>) -> Outcome {
    let (ty, position) = (rw.converted_type(op.result(rw))?, op.position(rw));
    let source = rw.converted_operands(op)?[0];
    let part = match Lane::at(rw, source, &position)? {
        Lane::All => source,
        Lane::Poison => rw.emit::<spirv::Undef>(ty, &[]),
        Lane::Static(at) => rw.lane(source, at),
        Lane::Dynamic(at) => rw.emit::<spirv::VectorExtractDynamic>(ty, &[source, at]),
    };
    replace(*op, rw, part)
}

fn lower_insert(op: Insert, rw: &mut Lowerer<'_>) -> Outcome {
    let (operands, position) = (rw.converted_operands(op)?, op.position(rw));
    let (value, dest, ty) = (operands[0], operands[1], operands[1].ty(rw));
    let vector = match Lane::at(rw, dest, &position)? {
        Lane::All => value,
        Lane::Poison => rw.emit::<spirv::Undef>(ty, &[]),
        Lane::Static(at) => rw.with_lane(dest, at, value),
        Lane::Dynamic(at) => rw.emit::<spirv::VectorInsertDynamic>(ty, &[dest, value, at]),
    };
    replace(*op, rw, vector)
}

/// Two types that SPIR-V has, with the same elements, become one.
fn lower_shape_cast(op: ShapeCast, rw: &mut Lowerer<'_>) -> Outcome {
    rw.converted_type(op.result(rw))?;
    let source = rw.converted_operands(op)?[0];
    replace(*op, rw, source)
}

fn lower_shuffle(op: Shuffle, rw: &mut Lowerer<'_>) -> Outcome {
    let (operands, mask) = (rw.converted_operands(op)?, op.mask(rw));
    replace_with_shuffle(*op, rw, [operands[0], operands[1]], |at| mask[at as usize])
}

fn lower_interleave(op: Interleave, rw: &mut Lowerer<'_>) -> Outcome {
    let operands = rw.converted_operands(op)?;
    let count = rw.lane_count(operands[0].ty(rw));
    replace_with_shuffle(*op, rw, [operands[0], operands[1]], |at| at % 2 * count + at / 2)
}

fn lower_deinterleave(op: Deinterleave, rw: &mut Lowerer<'_>) -> Outcome {
    let (ty, source) = (rw.converted_type(op.res1(rw))?, rw.converted_operands(op)?[0]);
    let halves = [0, 1].map(|first| rw.shuffle(ty, [source; 2], |at| first + 2 * at));
    rw.replace(op, &halves);
    Ok(())
}

fn lower_extract_slice(op: ExtractStridedSlice, rw: &mut Lowerer<'_>) -> Outcome {
    let (source, offset) = (rw.converted_operands(op)?[0], *op.offsets(rw).first().unwrap_or(&0));
    replace_with_shuffle(*op, rw, [source; 2], |at| offset + at)
}

fn lower_insert_slice(op: InsertStridedSlice, rw: &mut Lowerer<'_>) -> Outcome {
    let (operands, offset) = (rw.converted_operands(op)?, op.offsets(rw)[0]);
    let (value, dest) = (operands[0], operands[1]);
    let [part, whole] = [value, dest].map(|it| rw.lane_count(it.ty(rw)));
    if part == 1 {
        let vector = rw.with_lane(dest, offset, value);
        return replace(*op, rw, vector);
    }
    let pick = |at| if (offset..offset + part).contains(&at) { whole + at - offset } else { at };
    replace_with_shuffle(*op, rw, [dest, value], pick)
}
