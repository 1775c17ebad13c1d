//! The first pass: where each id is defined, and where the functions are.

use std::ops::Range;
use std::sync::OnceLock;

use hashbrown::HashMap;
use tessir_engine::{Context, Enum};

use super::decorations::Decorations;
use super::definition::{Definition, Flag};
use super::digest::{Digest, Digests};
use super::extended::Set;
use super::features::Features;
use super::sections::{Part, Section, declares_type};
use super::shapes::{Shape, parts_of};
use super::{Body, Check, Producer, ValidateOptions, modes, require};
use crate::binary::words::{self, Fault, HEADER_WORDS, Header, Instruction};
use crate::grammar::{Class, ExtendedSet};
use crate::{Capability, Decoration, Version, opcode as op};

/// The highest bound on ids that every consumer must accept.
const MAX_BOUND: u32 = 0x3f_ffff;
const MAX_GLOBAL_VARIABLES: usize = 65535;

/// What the rules know of a module.
pub(super) struct Index<'a> {
    pub options: ValidateOptions,
    pub producer: Producer,
    /// The first has all that is outside functions.
    slices: Vec<WordSlice<'a>>,
    /// The [`Definition`] of each id.
    definitions: Vec<u64>,
    /// The first is the blank that stands for whatever is not a type.
    shapes: Vec<Shape>,
    digests: &'static Digests,
    sets: HashMap<u32, Set>,
    /// An import of `GLSL.std.450`, or else an id that nothing has.
    pub gl_set: u32,
    pub features: Features,
    pub decorations: Decorations,
    pub entry_points: Vec<Instruction<'a>>,
    /// The execution modes, by their [identity](modes::identity).
    pub modes: Vec<Instruction<'a>>,
    /// The global variables.
    pub variables: Vec<Instruction<'a>>,
    /// The words of each function and graph, with what follows it up to the next.
    pub functions: Vec<Range<usize>>,
    names: OnceLock<HashMap<u32, &'a [u32]>>,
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

/// The version of a binary and its bound on ids, if `options` admit them.
fn read_header(words: &[u32], options: &ValidateOptions) -> Result<(Version, u32), Fault> {
    let Header { version: (major, minor), bound } = Header::read(words)?;
    let environment = options.environment;
    let check = || {
        let version = Version::from_bits(minor.into()).filter(|_| major == 1);
        let version = version.ok_or_else(|| format!("there is no SPIR-V {major}.{minor}"))?;
        require!(words[1] & 0xff00_00ff == 0, "{:#010x} is not a version", words[1]);
        require!(version <= environment.version(), "{environment} does not take SPIR-V 1.{minor}");
        require!(bound <= MAX_BOUND, "the module has {bound} ids, and the limit is {MAX_BOUND}");
        require!(u32::try_from(words.len()).is_ok(), "the module has more than 2^32 words");
        Ok((version, bound))
    };
    check().map_err(|message: String| Fault::new(0, message))
}

impl<'a> Index<'a> {
    /// Indexes the binary that is `words` and then `bodies`.
    pub fn read(
        cx: &Context,
        words: &'a [u32],
        bodies: &'a [Body],
        options: &ValidateOptions,
        producer: Producer,
    ) -> Result<Self, Fault> {
        let (version, bound) = read_header(words, options)?;
        let features = Features::read(version, words);
        let mut slices = vec![WordSlice { start: 0, words }];
        for body in bodies {
            slices.push(WordSlice { start: slices[slices.len() - 1].end(), words: &body.words });
        }
        let mut index = Self {
            options: *options,
            producer,
            slices,
            definitions: vec![0; bound as usize],
            shapes: vec![Shape::default()],
            digests: Digests::of(version),
            sets: HashMap::new(),
            gl_set: u32::MAX,
            features,
            decorations: Decorations::default(),
            entry_points: Vec::new(),
            modes: Vec::new(),
            variables: Vec::new(),
            functions: Vec::new(),
            names: OnceLock::new(),
        };
        let mut end = index.add_globals()?;
        for inst in index.instructions(end..words.len()) {
            index.add_local(inst)?;
            end = inst.end();
        }
        if end < words.len() {
            Instruction::at(words, end)?;
        }
        if index.features.memory_model.is_none() {
            return Err(Fault::new(0, "a module needs an OpMemoryModel of a known model"));
        }
        index.add_bodies(cx, bodies)?;
        if index.features.has(Capability::Shader) {
            for rounding in index.decorations.all(Decoration::FPRoundingMode) {
                if let Some(slot) = index.definitions.get_mut(rounding.target as usize) {
                    *slot = Definition(*slot).with(Flag::Particular, true).0;
                }
            }
        }
        Ok(index)
    }

    /// Adds what is before the first function, and returns where that ends.
    fn add_globals(&mut self) -> Result<usize, Fault> {
        let (mut section, mut end) = (Section::Capabilities, HEADER_WORDS);
        for inst in self.instructions(HEADER_WORDS..self.slices[0].end()) {
            let (digest, previous) = (self.known_digest(inst)?, section);
            if matches!(digest.part, Part::Header | Part::GraphEntryPoint) {
                break;
            }
            inst.blame(section.advance(digest.part))?;
            if section == Section::Declarations && previous != section {
                self.decorations.finish();
            }
            inst.blame(self.add_global(digest, inst))?;
            end = inst.end();
        }
        if section != Section::Declarations {
            self.decorations.finish();
        }
        self.modes.sort_by_key(modes::identity);
        Ok(end)
    }

    fn add_global(&mut self, digest: Digest, inst: Instruction<'a>) -> Check {
        let id = inst.word(digest.has_type.into());
        let mut definition = self.definition_by(digest, inst);
        match inst.code() {
            op::EntryPoint => self.entry_points.push(inst),
            op::ExecutionMode | op::ExecutionModeId => self.modes.push(inst),
            op::ExtInstImport => {
                let set = Set::imported_by(inst)?;
                if set == Set::Grammar(ExtendedSet::Gl) {
                    self.gl_set = id;
                }
                self.sets.insert(id, set);
            }
            op::Variable | op::UntypedVariableKHR => {
                self.variables.push(inst);
                require!(
                    self.variables.len() <= MAX_GLOBAL_VARIABLES,
                    "is beyond the limit of {MAX_GLOBAL_VARIABLES} global variables"
                );
                definition = definition.with(Flag::GlobalVariable, true);
            }
            // The pointer has a shape from here on, but is not yet defined.
            op::TypeForwardPointer => {
                require!(!self.definition(id).is(Flag::Forward), "is given twice");
                if id != 0 && self.definitions.get(id as usize) == Some(&0) {
                    let forward =
                        Definition::new(0, self.add_shape(inst)?).with(Flag::Forward, true);
                    self.definitions[id as usize] = forward.with(Flag::Type, true).0;
                }
            }
            _ if digest.class == Class::Annotation => self.decorations.add(inst),
            _ if declares_type(inst.entry()) => {
                self.require_undefined(id)?;
                definition = Definition::new(inst.offset, self.add_shape(inst)?)
                    .with(Flag::Type, true)
                    .with(Flag::Forward, self.definition(id).is(Flag::Forward));
            }
            _ => {
                definition =
                    definition.with(Flag::Constant, digest.class == Class::ConstantCreation)
            }
        }
        if digest.has_result {
            self.require_undefined(id)?;
            self.definitions[id as usize] = definition.0;
        }
        Ok(())
    }

    /// Adds an instruction that is in a function or after one.
    #[inline(always)]
    fn add_local(&mut self, inst: Instruction<'a>) -> Result<(), Fault> {
        let digest = self.known_digest(inst)?;
        let is_first = digest.part == Part::GraphEntryPoint && self.functions.is_empty();
        if digest.part == Part::Header || is_first {
            if let Some(previous) = self.functions.last_mut() {
                previous.end = inst.offset;
            }
            self.functions.push(inst.offset..self.len());
        }
        if digest.has_result {
            let id = inst.word(digest.has_type.into());
            inst.blame(self.require_undefined(id))?;
            self.definitions[id as usize] = self.definition_by(digest, inst).0;
        }
        Ok(())
    }

    #[inline(always)]
    fn known_digest(&self, inst: Instruction<'_>) -> Result<Digest, Fault> {
        match self.digest(inst) {
            Digest { part: Part::Unknown, .. } => {
                Err(inst.fault(format_args!("opcode {} is not in the grammar", inst.opcode)))
            }
            digest => Ok(digest),
        }
    }

    #[inline(always)]
    fn require_undefined(&self, id: u32) -> Check {
        let slot = self.definitions.get(id as usize).filter(|_| id != 0);
        let slot =
            slot.ok_or_else(|| format!("defines %{id}, which is outside the bound on ids"))?;
        require!(Definition(*slot).offset() == 0, "defines %{id}, which is defined twice");
        Ok(())
    }

    #[inline(always)]
    fn definition_by(&self, digest: Digest, inst: Instruction<'_>) -> Definition {
        local(digest, inst, self.definition(inst.word(0)), &self.shapes)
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
                let digest = self.digests.get(inst.code());
                if !digest.has_result {
                    continue;
                }
                let id = inst.word(digest.has_type.into());
                let ty = Definition(globals.get(inst.word(0) as usize).copied().unwrap_or(0));
                match locals.get_mut(id.wrapping_sub(first_id) as usize) {
                    Some(slot @ 0) if digest.part != Part::Header => {
                        *slot = local(digest, inst, ty, &self.shapes).0;
                    }
                    _ => others.push(inst),
                }
            }
            others
        });
        others.into_iter().flatten().try_for_each(|inst| self.add_local(inst))
    }

    /// Adds the shape of a type whose parts are declared before it. So only pointers form cycles.
    fn add_shape(&mut self, inst: Instruction<'_>) -> Check<usize> {
        for &part in parts_of(inst) {
            require!(self.definition(part).is(Flag::Type), "needs %{part} to be an earlier type");
        }
        let (shape, forward) = (self.measure(inst), self.definition(inst.word(0)).shape());
        if forward == 0 {
            self.shapes.push(shape);
            return Ok(self.shapes.len() - 1);
        }
        require!(
            shape.is_pointer() && shape.storage == self.shapes[forward].storage,
            "must be a pointer in the storage class that its OpTypeForwardPointer gives"
        );
        self.shapes[forward] = shape;
        Ok(forward)
    }

    /// How many words the binary has.
    fn len(&self) -> usize {
        self.slices[self.slices.len() - 1].end()
    }

    pub fn is_vulkan(&self) -> bool {
        self.options.environment.is_vulkan()
    }

    /// Whether dominance and phis are checked. For the writer that only tests the writer itself.
    pub fn checks_dominance(&self) -> bool {
        self.producer != Producer::Writer || cfg!(debug_assertions)
    }

    #[inline(always)]
    pub fn digest(&self, inst: Instruction<'_>) -> Digest {
        self.digests.get(inst.code())
    }

    /// The set that `id` imports.
    pub fn extended_set(&self, id: u32) -> Option<Set> {
        self.sets.get(&id).copied()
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
        let slice = if range.is_empty() { self.slices[0] } else { self.slice(range.start) };
        slice.instructions(range)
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

    #[inline(always)]
    pub fn definition(&self, id: u32) -> Definition {
        Definition(self.definitions.get(id as usize).copied().unwrap_or_default())
    }

    /// The instruction that defines `id`.
    pub fn source(&self, id: u32) -> Instruction<'a> {
        self.at(self.definition(id).offset())
    }

    /// The shape of a type, or of a value's type.
    #[inline(always)]
    pub fn shape(&self, id: u32) -> &Shape {
        &self.shapes[self.definition(id).shape()]
    }

    /// Every type, by the position that its [`Definition`] has. Each is after its parts, unless
    /// it is a pointer.
    pub fn shapes(&self) -> &[Shape] {
        &self.shapes
    }

    /// `@name` if an `OpName` gives one, or else `%id`.
    #[cold]
    pub fn name_of(&self, id: u32) -> String {
        let names = self.names.get_or_init(|| {
            let names = self.instructions(self.globals()).filter(|inst| inst.code() == op::Name);
            names.map(|inst| (inst.word(0), inst.words_from(1))).collect()
        });
        match names.get(&id).and_then(|words| words::split_string(words)) {
            Some((name, _)) if !name.is_empty() => format!("@{}", String::from_utf8_lossy(&name)),
            _ => format!("%{id}"),
        }
    }
}

/// The definition of what `inst` gives, unless that is a type. `ty` is that of its first operand.
#[inline(always)]
fn local(digest: Digest, inst: Instruction<'_>, ty: Definition, shapes: &[Shape]) -> Definition {
    if !digest.has_type {
        return Definition::new(inst.offset, 0).with(Flag::Label, digest.part == Part::Label);
    }
    Definition::new(inst.offset, ty.shape())
        .with(Flag::Value, inst.code() != op::Function)
        .with(Flag::Particular, shapes[ty.shape()].is_particular)
}
