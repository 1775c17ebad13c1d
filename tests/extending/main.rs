//! The open op model, as another crate uses it.

mod attachments;
mod bufferization;
mod declarations;
mod dynamic;
mod memory;

use tessir::{Context, Module, Result};

fn parse(cx: &Context, text: &str) -> Result<Module> {
    Module::parse(cx, text.as_bytes(), &Default::default())
}

/// The ops in the module that `passes` make of `text`, on one line.
#[track_caller]
fn run(cx: &Context, passes: &str, text: &str) -> String {
    let mut module = parse(cx, text).unwrap_or_else(|error| panic!("{error}"));
    tessir::passes::run(&mut module, passes).unwrap_or_else(|error| panic!("{error}"));
    let text = module.to_string();
    let lines: Vec<_> = text.trim().lines().map(str::trim).collect();
    lines[1..lines.len() - 1].join(" ")
}

#[track_caller]
fn assert_refused<T>(result: std::result::Result<T, impl ToString>, expected: &str) {
    let message = result.err().unwrap_or_else(|| panic!("accepted: {expected}")).to_string();
    assert!(message.contains(expected), "{message}");
}
