//! `convert-func-to-spirv`

use smallvec::SmallVec;
use tessir_dialect::{func, spirv};
use tessir_engine::convert::Outcome;
use tessir_engine::{Attr, Enum, Ir, Op, OpKind, OpView, PassDef};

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
    patterns.add(lower_function).add(lower_return::<func::Return>).add(lower_call);
}

fn lower_function(op: func::Func, rw: &mut Lowerer<'_>) -> Outcome {
    check_result_count(op.function().result_types(rw).len())?;
    rw.convert_entry_signature(op.function())?;
    become_function(*op, rw);
    Ok(())
}

pub(super) fn check_result_count(count: usize) -> Outcome {
    if count > 1 { Err(TOO_MANY_RESULTS.into()) } else { Ok(()) }
}

/// Makes a `spirv.func` of a function whose signature is converted. It keeps its attributes.
pub(super) fn become_function(op: Op, rw: &mut Lowerer<'_>) {
    let attrs = declared_attrs(op, rw);
    rw.set_kind(op, spirv::Func::def());
    let control = ("function_control", spirv::FunctionControl::default().to_attr(rw));
    attrs.into_iter().chain([control]).for_each(|(name, value)| rw.set_attr(op, name, value));
}

fn declared_attrs(op: Op, ir: &Ir) -> SmallVec<[(&'static str, Attr); 4]> {
    let specs = op.def(ir).attributes.iter().enumerate();
    specs.filter_map(|(slot, spec)| Some((spec.name, op.stored_attr(ir, slot)?))).collect()
}

pub(super) fn lower_return<T: OpView>(op: T, rw: &mut Lowerer<'_>) -> Outcome {
    match rw.converted_operands(op)?[..] {
        [] => _ = spirv::Return::build(rw),
        [value] => _ = spirv::ReturnValue::build(rw, value),
        _ => return Err(TOO_MANY_RESULTS.into()),
    }
    rw.erase(op);
    Ok(())
}

fn lower_call(op: func::Call, rw: &mut Lowerer<'_>) -> Outcome {
    check_result_count(op.outputs(rw).len())?;
    let mut state = rw.state(spirv::FunctionCall::def());
    state.result_types = rw.types().convert_all(rw, op.outputs(rw).types())?;
    state.operands = rw.converted_operands(op)?;
    state.add_attrs(rw, op.discardable_attrs(rw));
    declared_attrs(*op, rw).into_iter().for_each(|(name, value)| state.set_attr(rw, name, value));
    let call = rw.create(&state);
    rw.replace_with(op, call);
    Ok(())
}
