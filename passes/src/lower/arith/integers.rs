//! The lowering of arithmetic on integers.

use tessir_dialect::arith::*;
use tessir_dialect::spirv::types::StructType;
use tessir_dialect::spirv::{self, CompositeExtract, Extension, cl, gl};
use tessir_engine::convert::{Outcome, Reason};
use tessir_engine::{Attr, Builder, Op, OpKind, OpView, Type, Value};

use crate::lower::Sign::{Signed, Unsigned};
use crate::lower::integers::{self, resize};
use crate::lower::one_to_one::check_computable;
use crate::lower::{Emit, Emulate, Lowerer, Patterns, Sign, elementwise};

pub(super) fn populate(patterns: &mut Patterns) {
    patterns
        .add(wrapping::<AddI, spirv::IAdd, spirv::LogicalNotEqual>)
        .add(wrapping::<SubI, spirv::ISub, spirv::LogicalNotEqual>)
        .add(wrapping::<MulI, spirv::IMul, spirv::LogicalAnd>)
        .add(bitwise::<AndI, spirv::BitwiseAnd, spirv::LogicalAnd>)
        .add(bitwise::<OrI, spirv::BitwiseOr, spirv::LogicalOr>)
        .add(bitwise::<XOrI, spirv::BitwiseXor, spirv::LogicalNotEqual>)
        .add(|op: DivSI, rw| compute(*op, rw, Signed, Builder::binary::<spirv::SDiv>))
        .add(unsigned_division::<DivUI, spirv::UDiv>)
        .add(unsigned_division::<RemUI, spirv::UMod>)
        .add(lower_signed_remainder)
        .add(|op: CeilDivSI, rw| compute(*op, rw, Signed, integers::ceil_divide_signed))
        .add(|op: CeilDivUI, rw| compute(*op, rw, Unsigned, integers::ceil_divide_unsigned))
        .add(|op: FloorDivSI, rw| compute(*op, rw, Signed, integers::floor_divide_signed))
        .add(|op: MaxSI, rw| extreme::<gl::SMax, cl::SMax>(*op, rw, Signed))
        .add(|op: MaxUI, rw| extreme::<gl::UMax, cl::UMax>(*op, rw, Unsigned))
        .add(|op: MinSI, rw| extreme::<gl::SMin, cl::SMin>(*op, rw, Signed))
        .add(|op: MinUI, rw| extreme::<gl::UMin, cl::UMin>(*op, rw, Unsigned))
        .add(|op: ShLI, rw| shift::<spirv::ShiftLeftLogical>(*op, rw, None))
        .add(|op: ShRSI, rw| shift::<spirv::ShiftRightArithmetic>(*op, rw, Some(Signed)))
        .add(|op: ShRUI, rw| shift::<spirv::ShiftRightLogical>(*op, rw, Some(Unsigned)))
        .add(|op: MulSIExtended, rw| full_product::<spirv::SMulExtended>(*op, rw, Signed))
        .add(|op: MulUIExtended, rw| full_product::<spirv::UMulExtended>(*op, rw, Unsigned))
        .add(lower_sum_with_carry)
        .add(lower_comparison);
}

fn is_boolean(rw: &Lowerer<'_>, op: Op) -> bool {
    op.operand(rw, 0).ty(rw).element_or_self(rw) == Type::I1
}

/// The width of the op's operands, if they are computed with in 32 bits that they do not fill.
fn narrow_width(rw: &Lowerer<'_>, op: Op) -> Outcome<Option<u32>> {
    let operand = op.operand(rw, 0);
    let (own, new) = (operand.ty(rw), rw.converted_type(operand)?);
    let (own, new) = (own.element_or_self(rw), new.element_or_self(rw));
    Ok(own.as_integer(rw).map(|(width, _)| width).filter(|_| own != new || own == Type::I1))
}

/// The op's two operands, as integers whose every bit is set as `sign` says.
fn operands(op: Op, rw: &mut Lowerer<'_>, sign: Sign) -> Outcome<(Value, Value)> {
    let (lhs, rhs) = (op.operand(rw, 0), op.operand(rw, 1));
    check_computable(rw, lhs)?;
    Ok((integers::widened(rw, lhs, sign)?, integers::widened(rw, rhs, sign)?))
}

/// Replaces the op's results with `values`, which are `i32` where the results are booleans.
fn replace(op: Op, rw: &mut Lowerer<'_>, values: &mut [Value]) -> Outcome {
    for (position, value) in values.iter_mut().enumerate() {
        let ty = rw.converted_type(op.result(rw, position))?;
        *value = resize(rw, *value, ty, Unsigned);
    }
    rw.replace(op, values);
    Ok(())
}

/// The pattern for an op that reads every bit of both its operands.
fn compute<'a>(
    op: Op,
    rw: &mut Lowerer<'a>,
    sign: Sign,
    emit: impl FnOnce(&mut Builder<'a>, Value, Value) -> Value,
) -> Outcome {
    let (lhs, rhs) = operands(op, rw, sign)?;
    let result = emit(rw, lhs, rhs);
    replace(op, rw, &mut [result])
}

fn bitwise<Source: OpView, Integer: OpKind, Boolean: OpKind>(
    op: Source,
    rw: &mut Lowerer<'_>,
) -> Outcome {
    match is_boolean(rw, op.into()) {
        true => elementwise::<Source, Boolean>(op, rw),
        false => elementwise::<Source, Integer>(op, rw),
    }
}

/// The low bits of the result depend only on the low bits of the operands.
fn wrapping<Source: OpView, Integer: OpKind, Boolean: OpKind>(
    source: Source,
    rw: &mut Lowerer<'_>,
) -> Outcome {
    let op = source.into();
    if is_boolean(rw, op) {
        return elementwise::<Source, Boolean>(source, rw);
    }
    check_computable(rw, op.operand(rw, 0))?;
    let operands = rw.converted_operands(op)?;
    let result = rw.binary::<Integer>(operands[0], operands[1]);
    promise_no_overflow(op, rw, result)?;
    rw.replace(op, &[result]);
    Ok(())
}

/// Decorates the op that makes `result` with the overflow flags of `op`, where they still hold.
fn promise_no_overflow(op: Op, rw: &mut Lowerer<'_>, result: Value) -> Outcome {
    let flags = op.cast::<Wrapping>(rw).map_or(Overflow::NONE, |op| op.overflow(rw));
    let env = &rw.state.env;
    if flags == Overflow::NONE
        || env.options.is_exact
        || !env.target.extensions().contains(Extension::SPV_KHR_no_integer_wrap_decoration)
        || narrow_width(rw, op)?.is_some()
    {
        return Ok(());
    }
    let new = result.defining_op(rw).expect("it is a result");
    for (flag, name) in [(Overflow::NSW, "no_signed_wrap"), (Overflow::NUW, "no_unsigned_wrap")] {
        rw.set_attr(new, name, flags.contains(flag).then_some(Attr::UNIT));
    }
    Ok(())
}

fn unsigned_division<Source: OpView, Spirv: OpKind>(op: Source, rw: &mut Lowerer<'_>) -> Outcome {
    let op = op.into();
    if !rw.state.env.options.is_exact && narrow_width(rw, op)?.is_some() && !is_boolean(rw, op) {
        return Err(Reason::error("bitwidth emulation is not implemented yet on unsigned op"));
    }
    compute(op, rw, Unsigned, Builder::binary::<Spirv>)
}

fn lower_signed_remainder(op: RemSI, rw: &mut Lowerer<'_>) -> Outcome {
    match rw.state.env.is_opencl() {
        true => compute(*op, rw, Signed, integers::signed_remainder::<cl::SAbs>),
        false => compute(*op, rw, Signed, integers::signed_remainder::<gl::SAbs>),
    }
}

fn extreme<Gl: OpKind, Cl: OpKind>(op: Op, rw: &mut Lowerer<'_>, sign: Sign) -> Outcome {
    match rw.state.env.is_opencl() {
        true => compute(op, rw, sign, Builder::binary::<Cl>),
        false => compute(op, rw, sign, Builder::binary::<Gl>),
    }
}

/// `incoming` says what the bits above the shifted value must be, if they are shifted into it.
fn shift<Spirv: OpKind>(op: Op, rw: &mut Lowerer<'_>, incoming: Option<Sign>) -> Outcome {
    let (value, amount) = (op.operand(rw, 0), op.operand(rw, 1));
    check_computable(rw, value)?;
    let shifted = match incoming {
        // Any amount but 0 gives poison.
        _ if is_boolean(rw, op) => rw.converted(value)?,
        _ => {
            let value = match incoming {
                Some(sign) => rw.extended(value, sign)?,
                None => rw.converted(value)?,
            };
            let amount = rw.extended(amount, Unsigned)?;
            let shifted = rw.binary::<Spirv>(value, amount);
            promise_no_overflow(op, rw, shifted)?;
            shifted
        }
    };
    rw.replace(op, &[shifted]);
    Ok(())
}

/// The two members of the struct that an op of the kind `T` gives.
fn pair<T: OpKind>(b: &mut Builder<'_>, lhs: Value, rhs: Value) -> [Value; 2] {
    let ty = StructType::new(b, &[lhs.ty(b); 2]).ty();
    let both = b.emit::<T>(ty, &[lhs, rhs]);
    [0, 1].map(|at| CompositeExtract::try_build(b, both, &[at]).expect("it has two").component(b))
}

fn full_product<Spirv: OpKind>(op: Op, rw: &mut Lowerer<'_>, sign: Sign) -> Outcome {
    let (lhs, rhs) = operands(op, rw, sign)?;
    let Some(width) = narrow_width(rw, op)? else {
        let mut halves = pair::<Spirv>(rw, lhs, rhs);
        return replace(op, rw, &mut halves);
    };
    let product = rw.binary::<spirv::IMul>(lhs, rhs);
    let width = rw.int_like(product, width.into());
    let high = rw.binary::<spirv::ShiftRightLogical>(product, width);
    replace(op, rw, &mut [product, high])
}

fn lower_sum_with_carry(op: AddUIExtended, rw: &mut Lowerer<'_>) -> Outcome {
    let (lhs, rhs) = operands(*op, rw, Unsigned)?;
    let [sum, carry] = match narrow_width(rw, *op)? {
        None => pair::<spirv::IAddCarry>(rw, lhs, rhs),
        Some(width) => {
            let (sum, width) = (rw.binary::<spirv::IAdd>(lhs, rhs), rw.int_like(lhs, width.into()));
            [sum, rw.binary::<spirv::ShiftRightLogical>(sum, width)]
        }
    };
    let one = rw.int_like(carry, 1);
    let overflows = rw.compare::<spirv::IEqual>(carry, one);
    replace(*op, rw, &mut [sum, overflows])
}

fn lower_comparison(op: CmpI, rw: &mut Lowerer<'_>) -> Outcome {
    match op.predicate(rw) {
        IntPredicate::Eq if is_boolean(rw, *op) => elementwise::<_, spirv::LogicalEqual>(op, rw),
        IntPredicate::Ne if is_boolean(rw, *op) => elementwise::<_, spirv::LogicalNotEqual>(op, rw),
        how => {
            let sign = if how.is_signed() { Signed } else { Unsigned };
            compute(*op, rw, sign, |b, lhs, rhs| integers::compare(b, how, lhs, rhs))
        }
    }
}
