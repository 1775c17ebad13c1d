//! The first pass: where each id is defined, and where the functions are.

use std::ops::Range;

use tessir_engine::{Context, Enum};

use super::Body;
use super::decorations::Decorations;
use super::definition::{Definition, Flag};
use super::digest::{Digest, Digests};
use super::features::Features;
use super::types::Shape;
use crate::binary::words::{self, Fault, HEADER_WORDS, Header, Instruction};
use crate::grammar::{Class, ExtendedSet};
use crate::{Capability, Decoration, Version, opcode as op};

/// The highest bound on ids that every consumer must accept.
const MAX_BOUND: u32 = 0x3f_ffff;

/// What the rules know of a module.
pub(super) struct Index<'a> {
    /// The first has all that is outside functions.
    slices: Vec<WordSlice<'a>>,
    /// The [`Definition`] of each id.
    definitions: Vec<u64>,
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

/// Consecutive words of the binary, which no function goes beyond.
#[derive(Clone, Copy)]
pub(super) struct WordSlice<'a> {
    start: usize,
    words: &'a [u32],
}

impl<'a> WordSlice<'a> {
    fn end(self) -> usize {
        self.start + self.words.len()
    }

    /// The instruction at `offset`. At zero, where undefined ids are, it is an `OpNop`.
    pub fn at(self, offset: usize) -> Instruction<'a> {
        let inst = (offset != 0).then(|| Instruction::whole_at(self.words, offset - self.start));
        let nop = Instruction { offset, opcode: op::Nop as u16, operands: &[] };
        inst.flatten().map_or(nop, |inst| Instruction { offset, ..inst })
    }

    /// The instructions in `range` that are in the slice. The next may begin with an `OpLine`.
    pub fn instructions(self, range: Range<usize>) -> impl Iterator<Item = Instruction<'a>> {
        let all = words::whole_instructions(
            &self.words[..range.end.min(self.end()) - self.start],
            range.start - self.start,
        );
        all.map(move |inst| Instruction { offset: self.start + inst.offset, ..inst })
    }
}

impl<'a> Index<'a> {
    /// Indexes the binary that is `words` and then `bodies`.
    pub fn read(cx: &Context, words: &'a [u32], bodies: &'a [Body]) -> Result<Self, Fault> {
        let Header { version: (major, minor), bound } = Header::read(words)?;
        let Some(version) = Version::from_bits(minor.into()).filter(|_| major == 1) else {
            return Err(Fault::new(0, format_args!("there is no SPIR-V {major}.{minor}")));
        };
        if bound > MAX_BOUND {
            let message = format_args!("the module has {bound} ids, and the limit is {MAX_BOUND}");
            return Err(Fault::new(0, message));
        }
        let mut features = Features::new(version);
        let preamble = words::whole_instructions(words, HEADER_WORDS);
        preamble
            .take_while(|inst| matches!(inst.entry().class, Class::ModeSetting | Class::Extension))
            .for_each(|inst| features.add(inst));
        let mut slices = vec![WordSlice { start: 0, words }];
        for body in bodies {
            slices.push(WordSlice { start: slices[slices.len() - 1].end(), words: &body.words });
        }
        let mut index = Self {
            slices,
            definitions: vec![0; bound as usize],
            shapes: vec![Shape::default()],
            digests: Digests::new(&features),
            sets: Vec::new(),
            features,
            decorations: Decorations::default(),
            functions: Vec::new(),
        };
        let mut end = HEADER_WORDS;
        for inst in index.instructions(HEADER_WORDS..words.len()) {
            index.add(inst)?;
            end = inst.end();
        }
        if end < words.len() {
            Instruction::at(words, end)?;
        }
        index.add_bodies(cx, bodies)?;
        index.sets.sort_unstable_by_key(|set| set.0);
        index.decorations.finish();
        let is_shader = index.features.has(Capability::Shader);
        for id in index.decorations.targets(Decoration::FPRoundingMode) {
            if let Some(slot) = index.definitions.get_mut(id as usize) {
                let is_restricted = is_shader || Definition(*slot).is(Flag::Restricted);
                let rounded = Definition(*slot).with(Flag::Restricted, is_restricted);
                *slot = rounded.0;
            }
        }
        Ok(index)
    }

    fn add(&mut self, inst: Instruction<'a>) -> Result<(), Fault> {
        let Some(digest) = self.digest(inst) else { return Ok(()) };
        if matches!(inst.code(), op::Function | op::GraphARM) {
            if let Some(previous) = self.functions.last_mut() {
                previous.end = inst.offset;
            }
            self.functions.push(inst.offset..self.len());
        }
        let id = inst.word(digest.has_type.into()) as usize;
        if !digest.has_result {
            if self.functions.is_empty() {
                self.decorations.add(inst);
            }
            if inst.code() == op::TypeForwardPointer && id < self.definitions.len() {
                // The pointer has a shape from here on, but is not yet defined.
                self.definitions[id] = Definition::new(0, self.add_shape(inst)).0;
            }
            return Ok(());
        }

        if id == 0 || self.definitions.get(id).is_none_or(|&it| Definition(it).offset() != 0) {
            let message = format_args!("%{id} is defined twice, or is outside the bound on ids");
            return Err(inst.fault(message));
        }
        let mut definition = Definition::new(inst.offset, 0);
        if digest.has_type {
            let shape = self.definition(inst.word(0)).shape();
            definition = match inst.code() {
                op::Function => Definition::new(inst.offset, shape),
                op::Variable | op::UntypedVariableKHR if self.functions.is_empty() => {
                    let variable = value(inst, shape, &self.shapes);
                    variable.with(Flag::GlobalVariable, true)
                }
                _ => value(inst, shape, &self.shapes),
            };
        } else if inst.code() == op::ExtInstImport {
            let name = words::split_string(inst.words_from(1)).unwrap_or_default().0;
            self.sets.extend(ExtendedSet::named(&name).map(|set| (id as u32, set)));
        } else if inst.code() != op::Label && inst.entry().name.starts_with("OpType") {
            definition = Definition::new(inst.offset, self.add_shape(inst));
        }
        self.definitions[id] = definition.0;
        Ok(())
    }

    /// Defines the labels and values that each body has the ids of, in parallel, and then the rest.
    fn add_bodies(&mut self, cx: &Context, bodies: &[Body]) -> Result<(), Fault> {
        let Some(first) = bodies.first() else { return Ok(()) };
        let (globals, mut rest) = self.definitions.split_at_mut(first.first_id as usize);
        let mut jobs = Vec::new();
        for (body, &slice) in bodies.iter().zip(&self.slices[1..]).rev() {
            let locals = rest.split_off_mut(body.first_id as usize - globals.len()..);
            jobs.push((slice, body.first_id, locals.expect("the bodies' ids are in order")));
        }
        jobs.reverse();
        let others = cx.par_map(jobs, |(slice, first_id, locals)| {
            // Fresh memory that is read before it is written is faulted in twice, on all cores.
            locals.fill(0);
            let mut others = Vec::new();
            for inst in slice.instructions(slice.start..slice.end()) {
                let digest = self.digests.get(inst.code(), &self.features);
                let Some(digest) = digest.filter(|digest| digest.has_result) else { continue };
                let id = inst.word(digest.has_type.into());
                let definition = match (inst.code(), globals.get(inst.word(0) as usize)) {
                    (op::Label, _) => Some(Definition::new(inst.offset, 0)),
                    (code, Some(&ty)) if digest.has_type && code != op::Function => {
                        Some(value(inst, Definition(ty).shape(), &self.shapes))
                    }
                    _ => None,
                };
                match (definition, locals.get_mut(id.wrapping_sub(first_id) as usize)) {
                    (Some(definition), Some(slot @ 0)) => *slot = definition.0,
                    _ => others.push(inst),
                }
            }
            others
        });
        others.into_iter().flatten().try_for_each(|inst| self.add(inst))
    }

    fn add_shape(&mut self, inst: Instruction<'_>) -> usize {
        self.shapes.push(self.measure(inst));
        self.shapes.len() - 1
    }

    /// How many words the binary has.
    fn len(&self) -> usize {
        self.slices[self.slices.len() - 1].end()
    }

    pub fn digest(&self, inst: Instruction<'_>) -> Option<Digest> {
        self.digests.get(inst.code(), &self.features)
    }

    /// The set that `id` imports, if the grammar has it.
    pub fn extended_set(&self, id: u32) -> Option<ExtendedSet> {
        Some(self.sets[self.sets.binary_search_by_key(&id, |set| set.0).ok()?].1)
    }

    /// The words before the first function.
    pub fn globals(&self) -> Range<usize> {
        HEADER_WORDS..self.functions.first().map_or(self.len(), |first| first.start)
    }

    /// The slice that has the word at `offset`.
    pub fn slice(&self, offset: usize) -> WordSlice<'a> {
        match self.slices[0] {
            head if offset < head.end() => head,
            _ => self.slices[self.slices.partition_point(|slice| slice.start <= offset) - 1],
        }
    }

    /// The instructions in `range`, which is within one slice.
    pub fn instructions(
        &self,
        range: Range<usize>,
    ) -> impl Iterator<Item = Instruction<'a>> + use<'a> {
        self.slice(range.start).instructions(range)
    }

    /// The instructions of the whole module.
    pub fn all_instructions(&self) -> impl Iterator<Item = Instruction<'a>> {
        let parts = [self.globals()].into_iter().chain(self.functions.iter().cloned());
        parts.flat_map(|words| self.instructions(words))
    }

    /// See [`WordSlice::at`].
    pub fn at(&self, offset: usize) -> Instruction<'a> {
        self.slice(offset).at(offset)
    }

    pub fn definition(&self, id: u32) -> Definition {
        Definition(self.definitions.get(id as usize).copied().unwrap_or_default())
    }

    /// The instruction that defines `id`.
    pub fn source(&self, id: u32) -> Instruction<'a> {
        self.at(self.definition(id).offset())
    }

    /// The shape of a type, or of a value's type.
    pub fn shape(&self, id: u32) -> &Shape {
        &self.shapes[self.definition(id).shape()]
    }

    /// Every type, in order of declaration.
    pub fn types(&self) -> &[Shape] {
        &self.shapes[1..]
    }

    /// The low word of an integer that is known before specialization.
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

/// The definition of the value that `inst` gives, whose type is at the position `shape` of `shapes`.
fn value(inst: Instruction<'_>, shape: usize, shapes: &[Shape]) -> Definition {
    let is_restricted = shapes[shape].is_logical_pointer | shapes[shape].is_storage_only;
    let value = Definition::new(inst.offset, shape).with(Flag::Value, true);
    value.with(Flag::Restricted, is_restricted)
}
