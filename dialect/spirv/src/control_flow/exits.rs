//! Leaving a function in one place, outside all of its constructs.
//!
//! The body becomes the one case of a switch, and a return becomes a break. A break leaves only one
//! loop or switch, so each of those that a return is in gets a *gate*: a new merge block that is told
//! whether the function has returned, and if so returns again. A return adds an edge that some
//! definitions do not dominate, so the gate also passes on the values that are used after it.

use hashbrown::HashMap;
use tessir_engine::analysis::Cfg;
use tessir_engine::rewrite::{edit_branches, erase_unreachable_blocks};
use tessir_engine::{
    Attr, Block, Builder, Effects, InsertPoint, Ir, Location, Op, Region, Type, Value, Values,
};

use super::blocks::copy_arguments;
use super::escapes::{Interior, is_declaration};
use super::{BlockGraph, Nesting, Rules, after_markers};
use crate::inlining::is_return;
use crate::instructions::{MergeBlock, SelectionHeader};
use crate::types::{CompositeType, is_scalar};
use crate::{
    Branch, BranchConditional, Constant, Return, ReturnValue, SelectionControl, Switch, Undef,
    Unreachable, opcode,
};

/// Changes `body`, which is flat and returns a `result`, so that its only exit is a return outside
/// all constructs. It can then stand in any construct. Its variables must be in its first block.
///
/// An `Unreachable` counts as a return of any value. What ends the invocation, as `Kill` does, stays,
/// and so does a body without structure.
pub fn unify_exits(ir: &mut Ir, body: Region, result: Option<Type>) {
    erase_unreachable_blocks(ir, body);
    let (mut graph, mut nesting) = (BlockGraph::default(), Nesting::default());
    graph.read(ir, body);
    if graph.graph.len() > graph.blocks.len()
        || nesting.analyse(&graph.graph, Rules::Shader).is_err()
    {
        return;
    }
    let order = graph.graph.order().to_vec();
    order[1..].iter().for_each(|&number| ir.move_block(graph.blocks[number], body, None));
    let cfg = Cfg::new(ir, body);
    let mut it = Unifier { graph, result, exits: HashMap::new() };

    let mut needs_switch = false;
    for &number in &order {
        let block = it.graph.blocks[number];
        let is_exit = |&op: &Op| is_return(op, ir) || op.is::<Unreachable>(ir);
        let Some(exit) = block.last_op(ir).filter(is_exit) else { continue };
        // A loop's header is the one block whose terminator is in a construct that it is not in.
        let own = it.graph.graph.construct(number).map(|it| it.merge);
        match own.or(nesting.break_target(number)) {
            // An edge that nothing leads to changes no dominance, and so needs no gate.
            Some(merge) if !cfg.is_reachable(block) => {
                break_with(ir, exit, it.graph.blocks[merge], &[])
            }
            target => {
                needs_switch |=
                    own.is_some() || nesting.is_nested(number) || exit.is::<Unreachable>(ir);
                it.exits.entry(target).or_default().push(exit);
            }
        }
    }
    if !needs_switch {
        return;
    }
    for &header in order.iter().rev() {
        if let Some(construct) = it.graph.graph.construct(header)
            && let Some(exits) = it.exits.remove(&Some(construct.merge))
        {
            let is_reached = cfg.is_reachable(it.graph.blocks[construct.merge]);
            let exit = it.add_gate(ir, header, construct.merge, &exits, is_reached);
            it.exits.entry(nesting.break_target(construct.merge)).or_default().push(exit);
        }
    }
    it.wrap(ir, body);
    erase_unreachable_blocks(ir, body);
}

struct Unifier {
    graph: BlockGraph,
    result: Option<Type>,
    /// The exits that are to become breaks, by the merge block of the loop or switch around them.
    exits: HashMap<Option<usize>, Vec<Op>>,
}

/// Whether `op` is made again after a gate, since no phi can have its result.
fn is_redone(op: Op, ir: &Ir) -> bool {
    let is_data = |ty| is_scalar(ty, ir) || CompositeType::of(ir, ty).is_some();
    let is_repeatable = op.def(ir).opcode == Some(opcode::SampledImage)
        || op.effects(ir) == Effects::NONE && !op.is_convergent(ir);
    is_declaration(op, ir) || is_repeatable && !op.results(ir).types().all(is_data)
}

fn undefined(b: &mut Builder<'_>, ty: Type) -> Value {
    Undef::build(b, ty).value(b)
}

fn constant(b: &mut Builder<'_>, ty: Type, value: Attr) -> Value {
    Constant::build(b, ty, value).result(b, 0)
}

/// Replaces `exit` with a branch to `target`, whose first arguments are undefined and whose last
/// ones are `known`.
fn break_with(ir: &mut Ir, exit: Op, target: Block, known: &[Value]) {
    let types: Vec<Type> = target.arguments(ir).types().collect();
    let b = &mut Builder::before(ir, exit);
    let unknown = &types[..types.len() - known.len()];
    let mut arguments: Values = unknown.iter().map(|&ty| undefined(b, ty)).collect();
    arguments.extend_from_slice(known);
    Branch::build(b, &arguments, target);
    ir.erase_op(exit);
}

/// Makes the op that returns `value`, or nothing.
pub(crate) fn build_return(b: &mut Builder<'_>, value: Option<Value>) -> Op {
    match value {
        Some(value) => *ReturnValue::build(b, value),
        None => *Return::build(b),
    }
}

impl Unifier {
    /// What `exit` returns.
    fn returned(&self, ir: &mut Ir, exit: Op) -> Option<Value> {
        let (ty, given) = (self.result?, exit.operands(ir).next());
        Some(given.unwrap_or_else(|| undefined(&mut Builder::before(ir, exit), ty)))
    }

    /// A new block before the block `number`, which counts as part of it.
    fn add_block(&mut self, ir: &mut Ir, number: usize) -> Block {
        let next = self.graph.blocks[number];
        let block = ir.insert_block(next.parent(ir).expect("the block is in a region"), Some(next));
        self.graph.numbers.insert(block, number);
        block
    }

    /// Turns `exits` into breaks from the construct of `header`, and returns the exit after it.
    /// `is_reached` says whether control gets to the merge block without them.
    fn add_gate(
        &mut self,
        ir: &mut Ir,
        header: usize,
        merge: usize,
        exits: &[Op],
        is_reached: bool,
    ) -> Op {
        let (gate, next) = (self.add_block(ir, merge), self.graph.blocks[merge]);
        self.graph.redirect_entries(ir, merge, next, gate);
        let passed_on = copy_arguments(ir, next, gate);
        let mut carried =
            if is_reached { self.carry(ir, header, merge, gate) } else { Values::new() };

        // The last arguments are the result, and whether the function has returned.
        let result = self.result.map(|ty| ir.add_argument(gate, ty, Location::UNKNOWN));
        let has_returned = ir.add_argument(gate, Type::I1, Location::UNKNOWN);
        let b = &mut Builder::new(ir, InsertPoint::Start(self.graph.blocks[0]));
        let (yes, no) = (constant(b, Type::I1, Attr::TRUE), constant(b, Type::I1, Attr::FALSE));
        carried.extend(self.result.map(|ty| undefined(b, ty)).into_iter().chain([no]));
        edit_branches(ir, &[gate], |_, target, values| {
            if target == gate {
                values.extend_from_slice(&carried);
            }
        });
        for &exit in exits {
            let known: Values = self.returned(ir, exit).into_iter().chain([yes]).collect();
            break_with(ir, exit, gate, &known);
        }

        let token = self.graph.headers[header].expect("the block is a header").result(ir, 0);
        let marker = token.users(ir).find(|it| it.is::<MergeBlock>(ir));
        ir.move_op(marker.expect("the construct has a merge block"), InsertPoint::End(gate));
        if !is_reached {
            return build_return(&mut Builder::new(ir, InsertPoint::End(gate)), result);
        }
        let leave = self.add_block(ir, merge);
        let b = &mut Builder::new(ir, InsertPoint::End(gate));
        let choice = SelectionHeader::build(b, SelectionControl::NONE).construct(b);
        BranchConditional::build(b, has_returned, &[], &passed_on, leave, next);
        MergeBlock::build(&mut b.at(InsertPoint::Start(next)), choice);
        build_return(&mut b.at(InsertPoint::End(leave)), result)
    }

    /// Gives `gate` an argument for each value that is used after its construct, and returns those.
    fn carry(&self, ir: &mut Ir, header: usize, merge: usize, gate: Block) -> Values {
        let interior = Interior { graph: &self.graph, header, merge };
        // What the header defines dominates every return.
        let blocks = std::iter::successors(gate.previous(ir), |block| block.previous(ir));
        let blocks: Vec<Block> = blocks.take_while(|&it| it != self.graph.blocks[header]).collect();
        let after = after_markers(ir, self.graph.blocks[merge]);
        let escaping = interior.escaping(ir, &blocks, after, is_redone);
        for &value in &escaping {
            let argument = ir.add_argument(gate, value.ty(ir), value.location(ir));
            interior.replace_outside(ir, value, argument);
        }
        escaping
    }

    /// Makes `body` the one case of a switch, which the exits that are left break from.
    fn wrap(&self, ir: &mut Ir, body: Region) {
        let first = self.graph.blocks[0];
        let (entry, end) = (ir.insert_block(body, body.entry(ir)), ir.append_block(body));
        for (position, moved) in copy_arguments(ir, first, entry).into_iter().enumerate() {
            ir.replace_uses(first.argument(ir, position), moved);
        }
        ir.erase_arguments(first, |_| true);
        let result = self.result.map(|ty| ir.add_argument(end, ty, Location::UNKNOWN));
        for &exit in self.exits.get(&None).into_iter().flatten() {
            let returned = self.returned(ir, exit);
            break_with(ir, exit, end, returned.as_slice());
        }
        let b = &mut Builder::new(ir, InsertPoint::End(entry));
        let zero = Attr::int(b, Type::I32, 0);
        let zero = constant(b, Type::I32, zero);
        let token = SelectionHeader::build(b, SelectionControl::NONE).construct(b);
        Switch::with_cases(b, zero, (first, &[]), &[]);
        b.point = InsertPoint::End(end);
        MergeBlock::build(b, token);
        build_return(b, result);
    }
}
