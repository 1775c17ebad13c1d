//! The rules for symbols and their tables.

use crate::analysis::{SymbolTable, Visibility};
use crate::diagnostic::Result;
use crate::ir::{Ir, Op};
use crate::ops::Flags;
use crate::ops::function::Header;

pub(super) fn check_symbol(ir: &Ir, op: Op) -> Result {
    // The op's declaration says whether it must have a name.
    if op.header_attr(ir, Header::Name).is_none() {
        return Ok(());
    }
    if let Some(attr) = op.header_attr(ir, Header::Visibility) {
        let expected = match attr.as_bytes(ir).map(Visibility::from_keyword) {
            None => Some("requires visibility attribute 'sym_visibility' to be a string attribute"),
            Some(None) => {
                Some(r#"visibility expected to be one of ["public", "private", "nested"]"#)
            }
            Some(Some(_)) => None,
        };
        if let Some(expected) = expected {
            return Err(op.error(ir, format_args!("{expected}, but got {}", attr.display(ir))));
        }
    }
    if op
        .parent(ir)
        .is_some_and(|parent| !parent.has(ir, Flags::SYMBOL_TABLE | Flags::UNREGISTERED))
    {
        return Err(op.error(ir, "symbol's parent must have the SymbolTable trait"));
    }
    Ok(())
}

/// Checks that the symbols in `op` have distinct names, and then each of their `users`.
pub(super) fn check_table(ir: &Ir, op: Op, users: &[Op]) -> Result {
    if op.region_count(ir) != 1 || op.region(ir, 0).single_block(ir).is_none() {
        return Err(op.error(ir, "Operations with a 'SymbolTable' must have exactly one block"));
    }
    let table = SymbolTable::new(ir, op);
    if let Some((later, earlier)) = table.clash() {
        let name = later.symbol_name(ir).and_then(|name| name.as_text(ir)).unwrap_or_default();
        let error = later.bare_error(ir, format_args!("redefinition of symbol named '{name}'"));
        return Err(error.note(ir, earlier.location(ir), "see existing symbol definition here"));
    }
    let check = |users| table.check_uses(ir, users);
    ir.par_map(users.chunks(2048).collect(), check).into_iter().collect()
}

impl SymbolTable {
    /// Checks the references of `users` to the symbols in this table.
    fn check_uses(&self, ir: &Ir, users: &[Op]) -> Result {
        let nothing = SymbolTable::default();
        let check = |&user: &Op| {
            let is_hidden =
                ir.options.allow_unregistered_dialects && user.enclosing_symbol_table(ir).is_none();
            let verify = user.def(ir).verify_symbol_uses;
            verify
                .map_or(Ok(()), |verify| verify(user, ir, if is_hidden { &nothing } else { self }))
        };
        users.iter().try_for_each(check)
    }
}

/// Adds `op` and the ops in it that use symbols of the table around it.
pub(super) fn find_users(ir: &Ir, op: Op, users: &mut Vec<Op>) {
    let mut visit = |op: Op| {
        let def = op.def(ir);
        if def.verify_symbol_uses.is_some() {
            users.push(op);
        }
        !def.has(Flags::SYMBOL_TABLE)
    };
    if visit(op) {
        let mut walk = op.walk(ir);
        while let Some(nested) = walk.next() {
            if !visit(nested) {
                walk.skip_regions();
            }
        }
    }
}
