//! Any bytes are refused, or become a module that prints, and whose own bytecode can be read.

#![no_main]

use std::sync::LazyLock;

use tessir_engine::{Context, Module};

static CONTEXT: LazyLock<Context> = LazyLock::new(|| {
    let mut cx = Context::new();
    tessir_dialect::register_all(&mut cx);
    cx.options.allow_unregistered_dialects = true;
    cx.options.threading = false;
    cx
});

fn read(bytes: &[u8]) -> tessir_engine::Result<Module> {
    Module::from_bytecode(&CONTEXT.fresh(), bytes, &Default::default())
}

fn write(module: &Module) -> Vec<u8> {
    let mut bytes = Vec::new();
    module.write_bytecode(&mut bytes, &Default::default()).unwrap();
    bytes
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(module) = read(bytes) {
        module.write(&mut std::io::sink(), &Default::default()).unwrap();
        read(&write(&module)).unwrap();
    }
});
