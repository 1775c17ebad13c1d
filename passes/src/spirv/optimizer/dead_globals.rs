//! Removing the functions, variables and constants that nothing needs. Types go with their last use.

use tessir_dialect::spirv::grammar::{self, Class};
use tessir_dialect::spirv::instructions::Global;
use tessir_dialect::spirv::types::{MatrixType, StructType};
use tessir_dialect::spirv::{
    EntryPoint, Func, GlobalVariable, Graph, Module, SpecConstant, StorageClass, debug_info, opcode,
};
use tessir_engine::analysis::SymbolTable;
use tessir_engine::{Attr, Components, InsertPoint, Ir, Op};

use super::call_graph::{is_exported, is_library};
use super::debug_symbols;
use super::references::TypeReferences;

/// Erases the symbols of `module` that neither the host nor anything that runs can see. Unless it
/// `preserves_bindings`, the host does not count for resources and push constants.
pub(super) fn erase(ir: &mut Ir, module: Module, preserves_bindings: bool) {
    let mut symbols = SymbolTable::new(ir, *module);
    let live = find_live(ir, module, &symbols, preserves_bindings);
    let ops: Vec<Op> = module.body(ir).ops(ir).collect();
    if ops.iter().all(|&op| live.contains(op)) {
        return;
    }
    let mut unknown = None;
    for &op in ops.iter().filter(|&&op| live.contains(op)) {
        let is_dead = |it: &Attr| {
            symbols.resolve(ir, *it).is_some_and(|it| !live.contains(it) && Some(it) != unknown)
        };
        if let Some(entry) = op.cast::<EntryPoint>(ir) {
            let variables: Vec<Attr> =
                entry.variables(ir).iter().copied().filter(|it| !is_dead(it)).collect();
            entry.set_variables(ir, &variables);
        } else if let Some(global) = op.cast::<Global>(ir)
            && debug_info::number(op, ir).is_some()
            && let Some(position) = global
                .arguments(ir)
                .iter()
                .position(|it| it.as_flat_symbol_ref(ir).is_some() && is_dead(it))
        {
            let none = *unknown.get_or_insert_with(|| {
                let start = InsertPoint::Start(module.body_block(ir));
                *debug_symbols::declare(ir, &mut symbols, start, global, debug_info::NONE, &[])
            });
            let mut arguments = global.arguments(ir).to_vec();
            arguments[position] =
                Attr::symbol_ref(ir, none.symbol_name(ir).expect("it is a symbol"));
            global.set_arguments(ir, &arguments);
        }
    }
    ops.into_iter().filter(|&op| !live.contains(op)).for_each(|op| ir.erase_op(op));
}

fn find_live(
    ir: &Ir,
    module: Module,
    symbols: &SymbolTable,
    preserves_bindings: bool,
) -> Components<Op, ()> {
    let is_library = is_library(ir, module);
    let is_root =
        |&op: &Op| is_needed(op, ir, preserves_bindings) || is_library && op.is::<Func>(ir);
    let (mut pending, others): (Vec<Op>, Vec<Op>) = module.body(ir).ops(ir).partition(is_root);
    let is_code = |op: Op| op.is::<Func>(ir) || op.is::<GlobalVariable>(ir);
    // A type can refer only to a constant.
    let mut types = others.iter().any(|&op| !is_code(op)).then(TypeReferences::default);
    let mut live = Components::new();
    while let Some(symbol) = pending.pop() {
        if live.insert(symbol, ()).is_some() {
            continue;
        }
        if let Some(entry) = symbol.cast::<EntryPoint>(ir) {
            pending.extend(symbols.get(entry.function(ir)));
            continue;
        }
        let is_debug = debug_info::number(symbol, ir).is_some();
        for op in [symbol].into_iter().chain(symbol.walk(ir)) {
            op.for_each_symbol_ref(ir, |reference| {
                pending.extend(
                    symbols.resolve(ir, reference).filter(|&it| !(is_debug && is_code(it))),
                );
            });
            if let Some(types) = &mut types {
                types.search(ir, op, &mut |name| pending.extend(symbols.get(name)));
            }
        }
    }
    live
}

/// Whether `op`, which is directly in a module, stays even if nothing refers to it.
fn is_needed(op: Op, ir: &Ir, preserves_bindings: bool) -> bool {
    use StorageClass::*;
    if op.symbol_name(ir).is_none()
        || is_exported(op, ir)
        || op.attr(ir, SpecConstant::ID).is_some()
    {
        return true;
    }
    if let Some(variable) = op.cast::<GlobalVariable>(ir) {
        return match variable.pointer_type(ir).storage_class() {
            Private | Workgroup => false,
            UniformConstant | Uniform | StorageBuffer | PushConstant | AtomicCounter => {
                preserves_bindings && can_be_bound(variable, ir)
            }
            _ => true,
        };
    }
    let is_constant = |it: &grammar::Instruction| {
        it.class == Class::ConstantCreation || it.opcode == opcode::Undef
    };
    op.is::<Graph>(ir) || op.cast::<Global>(ir).is_some_and(|it| !is_constant(it.instruction(ir)))
}

/// An HLSL front end leaves numbers among the resources where it splits a struct of them, and counters
/// without a layout. Vulkan refuses both, even if they are not used.
fn can_be_bound(variable: GlobalVariable, ir: &Ir) -> bool {
    let (pointer, pointee) = (variable.pointer_type(ir), variable.pointer_type(ir).pointee());
    if pointer.storage_class() == StorageClass::UniformConstant {
        let is_number = pointee.element_or_self(ir).width(ir).is_some()
            || MatrixType::of(ir, pointee).is_some();
        return !is_number || variable.interface_location(ir).is_some();
    }
    StructType::of(ir, pointee).is_none_or(|it| it.has_offsets() || it.count() == 0)
}
