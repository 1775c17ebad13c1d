//! Friendly names for ids, from `OpName`, built-ins, and what a type or a constant is.
//!
//! The first name that an id is offered is the one that it keeps. If another id has that name, a
//! counter is appended. An id that has no name when it is defined keeps its number.

use std::hash::BuildHasher;
use std::slice::SliceIndex;

use hashbrown::{DefaultHashBuilder, HashSet, HashTable};
use tessir_dialect_spirv::binary::words::{HEADER_WORDS, Instruction, whole_instructions};
use tessir_dialect_spirv::grammar::Kind;
use tessir_dialect_spirv::{Decoration, opcode as op};

use super::literals::{write_integer, write_number, write_prefix};
use crate::assembly::{IS_IN_NAME, WORDS_PER_NAME, plain_number};
use crate::id_map::IdMap;
use crate::operands::{Declarations, Encoding, NumberType, Operands, string_bytes};

/// What each name in [`Names::text`] comes after, as an operand does.
const PREFIX: &str = " %";
/// The most text of numbers, and of other names, which keeps positions in it to 32 bits.
const MAX_BYTES: usize = 1 << 30;
/// How much of a name is copied at once.
pub const CHUNK_BYTES: usize = 32;

/// The names of all the ids of a module. One that is not here has its number.
pub struct Names {
    names: IdMap<Name>,
    /// An id is spelled once and then copied, even if its name is its number.
    text: Vec<u8>,
}

/// Some bytes of [`Names::text`], or none for an id that has no name yet.
#[derive(Clone, Copy, Default)]
struct Name {
    start: u32,
    length: u32,
}

impl Name {
    /// Its bytes after the prefix.
    fn of(self, text: &[u8]) -> &[u8] {
        &text[self.start as usize..][PREFIX.len()..self.length as usize]
    }
}

/// Gives out names that differ.
struct Namer<'a> {
    names: Names,
    known: &'a Declarations,
    /// Each name that is given, with the first counter that may be free after it.
    taken: HashTable<(Name, u32)>,
    hasher: DefaultHashBuilder,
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
        let text = Vec::with_capacity(2 * binary.len());
        let mut namer = Namer {
            names: Self { names: IdMap::new(binary.len()), text },
            known,
            taken: HashTable::with_capacity(binary.len() / WORDS_PER_NAME),
            hasher: DefaultHashBuilder::default(),
            taken_numbers: HashSet::new(),
            draft: Vec::new(),
            budget: binary.len().saturating_mul(64).clamp(1 << 20, MAX_BYTES),
        };
        for inst in whole_instructions(binary, HEADER_WORDS) {
            namer.visit(inst);
        }
        namer.names.text.extend([0; CHUNK_BYTES]);
        namer.names
    }

    /// Bytes that start with a space, a `%` and the name of `id`, but for the `skipped` first of those,
    /// and how many of them that is. There are none for a long name, or for an id without one.
    #[inline(always)]
    pub fn chunk(&self, id: u32, skipped: usize) -> Option<(&[u8; CHUNK_BYTES], usize)> {
        let Name { start, length } = self.names.get(id);
        let (start, length) = (start as usize + skipped, (length as usize).wrapping_sub(skipped));
        let chunk = self.text.get(start..start + CHUNK_BYTES)?.as_array()?;
        (1..=CHUNK_BYTES).contains(&length).then_some((chunk, length))
    }

    /// Appends those of any id.
    #[inline(always)]
    fn write_from(&self, out: &mut Vec<u8>, id: u32, skipped: usize) {
        match self.chunk(id, skipped) {
            Some((chunk, length)) => write_prefix(out, chunk, length),
            None => self.write_any(out, id, skipped),
        }
    }

    #[inline(never)]
    fn write_any(&self, out: &mut Vec<u8>, id: u32, skipped: usize) {
        out.extend_from_slice(&PREFIX.as_bytes()[skipped..]);
        match self.names.get(id) {
            Name { length: 0, .. } => write_integer(out, id),
            name => out.extend_from_slice(name.of(&self.text)),
        }
    }

    /// Appends a space, a `%` and the name of `id`.
    #[inline(always)]
    pub fn write_operand(&self, out: &mut Vec<u8>, id: u32) {
        self.write_from(out, id, 0);
    }

    /// The same without the space.
    #[inline(always)]
    pub fn write_id(&self, out: &mut Vec<u8>, id: u32) {
        self.write_from(out, id, 1);
    }

    /// Appends the name of `id` alone.
    pub fn write(&self, out: &mut Vec<u8>, id: u32) {
        self.write_from(out, id, PREFIX.len());
    }

    /// How many bytes that takes.
    #[inline(always)]
    pub fn length(&self, id: u32) -> usize {
        let length = (self.names.get(id).length as usize).checked_sub(PREFIX.len());
        length.unwrap_or_else(|| id.max(1).ilog10() as usize + 1)
    }

    /// Gives `id` the name that `write` appends.
    #[inline(always)]
    fn add(&mut self, id: u32, write: impl FnOnce(&mut Vec<u8>)) -> Name {
        let start = self.text.len();
        self.text.extend_from_slice(PREFIX.as_bytes());
        write(&mut self.text);
        let name = Name { start: start as u32, length: (self.text.len() - start) as u32 };
        self.names.set(id, name);
        name
    }
}

impl Namer<'_> {
    #[inline(always)]
    fn visit(&mut self, inst: Instruction<'_>) {
        let id = match inst.code() {
            op::Name => inst.word(0),
            op::Decorate if inst.word(1) == Decoration::BuiltIn as u32 => inst.word(0),
            _ if let Some(result) = inst.result() => result,
            _ => return,
        };
        if self.names.names.get(id).length > 0 {
            return;
        }
        self.draft.clear();
        if self.budget > 0 && self.suggest(inst) {
            self.give(id);
        } else if !self.taken_numbers.is_empty() && self.taken_numbers.contains(&id) {
            self.draft.clear();
            self.number(id).give(id);
        } else if !matches!(inst.code(), op::Name | op::Decorate)
            && self.names.text.len() < MAX_BYTES
        {
            self.names.add(id, |text| write_integer(text, id));
        }
    }

    /// Drafts the name that `inst` suggests, and tells whether there is one.
    #[inline(always)]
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
        for byte in &mut self.draft {
            *byte = if IS_IN_NAME[usize::from(*byte)] { *byte } else { b'_' };
        }
        if let Some(number) = plain_number(&self.draft) {
            self.taken_numbers.insert(number);
            let own = self.names.names.get(number);
            if own.length > 0
                && own.of(&self.names.text) == self.draft
                && self.counter(..).is_none()
            {
                self.take(own);
            }
        }
        if let Some(&mut first) = self.counter(..) {
            let stem = self.draft.len();
            for counter in first.. {
                self.draft.truncate(stem);
                if self.text("_").number(counter).counter(..).is_none() {
                    *self.counter(..stem).expect("it was found") = counter + 1;
                    break;
                }
            }
        }
        self.budget = self.budget.saturating_sub(self.draft.len());
        let name = self.names.add(id, |text| text.extend_from_slice(&self.draft));
        self.take(name);
    }

    /// The counter of the name that is this `part` of the draft, if that is taken.
    fn counter(&mut self, part: impl SliceIndex<[u8], Output = [u8]>) -> Option<&mut u32> {
        let (wanted, text) = (&self.draft[part], &self.names.text);
        let found = self.taken.find_mut(self.hasher.hash_one(wanted), |it| it.0.of(text) == wanted);
        found.map(|it| &mut it.1)
    }

    fn take(&mut self, name: Name) {
        let hash = |it: &(Name, u32)| self.hasher.hash_one(it.0.of(&self.names.text));
        self.taken.insert_unique(hash(&(name, 0)), (name, 0), hash);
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
