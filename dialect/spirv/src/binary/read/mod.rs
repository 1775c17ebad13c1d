//! Reading a binary as a `spirv.module`.
//!
//! One pass indexes the ids, one declares what is outside functions, and then the functions are
//! read in parallel. Each instruction becomes its one op.

mod blocks;
mod declarations;
mod flow;
mod function;
mod index;
mod ops;
mod sizes;
mod symbols;
mod types;
mod values;

use std::borrow::Cow;

use tessir_engine::{Attr, Context, Error, Location, LocationKind, Module, Place, Result};

use super::words::{Fault, MAGIC};
use declarations::Declarations;
use function::FunctionReader;
use index::{Index, Read, Span};

/// About how many words of functions one job reads, so that its ops fit the cache.
const WORDS_PER_JOB: usize = 16 << 10;
/// Up to this many words, one job reads all. Inlining would only merge the arenas of several.
const SMALL_WORDS: usize = 128 << 10;
/// The most jobs, however large the binary.
const MAX_JOBS: usize = 4096;

/// How to read a binary.
#[derive(Clone, Debug)]
pub struct DeserializeOptions {
    /// What errors call the binary.
    pub name: String,
    /// Whether to read the binary as MLIR does: a selection or a loop becomes a region where one
    /// can hold it, and each use of a constant has an op of its own. On by default. Without it,
    /// functions have the [flat form](crate::control_flow), which is the one to run passes on.
    pub structurize: bool,
}

impl Default for DeserializeOptions {
    fn default() -> Self {
        Self { name: "<binary>".into(), structurize: true }
    }
}

/// What the functions are read as.
#[derive(Clone, Copy)]
struct Style {
    makes_regions: bool,
    /// If set, each op's location is this file, with its instruction's offset as the column.
    file: Option<Attr>,
}

impl Style {
    fn locate(self, cx: &Context, offset: usize) -> Location {
        let position =
            |file| Location::new(cx, LocationKind::File { file, line: 0, column: offset as u32 });
        self.file.map_or(Location::UNKNOWN, position)
    }
}

/// The verified module in `bytes`, which can have either byte order. Its root is a `spirv.module`.
///
/// # Panics
///
/// If `cx` lacks the `spirv` dialect.
pub fn deserialize(cx: &Context, bytes: &[u8], options: &DeserializeOptions) -> Result<Module> {
    words_of(bytes).and_then(|binary| deserialize_words(cx, &binary, options)).map_err(|fault| {
        let file = LocationKind::File { file: Attr::string(cx, &options.name), line: 0, column: 0 };
        Error::new(cx, Location::new(cx, file), fault.to_string())
    })
}

/// Like [`deserialize`], for words in the machine's order, and with the position of a fault.
pub fn deserialize_words(
    cx: &Context,
    binary: &[u32],
    options: &DeserializeOptions,
) -> Result<Module, Fault> {
    assert!(cx.dialect("spirv").is_some(), "the context has the spirv dialect");
    let index = Index::new(binary)?;
    read_indexed(cx, &index, options).map_err(|fault| index.explain(fault))
}

/// The words in `bytes`, which are copied only if they are not aligned or not in the machine's order.
pub fn words_of(bytes: &[u8]) -> Result<Cow<'_, [u32]>, Fault> {
    match bytes.as_chunks() {
        (words, [_, ..]) => Err(Fault::new(
            words.len(),
            "SPIR-V binary module must contain integral number of 32-bit words",
        )),
        (words, _) if words.first() == Some(&MAGIC.to_be_bytes()) => {
            Ok(words.iter().map(|&it| u32::from_be_bytes(it)).collect())
        }
        (words, _) => Ok(match bytemuck::try_cast_slice(words) {
            Ok(words) if cfg!(target_endian = "little") => Cow::Borrowed(words),
            _ => words.iter().map(|&it| u32::from_le_bytes(it)).collect(),
        }),
    }
}

fn read_indexed(cx: &Context, index: &Index<'_>, options: &DeserializeOptions) -> Read<Module> {
    let declarations = Declarations::read(cx, index)?;
    let module = build(&declarations, Style { makes_regions: options.structurize, file: None })?;
    if module.verify().is_ok() {
        return Ok(module);
    }
    // Ops do not keep the offsets of their instructions, so an invalid binary is read again for that.
    let file = Some(Attr::string(cx, &options.name));
    let module = build(&declarations, Style { makes_regions: false, file })?;
    let Err(error) = module.verify() else { return Ok(module) };
    let first = &error.diagnostics()[0];
    let offset = if let Place::File { column, .. } = first.place { column as usize } else { 0 };
    Err(Fault::new(offset, &first.message))
}

fn build(declarations: &Declarations<'_>, style: Style) -> Read<Module> {
    let locate = |offset| style.locate(declarations.cx, offset);
    let mut module = Module::with_root(declarations.cx, declarations.module()?);
    let body = module.body();
    module.append_in_parallel(body, jobs(declarations.index), |builder, functions| {
        FunctionReader::read(builder, declarations, style, functions)
    })?;
    declarations.add_statements(&mut module.builder(), locate)?;
    declarations.add_symbols(&mut module, body, locate)?;
    Ok(module)
}

/// Runs of functions, each with a guess at how many ops it has.
fn jobs<'i, 'b>(index: &'i Index<'b>) -> Vec<(&'i [Span<'b>], usize)> {
    let words = match index.binary.len() {
        ..=SMALL_WORDS => SMALL_WORDS,
        size => WORDS_PER_JOB.max(size / MAX_JOBS),
    };
    let runs = index.functions.chunk_by(|a, b| a.start / words == b.start / words);
    runs.map(|run| (run, run.iter().map(|it| (it.end - it.start) * 3 / 8).sum())).collect()
}
