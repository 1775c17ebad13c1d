//! Tests of the text of types and attributes.

mod constructors;
mod dialect;
mod limits;
mod ranges;
mod round_trip;
mod successive;
mod tables;

use tessir_engine::{Attr, Context, Place};

/// A context that knows the `toy` dialect, and accepts unknown ones.
fn context() -> Context {
    let mut cx = Context::new();
    cx.register(&dialect::TOY);
    cx.options.allow_unregistered_dialects = true;
    cx
}

/// How `text` is printed after it is read, or else the column and message of each diagnostic.
fn outcome(cx: &Context, text: &str) -> String {
    let error = match Attr::parse(cx, text) {
        Ok(attr) => return attr.display(cx).to_string(),
        Err(error) => error,
    };
    let all = error.diagnostics().iter().flat_map(|first| [first].into_iter().chain(&first.notes));
    let lines = all.map(|diagnostic| match diagnostic.place {
        Place::File { column, .. } => format!("{column}: {}", diagnostic.message),
        _ => panic!("`{diagnostic}` has no position"),
    });
    lines.collect::<Vec<_>>().join(" | ")
}
