//! Any bytes are refused, or become a module that prints, parses and serializes without a panic.

#![no_main]

use std::sync::LazyLock;

use tessir_dialect::spirv::{self, binary};
use tessir_engine::{Context, Module};

static CONTEXT: LazyLock<Context> = LazyLock::new(|| {
    let mut cx = Context::new();
    cx.register(&spirv::DIALECT);
    cx.options.threading = false;
    cx
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(module) = binary::deserialize(&CONTEXT.fresh(), bytes, &Default::default()) {
        let text = module.root().to_text(&module, &Default::default());
        let module = Module::parse(&CONTEXT.fresh(), &text, &Default::default()).unwrap();
        _ = binary::serialize(&module, module.root(), &Default::default());
    }
});
