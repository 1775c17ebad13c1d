//! `convert-func-to-spirv`

use smallvec::SmallVec;
use tessir_dialect::{func, spirv};
use tessir_engine::convert::Outcome;
use tessir_engine::{Attr, Enum, Ir, Op, OpKind, PassDef};

use super::{Lowerer, Lowering, Options, Patterns};

/// Lowers the functions, calls and returns that have at most one result.
pub static CONVERT_FUNC_TO_SPIRV: PassDef = PassDef {
    title: "ConvertFuncToSPIRVPass",
    options: &[Options::NARROW_TYPES, Options::SMALL_FLOATS],
    ..PassDef::new("convert-func-to-spirv", "Lower func to SPIR-V", |it| LOWERING.pass(it))
};

static LOWERING: Lowering = Lowering::partial(|_, patterns| populate(patterns));

const TOO_MANY_RESULTS: &str = "a SPIR-V function has at most one result";

/// Adds the patterns for the `func` dialect.
pub fn populate(patterns: &mut Patterns) {
    patterns.add(lower_function).add(lower_return).add(lower_call);
}

fn lower_function(op: func::Func, rw: &mut Lowerer<'_>) -> Outcome {
    if op.function().result_types(rw).len() > 1 {
        return Err(TOO_MANY_RESULTS.into());
    }
    rw.convert_entry_signature(op.function())?;
    let attrs = declared_attrs(*op, rw);
    rw.set_kind(op, spirv::Func::def());
    let control = ("function_control", spirv::FunctionControl::default().to_attr(rw));
    attrs.into_iter().chain([control]).for_each(|(name, value)| rw.set_attr(op, name, value));
    Ok(())
}

fn declared_attrs(op: Op, ir: &Ir) -> SmallVec<[(&'static str, Attr); 4]> {
    let specs = op.def(ir).attributes.iter().enumerate();
    specs.filter_map(|(slot, spec)| Some((spec.name, op.stored_attr(ir, slot)?))).collect()
}

fn lower_return(op: func::Return, rw: &mut Lowerer<'_>) -> Outcome {
    match rw.converted_operands(op)?[..] {
        [] => _ = spirv::Return::build(rw),
        [value] => _ = spirv::ReturnValue::build(rw, value),
        _ => return Err(TOO_MANY_RESULTS.into()),
    }
    rw.erase(op);
    Ok(())
}

fn lower_call(op: func::Call, rw: &mut Lowerer<'_>) -> Outcome {
    if op.outputs(rw).len() > 1 {
        return Err(TOO_MANY_RESULTS.into());
    }
    let mut state = rw.state(spirv::FunctionCall::def());
    state.result_types = rw.types().convert_all(rw, op.outputs(rw).types())?;
    state.operands = rw.converted_operands(op)?;
    state.add_attrs(rw, op.discardable_attrs(rw));
    declared_attrs(*op, rw).into_iter().for_each(|(name, value)| state.set_attr(rw, name, value));
    let call = rw.create(&state);
    rw.replace_with(op, call);
    Ok(())
}
