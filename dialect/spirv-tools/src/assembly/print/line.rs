//! The text of one instruction.

use tessir_dialect_spirv::binary::words::Instruction;

use super::DisassembleOptions;
use super::literals::{write_escaped, write_integer, write_number, write_prefix};
use super::names::Names;
use crate::operands::{Declarations, Enumeration, Field, Operands, decode};

/// What comes before an opcode if lines are indented. A result that fits takes its end.
pub const MARGIN: &[u8; 15] = &[b' '; 15];
const ESCAPE: u8 = 0x1b;
const RESET: &str = "\x1b[0m";

/// Appends to the output.
pub struct Line<'a> {
    pub out: &'a mut Vec<u8>,
    pub options: &'a DisassembleOptions,
    pub names: &'a Names,
    pub known: &'a Declarations,
}

#[derive(Clone, Copy)]
pub enum Color {
    Blue,
    Green,
    Grey,
    Red,
    Yellow,
}

impl Line<'_> {
    /// Writes `inst`, with `depth` more spaces before its opcode, unless it does not decode.
    #[inline(always)]
    pub fn instruction(&mut self, inst: Instruction<'_>, depth: usize) -> Result<(), String> {
        match inst.result() {
            Some(id) => self.result(id),
            None => self.margin(),
        }
        if depth > 0 {
            self.out.resize(self.out.len() + depth, b' ');
        }
        self.text(inst.name());
        let (known, is_plain) = (self.known, !self.options.color);
        decode(
            inst,
            known,
            #[inline(always)]
            |_, field| match field {
                Field::Result(_) => {}
                Field::Id(id) if is_plain => self.names.write_operand(self.out, id),
                _ => self.field(field),
            },
        )
    }

    /// Writes the words of an instruction that does not decode.
    pub fn unknown(&mut self, inst: Instruction<'_>) {
        self.margin();
        self.text(&format!("OpUnknown({}, {})", inst.opcode, inst.operands.len() + 1));
        for &word in inst.operands {
            self.text(" ");
            write_integer(self.out, word);
        }
        self.text("  ; note: ID bound may be incorrect after reassembly");
    }

    #[inline(always)]
    pub fn text(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }

    #[inline]
    pub fn name(&mut self, id: u32) {
        self.names.write(self.out, id);
    }

    pub fn margin(&mut self) {
        if self.options.indent {
            self.out.extend_from_slice(MARGIN);
        }
    }

    #[inline(always)]
    pub fn colored(&mut self, color: Color, write: impl FnOnce(&mut Self)) {
        if self.options.color {
            self.text(match color {
                Color::Blue => "\x1b[34m",
                Color::Green => "\x1b[32m",
                Color::Grey => "\x1b[1;30m",
                Color::Red => "\x1b[31m",
                Color::Yellow => "\x1b[33m",
            });
        }
        write(self);
        self.reset();
    }

    fn reset(&mut self) {
        if self.options.color {
            self.text(RESET);
        }
    }

    #[inline(always)]
    fn result(&mut self, id: u32) {
        self.colored(
            Color::Blue,
            #[inline(always)]
            |line| {
                if line.options.indent {
                    let taken = "% = ".len() + line.names.length(id);
                    write_prefix(line.out, MARGIN, MARGIN.len().saturating_sub(taken));
                }
                line.names.write_id(line.out, id);
            },
        );
        self.text(" = ");
    }

    /// Writes a space and an operand.
    pub fn field(&mut self, field: Field<'_>) {
        self.text(" ");
        match field {
            Field::Result(id) | Field::Id(id) => {
                self.colored(Color::Yellow, |line| line.names.write_id(line.out, id))
            }
            Field::Operation(name) => self.colored(Color::Red, |line| line.text(name)),
            Field::UnknownOperation(number) => {
                self.colored(Color::Red, |line| write_integer(line.out, number))
            }
            Field::Number(ty, words) => {
                self.colored(Color::Red, |line| {
                    if !write_number(line.out, ty, words) {
                        line.raw(words);
                    }
                });
                self.reset();
            }
            Field::String(words) => {
                self.text("\"");
                self.colored(Color::Green, |line| write_escaped(line.out, words));
                self.text("\"");
                self.reset();
            }
            Field::Enumerant(of, word) => {
                self.enumerant(of, word);
                self.reset();
            }
        }
    }

    fn enumerant(&mut self, of: Enumeration, word: u32) {
        for member in of.members(word) {
            // Only the empty set can lack a name.
            self.text(member.map_or("!0", |member| member.name));
            self.text("|");
        }
        self.out.pop();
    }

    fn raw(&mut self, words: &[u32]) {
        let words: Vec<_> = words.iter().map(|word| format!("!{word:#010x}")).collect();
        self.text(&words.join(" "));
    }
}

/// How many bytes of `text` are not about color.
pub fn width(text: &[u8]) -> usize {
    let mut is_escaped = false;
    let is_shown = |&&byte: &&u8| {
        let is_hidden = is_escaped || byte == ESCAPE;
        is_escaped = is_hidden && byte != b'm';
        !is_hidden
    };
    text.iter().filter(is_shown).count()
}
