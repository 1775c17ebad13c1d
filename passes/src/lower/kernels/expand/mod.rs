//! Writing the ops that SPIR-V has nothing like in terms of simpler ones.

mod loops;
mod memory;
mod remainder;
mod rounding;
mod statics;

use tessir_dialect::{arith, cf, vector};
use tessir_engine::interfaces::FunctionLike;
use tessir_engine::number::Float;
use tessir_engine::{Attr, Builder, Ir, Op, OpView, Result, Type, Value, Values};

pub(super) use self::memory::read_long_vectors_from_memory;
pub(super) use self::statics::Globals;
use self::statics::Statics;
use crate::lower::Environment;

/// Expands the loops and the ops on memory in `function`.
pub(super) fn expand(ir: &mut Ir, function: FunctionLike, globals: &Globals) -> Result {
    let mut statics = Statics::new(function, globals);
    for op in function.post_order(ir) {
        let b = &mut Builder::before(ir, op);
        match op.def(b).name.split_once('.').unwrap_or_default().0 {
            "memref" | "gpu" => memory::expand(b, op, &mut statics)?,
            "scf" => loops::expand(b, op)?,
            // A device has no way to stop a program.
            _ if op.is::<cf::Assert>(b) => b.erase(op),
            _ => {}
        }
    }
    Ok(())
}

/// Expands the arithmetic in `function` that the target would get wrong. Its vectors are short.
pub(super) fn expand_arithmetic(ir: &mut Ir, function: FunctionLike, env: &Environment) {
    let is_inexact =
        |op: &Op| op.is::<arith::RemF>(ir) && !env.is_opencl() || op.is::<arith::TruncF>(ir);
    let ops =
        function.walk(ir).filter(is_inexact).filter(|op| !op.result(ir, 0).ty(ir).is_tensor(ir));
    for op in ops.collect::<Vec<_>>() {
        let b = &mut Builder::before(ir, op);
        match op.cast(b) {
            Some(op) => remainder::expand(b, op),
            None => rounding::expand(b, arith::TruncF::wrap(op), env),
        }
    }
}

/// A constant of type `ty`, or a vector that is full of it.
fn constant(b: &mut Builder<'_>, ty: Type, value: f64) -> Value {
    let scalar = match ty.element_or_self(b).as_float(b) {
        Some(kind) => Attr::float(b, Float::from_f64(kind, value)),
        None => Attr::int(b, ty.element_or_self(b), value as i64),
    };
    let value = if ty.is_vector(b) { Attr::splat(b, ty, scalar) } else { scalar };
    arith::Constant::build(b, value).result(b)
}

fn compare(b: &mut Builder<'_>, lhs: Value, how: arith::FloatPredicate, rhs: Value) -> Value {
    arith::CmpF::build(b, lhs, rhs, how).result(b)
}

fn select(b: &mut Builder<'_>, condition: Value, yes: Value, no: Value) -> Value {
    arith::Select::build(b, condition, yes, no).result(b)
}

/// Applies `compute` to two scalars, or to each pair of lanes of two vectors.
fn each_lane(
    b: &mut Builder<'_>,
    operands: [Value; 2],
    compute: fn(&mut Builder<'_>, Value, Value) -> Value,
) -> Value {
    let ty = operands[0].ty(b);
    if !ty.is_vector(b) {
        return compute(b, operands[0], operands[1]);
    }
    let [lhs, rhs] = operands.map(|it| vector::ToElements::build(b, it).elements(b).to_vec());
    let lanes: Values = lhs.into_iter().zip(rhs).map(|(lhs, rhs)| compute(b, lhs, rhs)).collect();
    vector::FromElements::build(b, ty, &lanes).dest(b)
}
