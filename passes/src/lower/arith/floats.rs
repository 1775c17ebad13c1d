//! The lowering of arithmetic on floats.

use tessir_dialect::arith::*;
use tessir_dialect::spirv::{self, cl, gl};
use tessir_engine::convert::Outcome;
use tessir_engine::{Builder, OpKind, OpView, Type, Value};

use super::keep_rounding;
use crate::lower::emulation::is_negative;
use crate::lower::one_to_one::{check_computable, replace_elementwise};
use crate::lower::{Emit, Lowerer, Patterns, elementwise};

pub(super) fn populate(patterns: &mut Patterns) {
    patterns
        .add(arithmetic::<AddF, spirv::FAdd>)
        .add(arithmetic::<SubF, spirv::FSub>)
        .add(arithmetic::<MulF, spirv::FMul>)
        .add(arithmetic::<DivF, spirv::FDiv>)
        .add(elementwise::<RemF, spirv::FRem>)
        .add(elementwise::<NegF, spirv::FNegate>)
        .add(|op: MaximumF, rw| extreme(FloatBinary::wrap(*op), rw, Side::Greater, Nan::Wins))
        .add(|op: MinimumF, rw| extreme(FloatBinary::wrap(*op), rw, Side::Lesser, Nan::Wins))
        .add(|op: MaxNumF, rw| extreme(FloatBinary::wrap(*op), rw, Side::Greater, Nan::Loses))
        .add(|op: MinNumF, rw| extreme(FloatBinary::wrap(*op), rw, Side::Lesser, Nan::Loses))
        .add(lower_comparison);
}

/// A driver can change the rounding only where the op's flags let it.
fn arithmetic<Source: OpView, Spirv: OpKind>(op: Source, rw: &mut Lowerer<'_>) -> Outcome {
    let op = <FloatBinary>::wrap(op.into());
    let allows = |flag| op.fastmath(rw).contains(flag);
    let is_strict = !allows(FastMath::CONTRACT) && !allows(FastMath::REASSOC);
    replace_elementwise(*op, rw, |rw, ty, operands| {
        let result = rw.emit::<Spirv>(ty, operands);
        Ok(if is_strict { keep_rounding(rw, result) } else { result })
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Lesser,
    Greater,
}

/// What comes of a NaN and a number.
#[derive(Clone, Copy, PartialEq)]
enum Nan {
    Wins,
    Loses,
}

/// GLSL leaves the result for a NaN undefined, and in OpenCL the NaN loses.
fn extreme(op: FloatBinary, rw: &mut Lowerer<'_>, side: Side, nan: Nan) -> Outcome {
    check_computable(rw, op.lhs(rw))?;
    let (lhs, rhs) = (rw.converted(op.lhs(rw))?, rw.converted(op.rhs(rw))?);
    let (flags, is_opencl) = (op.fastmath(rw), rw.state.env.is_opencl());
    let mut result = match (side, is_opencl) {
        (Side::Lesser, false) => rw.binary::<gl::FMin>(lhs, rhs),
        (Side::Lesser, true) => rw.binary::<cl::Fmin>(lhs, rhs),
        (Side::Greater, false) => rw.binary::<gl::FMax>(lhs, rhs),
        (Side::Greater, true) => rw.binary::<cl::Fmax>(lhs, rhs),
    };
    if nan == Nan::Wins && rw.state.env.options.is_exact && !flags.contains(FastMath::NSZ) {
        result = order_zeros(rw, result, [lhs, rhs], side);
    }
    if !flags.contains(FastMath::NNAN) && (nan == Nan::Wins || !is_opencl) {
        let (lhs_is_nan, rhs_is_nan) = (rw.test::<spirv::IsNan>(lhs), rw.test::<spirv::IsNan>(rhs));
        let (first, second) = if nan == Nan::Wins { (lhs, rhs) } else { (rhs, lhs) };
        result = rw.select(lhs_is_nan, first, result);
        result = rw.select(rhs_is_nan, second, result);
    }
    rw.replace(op, &[result]);
    Ok(())
}

/// Makes -0 less than +0 in `extreme`, which is one of `lhs` and `rhs`.
fn order_zeros(b: &mut Builder<'_>, extreme: Value, [lhs, rhs]: [Value; 2], side: Side) -> Value {
    let is_negative = is_negative(b, lhs);
    let (yes, no) = if side == Side::Lesser { (lhs, rhs) } else { (rhs, lhs) };
    let chosen = b.select(is_negative, yes, no);
    let are_equal = b.compare::<spirv::FOrdEqual>(lhs, rhs);
    b.select(are_equal, chosen, extreme)
}

fn lower_comparison(op: CmpF, rw: &mut Lowerer<'_>) -> Outcome {
    use FloatPredicate::*;
    check_computable(rw, op.lhs(rw))?;
    let (lhs, rhs) = (rw.converted(op.lhs(rw))?, rw.converted(op.rhs(rw))?);
    let (ty, how) = (lhs.ty(rw).with_element(rw, Type::I1), op.predicate(rw));
    let (has_no_nan, is_opencl) =
        (op.fastmath(rw).contains(FastMath::NNAN), rw.state.env.is_opencl());
    let result = match how {
        False | True => rw.int(ty, (how == True).into()),
        Ord if is_opencl => rw.compare::<spirv::Ordered>(lhs, rhs),
        Uno if is_opencl => rw.compare::<spirv::Unordered>(lhs, rhs),
        Ord | Uno if has_no_nan => rw.int(ty, (how == Ord).into()),
        Ord => {
            let is_unordered = either::<spirv::IsNan>(rw, lhs, rhs);
            rw.unary::<spirv::LogicalNot>(is_unordered)
        }
        Uno => either::<spirv::IsNan>(rw, lhs, rhs),
        Oeq => rw.compare::<spirv::FOrdEqual>(lhs, rhs),
        Ogt => rw.compare::<spirv::FOrdGreaterThan>(lhs, rhs),
        Oge => rw.compare::<spirv::FOrdGreaterThanEqual>(lhs, rhs),
        Olt => rw.compare::<spirv::FOrdLessThan>(lhs, rhs),
        Ole => rw.compare::<spirv::FOrdLessThanEqual>(lhs, rhs),
        One => rw.compare::<spirv::FOrdNotEqual>(lhs, rhs),
        Ueq => rw.compare::<spirv::FUnordEqual>(lhs, rhs),
        Ugt => rw.compare::<spirv::FUnordGreaterThan>(lhs, rhs),
        Uge => rw.compare::<spirv::FUnordGreaterThanEqual>(lhs, rhs),
        Ult => rw.compare::<spirv::FUnordLessThan>(lhs, rhs),
        Ule => rw.compare::<spirv::FUnordLessThanEqual>(lhs, rhs),
        Une => rw.compare::<spirv::FUnordNotEqual>(lhs, rhs),
    };
    rw.replace(op, &[result]);
    Ok(())
}

/// Whether `lhs` or `rhs` passes the test `T`.
fn either<T: OpKind>(b: &mut Builder<'_>, lhs: Value, rhs: Value) -> Value {
    let (first, second) = (b.test::<T>(lhs), b.test::<T>(rhs));
    b.binary::<spirv::LogicalOr>(first, second)
}
