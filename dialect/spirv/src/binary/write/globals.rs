//! Writing all that is outside functions, each thing once and before its first use.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::{DefaultHashBuilder, HashMap, HashSet, HashTable};
use tessir_engine::{Attr, Element, Enum, Ir, NamedAttr, Op, Result, Type, Value, recurse};

use super::annotations::{annotate, decorate, decorate_all};
use super::constants::{SPECIALIZABLE, scalar};
use super::encoder::{Encoder, Need, Section, Sections, Settings, Words};
use super::lines::Lines;
use super::ops;
use super::types::OpenStructs;
use crate::binary::annotations::{self, EXPLICIT_BLOCKS, STRUCT_NAMES};
use crate::binary::plan::Plan;
use crate::instructions::{Global, GrammarOp, Slots, is_extended};
use crate::ops::*;
use crate::types::PointerType;
use crate::{Decoration, opcode};

/// About how many types and constants a shader has.
const USUAL_COUNT: usize = 400;

/// The module's declarations so far.
pub(super) struct Globals<'a> {
    ir: &'a Ir,
    settings: Settings,
    lines: Lines<'a>,
    /// The op on whose behalf things are declared.
    pub op: Op,
    pub sections: Sections,
    /// The ops that [`Need::Origin`]s stand for.
    pub origins: Vec<Op>,
    pub open: OpenStructs,
    pub struct_names: Option<Attr>,
    has_explicit_blocks: bool,
    /// The ids of the structs that were given a `Block`.
    implied_blocks: HashSet<u32>,
    /// One more than the highest id.
    pub bound: u32,
    symbols: HashMap<Attr, Symbol>,
    needs: HashMap<Need, u32>,
    /// Types and constants by opcode, operands and whatever else tells them apart.
    unique: HashTable<Unique>,
    unique_operands: Vec<u32>,
    hasher: DefaultHashBuilder,
    depth: u32,
}

/// An instruction that is written once.
struct Unique {
    hash: u64,
    head: (u32, Option<u32>, Option<Element>),
    /// Where its words after the result are.
    operands: Range<usize>,
    id: u32,
}

struct Symbol {
    op: Op,
    /// It is given when it is first asked for, so that ids follow the order of the binary.
    id: Option<u32>,
    is_started: bool,
}

impl<'a> Encoder<'a> for Globals<'a> {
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
        &mut self.sections[section as usize]
    }

    fn id(&mut self, need: Need) -> Result<u32> {
        if let Some(id) = self.known(need) {
            return Ok(id);
        }
        let id = self.nested(|it| it.declare(need))?;
        self.remember(need, id);
        Ok(id)
    }
}

impl<'a> Globals<'a> {
    pub fn new(ir: &'a Ir, module: Op, settings: Settings, lines: Lines<'a>) -> Self {
        Self {
            ir,
            settings,
            lines,
            op: module,
            sections: Sections::default(),
            origins: Vec::new(),
            open: OpenStructs::default(),
            struct_names: module.attr(ir, STRUCT_NAMES),
            has_explicit_blocks: module.attr(ir, EXPLICIT_BLOCKS).is_some(),
            implied_blocks: HashSet::new(),
            bound: 1,
            symbols: HashMap::new(),
            needs: HashMap::with_capacity(USUAL_COUNT),
            unique: HashTable::with_capacity(USUAL_COUNT),
            unique_operands: Vec::with_capacity(4 * USUAL_COUNT),
            hasher: DefaultHashBuilder::default(),
            depth: 0,
        }
    }

    pub fn new_id(&mut self) -> u32 {
        self.bound += 1;
        self.bound - 1
    }

    pub fn known(&self, need: Need) -> Option<u32> {
        self.needs.get(&need).copied()
    }

    pub fn remember(&mut self, need: Need, id: u32) {
        self.needs.insert(need, id);
    }

    /// Runs `body` as one more level of a declaration that needs others.
    pub fn nested<T: Send>(
        &mut self,
        body: impl FnOnce(&mut Self) -> Result<T> + Send,
    ) -> Result<T> {
        self.depth += 1;
        let result = recurse(self.depth, || body(self));
        self.depth -= 1;
        result
    }

    /// The id of the instruction that `distinction` and the words define, and whether it is new.
    pub fn unique(
        &mut self,
        opcode: u32,
        ty: Option<u32>,
        operands: &[u32],
        distinction: Option<Element>,
    ) -> Result<(u32, bool)> {
        let head = (opcode, ty, distinction);
        let hash = self.hasher.hash_one((head, operands));
        let is_it =
            |it: &Unique| it.head == head && self.unique_operands[it.operands.clone()] == *operands;
        if let Some(known) = self.unique.find(hash, is_it) {
            return Ok((known.id, false));
        }
        let (id, start, mut words) = (self.new_id(), self.unique_operands.len(), Words::new());
        if let Some(ty) = ty {
            words.push(ty);
        }
        words.push(id);
        for &word in operands {
            words.push(word);
            self.unique_operands.push(word);
        }
        let operands = start..self.unique_operands.len();
        self.emit(Section::Globals, opcode, &words)?;
        self.unique.insert_unique(hash, Unique { hash, head, operands, id }, |it| it.hash);
        Ok((id, true))
    }

    pub fn unique_value(&mut self, opcode: u32, ty: Type, operands: &[u32]) -> Result<u32> {
        let ty = self.type_id(ty)?;
        Ok(self.unique(opcode, Some(ty), operands, None)?.0)
    }

    fn declare(&mut self, need: Need) -> Result<u32> {
        match need {
            Need::Type(ty) => self.declare_type(ty),
            Need::GraphType(signature) => self.declare_graph_type(signature),
            Need::Constant(ty, value) => self.declare_constant(ty, value),
            Need::Integer(word) => self.unique_value(opcode::Constant, Type::I32, &[word]),
            Need::Replicate(ty, value) => self.declare_replicate(ty, value),
            Need::Undef(ty) => self.unique_value(opcode::Undef, ty, &[]),
            Need::GraphConstant(ty, number) => {
                self.unique_value(opcode::GraphConstantARM, ty, &[number])
            }
            Need::SpecOperation(op) => self.declare_spec_operation(op),
            Need::Hoisted(op) => self.declare_hoisted(op),
            Need::Symbol(name) => self.declare_symbol(name),
            Need::String(text) => self.declare_string(Section::Strings, opcode::String, text),
            Need::Set(name) => self.declare_string(Section::Imports, opcode::ExtInstImport, name),
            Need::KnownSet(set) => self.id(Need::Set(Attr::string(self.ir, set.name()))),
            Need::Literal(word) => Ok(word),
            Need::Origin(op) => {
                self.origins.push(op);
                Ok(self.origins.len() as u32 - 1)
            }
        }
    }

    fn declare_string(&mut self, section: Section, opcode: u32, text: Attr) -> Result<u32> {
        let mut words = Words::from_slice(&[self.new_id()]);
        self.push_string(&mut words, text.as_bytes(self.ir).unwrap_or_default())?;
        self.emit(section, opcode, &words).map(|()| words[0])
    }

    fn declare_spec_operation(&mut self, op: Op) -> Result<u32> {
        let ir = self.ir;
        let wrapped = op.region(ir, 0).ops(ir).next();
        let Some((wrapped, Plan::Regular(regular))) =
            wrapped.and_then(|it| Some((it, Plan::of(it.def(ir))?)))
        else {
            return Err(op.error(ir, "must wrap an op that is one instruction"));
        };
        let operands = self.constant_operands(wrapped)?;
        let mut words = Words::from_slice(&[regular.instruction.opcode]);
        ops::push_steps(self, &mut words, wrapped, regular, &operands)?;
        self.unique_value(opcode::SpecConstantOp, op.result(ir, 0).ty(ir), &words)
    }

    fn declare_hoisted(&mut self, op: Op) -> Result<u32> {
        let (ir, operands, mut words) = (self.ir, self.constant_operands(op)?, Words::new());
        let it = GrammarOp::of(ir, op).expect("only an extended instruction is hoisted");
        ops::push_grammar_op(self, &mut words, it, &operands)?;
        self.unique_value(it.instruction(ir).opcode, op.result(ir, 0).ty(ir), &words)
    }

    /// The ids of the operands of `op`, which all stand for something outside functions.
    fn constant_operands(&mut self, op: Op) -> Result<Words> {
        let ir = self.ir;
        let id = |operand: Value| {
            let need = operand.defining_op(ir).and_then(|source| ops::need_of(ir, source));
            self.id(need.ok_or_else(|| op.error(ir, "must have constant operands"))?)
        };
        op.operands(ir).map(id).collect()
    }

    /// Notes a symbol before any is defined, so that anything can refer to any of them.
    pub fn add_symbol(&mut self, op: Op, name: Attr) {
        self.symbols.insert(name, Symbol { op, id: None, is_started: false });
    }

    /// The op and the id of the symbol with this name.
    fn symbol(&mut self, name: Attr) -> Option<(Op, u32)> {
        let symbol = self.symbols.get_mut(&name)?;
        let id = symbol.id.get_or_insert_with(|| {
            self.bound += 1;
            self.bound - 1
        });
        Some((symbol.op, *id))
    }

    fn declare_symbol(&mut self, name: Attr) -> Result<u32> {
        let ir = self.ir;
        let Some((op, id)) = self.symbol(name) else {
            return Err(self.error(format!("unknown result <id> for symbol {}", name.display(ir))));
        };
        // Debug information stays in its order, which says which references look ahead.
        let is_extended =
            |op: Op| op.cast::<Global>(ir).is_some_and(|it| is_extended(it.instruction(ir).opcode));
        if !(is_extended(op) && is_extended(self.op)) {
            self.define_symbol(name)?;
        }
        Ok(id)
    }

    /// Writes the symbol's instruction, unless that has begun or is a function's.
    pub fn define_symbol(&mut self, name: Attr) -> Result {
        let Some(symbol) = self.symbols.get_mut(&name).filter(|it| !it.is_started) else {
            return Ok(());
        };
        symbol.is_started = true;
        let (op, id) = self.symbol(name).expect("the symbol has been found");
        let user = std::mem::replace(&mut self.op, op);
        let defined = self.define(op, id);
        self.op = user;
        defined
    }

    fn define(&mut self, op: Op, id: u32) -> Result {
        let (ir, mut operands) = (self.ir, Words::new());
        let (opcode, ty) = if let Some(variable) = op.cast::<GlobalVariable>(ir) {
            (opcode::Variable, Some(self.variable(variable, id, &mut operands)?))
        } else if let Some(constant) = op.cast::<SpecConstant>(ir) {
            let value = constant.default_value(ir);
            let (opcode, words) =
                scalar(ir, value, SPECIALIZABLE).ok_or_else(|| self.cannot_serialize(value))?;
            operands = words;
            (opcode, value.ty(ir))
        } else if let Some(composite) = op.cast::<SpecConstantComposite>(ir) {
            operands = self.ids_of_attrs(composite.constituents(ir))?;
            (opcode::SpecConstantComposite, Some(composite.ty(ir)))
        } else if let Some(composite) = op.cast::<SpecConstantCompositeReplicateEXT>(ir) {
            operands = self.ids_of_attrs(&[composite.constituent(ir)])?;
            (opcode::SpecConstantCompositeReplicateEXT, Some(composite.ty(ir)))
        } else if let Some(global) = op.cast::<Global>(ir) {
            let (instruction, arguments) =
                (global.instruction(ir), global.arguments(ir).iter().copied());
            self.push_arguments(
                &mut operands,
                Slots::of(instruction),
                arguments,
                std::iter::empty(),
            )?;
            (instruction.opcode, Some(global.ty(ir)).filter(|_| instruction.has_type))
        } else {
            return Ok(());
        };
        operands.insert(0, id);
        if let Some(ty) = ty {
            operands.insert(0, self.type_id(ty)?);
        }
        // An id that a decoration has must be declared before the decoration's target.
        annotate(self, op, id)?;
        if opcode == opcode::Variable {
            self.line(Section::Globals, op)?;
        }
        self.emit(Section::Globals, opcode, &operands)
    }

    pub fn ids_of_attrs(&mut self, attrs: &[Attr]) -> Result<Words> {
        attrs.iter().map(|&attr| self.id_of_attr(attr)).collect()
    }

    /// Writes the decorations that a variable declares, and returns its type.
    fn variable(
        &mut self,
        variable: GlobalVariable,
        id: u32,
        operands: &mut Words,
    ) -> Result<Type> {
        let (ir, ty) = (self.ir, variable.ty(self.ir));
        operands.extend(PointerType::of(ir, ty).map(|pointer| pointer.storage_class().bits()));
        if let Some(buffer) = annotations::buffer_struct(ir, ty)
            && !annotations::is_block(buffer)
            && (!self.has_explicit_blocks || buffer.count() == 0)
        {
            let buffer = self.type_id(buffer.ty())?;
            if self.implied_blocks.insert(buffer) {
                decorate(self, buffer.into(), Decoration::Block, Attr::UNIT)?;
            }
        }
        if let Some(initializer) = variable.initializer(ir) {
            operands.push(self.id(Need::Symbol(initializer))?);
        }
        let decorations =
            variable.def(ir).attributes.iter().enumerate().filter_map(|(slot, spec)| {
                let value = variable.stored_attr(ir, slot)?;
                annotations::decoration_named(spec.name.as_bytes())
                    .map(|_| NamedAttr::new(ir, spec.name, value))
            });
        decorate_all(self, id, &decorations.collect::<Vec<_>>(), false).map(|()| ty)
    }
}
