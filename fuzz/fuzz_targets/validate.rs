//! Any bytes get a verdict without a panic, in any environment.

#![no_main]

use std::sync::LazyLock;

use tessir_dialect::spirv::binary::{Environment, ValidateOptions, validate_bytes};
use tessir_engine::Context;

static CONTEXT: LazyLock<Context> = LazyLock::new(|| {
    let mut cx = Context::new();
    cx.options.threading = false;
    cx
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // No rule reads the generator, so its word holds the flags.
    let flag = |bit: u8| bytes.get(8).is_some_and(|flags| flags >> bit & 1 == 1);
    let vulkan = if flag(0) { Environment::Vulkan1_0 } else { Environment::Vulkan1_4 };
    for environment in [Environment::default(), vulkan] {
        let options = ValidateOptions {
            environment,
            scalar_block_layout: flag(1),
            relax_struct_store: flag(2),
            before_hlsl_legalization: flag(3),
            ..ValidateOptions::default()
        };
        _ = validate_bytes(&CONTEXT, bytes, &options);
    }
});
