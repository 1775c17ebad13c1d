//! What comes before the functions of a module, by id.

use hashbrown::HashMap;
use tessir_dialect_spirv::binary::Fault;
use tessir_dialect_spirv::binary::words::{HEADER_WORDS, Header, Instruction, instructions};
use tessir_dialect_spirv::{BuiltIn, Decoration, opcode as op};
use tessir_engine::Enum;

use super::Slot;
use crate::id_map::IdMap;
use crate::operands::{Operands, string};

/// The decorations that reflection reads.
const KEPT: [Decoration; 15] = {
    use Decoration::*;
    [
        ArrayStride,
        Binding,
        BufferBlock,
        BuiltIn,
        Component,
        DescriptorSet,
        Index,
        InputAttachmentIndex,
        Location,
        MatrixStride,
        NonReadable,
        NonWritable,
        Offset,
        RowMajor,
        SpecId,
    ]
};

/// About how many ids and members of a shader have a name or a decoration.
const USUAL_NOTES: usize = 200;

/// An id, or a member of the struct that it is.
type Target = (u32, Option<u32>);

/// The name and the decorations of an id or a member.
#[derive(Clone, Copy, Default)]
pub struct Notes<'a> {
    name: &'a [u32],
    /// The operand of each of [`KEPT`], which is zero if it takes none.
    decorations: [Option<u32>; KEPT.len()],
}

/// The declarations of a module.
pub struct Index<'a> {
    /// Each `OpFunction`, and the instructions outside functions but for names and decorations.
    pub globals: Vec<Instruction<'a>>,
    /// Positions in that list.
    definitions: IdMap<Option<u32>>,
    notes: HashMap<Target, Notes<'a>>,
}

impl<'a> Index<'a> {
    pub fn read(binary: &'a [u32]) -> Result<Self, Fault> {
        Header::read(binary)?;
        let (definitions, notes) = (IdMap::new(binary.len()), HashMap::with_capacity(USUAL_NOTES));
        let (mut index, mut function) = (Self { globals: Vec::new(), definitions, notes }, None);
        for inst in instructions(binary, HEADER_WORDS) {
            let inst = inst?;
            match inst.code() {
                op::Function => {
                    function = Some(inst);
                    index.add(inst);
                }
                op::FunctionEnd => function = None,
                _ if function.is_none() => index.add(inst),
                _ => {}
            }
        }
        function.map_or(Ok(index), |function| Err(function.fault("OpFunction has no end")))
    }

    fn add(&mut self, inst: Instruction<'a>) {
        let (whole, member) = ((inst.word(0), None), (inst.word(0), Some(inst.word(1))));
        match inst.code() {
            op::Name => self.notes.entry(whole).or_default().name = inst.words_from(1),
            op::MemberName => self.notes.entry(member).or_default().name = inst.words_from(2),
            op::Decorate => self.decorate(whole, inst.word(1), inst.word(2)),
            op::MemberDecorate => self.decorate(member, inst.word(2), inst.word(3)),
            op::GroupDecorate => {
                for &target in inst.words_from(1) {
                    self.apply_group(inst.word(0), (target, None));
                }
            }
            op::GroupMemberDecorate => {
                for &[target, member] in inst.words_from(1).as_chunks().0 {
                    self.apply_group(inst.word(0), (target, Some(member)));
                }
            }
            _ => {
                if let Some(id) = inst.result() {
                    self.definitions.set(id, Some(self.globals.len() as u32));
                }
                self.globals.push(inst);
            }
        }
    }

    fn decorate(&mut self, target: Target, decoration: u32, operand: u32) {
        if let Some(position) = KEPT.iter().position(|&kept| kept as u32 == decoration) {
            self.notes.entry(target).or_default().decorations[position] = Some(operand);
        }
    }

    fn apply_group(&mut self, group: u32, target: Target) {
        let shared = self.notes(group).decorations;
        for (own, shared) in
            self.notes.entry(target).or_default().decorations.iter_mut().zip(shared)
        {
            *own = shared.or(*own);
        }
    }

    /// The instruction that defines `id`, which `user` needs.
    pub fn definition(&self, id: u32, user: Instruction<'_>) -> Result<Instruction<'a>, Fault> {
        let undefined =
            || user.fault(format_args!("{} uses %{id}, which is not defined", user.name()));
        self.definitions.get(id).map(|at| self.globals[at as usize]).ok_or_else(undefined)
    }

    pub fn notes(&self, id: u32) -> Notes<'a> {
        self.notes.get(&(id, None)).copied().unwrap_or_default()
    }

    pub fn member_notes(&self, id: u32, member: usize) -> Notes<'a> {
        self.notes.get(&(id, Some(member as u32))).copied().unwrap_or_default()
    }
}

impl Notes<'_> {
    pub fn name(&self) -> String {
        string(self.name)
    }

    pub fn get(&self, decoration: Decoration) -> Option<u32> {
        let position = KEPT.iter().position(|&kept| kept == decoration);
        self.decorations[position.expect("the decoration is one that is kept")]
    }

    pub fn has(&self, decoration: Decoration) -> bool {
        self.get(decoration).is_some()
    }

    pub fn slot(&self) -> Slot {
        Slot {
            location: self.get(Decoration::Location),
            component: self.get(Decoration::Component),
            index: self.get(Decoration::Index),
            built_in: self.get(Decoration::BuiltIn).and_then(BuiltIn::from_bits),
        }
    }
}
