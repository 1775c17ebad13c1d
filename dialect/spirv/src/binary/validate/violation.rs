//! A broken rule, as users get it.

use std::fmt;

use hashbrown::{HashMap, HashSet};

use super::debug_info;
use super::extended::Set;
use crate::binary::words::{Fault, HEADER_WORDS, Instruction, split_string, whole_instructions};
use crate::opcode as op;

/// A rule that a binary breaks.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Violation {
    /// Where the instruction starts, in words from the start of the binary. It is zero if the
    /// fault is in the header, or in the module as a whole.
    pub word_offset: usize,
    /// What is wrong. It starts with the instruction's name, and ends with the [VUID](Self::vuid)
    /// in brackets if the rule has one.
    pub message: String,
    /// What the instruction was compiled from, if the binary says.
    pub source: Option<SourceLine>,
}

/// A place in a shader's source.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct SourceLine {
    /// The name of the file.
    pub file: String,
    /// The line, from one.
    pub line: u32,
    /// The column, or zero.
    pub column: u32,
}

impl Violation {
    /// The name of the rule in Vulkan's specification, such as `VUID-StandaloneSpirv-None-04633`.
    pub fn vuid(&self) -> Option<&str> {
        let (_, last) = self.message.strip_suffix(']')?.rsplit_once('[')?;
        Some(last).filter(|it| it.starts_with("VUID-"))
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(source) = &self.source {
            write!(f, "{source}: ")?;
        }
        Fault::new(self.word_offset, &self.message).fmt(f)
    }
}

impl std::error::Error for Violation {}

impl fmt::Display for SourceLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)?;
        if self.column == 0 { Ok(()) } else { write!(f, ":{}", self.column) }
    }
}

/// Finds the source line of each of `faults`, which are in order of offset, in one walk.
#[cold]
pub(super) fn explain(binary: &[u32], faults: Vec<Fault>) -> Vec<Violation> {
    let mut lines = Lines::default();
    let mut instructions = whole_instructions(binary, HEADER_WORDS).peekable();
    let explain = |Fault { word_offset, message }| {
        while let Some(inst) = instructions.next_if(|inst| inst.offset < word_offset) {
            lines.pass(inst);
        }
        Violation { word_offset, message, source: lines.current() }
    };
    faults.into_iter().map(explain).collect()
}

/// The source line that applies at a point of a binary, which need not be valid.
#[derive(Default)]
struct Lines<'a> {
    /// The words of each string, and of the name of each `DebugSource`.
    names: HashMap<u32, &'a [u32]>,
    /// The first word of each constant.
    numbers: HashMap<u32, u32>,
    /// The imports of the set that has `DebugLine`.
    sets: HashSet<u32>,
    /// The id that names the file, the line and the column.
    current: Option<[u32; 3]>,
}

impl<'a> Lines<'a> {
    fn pass(&mut self, inst: Instruction<'a>) {
        match (inst.code(), inst.operands) {
            (op::String, &[id, ref text @ ..]) => _ = self.names.insert(id, text),
            (op::Constant, &[_, id, number]) => _ = self.numbers.insert(id, number),
            (op::ExtInstImport, &[id, ..]) => {
                if let Ok(Set::ShaderDebugInfo(_)) = Set::imported_by(inst) {
                    self.sets.insert(id);
                }
            }
            (op::ExtInst, &[_, id, set, ref rest @ ..]) if self.sets.contains(&set) => {
                self.pass_debug_info(id, rest);
            }
            (op::Line, &[file, line, column]) => self.current = Some([file, line, column]),
            (op::NoLine | op::Branch..=op::Unreachable | op::FunctionEnd, _) => self.current = None,
            _ => {}
        }
    }

    /// Passes the instruction `id`, whose `operands` start with its number.
    fn pass_debug_info(&mut self, id: u32, operands: &[u32]) {
        let number = |id| self.numbers.get(&id).copied().unwrap_or_default();
        match *operands {
            [debug_info::SOURCE, file, ..] => {
                if let Some(&name) = self.names.get(&file) {
                    self.names.insert(id, name);
                }
            }
            [debug_info::LINE, source, line, _, column, _] => {
                self.current = Some([source, number(line), number(column)]);
            }
            [debug_info::NO_LINE] => self.current = None,
            _ => {}
        }
    }

    fn current(&self) -> Option<SourceLine> {
        let [file, line, column] = self.current?;
        let (name, _) = split_string(self.names.get(&file)?)?;
        Some(SourceLine { file: String::from_utf8_lossy(&name).into(), line, column })
    }
}
