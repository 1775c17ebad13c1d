//! The hooks of the ops that refer to a function.

use tessir_engine::analysis::SymbolTable;
use tessir_engine::interfaces::{CallLike, Callee, Inlining};
use tessir_engine::text::{OpParser, OpPrinter, OperandNames};
use tessir_engine::{Ir, Op, OpState, OpView, Result, Rewriter, Type, Types};

use super::{Call, CallIndirect, Constant, Func};
use crate::cf;

pub(super) const INDIRECT: CallLike = CallLike {
    callee: |op, ir| Callee::Value(CallIndirect::wrap(op).callee(ir)),
    arguments: |op, ir| CallIndirect::wrap(op).arguments(ir),
};

pub(super) const INLINING: Inlining = Inlining {
    can_inline: |call, callee, ir| {
        !call.cast::<Call>(ir).is_some_and(|call| call.no_inline(ir))
            && !callee.cast::<Func>(ir).is_some_and(|callee| callee.no_inline(ir))
    },
    branch: Some(|builder, block, values| _ = cf::Br::build(builder, values, block)),
    ..Inlining::ALWAYS
};

pub(super) fn verify_callee(op: Call, ir: &Ir, symbols: &SymbolTable) -> Result {
    let Some(callee) = symbols.get(op.callee(ir)).and_then(|it| it.cast::<Func>(ir)) else {
        let name = op.callee(ir).as_text(ir).unwrap_or_default();
        return Err(op.error(ir, format!("'{name}' does not reference a valid function")));
    };
    let (inputs, results) = callee.function().signature(ir);
    let (arguments, outputs) = (op.arguments(ir), op.outputs(ir));
    if arguments.len() != inputs.len() {
        return Err(op.error(ir, "incorrect number of operands for callee"));
    }
    if let Some(position) = arguments.types().zip(inputs).position(|(a, &b)| a != b) {
        let [expected, own] =
            [inputs[position], op.operand(ir, position).ty(ir)].map(|ty| ty.display(ir));
        let message = format!(
            "operand type mismatch: expected operand type '{expected}', but provided '{own}' for \
             operand number {position}"
        );
        return Err(op.error(ir, message));
    }
    if outputs.len() != results.len() {
        return Err(op.error(ir, "incorrect number of results for callee"));
    }
    outputs.types().zip(results).position(|(a, &b)| a != b).map_or(Ok(()), |position| {
        let (own, expected) = (quoted(ir, outputs.types()), quoted(ir, results.iter().copied()));
        Err(op
            .error(ir, format!("result type mismatch at index {position}"))
            .note(ir, op.location(ir), format!("      op result types: {own}"))
            .note(ir, op.location(ir), format!("function result types: {expected}")))
    })
}

fn quoted(ir: &Ir, types: impl Iterator<Item = Type>) -> String {
    types.map(|ty| format!("'{}'", ty.display(ir))).collect::<Vec<_>>().join(", ")
}

pub(super) fn verify_constant(op: Constant, ir: &Ir, symbols: &SymbolTable) -> Result {
    match symbols.get(op.value(ir)).and_then(|it| it.cast::<Func>(ir)) {
        Some(function) if function.function_type(ir) == op.function(ir).ty(ir) => Ok(()),
        Some(_) => Err(op.error(ir, "reference to function with mismatched type")),
        None => {
            let name = op.value(ir).as_text(ir).unwrap_or_default();
            Err(op.error(ir, format!("reference to undefined function '{name}'")))
        }
    }
}

pub(super) fn arguments_fit(op: Op, ir: &Ir) -> bool {
    let op = CallIndirect::wrap(op);
    let signature = op.callee(ir).ty(ir).as_function(ir);
    signature.is_some_and(|(inputs, _)| op.arguments(ir).types().eq(inputs.iter().copied()))
}

pub(super) fn results_fit(op: Op, ir: &Ir) -> bool {
    let op = CallIndirect::wrap(op);
    let signature = op.callee(ir).ty(ir).as_function(ir);
    signature.is_some_and(|(_, results)| op.outputs(ir).types().eq(results.iter().copied()))
}

pub(super) fn parse_indirect(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let (callee, mut arguments) = (p.operand()?, OperandNames::new());
    p.expect("(")?;
    let arguments_at = p.position();
    p.operands(&mut arguments)?;
    p.expect(")")?;
    p.optional_attr_dict(state)?;
    p.expect(":")?;
    let (type_at, ty) = (p.position(), p.ty()?);
    let Some((inputs, results)) = ty.as_function(p.context()) else {
        return Err(p.op_error(type_at, "invalid kind of Type specified"));
    };
    state.result_types.extend_from_slice(results);
    state.operands.push(p.resolve(callee, ty)?);
    p.resolve_all(&arguments, inputs, arguments_at, &mut state.operands)
}

pub(super) fn print_indirect(op: CallIndirect, p: &mut OpPrinter<'_>) {
    let ir = p.ir();
    p.write(" ");
    p.operand(op.callee(ir));
    p.write("(");
    p.operands(op.arguments(ir));
    p.write(")");
    p.attr_dict(*op, &[]);
    p.write(" : ");
    p.ty(op.callee(ir).ty(ir));
}

/// `call_indirect(constant @f)(x) = call @f(x)`
pub(super) fn call_constant_directly(op: CallIndirect, rw: &mut Rewriter<'_>) -> Option<()> {
    let name = op.callee(rw).constant(rw)?.as_flat_symbol_ref(rw)?;
    let (types, arguments) = (op.outputs(rw).types().collect::<Types>(), op.arguments(rw).to_vec());
    let call = Call::build(rw, &types, &arguments, name);
    rw.replace_with(op, call);
    Some(())
}
