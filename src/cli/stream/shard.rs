//! Some functions of a stream, as a module of their own.
//!
//! Each is put in empty copies of the ops that are around it in the frame, beside copies of the
//! symbols that it uses.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use memchr::{memchr_iter, memmem};

use super::cut::Shard;
use super::frame::Frame;
use super::{Stream, parse};
use crate::text::ParseOptions;
use crate::{Attr, Block, Context, InsertPoint, Mapping, Module, Op, OpState};

/// The text of a shard's module.
pub(super) struct Printed {
    text: Vec<u8>,
    /// The number of each function, and where its body is.
    bodies: Vec<(usize, Range<usize>)>,
}

impl Printed {
    /// The number of each function, and the lines of its body.
    pub fn bodies(&self) -> impl Iterator<Item = (usize, &[u8])> {
        self.bodies.iter().map(|(number, body)| (*number, &self.text[body.clone()]))
    }
}

/// Does the job on the functions of `shard`, which are all that is in `text`.
pub(super) fn print(
    stream: Stream<'_>,
    cx: &Context,
    frame: &Frame,
    shard: &Shard<'_>,
    text: &[u8],
) -> Option<Printed> {
    let originals = &frame.functions[shard.numbers.clone()];
    let options =
        ParseOptions { verify: false, nesting: frame.depth as u32, ..ParseOptions::default() };
    let module = parse(cx, text, &options)?;
    let functions: Vec<Op> = module.body().ops(&module).collect();
    if functions.len() != originals.len() {
        return None;
    }
    let mut assembly = Assembly::new(module, frame);
    for (&function, original) in functions.iter().zip(originals) {
        assembly.place(function, original.parent(&frame.module)?)?;
    }
    for (text, original) in shard.functions(text).zip(originals) {
        assembly.import_symbols(text, original.parent(&frame.module)?)?;
    }
    let Assembly { mut module, imports, .. } = assembly;
    module.accept().ok()?;
    stream.transform(&mut module)?;
    module.erase_ops(&imports);

    // Buffers of one size take each other's memory.
    let text = stream.print(&module, 2 * stream.shard_bytes)?;
    // Aliases and distinct attributes are numbered through the whole module.
    let stands_alone = text.starts_with(b"module") && memmem::find(&text, b"distinct[").is_none();
    let bodies: Vec<_> =
        shard.numbers.clone().zip(frame.cutter.functions(&text).map(|it| it.body)).collect();
    (stands_alone && bodies.len() == functions.len()).then_some(Printed { text, bodies })
}

/// A shard's module, while it is made.
struct Assembly<'a> {
    module: Module,
    frame: &'a Frame,
    /// For each op of the frame that has a copy around some function, the block of that.
    blocks: HashMap<Op, Block>,
    /// The symbols of the frame that have a counterpart.
    present: HashSet<Op>,
    imports: Vec<Op>,
}

impl<'a> Assembly<'a> {
    fn new(mut module: Module, frame: &'a Frame) -> Self {
        let (root, original) = (module.root(), frame.module.root());
        module.set_discardable_attrs(root, original.discardable_attrs(&frame.module));
        let blocks = [(original, module.body())].into();
        Self { module, frame, blocks, present: HashSet::new(), imports: Vec::new() }
    }

    /// The block of the copy of `original`, which is a symbol table of the frame.
    fn block_in(&mut self, original: Op) -> Option<Block> {
        if let Some(&block) = self.blocks.get(&original) {
            return Some(block);
        }
        let outer = self.block_in(original.parent(&self.frame.module)?)?;
        let copy = self
            .module
            .create_op(&OpState::of(&self.frame.module, original), InsertPoint::End(outer));
        let region = copy.region(&self.module, 0);
        let block = self.module.append_block(region);
        self.blocks.insert(original, block);
        Some(block)
    }

    /// Moves `function` to the copy of `parent`.
    fn place(&mut self, function: Op, parent: Op) -> Option<()> {
        let block = self.block_in(parent)?;
        self.module.move_op(function, InsertPoint::End(block));
        self.present.insert(self.frame.tables[&parent].get(function.symbol_name(&self.module)?)?);
        Some(())
    }

    /// Copies the symbols of `parent` that the text of a function names, and those that they use.
    fn import_symbols(&mut self, text: &[u8], parent: Op) -> Option<()> {
        let (end, Frame { module: frame, tables, .. }) =
            (InsertPoint::End(self.block_in(parent)?), self.frame);
        let mut names = Vec::new();
        for at in memchr_iter(b'@', text) {
            // Each shard would need a copy of a whole table.
            if text[..at].ends_with(b"::") {
                return None;
            }
            names.push(Attr::string(frame, leading_name(&text[at + 1..])?));
            while let Some(name) = names.pop() {
                if let Some(symbol) = tables[&parent].get(name)
                    && self.present.insert(symbol)
                {
                    let copy = self.module.import_op(frame, symbol, end, &mut Mapping::default());
                    self.imports.push(copy);
                    symbol.for_each_symbol_ref(frame, |it| {
                        names.extend(it.as_flat_symbol_ref(frame))
                    });
                }
            }
        }
        Some(())
    }
}

/// The name of a symbol that `text` starts with, without any quotes, unless it has escapes.
fn leading_name(text: &[u8]) -> Option<&[u8]> {
    let name = match text {
        [b'"', quoted @ ..] => quoted.split(|&byte| byte == b'"').next(),
        _ => text.split(|byte| !byte.is_ascii_alphanumeric() && !b"_$.".contains(byte)).next(),
    };
    name.filter(|name| !name.contains(&b'\\'))
}
