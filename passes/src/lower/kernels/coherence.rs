//! Making what one thread stores visible to another.
//!
//! A barrier or an ordered atomic promises that only for the buffers that are `Coherent`. Under
//! Vulkan's memory model, which cooperative matrices need, each access says so instead.

use hashbrown::HashSet;
use tessir_dialect::spirv::{
    self, MemoryAccess, MemoryModel, MemorySemantics, Scope, StorageClass,
};
use tessir_engine::{Attr, Enum, Ir, Op, Value};

/// The attribute of a variable that is `Coherent`.
const COHERENT: &str = "coherent";

/// The names of the buffers that `function` writes, if it orders accesses to buffers.
pub(super) fn buffers_to_share(ir: &Ir, function: Op) -> Vec<Attr> {
    if !function.walk(ir).any(|op| {
        semantics(op, ir).is_some_and(|it| it.1.contains(MemorySemantics::UNIFORM_MEMORY))
    }) {
        return Vec::new();
    }
    let is_shared = |it: &spirv::AddressOf| {
        let pointer = it.pointer(ir);
        spirv::pointer_type(pointer, ir).storage_class() == StorageClass::StorageBuffer
            && is_written(ir, pointer)
    };
    let addresses = function.walk(ir).filter_map(|op| op.cast(ir));
    addresses.filter(is_shared).map(|it| it.variable(ir)).collect()
}

/// Decorates the variables of `module` that have these names.
pub(super) fn make_coherent(ir: &mut Ir, module: spirv::Module, names: &HashSet<Attr>) {
    let is_named = |op: &Op| op.symbol_name(ir).is_some_and(|name| names.contains(&name));
    for variable in module.body(ir).ops(ir).filter(is_named).collect::<Vec<_>>() {
        ir.set_attr(variable, COHERENT, Attr::UNIT);
    }
}

/// Gives `module` Vulkan's memory model, with the same promises.
pub(super) fn adopt_vulkan_memory_model(ir: &mut Ir, module: spirv::Module) {
    module.set_memory_model(ir, MemoryModel::Vulkan);
    let mut coherent = HashSet::new();
    for op in
        module.body(ir).ops(ir).filter(|op| op.attr(ir, COHERENT).is_some()).collect::<Vec<_>>()
    {
        coherent.extend(op.symbol_name(ir));
        ir.set_attr(op, COHERENT, None);
    }
    for op in module.post_order(ir) {
        if let Some(address) = op.cast::<spirv::AddressOf>(ir) {
            let pointer = address.pointer(ir);
            let is_shared =
                spirv::pointer_type(pointer, ir).storage_class() == StorageClass::Workgroup;
            if is_shared || coherent.contains(&address.variable(ir)) {
                mark_accesses(ir, pointer);
            }
        } else if let Some((slot, mut semantics)) = semantics(op, ir) {
            if semantics.contains(MemorySemantics::ACQUIRE_RELEASE) {
                semantics =
                    semantics | MemorySemantics::MAKE_AVAILABLE | MemorySemantics::MAKE_VISIBLE;
                let semantics = semantics.to_attr(ir);
                ir.set_declared_attr(op, slot, Some(semantics));
            }
            // This is what the scope of a device means without the model.
            if op.attr(ir, "memory_scope") == Some(Scope::Device.to_attr(ir)) {
                let scope = Scope::QueueFamily.to_attr(ir);
                ir.set_attr(op, "memory_scope", scope);
            }
        }
    }
}

/// Has barriers order the loads and stores through `pointer`.
fn mark_accesses(ir: &mut Ir, pointer: Value) {
    for user in pointer.users(ir).collect::<Vec<_>>() {
        let mut attributes = user.def(ir).attributes.iter();
        if let Some(chain) = user.cast::<spirv::AccessChain>(ir) {
            mark_accesses(ir, chain.component_ptr(ir));
        } else if let Some(slot) =
            attributes.position(|it| matches!(it.name, "memory_access" | "memory_operand"))
        {
            let flags = user.declared_attr(ir, slot).and_then(|it| MemoryAccess::from_attr(ir, it));
            let flags = (flags.unwrap_or_default() | MemoryAccess::NON_PRIVATE_POINTER).to_attr(ir);
            ir.set_declared_attr(user, slot, Some(flags));
        }
    }
}

/// The slot of the first semantics of a barrier or an atomic, and those.
fn semantics(op: Op, ir: &Ir) -> Option<(usize, MemorySemantics)> {
    let slot = op.def(ir).attributes.iter().position(|it| it.name.ends_with("semantics"))?;
    Some((slot, MemorySemantics::from_attr(ir, op.declared_attr(ir, slot)?)?))
}

fn is_written(ir: &Ir, pointer: Value) -> bool {
    pointer.users(ir).any(|user| match user.cast::<spirv::AccessChain>(ir) {
        Some(chain) => is_written(ir, chain.component_ptr(ir)),
        None => !user.is::<spirv::CooperativeMatrixLoadKHR>(ir) && user.effects(ir).writes,
    })
}
