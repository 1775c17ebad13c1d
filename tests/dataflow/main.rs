//! The dataflow solver, and the integer ranges that are built on it.

mod ranges;
mod solver;
mod soundness;

use tessir::{Attr, Module, Value};

fn parse(text: &str) -> Module {
    let mut cx = tessir::context();
    cx.options.allow_unregistered_dialects = true;
    let parsed = Module::parse(&cx, text.as_bytes(), &Default::default());
    parsed.unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// The operands of each `test.see`, with what it has as `expected`.
fn seen(ir: &Module) -> Vec<(Value, Option<Attr>)> {
    let ops = ir.root().walk(ir).filter(|op| op.name(ir) == "test.see");
    ops.flat_map(|op| op.operands(ir).map(move |value| (value, op.attr(ir, "expected")))).collect()
}
