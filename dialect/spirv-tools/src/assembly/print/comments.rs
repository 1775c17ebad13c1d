//! The comments that head sections and that end lines.

use hashbrown::HashMap;
use tessir_dialect_spirv::binary::words::Instruction;
use tessir_dialect_spirv::grammar::{self, Class};
use tessir_dialect_spirv::opcode as op;

use super::line::{Color, Line, width};
use super::literals::write_integer;
use crate::operands::{Operands, decode};

/// The least column of a comment, and the greatest that carries over to the next line.
const COLUMNS: (usize, usize) = (50, 256);

/// What comments depend on, of the lines before them.
#[derive(Default)]
pub struct Comments {
    /// The sections that have their heading.
    headed: Vec<&'static str>,
    /// The decorations of each id.
    decorations: HashMap<u32, Vec<u8>>,
    /// Where the last line's comment starts, or zero.
    column: usize,
}

impl Comments {
    /// Writes the heading that `inst` starts, if any.
    pub fn heading(&mut self, line: &mut Line<'_>, inst: Instruction<'_>) {
        let Some(entry) = grammar::instruction(inst.code()) else { return };
        let title = match (inst.code(), entry.class) {
            (op::Function, _) => "Function ",
            (op::DecorationGroup, _) => return,
            (_, Class::Annotation) => "Annotations",
            (_, Class::Debug) => "Debug Information",
            (_, Class::TypeDeclaration) if entry.has_result => "Types, variables and constants",
            _ => return,
        };
        let is_function = inst.code() == op::Function;
        if !is_function {
            if self.headed.contains(&title) {
                return;
            }
            self.headed.push(title);
        }
        line.text(if is_function && line.options.nested_indent { "\n\n" } else { "\n" });
        line.margin();
        line.text("; ");
        line.text(title);
        if is_function {
            line.name(inst.word(1));
        }
        line.text("\n");
    }

    /// Ends the text of `inst`, which starts at `start` of the output, with its comment if any.
    pub fn finish(&mut self, line: &mut Line<'_>, inst: Instruction<'_>, start: usize) {
        let end = line.out.len();
        let separate =
            |line: &mut Line<'_>| line.text(if line.out.len() == end { "; " } else { ", " });
        if line.options.offsets {
            separate(line);
            line.colored(Color::Grey, |line| line.text(&format!("{:#010x}", 4 * inst.offset)));
        }
        if line.options.comments {
            if inst.code() == op::Name {
                separate(line);
                line.text("id %");
                write_integer(line.out, inst.word(0));
            } else if inst.code() == op::Decorate {
                self.note_decoration(line, inst);
            } else if let Some(text) = inst.result().and_then(|id| self.decorations.remove(&id)) {
                separate(line);
                line.out.extend(text);
            }
        }
        if line.out.len() == end {
            self.column = 0;
            return;
        }
        let width = width(&line.out[start..end]);
        let column = (width + 2).max(self.column).max(COLUMNS.0).next_multiple_of(4);
        self.column = column.min(COLUMNS.1);
        line.out.splice(end..end, std::iter::repeat_n(b' ', column - width));
    }

    fn note_decoration(&mut self, line: &Line<'_>, inst: Instruction<'_>) {
        let out = self.decorations.entry(inst.word(0)).or_default();
        let start = out.len();
        let mut comment = Line { out, ..*line };
        _ = decode(inst, line.known, |position, field| {
            if position > 0 {
                comment.field(field);
            }
        });
        // A line break in a string would end the comment.
        for byte in out[start..].iter_mut().filter(|byte| matches!(byte, b'\r' | b'\n')) {
            *byte = b' ';
        }
        if start == 0 {
            out.remove(0);
        } else {
            out.insert(start, b',');
        }
    }
}
