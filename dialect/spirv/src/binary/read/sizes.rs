//! Measuring types and constants as trees, since text spells one out in full at each use.

use hashbrown::HashSet;

use super::declarations::{Declarations, Declared};
use super::index::Read;
use crate::binary::words::Instruction;
use crate::instructions::GrammarType;
use crate::opcode;

/// The largest type that is read.
const MAX_TYPE: Size = Size { nodes: 1 << 20, depth: 1000 };

/// How large a type or a constant is as a tree.
#[derive(Clone, Copy, Default)]
pub(super) struct Size {
    pub nodes: u32,
    pub depth: u32,
}

impl Size {
    /// Checks that the type which `instruction` declares can be this large.
    pub fn check(self, instruction: Instruction<'_>) -> Read {
        if self.nodes > MAX_TYPE.nodes || self.depth > MAX_TYPE.depth {
            return Err(instruction.fault("type is too large or too deeply nested"));
        }
        Ok(())
    }
}

/// The ids of the parts of what `instruction` declares.
fn parts(instruction: Instruction<'_>) -> &[u32] {
    let words = instruction.operands;
    let parts = match u32::from(instruction.opcode) {
        opcode::TypeInt | opcode::TypeFloat | opcode::TypeUntypedPointerKHR => None,
        opcode::TypeVector | opcode::TypeMatrix | opcode::TypeImage => words.get(1..2),
        opcode::TypePointer | opcode::ConstantComposite | opcode::ConstantCompositeReplicateEXT => {
            words.get(2..)
        }
        opcode::SpecConstantOp => words.get(3..),
        _ if instruction.grammar().is_ok_and(GrammarType::is_declared_by) => words.get(1..),
        _ => None,
    };
    parts.unwrap_or_default()
}

impl Declarations<'_> {
    /// The size of what `instruction` declares, from the sizes of its parts.
    pub(super) fn size_of(&self, instruction: Instruction<'_>) -> Size {
        let parts = parts(instruction).iter().filter_map(|&id| self.find(id));
        parts.fold(Size { nodes: 1, depth: 1 }, |whole, part| Size {
            nodes: whole.nodes.saturating_add(part.size.nodes),
            depth: whole.depth.max(part.size.depth + 1),
        })
    }

    /// Measures the types again if there are forward pointers, which have no size when they are
    /// first used.
    pub(super) fn check_forward_pointers(&mut self) -> Read {
        let forward = self.index.globals.iter();
        let forward = forward.filter(|it| u32::from(it.opcode) == opcode::TypeForwardPointer);
        let pointers: HashSet<usize> =
            forward.filter_map(|it| self.position(*it.operands.first()?)).collect();
        if pointers.is_empty() {
            return Ok(());
        }
        for pointer in (0..self.all.len()).filter(|it| pointers.contains(it)) {
            self.all[pointer].size = self.spelled_out(pointer)?;
        }
        for position in (0..self.all.len()).filter(|it| !pointers.contains(it)) {
            if let Declared::Type(_) = self.all[position].declared {
                let instruction = self.all[position].instruction;
                self.all[position].size = self.size_of(instruction);
                self.all[position].size.check(instruction)?;
            }
        }
        Ok(())
    }

    /// The size of the type at `root`, in which a struct inside itself is only a name.
    fn spelled_out(&self, root: usize) -> Read<Size> {
        let step = |position: usize| (position, parts(self.all[position].instruction).iter());
        let (mut size, mut path) = (Size { nodes: 1, depth: 1 }, vec![step(root)]);
        let mut open_structs = HashSet::new();
        while let Some((whole, rest)) = path.last_mut() {
            let Some(&id) = rest.next() else {
                open_structs.remove(whole);
                path.pop();
                continue;
            };
            size = Size { nodes: size.nodes + 1, depth: size.depth.max(path.len() as u32 + 1) };
            size.check(self.all[root].instruction)?;
            let is_struct =
                |it: usize| u32::from(self.all[it].instruction.opcode) == opcode::TypeStruct;
            let part = self.position(id).filter(|&it| !is_struct(it) || open_structs.insert(it));
            path.extend(part.map(step));
        }
        Ok(size)
    }
}
