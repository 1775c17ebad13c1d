//! Reading operands by their positions.

use tessir_dialect_spirv::binary::words::Instruction;
use tessir_dialect_spirv::{ExecutionModel, grammar};

/// Reading the operands of an instruction that may lack some.
pub trait Operands<'a> {
    /// The opcode, to compare with the constants of `opcode`.
    fn code(&self) -> u32;
    /// Its name in the grammar.
    fn name(&self) -> &'static str;
    /// The word at `position`, or zero.
    fn word(&self, position: usize) -> u32;
    /// The words from `position` on.
    fn words_from(&self, position: usize) -> &'a [u32];
    /// The id that it defines.
    fn result(&self) -> Option<u32>;
}

impl<'a> Operands<'a> for Instruction<'a> {
    fn code(&self) -> u32 {
        self.opcode.into()
    }

    fn name(&self) -> &'static str {
        grammar::instruction(self.code()).map_or("OpUnknown", |entry| entry.name)
    }

    fn word(&self, position: usize) -> u32 {
        self.operands.get(position).copied().unwrap_or_default()
    }

    fn words_from(&self, position: usize) -> &'a [u32] {
        self.operands.get(position..).unwrap_or_default()
    }

    #[inline]
    fn result(&self) -> Option<u32> {
        let entry = grammar::instruction(self.code())?;
        if entry.has_result {
            self.operands.get(usize::from(entry.has_type)).copied()
        } else {
            None
        }
    }
}

/// The bytes of the string at the start of `words`.
pub fn string_bytes(words: &[u32]) -> impl Iterator<Item = u8> + Clone {
    words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0)
}

/// The string at the start of `words`. What is not UTF-8 is replaced.
pub fn string(words: &[u32]) -> String {
    String::from_utf8_lossy(&string_bytes(words).collect::<Vec<_>>()).into_owned()
}

/// The operands of an `OpEntryPoint`.
pub struct EntryPointOperands<'a> {
    pub model: u32,
    pub function: u32,
    pub name: &'a [u32],
    pub interface: &'a [u32],
}

impl<'a> EntryPointOperands<'a> {
    pub fn of(inst: Instruction<'a>) -> Self {
        let rest = inst.words_from(2);
        let (name, interface) = rest.split_at(rest.len().min(string_bytes(rest).count() / 4 + 1));
        Self { model: inst.word(0), function: inst.word(1), name, interface }
    }

    /// Whether its invocations come in workgroups.
    pub fn has_workgroups(&self) -> bool {
        use ExecutionModel::*;

        [GLCompute, Kernel, TaskNV, MeshNV, TaskEXT, MeshEXT]
            .iter()
            .any(|&it| it as u32 == self.model)
    }
}
