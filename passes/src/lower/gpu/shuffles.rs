//! Passing values between the lanes of a subgroup.

use tessir_dialect::gpu::{self, ShuffleMode};
use tessir_dialect::spirv::attributes::TargetEnvAttr;
use tessir_dialect::spirv::{self, BuiltIn, Capability, Scope, cl, gl};
use tessir_engine::convert::Outcome;
use tessir_engine::{Ir, Op, Type, Value};

use super::function::enclosing_abi;
use super::ids::{lane, load};
use crate::lower::one_to_one::library;
use crate::lower::{Emit, Lowerer};

/// The size that the kernel around `op` asks for, or else the target's.
fn subgroup_size(op: Op, ir: &Ir) -> i64 {
    let asked = enclosing_abi(op, ir).and_then(|abi| abi.subgroup_size);
    asked.unwrap_or_else(|| TargetEnvAttr::lookup_or_default(op, ir).limits.subgroup_size).into()
}

/// How many lanes below `width` there are. Nothing holds a device to a target's subgroup size.
fn lanes_within(rw: &mut Lowerer<'_>, width: Value) -> Outcome<Value> {
    let size = load(rw, BuiltIn::SubgroupSize, Type::I32)?;
    Ok(library::<gl::UMin, cl::UMin>(rw, &[width, size]))
}

pub(super) fn lower_shuffle(op: gpu::Shuffle, rw: &mut Lowerer<'_>) -> Outcome {
    let [value, offset, width] = rw.converted_operands(op)?[..] else {
        unreachable!("it has three")
    };
    let (mode, size, is_exact) =
        (op.mode(rw), subgroup_size(*op, rw), rw.state.env.options.is_exact);
    if !is_exact && width.constant(rw).and_then(|it| it.as_i64(rw)) != Some(size) {
        return Err(format!("its width must be a constant, the subgroup size of {size}").into());
    }
    let (scope, width) = (Scope::Subgroup, if is_exact { lanes_within(rw, width)? } else { width });
    let shuffled = match mode {
        ShuffleMode::Xor => {
            spirv::GroupNonUniformShuffleXor::build(rw, value, offset, scope).result(rw)
        }
        ShuffleMode::Up => {
            spirv::GroupNonUniformShuffleUp::build(rw, value, offset, scope).result(rw)
        }
        ShuffleMode::Down => {
            spirv::GroupNonUniformShuffleDown::build(rw, value, offset, scope).result(rw)
        }
        ShuffleMode::Idx => {
            spirv::GroupNonUniformShuffle::build(rw, value, offset, scope).result(rw)
        }
    };
    let is_valid = match mode {
        ShuffleMode::Xor | ShuffleMode::Idx if !is_exact => rw.int(Type::I1, 1),
        ShuffleMode::Idx => rw.compare::<spirv::ULessThan>(offset, width),
        ShuffleMode::Xor => {
            let own = lane(rw)?;
            let other = rw.binary::<spirv::BitwiseXor>(own, offset);
            rw.compare::<spirv::ULessThan>(other, width)
        }
        ShuffleMode::Down => {
            let own = lane(rw)?;
            let other = rw.binary::<spirv::IAdd>(own, offset);
            rw.compare::<spirv::ULessThan>(other, width)
        }
        ShuffleMode::Up => {
            let own = lane(rw)?;
            let (other, zero) = (rw.binary::<spirv::ISub>(own, offset), rw.int(Type::I32, 0));
            rw.compare::<spirv::SGreaterThanEqual>(other, zero)
        }
    };
    rw.replace(op, &[shuffled, is_valid]);
    Ok(())
}

pub(super) fn lower_rotate(op: gpu::Rotate, rw: &mut Lowerer<'_>) -> Outcome {
    // A cluster must fit in a subgroup, and the smallest that can rotate has 4 lanes.
    if rw.state.env.options.is_exact && op.width(rw) > 4 {
        return rotate_by_shuffle(op, rw);
    }
    replace_rotate(op, rw, |rw, [value, offset, width]| {
        let rotate =
            spirv::GroupNonUniformRotateKHR::build(rw, value, offset, Some(width), Scope::Subgroup);
        Ok(rotate.result(rw))
    })
}

/// Few targets can rotate, but any lane can be named.
pub(super) fn rotate_by_shuffle(op: gpu::Rotate, rw: &mut Lowerer<'_>) -> Outcome {
    replace_rotate(op, rw, |rw, [value, offset, width]| {
        let other = lane_ahead(rw, offset, width)?;
        Ok(spirv::GroupNonUniformShuffle::build(rw, value, other, Scope::Subgroup).result(rw))
    })
}

fn lane_ahead(rw: &mut Lowerer<'_>, offset: Value, width: Value) -> Outcome<Value> {
    let own = lane(rw)?;
    let ahead = rw.binary::<spirv::IAdd>(own, offset);
    Ok(rw.binary::<spirv::UMod>(ahead, width))
}

/// `rotate` is given the value, the offset and the width.
fn replace_rotate(
    op: gpu::Rotate,
    rw: &mut Lowerer<'_>,
    rotate: fn(&mut Lowerer<'_>, [Value; 3]) -> Outcome<Value>,
) -> Outcome {
    let (lanes, size) = (i64::from(op.width(rw)), subgroup_size(*op, rw));
    let is_exact = rw.state.env.options.is_exact;
    if lanes > size && !is_exact {
        return Err(format!("its width is more than the subgroup size of {size}").into());
    }
    let (value, offset) = (op.value(rw), op.offset(rw));
    let (value, offset) = (rw.converted(value)?, rw.int(Type::I32, offset.into()));
    let width = rw.int(Type::I32, lanes);
    let rotated = rotate(rw, [value, offset, width])?;
    let mut is_valid = if lanes == size && !is_exact {
        rw.int(Type::I1, 1)
    } else {
        let own = lane(rw)?;
        rw.compare::<spirv::ULessThan>(own, width)
    };
    if is_exact {
        let (other, count) = (lane_ahead(rw, offset, width)?, lanes_within(rw, width)?);
        let exists = rw.compare::<spirv::ULessThan>(other, count);
        is_valid = rw.binary::<spirv::LogicalAnd>(is_valid, exists);
    }
    rw.replace(op, &[rotated, is_valid]);
    Ok(())
}

pub(super) fn lower_broadcast(op: gpu::SubgroupBroadcast, rw: &mut Lowerer<'_>) -> Outcome {
    let (operands, scope) = (rw.converted_operands(op)?, Scope::Subgroup);
    let result = match operands[..] {
        [value] => spirv::GroupNonUniformBroadcastFirst::build(rw, value, scope).result(rw),
        // Before version 1.5, the lane of a broadcast is a constant.
        [value, lane]
            if lane.constant(rw).is_some()
                && rw.state.env.target.has(Capability::GroupNonUniformBallot) =>
        {
            spirv::GroupNonUniformBroadcast::build(rw, value, lane, scope).result(rw)
        }
        _ => spirv::GroupNonUniformShuffle::build(rw, operands[0], operands[1], scope).result(rw),
    };
    rw.replace(op, &[result]);
    Ok(())
}
