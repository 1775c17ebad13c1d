//! Making what one thread stores visible to another.
//!
//! A barrier or an ordered atomic promises that only for the buffers that are `Coherent`.

use hashbrown::HashSet;
use tessir_dialect::spirv::{self, MemorySemantics, StorageClass};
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
