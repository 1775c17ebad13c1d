//! The one serial pass: where each id is defined, and where the functions are.

use std::ops::Range;

use tessir_engine::Enum;

use super::decorations::Decorations;
use super::digest::{Digest, Digests};
use super::features::Features;
use super::types::Shape;
use crate::spirv::binary::words::{self, Fault, HEADER_WORDS, Header, Instruction};
use crate::spirv::grammar::{Class, ExtendedSet};
use crate::spirv::{Capability, Decoration, Version, opcode as op};

/// The highest bound on ids that every consumer must accept.
const MAX_BOUND: u32 = 0x3f_ffff;

/// What the rules know of a module.
pub(super) struct Index<'a> {
    words: &'a [u32],
    definitions: Vec<Definition>,
    /// The first is the blank that stands for whatever is not a type.
    shapes: Vec<Shape>,
    digests: Digests,
    /// The id of each import of a set that the grammar has, in order of id.
    sets: Vec<(u32, ExtendedSet)>,
    pub features: Features,
    pub decorations: Decorations,
    /// The words of each function and graph.
    pub functions: Vec<Range<usize>>,
}

/// What is known of an id. For one that is not defined, all is zero.
#[derive(Clone, Copy, Default)]
pub(super) struct Definition {
    pub offset: u32,
    /// The position in `shapes` of the value's type, or of the type itself.
    shape: u32,
    pub opcode: u16,
    pub is_value: bool,
    /// Whether it is a value that only some instructions can take: a logical pointer, one with
    /// 8- or 16-bit numbers that the module can only store, or one that is rounded for a store.
    pub is_restricted: bool,
}

impl<'a> Index<'a> {
    pub fn read(words: &'a [u32]) -> Result<Self, Fault> {
        let Header { version: (major, minor), bound } = Header::read(words)?;
        let Some(version) = Version::from_bits(minor.into()).filter(|_| major == 1) else {
            return Err(Fault::new(0, format_args!("there is no SPIR-V {major}.{minor}")));
        };
        if bound > MAX_BOUND {
            let message = format_args!("the module has {bound} ids, and the limit is {MAX_BOUND}");
            return Err(Fault::new(0, message));
        }
        let mut features = Features::new(version);
        let preamble = words::instructions(words, HEADER_WORDS).map_while(Result::ok);
        preamble
            .take_while(|inst| matches!(inst.entry().class, Class::ModeSetting | Class::Extension))
            .for_each(|inst| features.add(inst));
        let mut index = Self {
            words,
            definitions: vec![Definition::default(); words.len().min(bound as usize)],
            shapes: vec![Shape::default()],
            digests: Digests::new(&features),
            sets: Vec::new(),
            features,
            decorations: Decorations::default(),
            functions: Vec::new(),
        };
        let mut end = HEADER_WORDS;
        for inst in index.instructions(HEADER_WORDS..words.len()) {
            index.add(inst, bound)?;
            end = inst.end();
        }
        if end < words.len() {
            Instruction::at(words, end)?;
        }
        index.sets.sort_unstable_by_key(|set| set.0);
        index.decorations.finish();
        if index.features.has(Capability::Shader) {
            for id in index.decorations.targets(Decoration::FPRoundingMode) {
                index
                    .definitions
                    .get_mut(id as usize)
                    .into_iter()
                    .for_each(|it| it.is_restricted = true);
            }
        }
        Ok(index)
    }

    #[inline]
    fn add(&mut self, inst: Instruction<'a>, bound: u32) -> Result<(), Fault> {
        let Some(digest) = self.digest(inst) else { return Ok(()) };
        if matches!(inst.code(), op::Function | op::GraphARM) {
            if let Some(previous) = self.functions.last_mut() {
                previous.end = inst.offset;
            }
            self.functions.push(inst.offset..self.words.len());
        }
        if !digest.has_result {
            if self.functions.is_empty() {
                self.decorations.add(inst);
            }
            if inst.code() == op::TypeForwardPointer && inst.word(0) < bound {
                // The pointer has a shape from here on, but is not yet defined.
                let shape = self.add_shape(inst);
                self.define(inst.word(0), Definition { shape, ..Definition::default() });
            }
            return Ok(());
        }

        let id = inst.word(digest.has_type.into());
        if id == 0 || id >= bound || self.definition(id).offset != 0 {
            let message = format_args!("%{id} is defined twice, or is outside the bound on ids");
            return Err(inst.fault(message));
        }
        let mut definition =
            Definition { offset: inst.offset as u32, opcode: inst.opcode, ..Definition::default() };
        if digest.has_type {
            definition.shape = self.definition(inst.word(0)).shape;
            definition.is_value = inst.code() != op::Function;
            let shape = &self.shapes[definition.shape as usize];
            definition.is_restricted =
                definition.is_value && (shape.is_logical_pointer || shape.is_storage_only);
        } else if inst.code() == op::ExtInstImport {
            let name = words::split_string(inst.words_from(1)).unwrap_or_default().0;
            self.sets.extend(ExtendedSet::named(&name).map(|set| (id, set)));
        } else if inst.code() != op::Label && inst.entry().name.starts_with("OpType") {
            definition.shape = self.add_shape(inst);
        }
        self.define(id, definition);
        Ok(())
    }

    fn add_shape(&mut self, inst: Instruction<'_>) -> u32 {
        self.shapes.push(self.measure(inst));
        self.shapes.len() as u32 - 1
    }

    #[inline]
    fn define(&mut self, id: u32, definition: Definition) {
        if id as usize >= self.definitions.len() {
            self.definitions.resize(id as usize + 1, Definition::default());
        }
        self.definitions[id as usize] = definition;
    }

    #[inline]
    pub fn digest(&self, inst: Instruction<'_>) -> Option<Digest> {
        self.digests.get(inst.code(), &self.features)
    }

    /// The set that `id` imports, if the grammar has it.
    #[inline]
    pub fn extended_set(&self, id: u32) -> Option<ExtendedSet> {
        Some(self.sets[self.sets.binary_search_by_key(&id, |set| set.0).ok()?].1)
    }

    /// The words before the first function.
    pub fn globals(&self) -> Range<usize> {
        HEADER_WORDS..self.functions.first().map_or(self.words.len(), |first| first.start)
    }

    #[inline]
    pub fn instructions(
        &self,
        range: Range<usize>,
    ) -> impl Iterator<Item = Instruction<'a>> + use<'a> {
        let (words, mut offset) = (&self.words[..range.end], range.start);
        std::iter::from_fn(move || {
            Instruction::whole_at(words, offset).inspect(|inst| offset = inst.end())
        })
    }

    /// The instruction at `offset`. At zero, where undefined ids are, it is an `OpNop`.
    #[inline]
    pub fn at(&self, offset: usize) -> Instruction<'a> {
        let inst = (offset != 0).then(|| Instruction::whole_at(self.words, offset));
        inst.flatten().unwrap_or(Instruction { offset, opcode: op::Nop as u16, operands: &[] })
    }

    #[inline]
    pub fn definition(&self, id: u32) -> Definition {
        self.definitions.get(id as usize).copied().unwrap_or_default()
    }

    /// The instruction that defines `id`.
    #[inline]
    pub fn source(&self, id: u32) -> Instruction<'a> {
        self.at(self.definition(id).offset as usize)
    }

    /// The shape of a type, or of a value's type.
    #[inline]
    pub fn shape(&self, id: u32) -> &Shape {
        &self.shapes[self.definition(id).shape as usize]
    }

    /// Every type, in order of declaration.
    pub fn types(&self) -> &[Shape] {
        &self.shapes[1..]
    }

    /// The low word of an integer that is known before specialization.
    #[inline]
    pub fn constant(&self, id: u32) -> Option<u32> {
        let source = self.source(id);
        let is_known = matches!(source.code(), op::Constant | op::ConstantNull);
        (is_known && self.shape(id).code == op::TypeInt).then(|| source.word(2))
    }

    /// Whether `id` is a constant or a specialization constant.
    pub fn is_constant(&self, id: u32) -> bool {
        self.source(id).entry().name.contains("Constant")
    }
}
