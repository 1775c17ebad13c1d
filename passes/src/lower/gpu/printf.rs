//! Printing from a kernel.

use tessir_dialect::gpu;
use tessir_dialect::spirv::availability::Requirement;
use tessir_dialect::spirv::instructions::{self, GrammarType};
use tessir_dialect::spirv::types::{ArrayType, PointerType};
use tessir_dialect::spirv::{
    self, AddressOf, Capability, Extension, GlobalVariable, StorageClass, opcode,
};
use tessir_engine::convert::Outcome;
use tessir_engine::{Attr, Builder, OpView, Type, Values};

use crate::lower::integers::resize;
use crate::lower::{Emit, Emulate, Globals, Lowerer, Sign, Symbols};

pub(super) fn lower_printf(op: gpu::Printf, rw: &mut Lowerer<'_>) -> Outcome {
    if rw.state.env.is_exact_shader() {
        return print_for_debugger(op, rw);
    }
    rw.state.env.check_capability(&Capability::Kernel)?;
    let text = [op.text(rw), b"\0"].concat();
    let length = text.len().try_into().or(Err("its text is too long"))?;
    let [whole, first] = [ArrayType::new(rw, Type::I8, length, None).ty(), Type::I8]
        .map(|ty| PointerType::new(rw, ty, StorageClass::UniformConstant));
    let arguments = rw.converted_operands(op)?;
    let address = rw.emit::<AddressOf>(whole.ty(), &[]);
    let format = rw.emit::<spirv::Bitcast>(first.ty(), &[address]);
    spirv::cl::Printf::build(rw, Type::I32, format, &arguments);

    let user = address.defining_op(rw).expect("it is a result");
    // MLIR's spelling of the decoration cannot be serialized.
    let constant = if rw.state.env.options.is_exact { "constant" } else { "Constant" };
    rw.defer(user, move |b, symbols| {
        let variable = add_text(b, symbols, &text, whole);
        b.set_attr(variable, constant, Attr::UNIT);
        let name = variable.sym_name(b);
        AddressOf::wrap(user).set_variable(b, name);
    });
    rw.erase(op);
    Ok(())
}

/// Vulkan's validation layer shows the text, and a driver ignores it.
fn print_for_debugger(op: gpu::Printf, rw: &mut Lowerer<'_>) -> Outcome {
    rw.state.env.check(Requirement::Extension(&[Extension::SPV_KHR_non_semantic_info]))?;
    let mut operands = Values::new();
    for argument in op.arguments(rw).to_vec() {
        let sign = if argument.ty(rw) == Type::I1 { Sign::Unsigned } else { Sign::Signed };
        let value = rw.extended(argument, sign)?;
        operands.push(match value.ty(rw) {
            ty if ty.width(rw) >= Some(32) => value,
            ty if ty.is_float(rw) => rw.emit::<spirv::FConvert>(Type::F32, &[value]),
            _ => resize(rw, value, Type::I32, sign),
        });
    }
    let (set, text) = (Attr::string(rw, "NonSemantic.DebugPrintf"), Attr::string(rw, op.text(rw)));
    let mut arguments = vec![set, Attr::int(rw, Type::I32, 1), text];
    arguments.resize(arguments.len() + operands.len(), Attr::UNIT);
    let void = GrammarType::void(rw).ty();
    instructions::build(rw, opcode::ExtInst, Some(void), &arguments, &operands);
    rw.erase(op);
    Ok(())
}

/// Adds a variable that holds `text`. Only a symbol can initialize one, so
/// each character is a specialization constant.
fn add_text(
    b: &mut Builder<'_>,
    symbols: &mut Symbols,
    text: &[u8],
    ty: PointerType,
) -> GlobalVariable {
    let variable = GlobalVariable::build(b, ty.ty(), Attr::string(b, "printfMsg0"));
    let name = symbols.table.insert(b, *variable);
    let stem = name.as_text(b).unwrap_or_default().into_owned();
    let b = &mut Builder::before(b, *variable);

    let mut characters = Vec::with_capacity(text.len());
    for (position, &byte) in text.iter().enumerate() {
        let name = Attr::string(b, format!("{stem}_sc{position}"));
        let constant =
            spirv::SpecConstant::build(b, name, Attr::int(b, Type::I8, (byte as i8).into()));
        let name = symbols.table.insert(b, *constant);
        characters.push(Attr::symbol_ref(b, name));
    }
    let array = Attr::string(b, format!("{stem}_scc"));
    let array = spirv::SpecConstantComposite::build(b, ty.pointee(), array, &characters);
    let array = symbols.table.insert(b, *array);
    variable.set_initializer(b, Some(array))
}
