//! `symbol-dce` and `symbol-privatize`.

use hashbrown::HashSet;
use tessir_engine::analysis::Visibility;
use tessir_engine::analysis::symbol_graph::{SymbolGraph, visibility};
use tessir_engine::interfaces::Export;
use tessir_engine::{
    Attr, Flags, Ir, Op, Pass, PassContext, PassDef, PassOption, PassOptions, Result,
};

/// Erases the symbols that nothing public refers to, directly or through others.
pub static SYMBOL_DCE: PassDef = PassDef {
    title: "SymbolDCE",
    ..PassDef::new("symbol-dce", "Erase symbols that nothing refers to", |_| {
        Ok(Box::new(erase_dead))
    })
};

/// Makes the symbols directly in an op private.
pub static SYMBOL_PRIVATIZE: PassDef = PassDef {
    title: "SymbolPrivatize",
    options: &[PassOption {
        name: "exclude",
        default: "",
        summary: "The names of symbols to leave as they are, with commas between them",
    }],
    ..PassDef::new("symbol-privatize", "Make symbols private", create_privatize)
};

fn erase_dead(root: Op, ir: &mut Ir, _: &mut PassContext<'_>) -> Result {
    require_table(ir, root, "SymbolDCE")?;
    let graph = SymbolGraph::new(ir, root);
    let is_live = graph.liveness(|_| true);
    let mut members = graph.members.iter().zip(&is_live);
    if let Some((member, _)) = members.rfind(|(it, is_live)| **is_live && it.has_unknown_table) {
        let message = "operation contains potentially unknown symbol table, meaning that we can't \
                       reliable compute symbol uses";
        return Err(member.op.bare_error(ir, message));
    }
    graph.erase_dead(ir, &is_live);
    Ok(())
}

fn create_privatize(options: &PassOptions) -> Result<Box<dyn Pass>> {
    let excluded: HashSet<Vec<u8>> = options.list("exclude").into_iter().map(Vec::from).collect();
    Ok(Box::new(move |root: Op, ir: &mut Ir, _: &mut PassContext<'_>| {
        let is_chosen = |op: &Op| {
            let name = op.symbol_name(ir).and_then(|name| name.as_bytes(ir));
            visibility(ir, *op).is_some_and(|it| it != Visibility::Private)
                && name.is_some_and(|name| !excluded.contains(name))
                && !op.interface::<Export>(ir).is_some_and(|it| (it.is_exported)(*op, ir))
        };
        let chosen: Vec<Op> =
            root.regions(ir).flat_map(|it| it.ops(ir)).filter(is_chosen).collect();
        let private = Attr::string(ir, Visibility::Private.keyword());
        chosen.into_iter().for_each(|op| ir.set_attr(op, Visibility::ATTRIBUTE, private));
        Ok(())
    }))
}

/// Fails unless `op`, which `pass` runs on, is a symbol table.
pub(crate) fn require_table(ir: &Ir, op: Op, pass: &str) -> Result {
    if op.has(ir, Flags::SYMBOL_TABLE) {
        return Ok(());
    }
    Err(op.error(
        ir,
        format!(" was scheduled to run under {pass}, but does not define a symbol table"),
    ))
}
