//! The lowering to `arith` and `scf`.

use tessir::convert::{Conversion, Converted, Converter, Legality, Outcome, retype};
use tessir::dialect::{arith, scf};
use tessir::{Ir, Op, Pass, PassContext, PassDef, Result, Type};

use crate::dialect::{Add, Clamp, Constant, DIALECT, Mul, Pow};
use crate::types::NUM;

/// `--calc-lower`
pub static LOWER: PassDef =
    PassDef::new("calc-lower", "Lower calc to arith and scf", |_| Ok(Box::new(Lower::new())));

struct Lower(Conversion);

impl Lower {
    fn new() -> Self {
        let mut it = Conversion::default();
        it.target.dialect(&DIALECT, Legality::Illegal).others(Legality::IfTypesAreLegal);
        it.types.add(|ty, cx, _| NUM.contains(cx, ty).then_some(Converted::To(Type::I64)));
        it.patterns.add(lower_constant).add(lower_clamp);
        it.patterns.add(lower_add).add(lower_mul).add(lower_pow);
        it.patterns.add_general::<Op>(retype);
        Self(it)
    }
}

impl Pass for Lower {
    fn run(&mut self, op: Op, ir: &mut Ir, _: &mut PassContext) -> Result {
        self.0.full(ir, op)
    }
}

fn lower_constant(op: Constant, rw: &mut Converter) -> Outcome {
    let value = op.value(rw);
    let new = arith::Constant::int(rw, Type::I64, value);
    rw.replace(op, &[new]);
    Ok(())
}

fn lower_add(op: Add, rw: &mut Converter) -> Outcome {
    let (lhs, rhs) = (rw.converted(op.lhs(rw))?, rw.converted(op.rhs(rw))?);
    let sum = arith::AddI::build(rw, lhs, rhs);
    rw.replace_with(op, sum);
    Ok(())
}

fn lower_mul(op: Mul, rw: &mut Converter) -> Outcome {
    let (lhs, rhs) = (rw.converted(op.lhs(rw))?, rw.converted(op.rhs(rw))?);
    let product = arith::MulI::build(rw, lhs, rhs);
    rw.replace_with(op, product);
    Ok(())
}

/// `clamp(x) = min(max(x, low), high)`
fn lower_clamp(op: Clamp, rw: &mut Converter) -> Outcome {
    let (input, range) = (rw.converted(op.input(rw))?, op.range(rw));
    let [low, high] = [range.min, range.max].map(|n| arith::Constant::int(rw, Type::I64, n));
    let raised = arith::MaxSI::build(rw, input, low).result(rw);
    let clamped = arith::MinSI::build(rw, raised, high);
    rw.replace_with(op, clamped);
    Ok(())
}

/// `x ^ n` is a loop that multiplies by `x`, `n` times.
fn lower_pow(op: Pow, rw: &mut Converter) -> Outcome {
    let (base, exponent) = (rw.converted(op.lhs(rw))?, rw.converted(op.rhs(rw))?);
    let [zero, one] = [0, 1].map(|n| arith::Constant::int(rw, Type::I64, n));
    let power = scf::For::define(rw, [zero, exponent, one], &[one], |b, _, so_far| {
        let product = arith::MulI::build(b, so_far[0], base).result(b);
        scf::Yield::build(b, &[product]);
    });
    rw.replace_with(op, power);
    Ok(())
}
