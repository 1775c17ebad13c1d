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

mod accesses;
mod arguments;
mod call_graph;
mod constants;
mod copies;
mod dead_globals;
mod debug_symbols;
mod declarations;
mod flow;
mod function;
mod inline;
mod legalize;
mod lines;
mod options;
mod passes;
mod pipeline;
mod private;
mod references;
mod simplify;
mod size;
mod specialize;
mod target;

use tessir_dialect::spirv;
use tessir_dialect::spirv::binary::{self, DeserializeOptions};
use tessir_engine::{Context, InsertPoint, Ir, Mapping, Module, Op, Result};

pub use options::{Freeze, Key, Level, Options, Setting, Specialization};
pub(crate) use passes::PASSES;
pub use passes::*;

/// Optimizes a binary. The result is validated.
pub fn optimize(words: &[u32], options: &Options) -> Result<Vec<u32>> {
    let mut cx = Context::new();
    cx.register(&spirv::DIALECT);
    let mut module = read(&cx, words)?;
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

/// The functions of `module`.
fn functions(ir: &Ir, module: spirv::Module) -> impl Iterator<Item = spirv::Func> {
    module.body(ir).ops(ir).filter_map(|op| op.cast(ir))
}

/// Reads a binary in the flat form.
fn read(cx: &Context, words: &[u32]) -> Result<Module> {
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    binary::deserialize(
        cx,
        &bytes,
        &DeserializeOptions { structurize: false, ..Default::default() },
    )
}

/// Gives `module` the ops and the discardable attributes of `other`, which is in the IR `from`.
fn replace_contents(ir: &mut Ir, module: spirv::Module, from: &Ir, other: Op) {
    let old: Vec<Op> = module.body(ir).ops(ir).collect();
    ir.erase_ops(&old);
    let end = InsertPoint::End(module.body_block(ir));
    for op in other.region(from, 0).ops(from) {
        ir.import_op(from, op, end, &mut Mapping::default());
    }
    for attr in other.discardable_attrs(from) {
        ir.set_attr(module, &attr.name.as_text(from).unwrap_or_default(), attr.value);
    }
}
