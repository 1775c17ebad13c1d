//! The first pass over a binary: where each id is defined, and what is said about it.

use hashbrown::HashMap;

use crate::binary::words::{Fault, HEADER_WORDS, Header, Instruction, split_string};
use crate::{grammar, opcode};

pub(super) type Read<T = ()> = Result<T, Fault>;

const GLOBAL: u32 = 1 << 31;
const NOTED: u32 = 1 << 30;

/// Where an id is defined: a number, and the flags [`GLOBAL`] and [`NOTED`]. Zero is nowhere.
#[derive(Clone, Copy)]
pub(super) struct Definition(u32);

/// Where the instruction of a definition is.
#[derive(Clone, Copy)]
pub(super) enum Place {
    /// At this position in [`Index::globals`].
    Global(usize),
    /// At this offset, inside a function.
    Local(usize),
}

impl Definition {
    pub fn place(self) -> Place {
        let number = (self.0 % NOTED) as usize;
        if self.0 & GLOBAL == 0 { Place::Local(number) } else { Place::Global(number) }
    }

    /// Whether the id has a name or a decoration.
    pub fn is_noted(self) -> bool {
        self.0 & NOTED != 0
    }
}

/// What the first pass must do about an instruction in a function.
#[derive(Clone, Copy, Default)]
struct Role {
    /// The position of the result among the operands.
    result: Option<u8>,
    /// Whether it is an instruction that matters only for that.
    is_ordinary: bool,
}

/// Nearly every instruction of a function has a lower opcode than this.
const COMMON: usize = 384;

fn is_pointer_arithmetic(opcode: u32) -> bool {
    matches!(
        opcode,
        opcode::PtrAccessChain
            | opcode::InBoundsPtrAccessChain
            | opcode::PtrDiff
            | opcode::UntypedPtrAccessChainKHR
            | opcode::UntypedInBoundsPtrAccessChainKHR
            | opcode::CooperativeMatrixLoadKHR
            | opcode::CooperativeMatrixStoreKHR
            | opcode::CooperativeMatrixLoadNV
            | opcode::CooperativeMatrixStoreNV
    )
}

impl Role {
    fn of(opcode: u32) -> Self {
        grammar::instruction(opcode).map_or_else(Self::default, |grammar| Self {
            result: grammar.has_result.then_some(grammar.has_type.into()),
            is_ordinary: !is_pointer_arithmetic(opcode)
                && !matches!(opcode, opcode::Function | opcode::FunctionEnd),
        })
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
pub(super) struct Span<'b> {
    /// The offsets of its first instruction and of its last.
    pub start: usize,
    pub end: usize,
    /// The `OpLine` or `OpNoLine` just before it.
    pub line: Option<Instruction<'b>>,
}

pub(super) struct Index<'b> {
    pub binary: &'b [u32],
    pub header: Header,
    /// The instructions outside functions, other than notes, and the first of each function.
    pub globals: Vec<Instruction<'b>>,
    pub functions: Vec<Span<'b>>,
    /// Whether an instruction takes a pointer for an element of an array.
    pub has_pointer_arithmetic: bool,
    /// Each id's [`Definition`]. There are no more of these than the binary has words, whatever its header claims.
    definitions: Vec<u32>,
    sparse_definitions: HashMap<u32, u32>,
    notes: HashMap<u32, Notes<'b>>,
    /// How many more decorations groups may give, which keeps that in proportion to the binary.
    group_budget: usize,
}

impl<'b> Instruction<'b> {
    /// The first `N` operands, and the instruction without them.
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
            definitions: Vec::new(),
            sparse_definitions: HashMap::new(),
            notes: HashMap::new(),
            group_budget: 16 * binary.len(),
        };
        // Memory that is read before it is written is faulted in twice, so this is no `vec![0; n]`.
        index.definitions.resize(binary.len().min(header.bound as usize), 0);
        index.scan()?;
        let noted: Vec<_> =
            index.notes.keys().copied().filter(|&id| index.find(id).is_some()).collect();
        noted.into_iter().for_each(|id| *index.entry(id) |= NOTED);
        Ok(index)
    }

    fn scan(&mut self) -> Read {
        let roles = std::array::from_fn(|opcode| Role::of(opcode as u32));
        let (mut open, mut offset) = (None, HEADER_WORDS);
        while offset < self.binary.len() {
            let instruction = Instruction::at(self.binary, offset)?;
            let (grammar, is_inside) = (instruction.grammar()?, open.is_some());
            if grammar.has_result {
                let id = instruction.operands.get(usize::from(grammar.has_type));
                let place =
                    if is_inside { offset as u32 } else { self.globals.len() as u32 | GLOBAL };
                self.define(instruction, *id.ok_or_else(|| instruction.too_short())?, place)?;
            }
            self.has_pointer_arithmetic |= is_pointer_arithmetic(grammar.opcode);
            match grammar.opcode {
                opcode::Function | opcode::GraphARM if is_inside => {
                    return Err(instruction.fault("found function inside function"));
                }
                opcode::Function | opcode::GraphARM => {
                    open = Some(offset);
                    self.globals.push(instruction);
                }
                opcode::FunctionEnd | opcode::GraphEndARM => {
                    let start = open
                        .take()
                        .ok_or_else(|| instruction.fault("found the end of no function"))?;
                    let is_line = |it: &Instruction<'_>| {
                        matches!(it.opcode.into(), opcode::Line | opcode::NoLine)
                    };
                    let line = self.globals.iter().rev().nth(1).copied().filter(is_line);
                    self.functions.push(Span { start, end: offset, line });
                }
                _ if is_inside || self.note(instruction)? => {}
                _ => self.globals.push(instruction),
            }
            offset = instruction.end();
            if open.is_some() {
                offset = self.scan_ordinary(&roles, offset);
            }
        }
        open.map_or(Ok(()), |start| Err(Fault::new(start, "expected OpFunctionEnd instruction")))
    }

    /// Indexes a function's instructions from `offset` on, and returns the offset of the first that
    /// is rare or wrong. This is most of the serial work on a large binary.
    #[inline(never)]
    fn scan_ordinary(&mut self, roles: &[Role; COMMON], mut offset: usize) -> usize {
        let (binary, definitions) = (self.binary, &mut self.definitions[..]);
        while let Some(instruction) = Instruction::whole_at(binary, offset)
            && let Some(role @ Role { is_ordinary: true, .. }) =
                roles.get(usize::from(instruction.opcode))
        {
            if let Some(position) = role.result {
                let id = instruction.operands.get(usize::from(position)).filter(|&&id| id != 0);
                let Some(slot @ 0) = id.and_then(|&id| definitions.get_mut(id as usize)) else {
                    break;
                };
                *slot = offset as u32;
            }
            offset = instruction.end();
        }
        offset
    }

    fn define(&mut self, instruction: Instruction<'_>, id: u32, place: u32) -> Read {
        if id == 0 || id >= self.header.bound {
            return Err(
                instruction.fault(format!("result <id> {id} is outside the header's bound"))
            );
        }
        match std::mem::replace(self.entry(id), place) {
            0 => Ok(()),
            _ => Err(instruction.fault(format!("duplicate definition for result <id> {id}"))),
        }
    }

    fn entry(&mut self, id: u32) -> &mut u32 {
        self.definitions
            .get_mut(id as usize)
            .unwrap_or_else(|| self.sparse_definitions.entry(id).or_default())
    }

    #[inline(always)]
    pub fn find(&self, id: u32) -> Option<Definition> {
        let found = self.definitions.get(id as usize).or_else(|| self.find_sparse(id));
        found.copied().filter(|&found| found != 0).map(Definition)
    }

    #[cold]
    fn find_sparse(&self, id: u32) -> Option<&u32> {
        self.sparse_definitions.get(&id)
    }

    /// The instruction that defines `id`.
    pub fn instruction(&self, id: u32) -> Option<Instruction<'b>> {
        match self.find(id)?.place() {
            Place::Global(position) => Some(self.globals[position]),
            Place::Local(offset) => Instruction::whole_at(self.binary, offset),
        }
    }

    /// `fault`, which also names its instruction and its function if it is in one.
    #[cold]
    pub fn explain(&self, fault: Fault) -> Fault {
        let offset = fault.word_offset;
        let span = self.functions.iter().find(|it| (it.start..it.end).contains(&offset));
        let at = |offset| Instruction::whole_at(self.binary, offset);
        let function = span.and_then(|it| at(it.start)?.result());
        let Some((id, instruction)) = function.zip(at(offset).and_then(|it| it.grammar().ok()))
        else {
            return fault;
        };
        let name = match self.notes(id).map(|it| &it.name).filter(|it| !it.is_empty()) {
            Some(name) => format!("@{}", String::from_utf8_lossy(name)),
            None => format!("%{id}"),
        };
        Fault::new(
            offset,
            format_args!("{} ({} in function {name})", fault.message, instruction.name),
        )
    }

    pub fn notes(&self, id: u32) -> Option<&Notes<'b>> {
        self.find(id).filter(|it| it.is_noted()).and_then(|_| self.notes.get(&id))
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
