//! What the writer of a module's declarations and the writers of its functions share.

use smallvec::SmallVec;
use tessir_engine::{Attr, AttrKind, Error, Ir, Op, Result, Type};

use super::lines::{Line, Lines};
use crate::grammar::ExtendedSet;
use crate::instructions::{Slot, Slots};
use crate::opcode;

/// The most words that an instruction can have.
pub(super) const MAX_WORDS: usize = 0xFFFF;
/// The opcode of a pseudo-instruction whose operand says which op the next instruction is from.
pub(super) const ORIGIN: u16 = 0xFFFF;

/// A word with this bit stands for another, which is known once all functions are written.
pub(super) const DEFERRED: u32 = 1 << 31;

/// An instruction's words after the first.
pub(super) type Words = SmallVec<[u32; 8]>;

/// The parts of a binary, in order.
#[derive(Clone, Copy)]
pub(super) enum Section {
    Capabilities,
    Extensions,
    Imports,
    MemoryModel,
    EntryPoints,
    ExecutionModes,
    Strings,
    Sources,
    Names,
    Processes,
    Annotations,
    Globals,
    FunctionDeclarations,
    Functions,
    GraphEntryPoints,
    Graphs,
    /// No part of a binary: the blocks of the function at hand, which lack their phis.
    Blocks,
}

/// The words of each section.
pub(super) type Sections = [Vec<u32>; Section::Blocks as usize + 1];

/// Something outside a function whose id an instruction needs.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Need {
    Type(Type),
    /// The type of a graph with this function type.
    GraphType(Type),
    Constant(Type, Attr),
    /// A constant of type `i32`.
    Integer(u32),
    /// A composite in which this constant is repeated.
    Replicate(Type, Attr),
    Undef(Type),
    GraphConstant(Type, u32),
    /// The result of a `spirv.SpecConstantOperation`.
    SpecOperation(Op),
    /// The result of an op in a function whose instruction belongs outside.
    Hoisted(Op),
    Symbol(Attr),
    String(Attr),
    /// The extended instruction set with this name.
    Set(Attr),
    KnownSet(ExtendedSet),
    /// Not an id but this literal, which would be taken for a deferred word.
    Literal(u32),
    /// Not an id but the operand of an [`ORIGIN`].
    Origin(Op),
}

/// What holds for a whole module.
#[derive(Clone, Copy)]
pub(super) struct Settings {
    /// Whether each instruction follows an [`ORIGIN`].
    pub is_tracing: bool,
    /// Whether any locations are written, and whether all are.
    pub has_lines: bool,
    pub has_all_lines: bool,
    pub has_names: bool,
    /// Whether the module can have `OpDecorateString`.
    pub has_string_decorations: bool,
}

/// Something that instructions are written to.
pub(super) trait Encoder<'a>: Sized {
    fn ir(&self) -> &'a Ir;

    /// The op that is being written.
    fn op(&self) -> Op;

    fn settings(&self) -> Settings;

    fn lines(&mut self) -> &mut Lines<'a>;

    fn id(&mut self, need: Need) -> Result<u32>;

    fn section(&mut self, section: Section) -> &mut Vec<u32>;

    #[cold]
    fn error(&self, message: impl std::fmt::Display) -> Error {
        self.op().bare_error(self.ir(), message)
    }

    #[cold]
    fn cannot_serialize(&self, value: Attr) -> Error {
        self.error(format!("cannot serialize attribute: {}", value.display(self.ir())))
    }

    fn type_id(&mut self, ty: Type) -> Result<u32> {
        self.id(Need::Type(ty))
    }

    fn literal(&mut self, word: u32) -> Result<u32> {
        if word & DEFERRED == 0 { Ok(word) } else { self.id(Need::Literal(word)) }
    }

    /// Fails if no instruction can have this many words after its first.
    fn check_length(&self, operands: usize) -> Result {
        if operands < MAX_WORDS { Ok(()) } else { Err(too_long(self.ir(), self.op(), operands)) }
    }

    fn emit(&mut self, section: Section, opcode: u32, operands: &[u32]) -> Result {
        self.check_length(operands.len())?;
        if self.settings().is_tracing {
            let origin = self.id(Need::Origin(self.op()))?;
            self.section(section).extend([2 << 16 | u32::from(ORIGIN), origin]);
        }
        let first = self.literal((operands.len() as u32 + 1) << 16 | opcode)?;
        let words = self.section(section);
        words.reserve(1 + operands.len());
        words.push(first);
        // Most instructions are too short for a call to copy them to pay.
        operands.iter().for_each(|&word| words.push(word));
        Ok(())
    }

    fn push_string(&mut self, words: &mut Words, text: &[u8]) -> Result {
        if text.contains(&0) {
            return Err(self.error("cannot serialize a string that contains a zero byte"));
        }
        let (whole, rest) = text.as_chunks::<4>();
        let mut last = [0; 4];
        last[..rest.len()].copy_from_slice(rest);
        for &bytes in whole.iter().chain([&last]) {
            words.push(self.literal(u32::from_le_bytes(bytes))?);
        }
        Ok(())
    }

    /// Makes the line of `op` hold for what is written to `section` next.
    fn line(&mut self, section: Section, op: Op) -> Result {
        if !self.settings().has_lines {
            return Ok(());
        }
        let ir = self.ir();
        let line = self.lines().find(ir, op.location(ir));
        if self.lines().change(section, line) { self.emit_line(section, line) } else { Ok(()) }
    }

    fn emit_line(&mut self, section: Section, line: Line) -> Result {
        let Some((file, line, column)) = line else {
            return self.emit(section, opcode::NoLine, &[]);
        };
        let words = [self.id(Need::String(file))?, self.literal(line)?, self.literal(column)?];
        self.emit(section, opcode::Line, &words)
    }

    /// Writes an `OpName`, unless `name` is empty.
    fn name(&mut self, id: u32, name: &[u8]) -> Result {
        if name.is_empty() || !self.settings().has_names {
            return Ok(());
        }
        let mut words = Words::from_slice(&[id]);
        self.push_string(&mut words, name)?;
        self.emit(Section::Names, opcode::Name, &words)
    }

    /// The id of the type, symbol, string or constant that `attr` stands for.
    fn id_of_attr(&mut self, attr: Attr) -> Result<u32> {
        let ir = self.ir();
        let need = match (*attr.kind(ir), attr.ty(ir)) {
            (AttrKind::Type(ty), _) => Need::Type(ty),
            (AttrKind::SymbolRef { root, nested: [] }, _) => Need::Symbol(root),
            (AttrKind::String(..), _) => Need::String(attr),
            (_, Some(ty)) => Need::Constant(ty, attr),
            _ => return Err(self.cannot_serialize(attr)),
        };
        self.id(need)
    }

    /// Encodes `arguments` in the regular form, where each `unit` takes the next of `values`.
    fn push_arguments(
        &mut self,
        words: &mut Words,
        mut slots: Slots,
        arguments: impl IntoIterator<Item = Attr>,
        mut values: impl Iterator<Item = u32>,
    ) -> Result {
        let ir = self.ir();
        for argument in arguments {
            let misfit =
                |it: &Self| it.error(format!("cannot serialize {} here", argument.display(ir)));
            let slot = slots.next().ok_or_else(|| misfit(self))?;
            slots.fill(ir, slot, argument);
            match slot {
                Slot::Id(_) if argument == Attr::UNIT => {
                    words.push(values.next().ok_or_else(|| misfit(self))?)
                }
                Slot::Id(_) => words.push(self.id_of_attr(argument)?),
                Slot::Set => words.push(self.id(Need::Set(argument))?),
                Slot::String => {
                    self.push_string(words, argument.as_bytes(ir).ok_or_else(|| misfit(self))?)?
                }
                Slot::Word(kind) => {
                    let word = Slot::word_in(ir, kind, argument).ok_or_else(|| misfit(self))?;

                    words.push(self.literal(word)?);
                }
            }
        }
        if slots.is_complete() {
            Ok(())
        } else {
            Err(self.error("cannot serialize with too few operands"))
        }
    }
}

#[cold]
fn too_long(ir: &Ir, op: Op, operands: usize) -> Error {
    let words = operands + 1;
    op.error(ir, format_args!("needs an instruction of {words} words, but the most is {MAX_WORDS}"))
}
