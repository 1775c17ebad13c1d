//! Writing functions, without knowing the ids of anything outside them.
//!
//! A batch of functions is written with *deferred* words. One kind is a local id, counted from the
//! batch's first; the other is a position in the batch's list of needs. Once the needs of all
//! batches are declared, in order, each deferred word is replaced.

use std::hint::select_unpredictable;

use hashbrown::HashMap;
use tessir_engine::interfaces::FunctionLike;
use tessir_engine::{Components, Enum, Ir, Op, Result, Type, Value, ValueRange};

use super::annotations::{annotate, annotate_parameter, decorate};
use super::encoder::{DEFERRED, Encoder, Need, Section, Sections, Settings, Words};
use super::flow::Flow;
use super::lines::Lines;
use super::ops::{self, result_type};
use super::sampled_images::SampledImage;
use crate::binary::plan::{Plan, Regular};
use crate::grammar::{ExtendedSet, Instruction};
use crate::instructions::GrammarOp;
use crate::ops::{Func, Graph, Variable};
use crate::{Decoration, LinkageType, StorageClass};
use crate::{debug_info, opcode};

/// Marks a deferred word as a local id.
const LOCAL: u32 = 1 << 30;

/// The most words of a plain instruction that is written in one go.
const SHORT: usize = 12;

/// Some consecutive functions, written.
#[derive(Default)]
pub(super) struct Batch {
    pub sections: Sections,
    /// Each with the first op that has it.
    pub needs: Vec<(Need, Op)>,
    /// How many ids the functions define.
    pub locals: u32,
}

/// What a batch's deferred words stand for.
pub(super) struct Relocation {
    /// Never empty, because a function needs its own id.
    pub needs: Vec<u32>,
    pub first_local: u32,
}

impl Relocation {
    /// Replaces the deferred words among `words`.
    pub fn apply(&self, words: &mut [u32]) {
        // The kinds of word come in no order that a processor could predict.
        for word in words {
            let is_need = *word & (DEFERRED | LOCAL) == DEFERRED;
            let need = self.needs[select_unpredictable(is_need, *word % LOCAL, 0) as usize];
            let deferred = select_unpredictable(is_need, need, self.first_local + *word % LOCAL);
            *word = select_unpredictable(*word & DEFERRED == 0, *word, deferred);
        }
    }
}

pub(super) struct FunctionWriter<'a> {
    pub ir: &'a Ir,
    settings: Settings,
    pub op: Op,
    /// Where the function at hand goes.
    pub section: Section,
    pub values: Components<Value, u32>,
    pub flow: Flow,
    pub lines: Lines<'a>,
    pub sampled_images: HashMap<Value, SampledImage>,
    batch: Batch,
    needs: HashMap<Need, u32>,
    /// The same as in `needs`, but faster to find.
    types: HashMap<Type, u32>,
}

impl<'a> Encoder<'a> for FunctionWriter<'a> {
    fn ir(&self) -> &'a Ir {
        self.ir
    }

    fn op(&self) -> Op {
        self.op
    }

    fn settings(&self) -> Settings {
        self.settings
    }

    fn lines(&mut self) -> &mut Lines<'a> {
        &mut self.lines
    }

    fn section(&mut self, section: Section) -> &mut Vec<u32> {
        &mut self.batch.sections[section as usize]
    }

    fn id(&mut self, need: Need) -> Result<u32> {
        Ok(*self.needs.entry(need).or_insert_with(|| {
            self.batch.needs.push((need, self.op));
            DEFERRED | (self.batch.needs.len() as u32 - 1)
        }))
    }

    #[inline(always)]
    fn type_id(&mut self, ty: Type) -> Result<u32> {
        self.types.get(&ty).copied().map_or_else(|| self.new_type_id(ty), Ok)
    }
}

impl<'a> FunctionWriter<'a> {
    /// Writes `functions`, of which there is at least one.
    pub fn write(
        ir: &'a Ir,
        settings: Settings,
        lines: Lines<'a>,
        functions: &[Op],
    ) -> Result<Batch> {
        let mut writer = Self {
            ir,
            settings,
            op: functions[0],
            section: Section::Functions,
            values: Components::new(),
            flow: Flow::default(),
            lines,
            sampled_images: HashMap::new(),
            batch: Batch::default(),
            needs: HashMap::with_capacity(200),
            types: HashMap::with_capacity(50),
        };
        for &op in functions {
            writer.op = op;
            match op.cast::<Func>(ir) {
                Some(function) => writer.function(function)?,
                None if op.is::<Graph>(ir) => writer.graph()?,
                None => return Err(writer.error("unhandled operation serialization")),
            }
        }
        Ok(writer.batch)
    }

    #[cold]
    fn new_type_id(&mut self, ty: Type) -> Result<u32> {
        self.id(Need::Type(ty)).inspect(|&id| _ = self.types.insert(ty, id))
    }

    pub fn new_id(&mut self) -> u32 {
        self.batch.locals += 1;
        DEFERRED | LOCAL | (self.batch.locals - 1)
    }

    #[inline(always)]
    pub fn define(&mut self, value: Value) -> u32 {
        let id = self.new_id();
        self.values.insert(value, id);
        id
    }

    /// Blocks are written after their dominators, so only code that never runs can use a value
    /// that has no id.
    #[inline(always)]
    pub fn value_id(&mut self, value: Value) -> Result<u32> {
        self.values.get(value).copied().map_or_else(|| self.undef_id(value), Ok)
    }

    #[cold]
    fn undef_id(&mut self, value: Value) -> Result<u32> {
        self.id(Need::Undef(value.ty(self.ir)))
    }

    #[inline(always)]
    pub fn push_value_ids(&mut self, ids: &mut Words, values: ValueRange<'_>) -> Result {
        for value in values {
            ids.push(self.value_id(value)?);
        }
        Ok(())
    }

    /// The id of the function at hand, whose name and decorations this writes.
    fn header(&mut self) -> Result<(FunctionLike, u32)> {
        let (ir, op) = (self.ir, self.op);
        let named = op.cast::<FunctionLike>(ir).zip(op.symbol_name(ir));
        let (function, name) =
            named.ok_or_else(|| self.error("unhandled operation serialization"))?;
        let id = self.id(Need::Symbol(name))?;
        annotate(self, op, id).map(|()| (function, id))
    }

    fn function(&mut self, op: Func) -> Result {
        let (ir, (function, id)) = (self.ir, self.header()?);
        let (linkage, body) = (op.linkage_attributes(ir), function.body(ir));
        if let Some(linkage) = linkage {
            decorate(self, id.into(), Decoration::LinkageAttributes, linkage.to_attr(ir))?;
        }
        if body.is_empty(ir) && linkage.is_none_or(|it| it.linkage_type != LinkageType::Import) {
            return Err(self.error(
                "'spirv.module' cannot contain external functions without 'Import' linkage_attributes (LinkageAttributes)",
            ));
        }
        self.section =
            if body.is_empty(ir) { Section::FunctionDeclarations } else { Section::Functions };
        let result = self.type_id(*function.result_types(ir).first().unwrap_or(&Type::NONE))?;
        let words =
            [result, id, op.function_control(ir).bits(), self.type_id(function.function_type(ir))?];
        self.lines.end_function();
        self.line(self.section, *op)?;
        self.emit(self.section, opcode::Function, &words)?;
        for (position, &ty) in function.argument_types(ir).iter().enumerate() {
            let id = match body.entry(ir) {
                Some(entry) => self.define(entry.argument(ir, position)),
                None => self.new_id(),
            };
            let ty = self.type_id(ty)?;
            self.emit(self.section, opcode::FunctionParameter, &[ty, id])?;
            annotate_parameter(self, id, function.argument_attrs(ir, position))?;
        }
        if !body.is_empty(ir) {
            self.body(body)?;
        }
        self.emit(self.section, opcode::FunctionEnd, &[])
    }

    fn graph(&mut self) -> Result {
        let (ir, (graph, id)) = (self.ir, self.header()?);
        let Some(body) = graph.body(ir).single_block(ir) else {
            return Err(graph.error(ir, "must have one block to be serialized"));
        };
        self.section = Section::Graphs;
        let ty = self.id(Need::GraphType(graph.function_type(ir)))?;
        self.emit(Section::Graphs, opcode::GraphARM, &[ty, id])?;
        for (input, position) in body.arguments(ir).zip(0..) {
            let words = [
                self.type_id(input.ty(ir))?,
                self.define(input),
                self.id(Need::Integer(position))?,
            ];
            self.emit(Section::Graphs, opcode::GraphInputARM, &words)?;
        }
        for op in body.ops(ir) {
            match self.begin(op)? {
                Plan::GraphOutputs => {
                    for (output, position) in op.operands(ir).zip(0..) {
                        let words = [self.value_id(output)?, self.id(Need::Integer(position))?];
                        self.emit(Section::Graphs, opcode::GraphSetOutputARM, &words)?;
                    }
                }
                plan => self.straight_op(Section::Graphs, op, plan)?,
            }
        }
        self.emit(Section::Graphs, opcode::GraphEndARM, &[])
    }

    /// Makes `op` the one at hand, and returns its plan.
    #[inline(always)]
    pub fn begin(&mut self, op: Op) -> Result<&'static Plan> {
        self.op = op;
        let def = op.def(self.ir);
        if def.opcode == Some(opcode::SampledImage) {
            self.note_sampled_image(op);
        }
        Plan::of(def).ok_or_else(|| self.error("unhandled operation serialization"))
    }

    /// Writes an op that has neither successors nor blocks of its own.
    #[inline(always)]
    pub fn straight_op(&mut self, section: Section, op: Op, plan: &Plan) -> Result {
        let (ir, settings) = (self.ir, self.settings);
        // These come before any store, so that the op is looked up once.
        let (operands, result) = (op.operands(ir), op.results(ir).next());
        let is_bare = op.dictionary(ir).is_none() && !(settings.is_tracing | settings.has_lines);
        match plan {
            Plan::Regular(Regular { def, instruction, plain: Some(_), .. })
                if is_bare
                    && operands.len() <= SHORT - 5
                    && (def.attributes.is_empty() || lacks_attrs(ir, op)) =>
            {
                self.plain_op(section, instruction, operands, result)
            }
            _ => self.any_straight_op(section, op, plan),
        }
    }

    /// What [`instruction`](Self::instruction) comes to for a short op without attributes.
    #[inline(always)]
    fn plain_op(
        &mut self,
        section: Section,
        instruction: &Instruction,
        operands: ValueRange<'_>,
        result: Option<Value>,
    ) -> Result {
        let extended = ExtendedSet::split(instruction.opcode);
        let first = if extended.is_some() { 5 } else { 1 + 2 * usize::from(instruction.has_type) };
        let (mut words, mut len) = ([0; SHORT], first);
        for operand in operands {
            words[len] = self.value_id(operand)?;
            len += 1;
        }
        if first > 1 {
            words[1] = self.type_id(result.map_or(Type::NONE, |result| result.ty(self.ir)))?;
            words[2] = self.result_number(result);
        }
        words[0] = (len as u32) << 16 | extended.map_or(instruction.opcode, |_| opcode::ExtInst);
        if let Some((set, number)) = extended {
            (words[3], words[4]) = (self.id(Need::KnownSet(set))?, number);
        }
        let section = self.section(section);
        section.extend_from_slice(&words);
        section.truncate(section.len() - (SHORT - len));
        Ok(())
    }

    #[inline(never)]
    fn any_straight_op(&mut self, section: Section, op: Op, plan: &Plan) -> Result {
        match plan {
            Plan::Regular(_) | Plan::Grammar if let Some(phi) = decorated_phi(self.ir, op) => {
                let id = self.value_id(phi)?;
                self.values.insert(op.result(self.ir, 0), id);
                annotate(self, op, id)
            }
            Plan::Regular(regular) if regular.instruction.opcode == opcode::Variable => {
                self.variable(op, regular)
            }
            Plan::Regular(regular) => self.regular_op(section, op, regular),
            Plan::Grammar if !debug_info::is_call_site(op, self.ir) => {
                let it = GrammarOp::of(self.ir, op).expect("the plan is that of the op");
                let instruction = it.instruction(self.ir);
                let is_variable =
                    matches!(instruction.opcode, opcode::Variable | opcode::UntypedVariableKHR);
                let section = if is_variable { self.section } else { section };
                self.instruction(section, op, instruction, |out, words, operands| {
                    ops::push_grammar_op(out, words, it, operands)
                })
            }
            _ => {
                let need = ops::need_by(self.ir, op, plan);
                let id =
                    self.id(need.ok_or_else(|| self.error("unhandled operation serialization"))?)?;
                self.values.insert(op.result(self.ir, 0), id);
                Ok(())
            }
        }
    }

    fn regular_op(&mut self, section: Section, op: Op, regular: &Regular) -> Result {
        self.instruction(section, op, regular.instruction, |out, words, operands| {
            ops::push_steps(out, words, op, regular, operands)
        })
    }

    /// Writes `op` as `instruction`. `push_inputs` is given the ids of its operands.
    fn instruction(
        &mut self,
        section: Section,
        op: Op,
        instruction: &Instruction,
        push_inputs: impl FnOnce(&mut Self, &mut Words, &[u32]) -> Result,
    ) -> Result {
        let (ir, extended, mut words) =
            (self.ir, ExtendedSet::split(instruction.opcode), Words::new());
        let mut operands = Words::new();
        self.push_value_ids(&mut operands, op.operands(ir))?;
        if instruction.has_type || extended.is_some() {
            words.push(self.type_id(result_type(ir, op))?);
        }
        if instruction.has_result || extended.is_some() {
            words.push(self.result_id(op)?);
        }
        if let Some((set, number)) = extended {
            words.extend([self.id(Need::KnownSet(set))?, number]);
        }
        push_inputs(self, &mut words, &operands)?;
        self.line(section, op)?;
        self.emit(section, extended.map_or(instruction.opcode, |_| opcode::ExtInst), &words)
    }

    /// A new id, for `result` if there is one.
    #[inline(always)]
    fn result_number(&mut self, result: Option<Value>) -> u32 {
        match result {
            Some(result) => self.define(result),
            None => self.new_id(),
        }
    }

    fn result_id(&mut self, op: Op) -> Result<u32> {
        let id = self.result_number(op.results(self.ir).next());
        if op.dictionary(self.ir).is_some() {
            annotate(self, op, id)?;
        }
        Ok(id)
    }

    /// A variable moves to the start of its function. Unless it was there, it is initialized where
    /// it was, which may run many times.
    fn variable(&mut self, op: Op, regular: &Regular) -> Result {
        let ir = self.ir;
        let initializer = op.cast::<Variable>(ir).and_then(|it| it.initializer(ir));
        let Some(initializer) = initializer.filter(|_| !self.flow.is_at_entry()) else {
            return self.regular_op(self.section, op, regular);
        };
        let (ty, id) = (self.type_id(result_type(ir, op))?, self.result_id(op)?);
        self.emit(self.section, opcode::Variable, &[ty, id, StorageClass::Function.bits()])?;
        let value = self.value_id(initializer)?;
        self.emit(Section::Blocks, opcode::Store, &[id, value])
    }
}

/// The argument of a block whose decorations `op` has, as it is a copy that is its only use.
#[inline(always)]
fn decorated_phi(ir: &Ir, op: Op) -> Option<Value> {
    if op.def(ir).opcode != Some(opcode::CopyObject) || op.dictionary(ir).is_none() {
        return None;
    }
    let (value, block) = (op.operands(ir).next()?, op.block(ir)?);
    let is_phi =
        value.defining_op(ir).is_none() && value.block(ir) == Some(block) && !block.is_entry(ir);
    (is_phi && value.single_use(ir).is_some()).then_some(value)
}

fn lacks_attrs(ir: &Ir, op: Op) -> bool {
    let mut attrs = op.def(ir).attributes.iter().enumerate();
    attrs.all(|(slot, spec)| spec.default.is_none() && op.stored_attr(ir, slot).is_none())
}
