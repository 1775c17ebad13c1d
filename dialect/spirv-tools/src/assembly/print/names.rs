//! Friendly names for ids, from `OpName`, built-ins, and what a type or a constant is.
//!
//! The first name that an id is offered is the one that it keeps. If another id has that name, a
//! counter is appended. An id that has no name when it is defined keeps its number.

use hashbrown::{HashMap, HashSet};
use tessir_dialect_spirv::binary::words::{HEADER_WORDS, Instruction, whole_instructions};
use tessir_dialect_spirv::grammar::Kind;
use tessir_dialect_spirv::{Decoration, opcode as op};

use super::literals::{write_integer, write_number, write_prefix};
use crate::assembly::plain_number;
use crate::id_map::IdMap;
use crate::operands::{Declarations, Encoding, NumberType, Operands, string_bytes};

/// The names of all the ids of a module.
pub struct Names {
    names: IdMap<Name>,
    text: Vec<u8>,
}

#[derive(Clone, Copy, Default)]
enum Name {
    #[default]
    Open,
    Number,
    Text {
        start: u32,
        length: u32,
    },
}

/// Gives out names that differ.
struct Namer<'a> {
    names: Names,
    known: &'a Declarations,
    /// Each name that is given, with the first counter that may be free after it.
    taken: HashMap<Box<[u8]>, u32>,
    /// The names that are numbers, such as that of `OpName %1 "2"`.
    taken_numbers: HashSet<u32>,
    /// The name that is being put together.
    draft: Vec<u8>,
    /// How much more text may be drafted. A type's name has those of its parts, so a small module
    /// could ask for any amount.
    budget: usize,
}

impl Names {
    /// Numbers for all ids.
    pub fn raw() -> Self {
        Self { names: IdMap::new(0), text: Vec::new() }
    }

    pub fn friendly(binary: &[u32], known: &Declarations) -> Self {
        let mut namer = Namer {
            names: Self { names: IdMap::new(binary.len()), text: Vec::new() },
            known,
            taken: HashMap::with_capacity(256),
            taken_numbers: HashSet::new(),
            draft: Vec::new(),
            budget: binary.len().saturating_mul(64).clamp(1 << 20, 1 << 30),
        };
        for inst in whole_instructions(binary, HEADER_WORDS) {
            namer.visit(inst);
        }
        namer.names
    }

    /// Appends the name of `id`, without its `%`.
    #[inline]
    pub fn write(&self, out: &mut Vec<u8>, id: u32) {
        let Name::Text { start, length } = self.names.get(id) else {
            return write_integer(out, id);
        };
        let (rest, length) = (&self.text[start as usize..], length as usize);
        match rest.first_chunk::<32>() {
            Some(chunk) if length <= chunk.len() => write_prefix(out, chunk, length),
            _ => out.extend_from_slice(&rest[..length]),
        }
    }

    /// How many bytes that takes.
    #[inline]
    pub fn length(&self, id: u32) -> usize {
        match self.names.get(id) {
            Name::Text { length, .. } => length as usize,
            Name::Open | Name::Number => id.max(1).ilog10() as usize + 1,
        }
    }
}

impl Namer<'_> {
    fn visit(&mut self, inst: Instruction<'_>) {
        let id = match inst.code() {
            op::Name => inst.word(0),
            op::Decorate if inst.word(1) == Decoration::BuiltIn as u32 => inst.word(0),
            _ if let Some(result) = inst.result() => result,
            _ => return,
        };
        if !matches!(self.names.names.get(id), Name::Open) {
            return;
        }
        self.draft.clear();
        if self.budget > 0 && self.suggest(inst) {
            self.give(id);
        } else if !self.taken_numbers.is_empty() && self.taken_numbers.contains(&id) {
            self.draft.clear();
            self.number(id).give(id);
        } else if !matches!(inst.code(), op::Name | op::Decorate) {
            self.names.names.set(id, Name::Number);
        }
    }

    /// Drafts the name that `inst` suggests, and tells whether there is one.
    fn suggest(&mut self, inst: Instruction<'_>) -> bool {
        let word = |position| inst.word(position);
        match inst.code() {
            op::Name => self.string(inst.words_from(1)),
            op::Decorate => return self.built_in(word(2)),
            op::TypeVoid => self.text("void"),
            op::TypeBool => self.text("bool"),
            op::TypeInt | op::TypeFloat => match NumberType::declared_by(inst) {
                Some(ty) => self.number_type(ty),
                None => return false,
            },
            op::TypeVector => self.text("v").number(word(2)).name(word(1)),
            op::TypeMatrix => self.text("mat").number(word(2)).name(word(1)),
            op::TypeArray => self.text("_arr_").name(word(1)).text("_").name(word(2)),
            op::TypeRuntimeArray => self.text("_runtimearr_").name(word(1)),
            op::TypeNodePayloadArrayAMDX => self.text("_payloadarr_").name(word(1)),
            op::TypePointer => {
                self.text("_ptr_").enumerant(Kind::StorageClass, word(1)).text("_").name(word(2))
            }
            op::TypeUntypedPointerKHR => self.text("_ptr_").enumerant(Kind::StorageClass, word(1)),
            op::TypePipe => self.text("Pipe").enumerant(Kind::AccessQualifier, word(1)),
            op::TypeEvent => self.text("Event"),
            op::TypeDeviceEvent => self.text("DeviceEvent"),
            op::TypeReserveId => self.text("ReserveId"),
            op::TypeQueue => self.text("Queue"),
            op::TypeOpaque => self.text("Opaque_").string(inst.words_from(1)),
            op::TypePipeStorage => self.text("PipeStorage"),
            op::TypeNamedBarrier => self.text("NamedBarrier"),
            op::TypeStruct => self.text("_struct_").number(word(0)),
            op::ConstantTrue => self.text("true"),
            op::ConstantFalse => self.text("false"),
            op::Constant => self.name(word(0)).text("_").value(word(0), inst.words_from(2)),
            _ => return false,
        };
        true
    }

    /// Gives `id` the drafted name, or the first that is free with a counter after it.
    fn give(&mut self, id: u32) {
        for byte in self.draft.iter_mut().filter(|byte| !byte.is_ascii_alphanumeric()) {
            *byte = b'_';
        }
        let is_numbered = |id| matches!(self.names.names.get(id), Name::Number);
        if let Some(number) = plain_number(&self.draft) {
            self.taken_numbers.insert(number);
            if is_numbered(number) {
                self.taken.entry(self.draft[..].into()).or_default();
            }
        }
        if let Some(&first) = self.taken.get(&self.draft[..]) {
            let stem = self.draft.len();
            for counter in first.. {
                self.draft.truncate(stem);
                self.text("_").number(counter);
                if !self.taken.contains_key(&self.draft[..]) {
                    *self.taken.get_mut(&self.draft[..stem]).expect("it was found") = counter + 1;
                    break;
                }
            }
        }
        self.taken.insert(self.draft[..].into(), 0);
        self.budget = self.budget.saturating_sub(self.draft.len());
        let Names { names, text } = &mut self.names;
        let start = text.len() as u32;
        text.extend_from_slice(&self.draft);
        names.set(id, Name::Text { start, length: self.draft.len() as u32 });
    }

    fn text(&mut self, text: &str) -> &mut Self {
        self.draft.extend_from_slice(text.as_bytes());
        self
    }

    fn number(&mut self, number: u32) -> &mut Self {
        write_integer(&mut self.draft, number);
        self
    }

    fn name(&mut self, id: u32) -> &mut Self {
        self.names.write(&mut self.draft, id);
        self
    }

    fn string(&mut self, words: &[u32]) -> &mut Self {
        let start = self.draft.len();
        self.draft.extend(string_bytes(words));
        if self.draft.len() == start { self.text("_") } else { self }
    }

    fn enumerant(&mut self, kind: Kind, value: u32) -> &mut Self {
        match kind.enumerant(value) {
            Some(enumerant) => self.text(enumerant.name),
            None => self.text(kind.info().name).number(value),
        }
    }

    fn value(&mut self, ty: u32, words: &[u32]) -> &mut Self {
        let start = self.draft.len();
        if let Some(ty) = self.known.number_type(ty) {
            write_number(&mut self.draft, ty, words);
        }
        for minus in self.draft[start..].iter_mut().filter(|byte| **byte == b'-') {
            *minus = b'n';
        }
        self
    }

    fn number_type(&mut self, NumberType { width, encoding }: NumberType) -> &mut Self {
        if encoding == Encoding::Unsigned {
            self.text("u");
        }
        match (encoding, width) {
            (Encoding::Signed | Encoding::Unsigned, 8) => self.text("char"),
            (Encoding::Signed | Encoding::Unsigned, 16) => self.text("short"),
            (Encoding::Signed | Encoding::Unsigned, 32) => self.text("int"),
            (Encoding::Signed | Encoding::Unsigned, 64) => self.text("long"),
            (Encoding::Signed, _) => self.text("i").number(width),
            (Encoding::Unsigned, _) => self.number(width),
            (Encoding::Ieee, 16) => self.text("half"),
            (Encoding::Ieee, 32) => self.text("float"),
            (Encoding::Ieee, 64) => self.text("double"),
            (Encoding::Ieee, _) => self.text("fp").number(width),
            (Encoding::BFloat16, _) => self.text("bfloat16"),
            (Encoding::E4M3, _) => self.text("fp8e4m3"),
            (Encoding::E5M2, _) => self.text("fp8e5m2"),
        }
    }

    /// Drafts the name that GLSL or OpenCL has for one of the oldest built-ins.
    fn built_in(&mut self, value: u32) -> bool {
        use tessir_dialect_spirv::BuiltIn::{self, *};
        use tessir_engine::Enum;

        let (Some(built_in), Some(entry)) =
            (BuiltIn::from_bits(value), Kind::BuiltIn.enumerant(value))
        else {
            return false;
        };
        let is_among =
            |first: BuiltIn, last: BuiltIn| (first as u32..=last as u32).contains(&value);
        if is_among(Position, LocalInvocationIndex)
            || matches!(built_in, VertexIndex | InstanceIndex | BaseInstance)
        {
            self.text("gl_").text(&entry.name.replace("Id", "ID").replace("Workg", "WorkG"));
        } else if is_among(WorkDim, SubgroupLocalInvocationId) {
            self.text(entry.name);
        } else if is_among(SubgroupEqMask, SubgroupLtMask) {
            self.text(entry.name).text("KHR");
        }
        !self.draft.is_empty()
    }
}
