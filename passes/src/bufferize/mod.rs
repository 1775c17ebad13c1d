//! Bufferization: giving each tensor a buffer, with as few copies as keep the program's meaning.
//!
//! Each function goes through three stages, callees first. `collect` lists what it does with
//! tensors, `analysis` decides which operands get a new buffer, and `rewrite` makes the new ops. Only
//! `models` knows what single ops do, through the interface [`Bufferizable`].

mod analysis;
mod annotate;
mod builder;
mod collect;
mod empties;
mod functions;
mod hoisting;
mod interface;
mod models;
mod options;
mod program;
mod results;
mod rewrite;
mod types;

use tessir_engine::{Flags, Ir, Op, PassContext, PassDef, Result};

use analysis::Rules;
pub use builder::BufferBuilder;
use builder::Caches;
pub use empties::{ELIMINATE_EMPTY_TENSORS, EMPTY_TENSOR_TO_ALLOC_TENSOR};
use functions::Functions;
pub use hoisting::{BUFFER_HOISTING, BUFFER_LOOP_HOISTING};
pub use interface::{Bufferizable, Contents, Relation, Role};
pub use options::{Layout, MemorySpaces, Options};
pub use results::{BUFFER_RESULTS_TO_OUT_PARAMS, DROP_EQUIVALENT_BUFFER_RESULTS};

/// The passes of this module.
pub static PASSES: &[&PassDef] = &[
    &BUFFER_HOISTING,
    &BUFFER_LOOP_HOISTING,
    &BUFFER_RESULTS_TO_OUT_PARAMS,
    &DROP_EQUIVALENT_BUFFER_RESULTS,
    &ELIMINATE_EMPTY_TENSORS,
    &EMPTY_TENSOR_TO_ALLOC_TENSOR,
    &ONE_SHOT_BUFFERIZE,
];

/// Runs [`bufferize`].
pub static ONE_SHOT_BUFFERIZE: PassDef = PassDef {
    title: "OneShotBufferizePass",
    options: options::DECLARED,
    anchor: Some("builtin.module"),
    ..PassDef::new("one-shot-bufferize", "Turn ops on tensors into ops on buffers", |given| {
        let options = Options::parse(given)?;
        Ok(Box::new(move |op, ir: &mut Ir, _: &mut PassContext<'_>| bufferize(ir, op, &options)))
    })
};

/// Turns the ops on tensors in `module`, a verified symbol table, into ops on buffers. After an
/// error, the IR may be invalid.
///
/// ```
/// use tessir_engine::{Context, Module};
/// use tessir_passes::bufferize::{Layout, Options, bufferize};
///
/// let mut cx = Context::new();
/// tessir_dialect::register_all(&mut cx);
/// let text = b"func.func @set(%t: tensor<4xf32>, %x: f32, %i: index) -> tensor<4xf32> {
///   %0 = tensor.insert %x into %t[%i] : tensor<4xf32>
///   return %0 : tensor<4xf32>
/// }";
/// let mut module = Module::parse(&cx, text, &Default::default())?;
/// let options =
///     Options { function_boundaries: true, boundary_layout: Layout::Identity, ..Options::default() };
/// let root = module.root();
/// bufferize(&mut module, root, &options)?;
/// assert!(module.to_string().contains("memref.store %arg1, %arg0[%arg2] : memref<4xf32>"));
/// # Ok::<(), tessir_engine::Error>(())
/// ```
pub fn bufferize(ir: &mut Ir, module: Op, options: &Options) -> Result {
    let mut tables = vec![module];
    while let Some(table) = tables.pop() {
        let (functions, order) = match options.includes("func") {
            true => Functions::find(ir, table),
            false => Default::default(),
        };
        let mut run = Run { options, functions, caches: Caches::new(table), nested: Vec::new() };
        for &op in order.iter().filter(|_| !options.analysis_only) {
            functions::convert_signature(ir, op.cast(ir).expect("the op is a function"), options)?;
        }
        for op in order.into_iter().chain([table]) {
            run.bufferize(ir, op)?;
        }
        let mut next = 0;
        while let Some(&op) = run.nested.get(next) {
            next += 1;
            if op.has(ir, Flags::SYMBOL_TABLE) {
                tables.push(op);
            } else if run.functions.get(op).is_none() {
                run.bufferize(ir, op)?;
            }
        }
    }
    Ok(())
}

/// The work on one symbol table.
struct Run<'a> {
    options: &'a Options,
    functions: Functions,
    caches: Caches,
    /// The isolated ops that have been found in it.
    nested: Vec<Op>,
}

impl Run<'_> {
    /// Bufferizes the regions of `root`, but not the isolated ops in them.
    fn bufferize(&mut self, ir: &mut Ir, root: Op) -> Result {
        let (options, function) = (self.options, self.functions.get(root));
        let program = collect::collect(ir, root, options, &mut self.functions, &mut self.nested)?;
        let name = root.symbol_name(ir).and_then(|it| it.as_text(ir));
        let is_listed =
            name.is_some_and(|name| options.copying_functions.iter().any(|it| *it == name));
        let copies_before_writes = options.copy_before_write || is_listed;
        // In a cycle of calls, a caller comes first. What it has assumed must then be made true.
        let is_called = self.functions.is_called(root);
        let rules = Rules {
            copies_before_writes,
            loops_can_allocate: options.allow_return_allocs_from_loops || copies_before_writes,
            returns_writable: is_called,
        };
        let plan = analysis::plan(ir, &program, rules)?;
        if options.analysis_only {
            annotate::annotate_ops(ir, &program, &plan);
        } else {
            let infers_results = options.boundary_layout == Layout::Inferred && !is_called;
            let builder = BufferBuilder::new(ir, &mut self.caches, options);
            rewrite::rewrite(builder, &program, &plan, function, infers_results)?;
        }
        let Some(function) = function else { return Ok(()) };
        if !function.is_declaration(ir) {
            self.functions.finish(root, plan.summary);
        }
        if options.analysis_only {
            annotate::annotate_arguments(ir, function, &self.functions.summary(root));
        } else {
            functions::remove_tensor_attrs(ir, function);
        }
        Ok(())
    }
}
