//! Simplifying instructions, in one walk.
//!
//! Blocks are visited after their dominators, so an op's operands are final when its turn comes, and
//! no worklist is needed. An op that a rule makes is simplified at once. A branch on a constant is
//! folded on the way, so that phis later in the walk see only the edges that can be taken.
//!
//! A *rule* gives the value that an op equals. None of them adds to the number of instructions, and none
//! touches or looks through an op with a decoration other than `RelaxedPrecision`.

// Opcodes keep the grammar's names.
#![allow(non_upper_case_globals)]

mod aggregates;
pub(super) mod evaluate;
mod floats;
mod integers;
mod logic;
mod memory;
mod phis;
mod vectors;

use std::ops::Deref;

use tessir_dialect::spirv::control_flow::Structure;
use tessir_dialect::spirv::instructions::LoopHeader;
use tessir_dialect::spirv::opcode::*;
use tessir_dialect::spirv::types::{as_vector, is_scalar};
use tessir_dialect::spirv::{self, i32_list};
use tessir_engine::{
    Attr, Block, Builder, Components, Flags, Folded, Folder, Ir, Op, OpDef, OpKind, Region, Type,
    Value,
};

use super::declarations::{Pool, is_declaration};
use super::flow;
use super::target::Target;

/// How deeply the simplification of one op can lead to that of others.
const MAX_DEPTH: u32 = 12;

/// The simplifier's memory, which it reuses for the next function.
#[derive(Default)]
pub(super) struct Simplify {
    structure: Structure,
    pool: Pool,
    /// For each block that the walk has passed or has seen an edge to, whether it can run.
    is_live: Components<Block, bool>,
    orphans: Vec<Op>,
}

/// What rules work with. It dereferences to the IR.
struct Simplifier<'a> {
    ir: &'a mut Ir,
    target: &'a Target,
    pool: &'a mut Pool,
    /// The op that is being simplified, before which new ones go.
    op: Op,
    depth: u32,
    /// Ops that may have lost their last use. They stay until no rule can still hold their results.
    orphans: &'a mut Vec<Op>,
}

impl Simplify {
    /// Simplifies the flat `body` of a function. Says whether a branch was folded.
    pub fn run(&mut self, ir: &mut Ir, body: Region, target: &Target) -> bool {
        let Self { structure, pool, is_live, orphans } = self;
        let Some((entry, op)) = body.entry(ir).zip(body.parent(ir)) else { return false };
        structure.read(ir, body);
        pool.begin(entry);
        is_live.clear();
        is_live.insert(entry, true);
        let mut it = Simplifier { ir, target, pool, op, depth: 0, orphans };
        let mut has_folded = false;
        for block in structure.order() {
            // Without structure, a block can be entered from a later one only.
            if structure.is_sound() && !is_live.contains(block) {
                is_live.insert(block, false);
                continue;
            }
            it.phis(block, is_live);
            let terminator = it.block(block);
            has_folded |= structure.is_sound() && flow::fold_branch(it.ir, terminator);
            block.successors(it.ir).for_each(|successor| _ = is_live.insert(successor, true));
        }
        if has_folded {
            flow::erase_dead_blocks(it.ir, body, structure, |it| is_live.get(it) == Some(&true));
        }
        // What comes round a loop was not final at the loop's header.
        for block in structure.order().rev() {
            if is_live.get(block) == Some(&true) && LoopHeader::of(it.ir, block).is_some() {
                it.phis(block, is_live);
            }
        }
        pool.finish(ir);
        if has_folded {
            flow::dissolve_selections(ir, structure);
        }
        has_folded
    }
}

impl Deref for Simplifier<'_> {
    type Target = Ir;

    fn deref(&self) -> &Ir {
        self.ir
    }
}

/// The walk.
impl Simplifier<'_> {
    /// Simplifies the ops of `block`, and returns its terminator.
    fn block(&mut self, block: Block) -> Op {
        let mut op = block.first_op(self).expect("a block has a terminator");
        while let Some(next) = op.next(self) {
            if is_declaration(op, self) {
                self.pool.add(self.ir, op);
            } else if op.def(self).opcode != Some(Store) && op.is_dead(self) {
                self.erase(op);
            } else {
                self.visit(op);
            }
            self.erase_orphans();
            op = next;
        }
        self.branch(op);
        self.erase_orphans();
        op
    }

    /// Simplifies `op`, and returns the value that has replaced it, if one has.
    fn visit(&mut self, op: Op) -> Option<Value> {
        let opcode = op.def(self).opcode?;
        let outer = std::mem::replace(&mut self.op, op);
        self.depth += 1;
        let simpler = self.simpler(op, opcode);
        self.depth -= 1;
        self.op = outer;
        let value = simpler?;
        self.ir.replace_uses(op.result(self.ir, 0), value);
        self.erase(op);
        Some(value)
    }

    fn simpler(&mut self, op: Op, opcode: u32) -> Option<Value> {
        match opcode {
            Load => return self.load(op),
            Store => return self.store(op),
            AccessChain | InBoundsAccessChain => return self.access_chain(op),
            _ => {}
        }
        if !op.has(self, Flags::NO_EFFECTS) || op.results(self).is_empty() {
            return None;
        }
        if op.has(self, Flags::COMMUTATIVE) {
            self.move_constant_right(op);
        }
        if let Some(value) = self.fold(op) {
            return Some(value);
        }
        if !self.target.is_plain(self, op) || self.depth > MAX_DEPTH {
            return None;
        }
        let ty = op.result(self, 0).ty(self);
        if op.operands(self).all(|it| it.constant(self).is_some())
            && let Some(value) = evaluate::of_constants(&Folder::new(self), op, self.target)
        {
            return Some(self.constant(ty, value));
        }
        let is_vector = as_vector(ty, self).is_some();
        match opcode {
            CompositeExtract => self.extract(op),
            CompositeConstruct | CompositeInsert | VectorShuffle if is_vector => self.vector(op),
            CompositeConstruct => self.construct(op),
            CompositeInsert => self.insert(op),
            VectorExtractDynamic | VectorInsertDynamic => self.dynamic_lane(op),
            Select => self.select(op),
            _ if !is_vector && !is_scalar(ty, self) => None,
            LogicalNot => self.not(op),
            _ if let Some(value) = self.integer(op, opcode) => Some(value),
            _ if let Some(value) = self.float(op, opcode) => Some(value),
            _ if is_vector => self.of_splats(op, opcode),
            _ => None,
        }
    }

    /// What the dialect's own fold gives.
    fn fold(&mut self, op: Op) -> Option<Value> {
        let folded = (op.def(self).fold?)(op, &Folder::new(self))?;
        let ty = op.result(self, 0).ty(self);
        match folded {
            Folded::Constant(value) if value.ty(self).is_none_or(|it| it == ty) => {
                Some(self.constant(ty, value))
            }
            Folded::Value(value) if value.ty(self) == ty => Some(value),
            Folded::Value(value) if self.target.is_plain(self, op) => Some(self.cast(value, ty)),
            _ => None,
        }
    }

    fn move_constant_right(&mut self, op: Op) {
        let [x, y] = self.operands(op);
        if x.constant(self).is_some() && y.constant(self).is_none() {
            self.ir.set_operands(op, &[y, x]);
        }
    }

    fn erase(&mut self, op: Op) {
        self.orphans.extend(op.operands(self.ir).filter_map(|it| it.defining_op(self.ir)));
        self.ir.erase_op(op);
    }

    #[inline(always)]
    fn erase_orphans(&mut self) {
        while let Some(op) = self.orphans.pop() {
            if self.contains(op) && op.is_dead(self) && !is_declaration(op, self) {
                self.erase(op);
            }
        }
    }
}

/// Matching.
impl Simplifier<'_> {
    #[inline(always)]
    fn operands<const N: usize>(&self, op: Op) -> [Value; N] {
        let mut all = [op.operand(self, 0); N];
        for (position, operand) in all.iter_mut().enumerate().skip(1) {
            *operand = op.operand(self, position);
        }
        all
    }

    /// The type of the op that is being simplified.
    fn ty(&self) -> Type {
        self.op.result(self, 0).ty(self)
    }

    /// The instruction that gives `value`, with its opcode, if a rule may look through it.
    #[inline(always)]
    fn source(&self, value: Value) -> Option<(u32, Op)> {
        let op = value.defining_op(self)?;
        op.def(self).opcode.filter(|_| self.target.is_plain(self, op)).zip(Some(op))
    }

    /// The operands of the instruction that gives `value`, if that has this opcode.
    #[inline(always)]
    fn made_by<const N: usize>(&self, value: Value, opcode: u32) -> Option<[Value; N]> {
        let op = value.defining_op(self).filter(|op| op.def(self).opcode == Some(opcode))?;
        self.target.is_plain(self, op).then(|| self.operands(op))
    }

    /// Like [`source`](Self::source), for an instruction that is as precise as the one at hand.
    fn peer(&self, value: Value) -> Option<(u32, Op)> {
        self.source(value).filter(|it| it.1.dictionary(self) == self.op.dictionary(self))
    }

    fn peer_operands<const N: usize>(&self, value: Value, opcode: u32) -> Option<[Value; N]> {
        self.peer(value).filter(|it| it.0 == opcode).map(|it| self.operands(it.1))
    }

    /// Whether `value` goes away with the op that is being simplified.
    fn has_one_user(&self, value: Value) -> bool {
        let mut users = value.users(self);
        users.next().is_some_and(|first| users.all(|it| it == first))
    }

    /// The constant that `value`, or each of its elements, is.
    fn splat_constant(&self, value: Value) -> Option<Attr> {
        let constant = value.constant(self)?;
        constant.as_dense(self).map_or(Some(constant), |it| it.splat_value())
    }

    fn is_undefined(&self, value: Value) -> bool {
        value.defined_by::<spirv::Undef>(self).is_some()
    }
}

/// Building.
impl Simplifier<'_> {
    fn constant(&mut self, ty: Type, value: Attr) -> Value {
        self.pool.constant(self.ir, ty, value)
    }

    /// The constant of type `ty` that is `scalar`, or is full of it.
    fn uniform(&mut self, ty: Type, scalar: Attr) -> Value {
        let value = if ty.is_vector(self) { Attr::splat(self, ty, scalar) } else { scalar };
        self.constant(ty, value)
    }

    fn undefined(&mut self, ty: Type) -> Value {
        self.pool.undefined(self.ir, ty)
    }

    /// Makes a `T`, simplifies it and returns its value.
    fn emit<T: OpKind>(&mut self, ty: Type, operands: &[Value]) -> Value {
        self.emit_kind(T::def(), ty, operands)
    }

    fn emit_kind(&mut self, def: &'static OpDef, ty: Type, operands: &[Value]) -> Value {
        let op = Builder::before(self.ir, self.op).create_plain(def, operands, Some(ty));
        self.adopt(op)
    }

    /// Like [`emit`](Self::emit), for an op whose one attribute is a list of indices.
    fn emit_indexed<T: OpKind>(&mut self, ty: Type, operands: &[Value], indices: &[i32]) -> Value {
        let indices = i32_list(self, indices.iter().copied());
        let op = Builder::before(self.ir, self.op).create_plain(T::def(), operands, Some(ty));
        self.ir.set_declared_attr(op, 0, Some(indices));
        self.adopt(op)
    }

    /// Gives the new `op` the precision of the one that it helps to replace, and simplifies it.
    fn adopt(&mut self, op: Op) -> Value {
        if self.op.dictionary(self) == Some(self.target.relaxed) {
            let decorations = self.op.discardable_attrs(self).to_vec();
            self.ir.set_discardable_attrs(op, &decorations);
        }
        self.orphans.push(op);
        let result = op.result(self, 0);
        self.visit(op).unwrap_or(result)
    }

    /// The bits of `value` as a `ty`, whose integers can have the other signedness.
    fn cast(&mut self, value: Value, ty: Type) -> Value {
        if value.ty(self) == ty { value } else { self.emit::<spirv::Bitcast>(ty, &[value]) }
    }

    fn set_operand(&mut self, op: Op, position: usize, value: Value) {
        self.orphans.extend(op.operand(self.ir, position).defining_op(self.ir));
        self.ir.set_operand(op, position, value);
    }
}

/// Whether each element of the instruction's result comes from the same element of each operand.
fn is_elementwise(opcode: u32) -> bool {
    matches!(
        opcode,
        ConvertFToU..=FConvert
            | SNegate..=FMod
            | IsNan..=IsInf
            | LogicalEqual..=FUnordGreaterThanEqual
            | ShiftRightLogical..=Not
            | gl::Round..=gl::InverseSqrt
            | gl::FMin..=gl::FMix
            | gl::Step..=gl::Fma
            | gl::NMin..=gl::NClamp
    )
}
