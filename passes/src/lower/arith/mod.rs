//! `convert-arith-to-spirv`

mod casts;
mod constants;
mod floats;
mod integers;

use tessir_dialect::arith::{self, Select};
use tessir_dialect::spirv::types::as_vector;
use tessir_dialect::spirv::{CompositeConstruct, Version};
use tessir_engine::convert::{Legality, Outcome};
use tessir_engine::{Attr, PassDef, Type, Value, Values};

pub(super) use self::constants::with_data;
use super::{Emit, Lowerer, Lowering, Options, Patterns};

/// Lowers every op of the `arith` dialect.
pub static CONVERT_ARITH_TO_SPIRV: PassDef = PassDef {
    title: "ConvertArithToSPIRVPass",
    options: &[Options::NARROW_TYPES, Options::SMALL_FLOATS],
    ..PassDef::new("convert-arith-to-spirv", "Lower arith to SPIR-V", |it| LOWERING.pass(it))
};

static LOWERING: Lowering = Lowering::partial(|target, patterns| {
    target.dialect(&arith::DIALECT, Legality::Illegal);
    populate(patterns);
});

/// Adds the patterns for the `arith` dialect.
pub fn populate(patterns: &mut Patterns) {
    patterns.add(constants::lower_constant).add(lower_select);
    casts::populate(patterns);
    floats::populate(patterns);
    integers::populate(patterns);
}

fn lower_select(op: Select, rw: &mut Lowerer<'_>) -> Outcome {
    if op.result(rw).ty(rw).is_tensor(rw) {
        return Err("SPIR-V does not select between arrays".into());
    }
    let operands = rw.converted_operands(op)?;
    let (mut condition, yes, no) = (operands[0], operands[1], operands[2]);
    // One condition can pick a whole vector only from version 1.4 on.
    if let Some((count, _)) = as_vector(yes.ty(rw), rw)
        && condition.ty(rw) == Type::I1
        && (rw.state.env.options.is_exact || rw.state.env.target.version() < Version::V1_4)
    {
        let ty = yes.ty(rw).with_element(rw, Type::I1);
        condition =
            rw.emit::<CompositeConstruct>(ty, &Values::from_elem(condition, count as usize));
    }
    let selected = rw.select(condition, yes, no);
    rw.replace(op, &[selected]);
    Ok(())
}

/// A driver may fuse, regroup or simplify a shader's arithmetic and conversions unless it is told
/// not to. An exact lowering tells it so for the instruction that gives `result`.
fn keep_rounding(rw: &mut Lowerer<'_>, result: Value) -> Value {
    let env = &rw.state.env;
    if env.options.is_exact
        && !env.is_opencl()
        && let Some(op) = result.defining_op(rw)
    {
        rw.set_attr(op, "no_contraction", Attr::UNIT);
    }
    result
}
