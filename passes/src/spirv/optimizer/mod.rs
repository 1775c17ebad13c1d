//! The shader optimizer: `-O` and `-Os`.
//!
//! ```
//! use tessir_dialect::spirv::{self, binary};
//! use tessir_engine::{Context, Module};
//! use tessir_passes::spirv::optimizer::{Level, Options, optimize};
//!
//! # let mut cx = Context::new();
//! # cx.register(&spirv::DIALECT);
//! # let text = br#"spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {
//! #   spirv.func @main() "None" {
//! #     %unused = spirv.Variable : !spirv.ptr<f32, Function>
//! #     spirv.Return
//! #   }
//! #   spirv.EntryPoint "GLCompute" @main
//! #   spirv.ExecutionMode @main "LocalSize", 1, 1, 1
//! # }"#;
//! # let words = binary::to_words(&Module::parse(&cx, text, &Default::default())?)?;
//! let smaller = optimize(&words, &Options { level: Level::Size, ..Options::default() })?;
//! assert!(smaller.len() < words.len());
//! # Ok::<(), tessir_engine::Error>(())
//! ```

mod options;
mod passes;
mod pipeline;

use tessir_dialect::spirv;
use tessir_dialect::spirv::binary::{self, DeserializeOptions};
use tessir_engine::{Context, Ir, Op, Result};

pub use options::{Freeze, Key, Level, Options, Setting, Specialization};
pub(crate) use passes::PASSES;
pub use passes::*;

/// Optimizes a binary. The result is validated.
pub fn optimize(words: &[u32], options: &Options) -> Result<Vec<u32>> {
    let mut cx = Context::new();
    cx.register(&spirv::DIALECT);
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    let flat = DeserializeOptions { structurize: false, ..Default::default() };
    let mut module = binary::deserialize(&cx, &bytes, &flat)?;
    let root = module.root();
    optimize_module(&mut module, root, options)?;
    binary::to_words(&module)
}

/// Optimizes `root`, which is a valid `spirv.module`, or each of those in it. Their functions end up in
/// the [flat form](spirv::control_flow).
pub fn optimize_module(ir: &mut Ir, root: Op, options: &Options) -> Result {
    modules(ir, root)?.into_iter().try_for_each(|module| pipeline::run(ir, module, options))
}

/// `root` if it is a `spirv.module`, or else those in it, of which there must be one.
fn modules(ir: &Ir, root: Op) -> Result<Vec<spirv::Module>> {
    if let Some(module) = root.cast(ir) {
        return Ok(vec![module]);
    }
    let (mut walk, mut modules) = (root.walk(ir), Vec::new());
    while let Some(op) = walk.next() {
        if let Some(module) = op.cast(ir) {
            modules.push(module);
            walk.skip_regions();
        }
    }
    if modules.is_empty() {
        return Err(root.bare_error(ir, "the shader optimizer found no 'spirv.module' op"));
    }
    Ok(modules)
}
