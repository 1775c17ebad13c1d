//! Making one SPIR-V module of several.

use hashbrown::HashMap;
use tessir_dialect::spirv;
use tessir_engine::analysis::SymbolTable;
use tessir_engine::interfaces::FunctionLike;
use tessir_engine::{Attr, InsertPoint, Ir, Op};

use super::interface::text_of;
use super::manifest::EntryPoint;

/// Moves all that is in `other` to the end of `module`, whose symbols are `symbols`, and erases it.
/// A symbol whose name is taken gets a suffix, also in `entries`, which are those of `other`.
pub(super) fn absorb(
    ir: &mut Ir,
    module: spirv::Module,
    symbols: &mut SymbolTable,
    other: spirv::Module,
    entries: &mut [EntryPoint],
) {
    let (end, mut renamed) = (InsertPoint::End(module.body_block(ir)), HashMap::new());
    let mut ops: Vec<Op> = other.body(ir).ops(ir).collect();
    ops.retain(|&op| {
        let name = op.symbol_name(ir);
        if name.and_then(|it| symbols.get(it)).is_some_and(|known| is_shared(ir, known, op)) {
            return false;
        }
        ir.move_op(op, end);
        if let Some(old) = name
            && let new = symbols.insert(ir, op)
            && new != old
        {
            renamed.insert(old, new);
        }
        true
    });
    ir.erase_op(other);
    if renamed.is_empty() {
        return;
    }
    for op in ops {
        for user in op.post_order(ir).into_iter().chain([op]) {
            rename_references(ir, user, &renamed);
        }
    }
    let renamed: HashMap<_, _> =
        renamed.into_iter().map(|(old, new)| (text_of(ir, Some(old)), new)).collect();
    for entry in entries {
        if let Some(&new) = renamed.get(&entry.name) {
            entry.name = text_of(ir, Some(new));
        }
    }
}

/// Whether two symbols of one name are the same built-in variable or the same imported function.
fn is_shared(ir: &Ir, first: Op, second: Op) -> bool {
    let is_built_in =
        first.cast::<spirv::GlobalVariable>(ir).is_some_and(|it| it.built_in(ir).is_some());
    let is_import = |op: Op| op.cast::<FunctionLike>(ir).is_some_and(|it| it.is_declaration(ir));
    (is_built_in || is_import(first) && is_import(second))
        && first.has_same_kind_and_attrs(ir, second)
}

/// The ops of the dialect name symbols in declared attributes, alone or in a list.
fn rename_references(ir: &mut Ir, op: Op, renamed: &HashMap<Attr, Attr>) {
    for slot in 0..op.def(ir).attributes.len() {
        let Some(old) = op.stored_attr(ir, slot) else { continue };
        let rename = |attr: Attr| {
            let new = attr.as_flat_symbol_ref(ir).and_then(|name| renamed.get(&name));
            new.map_or(attr, |&name| Attr::symbol_ref(ir, name))
        };
        let new = match old.as_array(ir) {
            Some(list) => Attr::array(ir, &list.iter().copied().map(rename).collect::<Vec<_>>()),
            None => rename(old),
        };
        if new != old {
            ir.set_declared_attr(op, slot, Some(new));
        }
    }
}
