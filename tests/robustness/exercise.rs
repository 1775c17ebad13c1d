//! What must hold for any text. The fuzz target `text` shares this file.

use std::sync::LazyLock;

use tessir::dialect::spirv::binary::serialize;
use tessir::text::PrintOptions;
use tessir::{Context, Module, PassManager, PassRegistry, Result};

static PASSES: LazyLock<PassRegistry> = LazyLock::new(tessir::passes::registry);

/// A new context that works on the calling thread, and accepts any dialect.
pub fn context() -> Context {
    static CONTEXT: LazyLock<Context> = LazyLock::new(|| {
        let mut cx = tessir::context();
        cx.options.allow_unregistered_dialects = true;
        cx.options.threading = false;
        cx
    });
    CONTEXT.fresh()
}

/// Reads and verifies `text`.
pub fn parse(text: &[u8]) -> Result<Module> {
    Module::parse(&context(), text, &Default::default())
}

/// Runs the passes with these names.
pub fn run(module: &mut Module, passes: &[&str]) -> Result {
    let mut manager = PassManager::new();
    passes.iter().try_for_each(|name| manager.add_pass_named(&PASSES, name, ""))?;
    manager.run(module).map(drop)
}

/// Puts `text` through the parser, the verifier, the passes that its first line names, the clean-up
/// passes, the printer and the serializer. Tells whether it is valid.
///
/// # Panics
///
/// If any of those does, or makes something invalid of something valid.
pub fn exercise(text: &[u8]) -> bool {
    let Ok(mut module) = parse(text) else { return false };
    let mut copy = reread(&module, true);
    reread(&module, false);
    _ = serialize(&module, module.root(), &Default::default());
    if let Err(error) = run(&mut module, &["canonicalize", "cse"]) {
        panic!("cleaning up fails: {error}");
    }
    reread(&module, false);

    let first_line = text.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let first_line = String::from_utf8_lossy(first_line);
    let words = first_line.split(|it: char| !it.is_ascii_alphanumeric() && it != '-');
    let names = words.map(|word| word.trim_start_matches('-'));
    let named: Vec<_> = names.filter(|name| PASSES.get(name).is_some()).take(8).collect();
    // These may refuse what they are given.
    if !named.is_empty() && run(&mut copy, &named).is_ok() {
        reread(&copy, false);
    }
    true
}

fn reread(module: &Module, generic: bool) -> Module {
    let options = PrintOptions { generic, assume_verified: true, ..Default::default() };
    let mut text = Vec::new();
    module.write(&mut text, &options).expect("a vector takes any bytes");
    parse(&text).unwrap_or_else(|error| {
        panic!("what is printed cannot be read: {error}\n{}", String::from_utf8_lossy(&text))
    })
}
