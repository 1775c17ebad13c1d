//! The module of a stream, with a placeholder for the body of each function.

use std::collections::HashMap;
use std::ops::Range;

use memchr::{memmem, memrchr};

use super::cut::{Cut, Cutter, MARK};
use super::{Stream, parse};
use crate::analysis::SymbolTable;
use crate::builtin::ModuleOp;
use crate::text::ParseOptions;
use crate::{Context, Flags, Module, Op};

/// How many modules can be around a function.
const MAX_DEPTH: usize = 4;

/// A frame that has been verified, optimized and printed.
pub(super) struct Frame {
    pub module: Module,
    /// The functions that have a placeholder, in order.
    pub functions: Vec<Op>,
    /// How many ops are around each of them.
    pub depth: usize,
    /// The symbols beside them, by their parent.
    pub tables: HashMap<Op, SymbolTable>,
    /// Finds those functions in printed text.
    pub cutter: Cutter,
    text: Vec<u8>,
    /// The parts of `text` around the placeholders.
    kept: Vec<Range<usize>>,
}

impl Frame {
    pub fn new(
        stream: Stream<'_>,
        cx: &Context,
        cut: &Cut,
        options: &ParseOptions,
    ) -> Option<Self> {
        let mut module = parse(cx, &cut.frame, options)?;
        let functions = marked_functions(&module, cut)?;
        let depth = functions.first()?.ancestors(&module).count();
        let mut tables = HashMap::new();
        for function in &functions {
            let parent = function.parent(&module)?;
            if !tables.contains_key(&parent) && function.ancestors(&module).count() != depth {
                return None;
            }
            tables.entry(parent).or_insert_with(|| SymbolTable::new(&module, parent));
        }
        // Which blobs are printed depends on all the bodies.
        let has_blobs = !module.resources.blobs.is_empty();
        if depth > MAX_DEPTH || has_blobs || !module.root().is::<ModuleOp>(&module) {
            return None;
        }
        stream.transform(&mut module)?;

        let text = stream.print(&module, cut.frame.len())?;
        let (mark, mut kept, mut start) = (format!(" {{{MARK}}}\n"), Vec::new(), 0);
        for at in memmem::find_iter(&text, &mark) {
            kept.push(start..memrchr(b'\n', &text[..at])? + 1);
            start = at + mark.len();
        }
        kept.push(start..text.len());
        let cutter = Cutter::new(&b"  ".repeat(depth), cut.kind);
        (kept.len() == functions.len() + 1).then_some(Self {
            module,
            functions,
            depth,
            tables,
            cutter,
            text,
            kept,
        })
    }

    /// The text before the first body.
    pub fn before_bodies(&self) -> &[u8] {
        &self.text[self.kept[0].clone()]
    }

    /// The text between the body of the function with this number and the next body.
    pub fn after_body(&self, function: usize) -> &[u8] {
        &self.text[self.kept[function + 1].clone()]
    }
}

/// The functions whose bodies were cut out, if nothing but symbols is around them. A value there
/// would take a name that they could not have.
fn marked_functions(module: &Module, cut: &Cut) -> Option<Vec<Op>> {
    let (mut functions, mut walk) = (Vec::new(), module.root().walk(module));
    while let Some(op) = walk.next() {
        if !op.results(module).is_empty() {
            return None;
        }
        if !op.has(module, Flags::SYMBOL_TABLE) {
            walk.skip_regions();
            let is_marked = |body: Op| body.attr(module, MARK).is_some();
            if op.def(module).name == cut.kind && op.walk(module).next().is_some_and(is_marked) {
                functions.push(op);
            }
        }
    }
    (functions.len() == cut.function_count()).then_some(functions)
}
