//! Patterns for ops that SPIR-V has under another name.

use tessir_engine::convert::Outcome;
use tessir_engine::{Op, OpKind, OpView, Type, Value, Values};

use super::{Emit, Emulate, Lowerer};

/// Replaces a `Source` with a `Spirv` of the converted operands, and drops its attributes.
///
/// The upper bits of emulated integers are left as they are, and emulated floats are
/// [rounded](Emulate::rounded).
pub fn elementwise<Source: OpView, Spirv: OpKind>(op: Source, rw: &mut Lowerer<'_>) -> Outcome {
    replace_elementwise(op.into(), rw, |rw, ty, operands| Ok(rw.emit::<Spirv>(ty, operands)))
}

/// Like [`elementwise`], with the op of the extended instruction set that the target has.
pub fn extended_set<Source: OpView, Gl: OpKind, Cl: OpKind>(
    op: Source,
    rw: &mut Lowerer<'_>,
) -> Outcome {
    replace_elementwise(op.into(), rw, |rw, _, operands| Ok(library::<Gl, Cl>(rw, operands)))
}

/// The op of the extended set that the target has, with the type of its first operand.
pub(super) fn library<Gl: OpKind, Cl: OpKind>(rw: &mut Lowerer<'_>, operands: &[Value]) -> Value {
    let ty = operands[0].ty(rw);
    match rw.state.env.is_opencl() {
        true => rw.emit::<Cl>(ty, operands),
        false => rw.emit::<Gl>(ty, operands),
    }
}

/// Replaces `op` with what `emit` makes of its converted type and operands, rounded to its own type.
pub(super) fn replace_elementwise(
    op: Op,
    rw: &mut Lowerer<'_>,
    emit: impl FnOnce(&mut Lowerer<'_>, Type, &[Value]) -> Outcome<Value>,
) -> Outcome {
    let (ty, operands) = computable_signature(op, rw)?;
    let value = emit(rw, ty, &operands)?;
    replace_rounded(op, rw, value);
    Ok(())
}

/// The converted result type and operands of `op`, if SPIR-V can compute with them.
#[inline(never)]
fn computable_signature(op: Op, rw: &mut Lowerer<'_>) -> Outcome<(Type, Values)> {
    let result = op.result(rw, 0);
    let ty = rw.converted_type(result)?;
    for value in op.operands(rw).chain([result]) {
        check_computable(rw, value)?;
    }
    Ok((ty, rw.converted_operands(op)?))
}

#[inline(never)]
fn replace_rounded(op: Op, rw: &mut Lowerer<'_>, value: Value) {
    let ty = op.result(rw, 0).ty(rw);
    let value = rw.rounded(value, ty);
    rw.replace(op, &[value]);
}

/// Fails for the values that can be passed around but not computed with.
pub(super) fn check_computable(rw: &Lowerer<'_>, value: Value) -> Outcome {
    let ty = value.ty(rw);
    if ty.is_tensor(rw) {
        return Err("SPIR-V does not compute with whole arrays".into());
    }
    match ty.element_or_self(rw).as_float(rw) {
        Some(kind) if kind.width() < 16 => Err("SPIR-V does not compute with 8-bit floats".into()),
        Some(kind)
            if kind == tessir_engine::number::FloatKind::BF16
                && rw.converted_type(value)?.element_or_self(rw) == Type::BF16 =>
        {
            Err("SPIR-V can only convert a 'bf16'".into())
        }
        _ => Ok(()),
    }
}
