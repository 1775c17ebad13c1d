//! `convert-ub-to-spirv`

use tessir_dialect::{spirv, ub};
use tessir_engine::PassDef;
use tessir_engine::convert::Outcome;

use super::{Emit, Lowerer, Lowering, Patterns};

/// Lowers poison to `spirv.Undef`, and `ub.unreachable` to `spirv.Unreachable`.
pub static CONVERT_UB_TO_SPIRV: PassDef = PassDef {
    title: "UBToSPIRVConversionPass",
    ..PassDef::new("convert-ub-to-spirv", "Lower ub to SPIR-V", |it| LOWERING.pass(it))
};

static LOWERING: Lowering = Lowering::partial(|_, patterns| populate(patterns));

/// Adds the patterns for the `ub` dialect.
pub fn populate(patterns: &mut Patterns) {
    patterns.add(lower_poison).add(lower_unreachable);
}

fn lower_poison(op: ub::Poison, rw: &mut Lowerer<'_>) -> Outcome {
    let ty = rw.converted_type(op.result(rw))?;
    let undefined = rw.emit::<spirv::Undef>(ty, &[]);
    rw.replace(op, &[undefined]);
    Ok(())
}

fn lower_unreachable(op: ub::Unreachable, rw: &mut Lowerer<'_>) -> Outcome {
    spirv::Unreachable::build(rw);
    rw.erase(op);
    Ok(())
}
