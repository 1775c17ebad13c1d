//! The disassembler.

mod blocks;
mod comments;
#[rustfmt::skip]
mod generators;
mod line;
mod literals;
mod names;
mod plain;

use std::io::{self, Write};

use tessir_dialect_spirv::binary::Fault;
use tessir_dialect_spirv::binary::words::{HEADER_WORDS, Header, Instruction, whole_instructions};
use tessir_dialect_spirv::opcode as op;
use tessir_engine::Result;

use crate::operands::{Declarations, Operands};
use blocks::{Block, Body};
use comments::Comments;
use generators::GENERATORS;
use line::Line;
use names::Names;
use plain::PlainLines;

/// About how much text is gathered for one write.
const CHUNK_BYTES: usize = 32 << 10;

/// How to write assembly. The defaults are those of `spirv-dis`.
#[derive(Clone, Debug)]
pub struct DisassembleOptions {
    /// Whether ids get names, from `OpName` and from what they are. On by default.
    pub friendly_names: bool,
    /// Whether comments at the top give the binary's header. On by default.
    pub header: bool,
    /// Whether opcodes line up. On by default.
    pub indent: bool,
    /// Whether blocks are indented by their nesting in structured control flow.
    pub nested_indent: bool,
    /// Whether blocks come in the order of structured control flow.
    pub reorder_blocks: bool,
    /// Whether comments head the sections, and show each id's decorations.
    pub comments: bool,
    /// Whether a comment gives each instruction's offset in bytes.
    pub offsets: bool,
    /// Whether to use a terminal's colors.
    pub color: bool,
    /// Whether it is no fault if an instruction does not fit the grammar. Either way it is written
    /// as `OpUnknown` and its words.
    pub allow_unknown: bool,
}

impl Default for DisassembleOptions {
    fn default() -> Self {
        Self {
            friendly_names: true,
            header: true,
            indent: true,
            nested_indent: false,
            reorder_blocks: false,
            comments: false,
            offsets: false,
            color: false,
            allow_unknown: false,
        }
    }
}

/// The assembly of `binary`, which must fit the grammar but need not be valid.
///
/// In a string, what is not UTF-8 is replaced. [`disassemble_to`] keeps it.
///
/// ```
/// use tessir_spirv_tools::{DisassembleOptions, disassemble};
///
/// let binary = [0x0723_0203, 0x1_0000, 0, 2, 0, 2 << 16 | 20, 1];
/// let options = DisassembleOptions { header: false, indent: false, ..Default::default() };
/// assert_eq!(disassemble(&binary, &options)?, "%bool = OpTypeBool\n");
/// # Ok::<(), tessir_engine::Error>(())
/// ```
pub fn disassemble(binary: &[u32], options: &DisassembleOptions) -> Result<String> {
    let mut text = Vec::new();
    match disassemble_to(&mut text, binary, options).expect("a vector takes all that is written") {
        Some(fault) => Err(crate::error_of(fault)),
        None => Ok(String::from_utf8(text)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())),
    }
}

/// Writes the assembly of as much of `binary` as has whole instructions, and gives the first fault.
pub fn disassemble_to(
    out: &mut dyn Write,
    binary: &[u32],
    options: &DisassembleOptions,
) -> io::Result<Option<Fault>> {
    let header = match Header::read(binary) {
        Ok(header) => header,
        Err(fault) => return Ok(Some(fault)),
    };
    let known = &Declarations::of(binary);
    let names = &if options.friendly_names { Names::friendly(binary, known) } else { Names::raw() };
    let line = Line { out: &mut Vec::with_capacity(2 * CHUNK_BYTES), options, names, known };
    let mut printer = Printer { binary, line, comments: Comments::default(), out, fault: None };
    if options.header {
        printer.header(header);
    }
    printer.module()?;
    printer.flush()?;
    Ok(printer.fault)
}

/// The text of the instruction at each of `word_offsets`, for messages. Ids have their numbers. There
/// is none where no instruction starts, or for one that does not fit the grammar.
pub fn disassemble_each(binary: &[u32], word_offsets: &[usize]) -> Vec<Option<String>> {
    let options = &DisassembleOptions { indent: false, ..DisassembleOptions::default() };
    let (known, names) = (&Declarations::of(binary), &Names::raw());
    let all: Vec<_> = whole_instructions(binary, HEADER_WORDS).collect();
    let text = |offset: &usize| {
        let inst = all[all.binary_search_by_key(offset, |inst| inst.offset).ok()?];
        let mut text = Vec::new();
        Line { out: &mut text, options, names, known }.instruction(inst, 0).ok()?;
        Some(String::from_utf8_lossy(&text).into_owned())
    };
    word_offsets.iter().map(text).collect()
}

struct Printer<'a> {
    binary: &'a [u32],
    line: Line<'a>,
    comments: Comments,
    out: &'a mut dyn Write,
    fault: Option<Fault>,
}

impl Printer<'_> {
    fn header(&mut self, Header { version: (major, minor), bound }: Header) {
        let (tool, release, schema) = (self.binary[2] >> 16, self.binary[2] as u16, self.binary[4]);
        let tool = match GENERATORS.lines().nth(tool as usize) {
            Some(name) => name.into(),
            None => format!("Unknown({tool})"),
        };
        self.line.text(&format!(
            "; SPIR-V\n; Version: {major}.{minor}\n; Generator: {tool}; {release}\n\
             ; Bound: {bound}\n; Schema: {schema}\n"
        ));
    }

    fn module(&mut self) -> io::Result<()> {
        let options = self.line.options;
        let arranges_blocks = options.nested_indent || options.reorder_blocks;
        let has_extras = arranges_blocks || options.comments || options.offsets || options.color;
        let is_plain = options.indent && options.friendly_names && !has_extras;
        let (mut offset, mut plain) = (HEADER_WORDS, PlainLines::new());
        loop {
            if is_plain {
                let text = plain.take(self.binary, &mut offset, self.line.names);
                self.line.out.extend_from_slice(text);
            }
            let Some(inst) = Instruction::whole_at(self.binary, offset) else { break };
            if arranges_blocks && inst.code() == op::Label {
                offset = self.body(offset)?;
            } else {
                self.instruction(inst, 0)?;
                offset = inst.end();
            }
        }
        if offset < self.binary.len() && self.fault.is_none() {
            self.fault = Instruction::at(self.binary, offset).err();
        }
        Ok(())
    }

    /// Writes the blocks from `start` to the end of their function, and gives that end.
    fn body(&mut self, start: usize) -> io::Result<usize> {
        let Body { blocks, structured_order } = Body::read(self.binary, start, self.line.known);
        for (own, structured) in structured_order.into_iter().enumerate() {
            self.block(&blocks[if self.line.options.reorder_blocks { structured } else { own }])?;
        }
        Ok(blocks.last().expect("a body starts with a label").words.end)
    }

    fn block(&mut self, Block { words, level }: &Block) -> io::Result<()> {
        let is_nested = self.line.options.nested_indent;
        if is_nested {
            self.line.text("\n");
        }
        for inst in whole_instructions(&self.binary[..words.end], words.start) {
            let level = level + usize::from(inst.offset != words.start);
            self.instruction(inst, if is_nested { 2 * level } else { 0 })?;
        }
        Ok(())
    }

    fn instruction(&mut self, inst: Instruction<'_>, depth: usize) -> io::Result<()> {
        let Self { line, comments, fault, .. } = self;
        if line.options.comments {
            comments.heading(line, inst);
        }
        let start = line.out.len();
        if let Err(message) = line.instruction(inst, depth) {
            line.out.truncate(start);
            line.unknown(inst);
            if !line.options.allow_unknown && fault.is_none() {
                *fault = Some(inst.fault(message));
            }
        } else if line.options.comments || line.options.offsets {
            comments.finish(line, inst, start);
        }
        line.out.push(b'\n');
        if line.out.len() < CHUNK_BYTES { Ok(()) } else { self.flush() }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.write_all(self.line.out)?;
        self.line.out.clear();
        Ok(())
    }
}
