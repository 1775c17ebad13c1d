//! Lowering `vector.reduction`.

use tessir_dialect::arith::MulF;
use tessir_dialect::spirv::*;
use tessir_dialect::vector::{CombiningKind as Kind, Reduction, ToElements};
use tessir_engine::convert::Outcome;
use tessir_engine::{Type, Value};

use super::lanes::Lanes;
use super::replace;
use crate::lower::one_to_one::{check_computable, library};
use crate::lower::{Emit, Emulate, Lowerer, Sign};

type Step = fn(&mut Lowerer<'_>, &[Value]) -> Value;

pub(super) fn lower(op: Reduction, rw: &mut Lowerer<'_>) -> Outcome {
    let element = rw.converted_type(op.vector(rw))?.element_or_self(rw);
    let result = match op.kind(rw) {
        _ if rw.state.env.options.is_exact => in_order(op, rw),
        Kind::Add if element.is_float(rw) => dot_product(op, rw)?,
        _ => lane_by_lane(op, rw, element)?,
    };
    replace(*op, rw, result)
}

/// A chain of `arith` ops, from the accumulator on. Their patterns mind NaNs and narrow types.
fn in_order(op: Reduction, rw: &mut Lowerer<'_>) -> Value {
    let (vector, acc) = (op.vector(rw), op.acc(rw));
    let elements = ToElements::build(rw, vector).elements(rw).to_vec();
    let chain = acc.into_iter().chain(elements).reduce(|sum, next| op.combine(rw, sum, next));
    chain.expect("a vector has an element")
}

/// `sum(a * b) = dot(a, b)` and `sum(v) = dot(v, 1)`
fn dot_product(op: Reduction, rw: &mut Lowerer<'_>) -> Outcome<Value> {
    let operands = rw.converted_operands(op)?;
    let (mut sum, ty) = (operands[0], operands[0].ty(rw));
    if ty.is_vector(rw) {
        let factors = match sum.defined_by::<MulF>(rw) {
            Some(product) => [product.lhs(rw), product.rhs(rw)],
            None => [sum, rw.float(ty, 1.0)],
        };
        let element = ty.element_or_self(rw);
        sum = rw.emit::<Dot>(element, &factors);
    }
    if let Some(&acc) = operands.get(1) {
        check_computable(rw, op.dest(rw))?;
        sum = rw.binary::<FAdd>(acc, sum);
    }
    Ok(sum)
}

/// The lanes in order, and then the accumulator, as MLIR has it.
fn lane_by_lane(op: Reduction, rw: &mut Lowerer<'_>, element: Type) -> Outcome<Value> {
    check_computable(rw, op.vector(rw))?;
    let (step, sign): (Step, _) = match op.kind(rw) {
        kind if element == Type::I1 || matches!(kind, Kind::And | Kind::Or | Kind::Xor) => {
            return Err("only '--lower-to-spirv' lowers it".into());
        }
        Kind::Mul if element.is_float(rw) => (|rw, it| rw.binary::<FMul>(it[0], it[1]), None),
        Kind::Mul => (|rw, it| rw.binary::<IMul>(it[0], it[1]), None),
        Kind::MinUI => (library::<gl::UMin, cl::UMin>, Some(Sign::Unsigned)),
        Kind::MaxUI => (library::<gl::UMax, cl::UMax>, Some(Sign::Unsigned)),
        Kind::MinSI => (library::<gl::SMin, cl::SMin>, Some(Sign::Signed)),
        Kind::MaxSI => (library::<gl::SMax, cl::SMax>, Some(Sign::Signed)),
        Kind::MinNumF | Kind::MinimumF => (library::<gl::FMin, cl::Fmin>, None),
        Kind::MaxNumF | Kind::MaximumF => (library::<gl::FMax, cl::Fmax>, None),
        _ => (|rw, it| rw.binary::<IAdd>(it[0], it[1]), None),
    };
    let mut lanes = Vec::new();
    for operand in op.operands(rw).to_vec() {
        let operand = match sign {
            Some(sign) => rw.extended(operand, sign)?,
            None => rw.converted(operand)?,
        };
        lanes.extend(rw.lanes(operand));
    }
    Ok(lanes
        .into_iter()
        .reduce(|sum, next| step(rw, &[sum, next]))
        .expect("a vector has an element"))
}
