//! What ops need, apart from their types.

use tessir_engine::constraints::AttrSyntax;
use tessir_engine::interfaces::FunctionLike;
use tessir_engine::{Attr, Context, Enum, Ir, Op, Type};

use super::{Requirement, adjustments, depends_on_types, of_enum, of_instance, of_needs, of_word};
use crate::Capability;
use crate::instructions::{Global, GrammarOp, Slot, Slots, instance};
use crate::{self as spirv, BuiltIn, Decoration, Extension, grammar, opcode};

/// Gives `need` what every use of the instruction with this [`opcode`] requires.
pub fn of_instruction(opcode: u32, need: &mut dyn FnMut(Requirement)) {
    if let Some(entry) = grammar::instruction(opcode) {
        of_needs(adjustments::instruction(entry), need);
    }
}

/// Gives `need` what a verified op of the `spirv` dialect requires for its instruction and for the
/// enums that it always has. Its [types](types_in) and its [details](of_details) are not included.
pub fn of_op(op: Op, ir: &Ir, need: &mut dyn FnMut(Requirement)) {
    let is_graph = || op.is::<spirv::Graph>(ir) || op.is::<spirv::GraphOutputs>(ir);
    if let Some(code) = op.def(ir).opcode.or_else(|| is_graph().then_some(opcode::GraphARM)) {
        of_instruction(code, need);
        match code {
            opcode::GraphConstantARM..=opcode::GraphEndARM => {
                need(Requirement::Extension(&[Extension::SPV_ARM_tensors]));
            }
            _ if is_known_to_mlir(code) => of_use(op, ir, need),
            _ => {}
        }
    }
    of_enum_attrs(op, ir, true, need);
    if let Some(it) = GrammarOp::of(ir, op) {
        of_arguments(ir, it.instruction(ir), it.arguments(ir), need);
    } else if let Some(it) = op.cast::<Global>(ir) {
        of_instruction(it.instruction(ir).opcode, need);
        of_arguments(ir, it.instruction(ir), it.arguments(ir).iter().copied(), need);
    }
}

/// Gives `need` what the enumerants among the `arguments` of an instruction require.
pub(super) fn of_arguments(
    cx: &Context,
    instruction: &grammar::Instruction,
    arguments: impl Iterator<Item = Attr>,
    need: &mut dyn FnMut(Requirement),
) {
    let mut slots = Slots::of(instruction);
    for argument in arguments {
        if let Some(Slot::Word(kind)) = slots.next().inspect(|&slot| slots.fill(cx, slot, argument))
            && let Some((def, word)) = kind.info().def.zip(Slot::word_in(cx, kind, argument))
        {
            of_word(def, word, need);
        }
    }
}

/// Gives `need` the rest of what `op` requires, which MLIR's availability leaves out: that of its
/// optional enums, its built-in, its binding and its linkage, and what an atomic or an access to an
/// image needs for its types.
pub fn of_details(op: Op, ir: &Ir, need: &mut dyn FnMut(Requirement)) {
    of_enum_attrs(op, ir, false, need);
    if let Some(global) = op.cast::<spirv::GlobalVariable>(ir) {
        let built_in = global.built_in(ir).and_then(|name| BuiltIn::DEF.value_of(name.as_ref()));
        if let Some(built_in) = built_in {
            of_word(BuiltIn::DEF, built_in, need);
        }
        if global.binding(ir).is_some() {
            of_enum(Decoration::Binding, need);
        }
        if let Some(linkage) = global.linkage_attributes(ir) {
            of_enum(linkage.linkage_type, need);
        }
    } else if let Some(linkage) =
        op.cast::<spirv::Func>(ir).and_then(|it| it.linkage_attributes(ir))
    {
        of_enum(linkage.linkage_type, need);
    } else if let Some(code) = op.def(ir).opcode {
        match code {
            opcode::IsFinite => need(Requirement::Capability(&[Capability::Kernel])),
            opcode::ExtInst if is_non_semantic(op, ir) => {
                need(Requirement::Extension(&[Extension::SPV_KHR_non_semantic_info]))
            }
            _ if depends_on_types(code) && !is_known_to_mlir(code) => of_use(op, ir, need),
            _ => {}
        }
    }
}

/// Whether MLIR's availability has what the instruction needs for its types.
fn is_known_to_mlir(code: u32) -> bool {
    matches!(code, opcode::Select | opcode::SDot..=opcode::SUDotAccSat)
}

fn of_use(op: Op, ir: &Ir, need: &mut dyn FnMut(Requirement)) {
    if let Some((_, requirement)) = of_instance(&instance(op.outline(ir))) {
        need(requirement);
    }
}

/// The types whose requirements `op` has: those of its operands and results, and then of the
/// variable or the function that it declares.
pub fn types_in(op: Op, ir: &Ir) -> impl Iterator<Item = Type> {
    let values = op.operands(ir).types().chain(op.results(ir).types());
    let global = op.cast::<spirv::GlobalVariable>(ir).map(|global| global.ty(ir));
    let global = global.or_else(|| Some(op.cast::<Global>(ir)?.ty(ir)));
    let (inputs, outputs) =
        op.cast::<FunctionLike>(ir).map(|it| it.signature(ir)).unwrap_or_default();
    values.chain(global).chain(inputs.iter().chain(outputs).copied())
}

fn of_enum_attrs(op: Op, ir: &Ir, required: bool, need: &mut dyn FnMut(Requirement)) {
    for (slot, spec) in op.def(ir).attributes.iter().enumerate() {
        if let AttrSyntax::Enum(def) = spec.syntax
            && spec.is_required == required
            && let Some(word) = op.declared_attr(ir, slot).and_then(|attr| def.value(ir, attr))
        {
            of_word(def, word, need);
        }
    }
}

/// Whether an extended instruction is of a set that a driver can ignore.
fn is_non_semantic(op: Op, ir: &Ir) -> bool {
    let set = GrammarOp::of(ir, op).and_then(|it| it.arguments(ir).next()?.as_bytes(ir));
    set.is_some_and(|name| name.starts_with(b"NonSemantic."))
}
