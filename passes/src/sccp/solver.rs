//! Finding the blocks that can run, and the values that are constant in them.
//!
//! The solver starts by assuming that nothing runs. A value's [`Fact`] only ever rises, and at most
//! twice; each time, the ops that relied on it are evaluated again.

use std::cell::RefCell;

use hashbrown::HashMap;
use smallvec::SmallVec;
use tessir_engine::interfaces::{Branch, CallLike, FunctionLike, RegionBranch};
use tessir_engine::{
    Attr, Block, Components, Flags, Folded, Folder, Ir, Op, OpDef, Region, Value, ValueRange,
    Values,
};

use crate::symbol_graph::SymbolGraph;

/// What is known of a value that gets computed.
#[derive(Clone, Copy)]
pub enum Fact {
    /// It is always this, which an op of this kind folded to.
    Constant(Attr, &'static OpDef),
    /// It may be anything.
    Varying,
}

/// A value without a fact is never computed.
pub type Facts = Components<Value, Fact>;

impl Fact {
    /// The fact that covers `old` and this, unless that is `old`.
    fn above(self, old: Option<Self>) -> Option<Self> {
        match (old, self) {
            (None, _) => Some(self),
            (Some(Self::Varying), _) => None,
            (Some(Self::Constant(old, _)), Self::Constant(new, _)) if old == new => None,
            _ => Some(Self::Varying),
        }
    }
}

/// What a function's callers need to know.
#[derive(Default)]
struct Returns {
    /// One for each result.
    facts: SmallVec<[Option<Fact>; 1]>,
    /// The calls that have been reached.
    callers: Vec<Op>,
}

struct Solver<'a> {
    ir: &'a Ir,
    facts: Facts,
    /// The blocks that can run, and those of them that are yet to be visited.
    reached: Components<Block, ()>,
    new_blocks: Vec<Block>,
    /// For each op that has been evaluated, whether it is in `stale`.
    is_stale: Components<Op, bool>,
    stale: Vec<Op>,
    /// The ops that rely on a value that is not their operand.
    watchers: HashMap<Value, Vec<Op>>,
    /// The function that each direct call runs, if its body is known.
    callees: Components<Op, FunctionLike>,
    /// The functions that only those calls run.
    closed: Components<Op, ()>,
    returns: HashMap<Op, Returns>,
}

/// The facts about the values in `root`.
pub fn solve(ir: &Ir, root: Op) -> Facts {
    let mut solver = Solver {
        ir,
        facts: Facts::new(),
        reached: Components::new(),
        new_blocks: Vec::new(),
        is_stale: Components::new(),
        stale: Vec::new(),
        watchers: HashMap::new(),
        callees: Components::new(),
        closed: Components::new(),
        returns: HashMap::new(),
    };
    if root.has(ir, Flags::SYMBOL_TABLE) {
        solver.find_calls(&SymbolGraph::new(ir, root));
    }
    root.regions(ir).for_each(|region| solver.enter_unknown(region));
    loop {
        if let Some(block) = solver.new_blocks.pop() {
            solver.visit(block);
        } else if let Some(op) = solver.stale.pop() {
            solver.evaluate(op);
        } else {
            return solver.facts;
        }
    }
}

/// Keeping facts.
impl Solver<'_> {
    fn fact(&self, value: Value) -> Option<Fact> {
        self.facts.get(value).copied()
    }

    fn raise(&mut self, value: Value, fact: Option<Fact>) {
        let Some(fact) = fact.and_then(|fact| fact.above(self.fact(value))) else { return };
        self.facts.insert(value, fact);
        value.users(self.ir).for_each(|user| self.invalidate(user));
        if !self.watchers.is_empty() {
            self.watchers.remove(&value).into_iter().flatten().for_each(|op| self.invalidate(op));
        }
    }

    fn vary(&mut self, values: impl Iterator<Item = Value>) {
        values.for_each(|value| self.raise(value, Some(Fact::Varying)));
    }

    /// Lets each of `inputs` be the matching one of `operands`, or anything if there is none.
    fn pass(
        &mut self,
        mut operands: impl Iterator<Item = Value>,
        inputs: impl Iterator<Item = Value>,
    ) {
        for input in inputs {
            self.raise(input, operands.next().map_or(Some(Fact::Varying), |it| self.fact(it)));
        }
    }

    fn invalidate(&mut self, op: Op) {
        if let Some(is_stale @ false) = self.is_stale.get_mut(op) {
            *is_stale = true;
            self.stale.push(op);
        }
    }

    /// Has `op` evaluated again when the fact about `value` rises.
    fn watch(&mut self, op: Op, value: Value) {
        if !op.operands(self.ir).any(|operand| operand == value) {
            self.watchers.entry(value).or_default().push(op);
        }
    }

    /// Asks a question about `op` of a folder that believes the facts so far.
    fn ask<T>(&mut self, op: Op, question: impl FnOnce(&Folder<'_>) -> T) -> T {
        let assumed = RefCell::new(Values::new());
        let constant = |value: Value| {
            value.constant(self.ir).or_else(|| {
                let Fact::Constant(attr, _) = self.fact(value)? else { return None };
                assumed.borrow_mut().push(value);
                Some(attr)
            })
        };
        let answer = question(&Folder::assuming(self.ir, &constant));
        assumed.into_inner().into_iter().for_each(|value| self.watch(op, value));
        answer
    }

    fn reach(&mut self, block: Block) {
        if self.reached.insert(block, ()).is_none() {
            self.new_blocks.push(block);
        }
    }

    /// Runs `region` with any arguments.
    fn enter_unknown(&mut self, region: Region) {
        self.vary(region.arguments(self.ir));
        region.entry(self.ir).into_iter().for_each(|entry| self.reach(entry));
    }

    /// Assumes the worst of `op`: that it runs its regions in any way, and gives any results.
    fn give_up(&mut self, op: Op) {
        op.regions(self.ir).for_each(|region| self.enter_unknown(region));
        self.vary(op.results(self.ir));
    }
}

/// Evaluating ops.
impl Solver<'_> {
    fn visit(&mut self, block: Block) {
        let ir = self.ir;
        block.ops(ir).for_each(|op| self.evaluate(op));
        let is_clear = |op: Op| op.has(ir, Flags::TERMINATOR) || op.successor_count(ir) > 0;
        if let Some(parent) =
            block.parent_op(ir).filter(|_| !block.last_op(ir).is_some_and(is_clear))
        {
            if parent.has(ir, Flags::FUNCTION) {
                self.give_back(parent, None);
            } else if parent.interface::<RegionBranch>(ir).is_some() {
                self.give_up(parent);
            }
        }
    }

    fn evaluate(&mut self, op: Op) {
        let ir = self.ir;
        let is_new = self.is_stale.insert(op, false).is_none();
        if let Some(callee) = self.callees.get(op).filter(|_| is_new) {
            self.returns.entry(**callee).or_default().callers.push(op);
        }
        // In a graph region, an op may be what its own operands wait for.
        if !op.operands(ir).all(|operand| self.facts.contains(operand))
            && op.parent_region(ir).is_some_and(|region| region.is_ordered(ir))
        {
            return;
        }
        if let Some(&callee) = self.callees.get(op) {
            self.call(op, callee);
        } else if op.region_count(ir) == 0 {
            self.fold(op);
        } else if let Some(interface) = op.interface::<RegionBranch>(ir) {
            self.follow_edges(interface, op, op);
        } else if !self.closed.contains(op) {
            self.give_up(op);
        }
        if op.successor_count(ir) > 0 {
            self.branch(op);
        } else if op.has(ir, Flags::TERMINATOR) {
            self.leave(op);
        }
    }

    fn fold(&mut self, op: Op) {
        let results = op.results(self.ir);
        if results.clone().all(|result| matches!(self.fact(result), Some(Fact::Varying))) {
            return;
        }
        let Some(folded) = self.ask(op, |folder| folder.fold(op)) else {
            return self.vary(results);
        };
        for (result, folded) in results.zip(folded.each()) {
            let fact = match *folded {
                Folded::Constant(attr) => Some(Fact::Constant(attr, op.def(self.ir))),
                Folded::Value(value) if value != result => {
                    self.watch(op, value);
                    self.fact(value)
                }
                _ => Some(Fact::Varying),
            };
            self.raise(result, fact);
        }
    }

    fn branch(&mut self, op: Op) {
        let (ir, interface) = (self.ir, op.interface::<Branch>(self.ir));
        let taken = interface.and_then(|it| self.ask(op, |folder| (it.taken)(op, folder)));
        for (position, successor) in op.successors(ir).enumerate() {
            if taken.is_none_or(|taken| taken == successor) {
                let operands = interface.map(|it| it.operands(op, ir, position));
                self.pass(operands.into_iter().flatten(), successor.arguments(ir));
                self.reach(successor);
            }
        }
    }

    /// Takes the edges of `op` that leave from `from`.
    fn follow_edges(&mut self, interface: &RegionBranch, op: Op, from: Op) {
        let ir = self.ir;
        let edges: SmallVec<[_; 2]> = self.ask(from, |folder| {
            let edges = (interface.edges)(op, from, folder).into_iter();
            edges.map(|it| (it.to, it.operands.to_vec(), it.inputs.positions())).collect()
        });
        for (to, operands, inputs) in edges {
            let all = to.map_or(op.results(ir), |region| region.arguments(ir));
            self.vary(all.slice(0..inputs.start));
            self.pass(operands.into_iter(), all.slice(inputs.start..all.len()));
            to.and_then(|region| region.entry(ir)).into_iter().for_each(|entry| self.reach(entry));
        }
    }

    /// Evaluates a terminator that has no successors.
    fn leave(&mut self, op: Op) {
        let ir = self.ir;
        let Some(parent) = op.parent(ir) else { return };
        if parent.has(ir, Flags::FUNCTION) {
            self.give_back(parent, op.has(ir, Flags::RETURN_LIKE).then(|| op.operands(ir)));
        } else if let Some(interface) = parent.interface::<RegionBranch>(ir) {
            self.follow_edges(interface, parent, op);
        } else {
            // It may leave the whole function, as a return in a SPIR-V selection does.
            let function = op.enclosing::<FunctionLike>(ir);
            function.into_iter().for_each(|function| self.give_back(*function, None));
        }
    }
}

/// Following calls.
impl Solver<'_> {
    fn find_calls(&mut self, graph: &SymbolGraph) {
        let ir = self.ir;
        let defined = |op: Op| op.cast::<FunctionLike>(ir).filter(|it| !it.is_declaration(ir));
        for member in
            graph.members.iter().filter(|it| it.is_discardable && defined(it.op).is_some())
        {
            self.closed.insert(member.op, ());
        }
        for reference in graph.references() {
            match defined(reference.symbol) {
                Some(callee) if reference.is_call && reference.user.region_count(ir) == 0 => {
                    self.callees.insert(reference.user, callee);
                }
                _ => _ = self.closed.remove(reference.symbol),
            }
        }
    }

    fn call(&mut self, op: Op, callee: FunctionLike) {
        let (ir, body) = (self.ir, callee.body(self.ir));
        let arguments = op.interface::<CallLike>(ir).map(|it| (it.arguments)(op, ir));
        self.pass(arguments.into_iter().flatten(), body.arguments(ir));
        body.entry(ir).into_iter().for_each(|entry| self.reach(entry));
        let returned = self.returns[&*callee].facts.clone();
        op.results(ir).zip(returned).for_each(|(result, fact)| self.raise(result, fact));
    }

    /// Lets `function` return `values`, or else anything.
    fn give_back(&mut self, function: Op, values: Option<ValueRange<'_>>) {
        let count =
            function.cast::<FunctionLike>(self.ir).map_or(0, |it| it.result_types(self.ir).len());
        let mut returns = std::mem::take(self.returns.entry(function).or_default());
        returns.facts.resize(count, None);
        let (mut values, mut has_risen) = (values.into_iter().flatten(), false);
        for old in &mut returns.facts {
            let fact = values.next().map_or(Some(Fact::Varying), |value| self.fact(value));
            if let Some(new) = fact.and_then(|fact| fact.above(*old)) {
                (*old, has_risen) = (Some(new), true);
            }
        }
        if has_risen {
            returns.callers.iter().for_each(|&call| self.invalidate(call));
        }
        self.returns.insert(function, returns);
    }
}
