//! Writing instructions that have only ids, with the default options. They are most of a module, and
//! each part of such a line is a copy of a fixed size.

use std::sync::LazyLock;

use tessir_dialect_spirv::binary::words::Instruction;
use tessir_dialect_spirv::grammar::{self, IdCounts};

use super::line::MARGIN;
use super::names::{CHUNK_BYTES, Names};

/// How much text is gathered at once.
const BUFFER_BYTES: usize = 4096;

/// What is the same for all instructions with one opcode.
#[derive(Clone, Copy)]
struct Form {
    name: [u8; CHUNK_BYTES],
    length: u8,
    has_type: bool,
    has_result: bool,
    ids: IdCounts,
}

static FORMS: LazyLock<[Option<Form>; grammar::COMMON_OPCODES]> = LazyLock::new(|| {
    std::array::from_fn(|code| {
        let entry @ &grammar::Instruction { has_type, has_result, .. } =
            grammar::instruction(code as u32)?;
        let (mut name, length) = ([0; CHUNK_BYTES], entry.name.len());
        name.get_mut(..length)?.copy_from_slice(entry.name.as_bytes());
        Some(Form { name, length: length as u8, has_type, has_result, ids: entry.id_counts() })
    })
});

/// Where such lines are put together.
pub struct PlainLines([u8; BUFFER_BYTES]);

impl PlainLines {
    pub fn new() -> Self {
        Self([0; _])
    }

    /// The text of none or more instructions from `offset` on, which moves past them.
    #[inline(never)]
    pub fn take(&mut self, binary: &[u32], offset: &mut usize, names: &Names) -> &[u8] {
        let (forms, mut length, mut next) = (&*FORMS, 0, *offset);
        while let Some(inst) = Instruction::whole_at(binary, next)
            && let Some(Some(form)) = forms.get(usize::from(inst.opcode))
            && form.ids.contains(inst.operands.len())
            && let Some(end) = self.line(length, form, inst.operands, names)
        {
            (length, next) = (end, inst.end());
        }
        *offset = next;
        &self.0[..length]
    }

    /// Writes a line from `at` on and gives its end, unless it or one of its names is too long.
    #[inline(always)]
    fn line(
        &mut self,
        mut at: usize,
        form: &Form,
        mut ids: &[u32],
        names: &Names,
    ) -> Option<usize> {
        let mut ty = None;
        if form.has_type {
            ty = ids.split_off_first();
        }
        self.put(at, MARGIN)?;
        if form.has_result {
            let (name, length) = names.chunk(*ids.split_off_first()?, " ".len())?;
            at += MARGIN.len().saturating_sub(length + " = ".len());
            self.put(at, name)?;
            self.put(at + length, b" = ")?;
            at += length + " = ".len();
        } else {
            at += MARGIN.len();
        }
        self.put(at, &form.name)?;
        at += usize::from(form.length);
        if let Some(&ty) = ty {
            at = self.operand(at, ty, names)?;
        }
        for &id in ids {
            at = self.operand(at, id, names)?;
        }
        self.put(at, b"\n").map(|()| at + 1)
    }

    #[inline(always)]
    fn operand(&mut self, at: usize, id: u32, names: &Names) -> Option<usize> {
        let (name, length) = names.chunk(id, 0)?;
        self.put(at, name).map(|()| at + length)
    }

    #[inline(always)]
    fn put<const N: usize>(&mut self, at: usize, bytes: &[u8; N]) -> Option<()> {
        (at <= BUFFER_BYTES - N).then(|| self.0[at..at + N].copy_from_slice(bytes))
    }
}
