//! The first pass over a binary: where each id is defined, and what is said about it.

use hashbrown::HashMap;

use crate::spirv::binary::words::{
    Fault, HEADER_WORDS, Header, Instruction, instructions, split_string,
};
use crate::spirv::{grammar, opcode};

pub(super) type Read<T = ()> = Result<T, Fault>;

const GLOBAL: u32 = 1 << 31;
const NOTED: u32 = 1 << 30;

/// Where an id is defined. The default is nowhere.
#[derive(Clone, Copy, Default)]
pub(super) struct Definition {
    offset: u32,
    /// A position, and the flags [`GLOBAL`] and [`NOTED`].
    place: u32,
}

/// The position of a definition among the others of its kind.
#[derive(Clone, Copy)]
pub(super) enum Place {
    /// In [`Index::globals`].
    Global(usize),
    /// Among the ids that are defined inside functions.
    Local(usize),
}

impl Definition {
    #[inline]
    pub fn place(self) -> Place {
        let position = (self.place % NOTED) as usize;
        if self.place & GLOBAL == 0 { Place::Local(position) } else { Place::Global(position) }
    }
}

/// The names and decorations of one id.
#[derive(Default)]
pub(super) struct Notes<'b> {
    pub name: Vec<u8>,
    pub member_names: Vec<(u32, Vec<u8>)>,
    pub decorations: Vec<Note<'b>>,
}

/// One use of a decoration.
#[derive(Clone, Copy)]
pub(super) struct Note<'b> {
    pub member: Option<u32>,
    pub decoration: u32,
    /// The decoration's parameters, and where the instruction is.
    pub parameters: Instruction<'b>,
}

/// A function or a graph.
pub(super) struct Span {
    /// The offsets of its first instruction and of its last.
    pub start: usize,
    pub end: usize,
    /// The positions of its [`Place::Local`]s.
    pub locals: std::ops::Range<usize>,
}

pub(super) struct Index<'b> {
    pub binary: &'b [u32],
    pub header: Header,
    /// The instructions outside functions, other than notes, and the first of each function.
    pub globals: Vec<Instruction<'b>>,
    pub functions: Vec<Span>,
    /// Whether an instruction takes a pointer for an element of an array.
    pub has_pointer_arithmetic: bool,
    /// By id. There are no more of these than the binary has words, whatever its header claims.
    definitions: Vec<Definition>,
    sparse_definitions: HashMap<u32, Definition>,
    notes: HashMap<u32, Notes<'b>>,
    /// How many more decorations groups may give, which keeps that in proportion to the binary.
    group_budget: usize,
}

impl<'b> Instruction<'b> {
    /// The first `N` operands, and the instruction without them.
    #[inline]
    pub(super) fn split<const N: usize>(self) -> Read<([u32; N], Self)> {
        let (first, operands) =
            self.operands.split_first_chunk().ok_or_else(|| self.too_short())?;
        Ok((*first, Self { operands, ..self }))
    }

    /// The string that the operands start with, and the instruction without it.
    pub(super) fn string(self) -> Read<(Vec<u8>, Self)> {
        let (text, operands) =
            split_string(self.operands).ok_or_else(|| self.fault("string has no end"))?;
        Ok((text, Self { operands, ..self }))
    }

    /// What the grammar says of the instruction.
    #[inline]
    pub(super) fn grammar(self) -> Read<&'static grammar::Instruction> {
        grammar::instruction(self.opcode.into())
            .ok_or_else(|| self.fault(format!("unhandled opcode {}", self.opcode)))
    }

    /// The id that the instruction defines.
    pub(super) fn result(self) -> Option<u32> {
        let grammar = self.grammar().ok().filter(|it| it.has_result)?;
        self.operands.get(usize::from(grammar.has_type)).copied()
    }

    #[cold]
    pub(super) fn too_short(self) -> Fault {
        self.fault(format!(
            "{} has too few operands",
            self.grammar().map_or("instruction", |it| it.name)
        ))
    }
}

impl<'b> Index<'b> {
    pub fn new(binary: &'b [u32]) -> Read<Self> {
        let header = Header::read(binary)?;
        if binary.len() >= NOTED as usize {
            return Err(Fault::new(0, "the binary is larger than 4 GiB"));
        }
        let mut index = Self {
            binary,
            header,
            globals: Vec::new(),
            functions: Vec::new(),
            has_pointer_arithmetic: false,
            definitions: vec![Definition::default(); binary.len().min(header.bound as usize)],
            sparse_definitions: HashMap::new(),
            notes: HashMap::new(),
            group_budget: 16 * binary.len(),
        };
        index.scan()?;
        let noted: Vec<_> =
            index.notes.keys().copied().filter(|&id| index.find(id).is_some()).collect();
        noted.into_iter().for_each(|id| index.entry(id).place |= NOTED);
        Ok(index)
    }

    fn scan(&mut self) -> Read {
        let (mut open, mut locals) = (None::<Span>, 0);
        for instruction in instructions(self.binary, HEADER_WORDS) {
            let instruction = instruction?;
            let (grammar, is_inside) = (instruction.grammar()?, open.is_some());
            if grammar.has_result {
                let id = instruction.operands.get(usize::from(grammar.has_type));
                let place =
                    if is_inside { locals as u32 } else { self.globals.len() as u32 | GLOBAL };
                self.define(instruction, *id.ok_or_else(|| instruction.too_short())?, place)?;
                locals += usize::from(is_inside);
            }
            self.has_pointer_arithmetic |= matches!(
                grammar.opcode,
                opcode::PtrAccessChain
                    | opcode::InBoundsPtrAccessChain
                    | opcode::PtrDiff
                    | opcode::UntypedPtrAccessChainKHR
                    | opcode::UntypedInBoundsPtrAccessChainKHR
                    | opcode::CooperativeMatrixLoadKHR
                    | opcode::CooperativeMatrixStoreKHR
                    | opcode::CooperativeMatrixLoadNV
                    | opcode::CooperativeMatrixStoreNV
            );
            match grammar.opcode {
                opcode::Function | opcode::GraphARM if is_inside => {
                    return Err(instruction.fault("found function inside function"));
                }
                opcode::Function | opcode::GraphARM => {
                    open = Some(Span { start: instruction.offset, end: 0, locals: locals..locals });
                    self.globals.push(instruction);
                }
                opcode::FunctionEnd | opcode::GraphEndARM => {
                    let span = open
                        .take()
                        .ok_or_else(|| instruction.fault("found the end of no function"))?;
                    self.functions.push(Span {
                        end: instruction.offset,
                        locals: span.locals.start..locals,
                        ..span
                    });
                }
                _ if is_inside || self.note(instruction)? => {}
                _ => self.globals.push(instruction),
            }
        }
        open.map_or(Ok(()), |span| {
            Err(Fault::new(span.start, "expected OpFunctionEnd instruction"))
        })
    }

    #[inline]
    fn define(&mut self, instruction: Instruction<'_>, id: u32, place: u32) -> Read {
        if id == 0 || id >= self.header.bound {
            return Err(
                instruction.fault(format!("result <id> {id} is outside the header's bound"))
            );
        }
        match std::mem::replace(
            self.entry(id),
            Definition { offset: instruction.offset as u32, place },
        )
        .offset
        {
            0 => Ok(()),
            _ => Err(instruction.fault(format!("duplicate definition for result <id> {id}"))),
        }
    }

    #[inline]
    fn entry(&mut self, id: u32) -> &mut Definition {
        self.definitions
            .get_mut(id as usize)
            .unwrap_or_else(|| self.sparse_definitions.entry(id).or_default())
    }

    #[inline]
    pub fn find(&self, id: u32) -> Option<Definition> {
        let found = self.definitions.get(id as usize).or_else(|| self.sparse_definitions.get(&id));
        found.copied().filter(|definition| definition.offset != 0)
    }

    /// The instruction that defines `id`.
    pub fn instruction(&self, id: u32) -> Option<Instruction<'b>> {
        Instruction::at(self.binary, self.find(id)?.offset as usize).ok()
    }

    #[inline]
    pub fn notes(&self, id: u32) -> Option<&Notes<'b>> {
        self.find(id).filter(|it| it.place & NOTED != 0).and_then(|_| self.notes.get(&id))
    }

    /// Keeps what `instruction` says if it names or decorates something, and says if it does.
    fn note(&mut self, instruction: Instruction<'b>) -> Read<bool> {
        match u32::from(instruction.opcode) {
            opcode::Name => {
                let ([id], rest) = instruction.split()?;
                self.notes.entry(id).or_default().name = rest.string()?.0;
            }
            opcode::MemberName => {
                let ([id, member], rest) = instruction.split()?;
                self.notes.entry(id).or_default().member_names.push((member, rest.string()?.0));
            }
            opcode::Decorate | opcode::DecorateId | opcode::DecorateString => {
                let ([id, decoration], parameters) = instruction.split()?;
                self.decorate(id, Note { member: None, decoration, parameters });
            }
            opcode::MemberDecorate | opcode::MemberDecorateString | opcode::MemberDecorateIdEXT => {
                let ([id, member, decoration], parameters) = instruction.split()?;
                self.decorate(id, Note { member: Some(member), decoration, parameters });
            }
            opcode::GroupDecorate => self.apply_group(instruction, 1)?,
            opcode::GroupMemberDecorate => self.apply_group(instruction, 2)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn decorate(&mut self, id: u32, note: Note<'b>) {
        self.notes.entry(id).or_default().decorations.push(note);
    }

    /// Gives a group's decorations to targets that are each an id, or an id and a member.
    fn apply_group(&mut self, instruction: Instruction<'b>, words_per_target: usize) -> Read {
        let ([group], targets) = instruction.split()?;
        let notes = self.notes.get(&group).map(|it| it.decorations.clone()).unwrap_or_default();
        let left = self.group_budget.checked_sub(notes.len() * (targets.operands.len() + 1));
        self.group_budget =
            left.ok_or_else(|| instruction.fault("groups give too many decorations"))?;
        for target in targets.operands.chunks(words_per_target) {
            notes.iter().for_each(|&note| {
                self.decorate(target[0], Note { member: target.get(1).copied(), ..note })
            });
        }
        Ok(())
    }
}
