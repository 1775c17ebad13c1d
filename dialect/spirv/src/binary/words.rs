//! The physical layout of a binary: a header, and then instructions that each state their length.

/// The first word of every binary.
pub const MAGIC: u32 = 0x0723_0203;
/// The length of the header.
pub const HEADER_WORDS: usize = 5;

/// Something wrong in a binary.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Fault {
    /// Where the instruction starts, in words from the start of the binary.
    pub word_offset: usize,
    /// What is wrong.
    pub message: String,
}

impl Fault {
    /// A fault in the instruction at `word_offset`.
    #[cold]
    pub fn new(word_offset: usize, message: impl ToString) -> Self {
        Self { word_offset, message: message.to_string() }
    }
}

impl std::fmt::Display for Fault {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "at word {}: {}", self.word_offset, self.message)
    }
}

/// What the first words of a binary say.
#[derive(Clone, Copy, Debug)]
pub struct Header {
    /// The major and minor version of SPIR-V.
    pub version: (u8, u8),
    /// A claim that every id is below this.
    pub bound: u32,
}

impl Header {
    /// The header of `binary`, which is in the machine's byte order.
    pub fn read(binary: &[u32]) -> Result<Self, Fault> {
        match *binary {
            [MAGIC, version, _, bound, _, ..] => {
                Ok(Self { version: ((version >> 16) as u8, (version >> 8) as u8), bound })
            }
            [_, _, _, _, _, ..] => Err(Fault::new(0, "incorrect magic number")),
            _ => Err(Fault::new(0, "SPIR-V binary module must have a 5-word header")),
        }
    }
}

/// One instruction of a binary.
#[derive(Clone, Copy, Debug)]
pub struct Instruction<'a> {
    /// Where it starts, in words from the start of the binary.
    pub offset: usize,
    /// Which instruction it is.
    pub opcode: u16,
    /// Its words after the first.
    pub operands: &'a [u32],
}

impl<'a> Instruction<'a> {
    /// The instruction that starts at `offset` of `binary`.
    pub fn at(binary: &'a [u32], offset: usize) -> Result<Self, Fault> {
        Self::whole_at(binary, offset).ok_or_else(|| match binary.get(offset) {
            None | Some(..0x1_0000) => Fault::new(offset, "word count cannot be zero"),
            Some(_) => Fault::new(offset, "insufficient words for the last instruction"),
        })
    }

    /// Like [`at`](Self::at), without the fault. A hot loop keeps this in registers.
    pub fn whole_at(binary: &'a [u32], offset: usize) -> Option<Self> {
        let first = *binary.get(offset)?;
        let operands = binary.get(offset + 1..offset + (first >> 16) as usize)?;
        Some(Self { offset, opcode: first as u16, operands })
    }

    /// Where the next instruction starts.
    pub fn end(&self) -> usize {
        self.offset + 1 + self.operands.len()
    }

    /// A fault in this instruction.
    #[cold]
    pub fn fault(&self, message: impl ToString) -> Fault {
        Fault::new(self.offset, message)
    }
}

/// The instructions of `binary` from `offset` on. A fault is the last item.
pub fn instructions(
    binary: &[u32],
    mut offset: usize,
) -> impl Iterator<Item = Result<Instruction<'_>, Fault>> + Clone {
    std::iter::from_fn(move || {
        let next = (offset < binary.len()).then(|| Instruction::at(binary, offset))?;
        offset = next.as_ref().map_or(binary.len(), Instruction::end);
        Some(next)
    })
}

/// Like [`instructions`], as far as the first fault.
pub fn whole_instructions(
    binary: &[u32],
    mut offset: usize,
) -> impl Iterator<Item = Instruction<'_>> + Clone {
    std::iter::from_fn(move || {
        Instruction::whole_at(binary, offset).inspect(|it| offset = it.end())
    })
}

/// The string at the start of `words` and the words after it, unless it has no end.
pub fn split_string(words: &[u32]) -> Option<(Vec<u8>, &[u32])> {
    let last = words.iter().position(|word| word.to_le_bytes().contains(&0))?;
    let bytes = words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0);
    Some((bytes.collect(), &words[last + 1..]))
}
