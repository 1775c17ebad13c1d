//! `convert-index-to-spirv`

use tessir_dialect::arith::IntPredicate;
use tessir_dialect::index::{self, *};
use tessir_dialect::spirv::{self, cl, gl};
use tessir_engine::convert::{Legality, Outcome};
use tessir_engine::{Builder, Enum, Op, PassDef, Type, Value};

use super::*;

/// Lowers every op of the `index` dialect.
pub static CONVERT_INDEX_TO_SPIRV: PassDef = PassDef {
    title: "ConvertIndexToSPIRVPass",
    options: &[Options::WIDE_INDEX],
    ..PassDef::new("convert-index-to-spirv", "Lower index to SPIR-V", |it| LOWERING.pass(it))
};

static LOWERING: Lowering = Lowering::partial(|target, patterns| {
    target.dialect(&index::DIALECT, Legality::Illegal);
    populate(patterns);
});

/// Adds the patterns for the `index` dialect.
pub fn populate(patterns: &mut Patterns) {
    patterns
        .add(elementwise::<Add, spirv::IAdd>)
        .add(elementwise::<Sub, spirv::ISub>)
        .add(elementwise::<Mul, spirv::IMul>)
        .add(elementwise::<DivS, spirv::SDiv>)
        .add(elementwise::<DivU, spirv::UDiv>)
        .add(lower_remainder)
        .add(elementwise::<RemU, spirv::UMod>)
        .add(extended_set::<MaxS, gl::SMax, cl::SMax>)
        .add(extended_set::<MaxU, gl::UMax, cl::UMax>)
        .add(extended_set::<MinS, gl::SMin, cl::SMin>)
        .add(extended_set::<MinU, gl::UMin, cl::UMin>)
        .add(elementwise::<Shl, spirv::ShiftLeftLogical>)
        .add(elementwise::<ShrS, spirv::ShiftRightArithmetic>)
        .add(elementwise::<ShrU, spirv::ShiftRightLogical>)
        .add(elementwise::<And, spirv::BitwiseAnd>)
        .add(elementwise::<Or, spirv::BitwiseOr>)
        .add(elementwise::<XOr, spirv::BitwiseXor>)
        .add(|op: CeilDivS, rw| expand(*op, rw, integers::ceil_divide_signed))
        .add(|op: CeilDivU, rw| expand(*op, rw, integers::ceil_divide_unsigned))
        .add(|op: FloorDivS, rw| expand(*op, rw, integers::floor_divide_signed))
        .add(|op: CastS, rw| integers::lower_cast(*op, rw, Sign::Signed))
        .add(|op: CastU, rw| integers::lower_cast(*op, rw, Sign::Unsigned))
        .add(lower_comparison)
        .add(lower_constant)
        .add(lower_boolean)
        .add(lower_size);
}

fn expand(
    op: Op,
    rw: &mut Lowerer<'_>,
    compute: impl FnOnce(&mut Builder<'_>, Value, Value) -> Value,
) -> Outcome {
    let operands = rw.converted_operands(op)?;
    let result = compute(rw, operands[0], operands[1]);
    rw.replace(op, &[result]);
    Ok(())
}

fn lower_remainder(op: RemS, rw: &mut Lowerer<'_>) -> Outcome {
    match rw.state.env.is_exact_shader() {
        true => expand(*op, rw, integers::signed_remainder::<gl::SAbs>),
        false => elementwise::<RemS, spirv::SRem>(op, rw),
    }
}

fn lower_comparison(op: Cmp, rw: &mut Lowerer<'_>) -> Outcome {
    let how = IntPredicate::from_bits(op.predicate(rw).bits()).expect("both number them alike");
    expand(*op, rw, |b, lhs, rhs| integers::compare(b, how, lhs, rhs))
}

fn lower_constant(op: Constant, rw: &mut Lowerer<'_>) -> Outcome {
    let (ty, value) = (rw.state.env.index_type(), op.value(rw));
    replace_with_constant(*op, rw, ty, value)
}

fn lower_boolean(op: BoolConstant, rw: &mut Lowerer<'_>) -> Outcome {
    let value = op.value(rw);
    replace_with_constant(*op, rw, Type::I1, value.into())
}

fn lower_size(op: SizeOf, rw: &mut Lowerer<'_>) -> Outcome {
    let ty = rw.state.env.index_type();
    let width = ty.width(rw).unwrap_or_default();
    replace_with_constant(*op, rw, ty, width.into())
}

fn replace_with_constant(op: Op, rw: &mut Lowerer<'_>, ty: Type, value: i64) -> Outcome {
    let constant = rw.int(ty, value);
    rw.replace(op, &[constant]);
    Ok(())
}
