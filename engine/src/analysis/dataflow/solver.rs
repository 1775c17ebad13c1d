//! Following control flow, and evaluating the ops that it comes to.

use std::cell::RefCell;
use std::collections::VecDeque;

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::cells::{CellId, Cells};
use super::{Fact, Facts, ForwardAnalysis, Solution, Taken};
use crate::analysis::symbol_graph::SymbolGraph;
use crate::interfaces::{Branch, CallLike, FunctionLike, RegionBranch};
use crate::ir::{Block, Components, Ir, Op, Region, Value, ValueRange};
use crate::ops::Flags;

/// Finds the facts about the values in `op`, and the blocks there that can run.
///
/// If `op` can use values from outside, all of the isolated op around it is solved. Calls are
/// followed if that is a symbol table. A function has one set of facts for all its calls.
pub fn solve<A: ForwardAnalysis>(ir: &Ir, op: Op, analysis: &A) -> Solution<A::Lattice> {
    let outward = std::iter::once(op).chain(op.ancestors(ir));
    let mut roots = outward.filter(|it| it.has(ir, Flags::ISOLATED) || it.parent(ir).is_none());
    let root = roots.next().expect("the outermost op has no parent");
    let mut solver = Solver {
        ir,
        analysis,
        cells: Cells::new(),
        blocks: Components::new(),
        new_blocks: Vec::new(),
        progress: Components::new(),
        stale: VecDeque::new(),
        callees: Components::new(),
        closed: Components::new(),
        returns: HashMap::new(),
        results: Vec::new(),
    };
    if root.has(ir, Flags::SYMBOL_TABLE) {
        solver.find_calls(&SymbolGraph::new(ir, root));
    }
    solver.enter_regions(root);
    solver.run();
    Solution { cells: solver.cells, blocks: solver.blocks }
}

struct Solver<'a, A: ForwardAnalysis> {
    ir: &'a Ir,
    analysis: &'a A,
    cells: Cells<A::Lattice>,
    /// The blocks that can run, and those of them that are yet to be visited.
    blocks: Components<Block, Taken>,
    new_blocks: Vec<Block>,
    /// Only the ops that have had to wait, or to be evaluated again, have an entry.
    progress: Components<Op, Progress>,
    stale: VecDeque<Op>,
    /// The function that each direct call runs, if its body is known.
    callees: Components<Op, FunctionLike>,
    /// The functions that only those calls run.
    closed: Components<Op, ()>,
    /// The cells of each callee's results.
    returns: HashMap<Op, SmallVec<[CellId; 4]>>,
    /// Scratch space for the analysis's answers.
    results: Vec<Fact<A::Lattice>>,
}

#[derive(Clone, Copy, Default)]
struct Progress {
    /// How many of the op's first operands are known to have been reached.
    reached_operands: u32,
    is_stale: bool,
}

/// Scheduling.
impl<A: ForwardAnalysis> Solver<'_, A> {
    /// New blocks come first, so that a fact that many edges raise is passed on once.
    fn run(&mut self) {
        loop {
            while let Some(block) = self.new_blocks.pop() {
                self.visit(block);
            }
            self.cells.propagate(|op| {
                let progress = self.progress.get(op).copied().unwrap_or_default();
                if !progress.is_stale {
                    self.progress.insert(op, Progress { is_stale: true, ..progress });
                    self.stale.push_back(op);
                }
            });
            let Some(op) = self.stale.pop_front() else { return };
            let progress = self.progress[op];
            self.progress.insert(op, Progress { is_stale: false, ..progress });
            self.evaluate(op, progress.reached_operands as usize);
        }
    }

    fn reach(&mut self, block: Block) {
        if !self.blocks.contains(block) {
            self.blocks.insert(block, Taken::None);
            self.new_blocks.push(block);
        }
    }

    fn enter(&mut self, region: Region) {
        if let Some(entry) = region.entry(self.ir) {
            self.reach(entry);
        }
    }

    /// Whether `op` has an operand that is not reached yet. If so it is evaluated again when that is.
    fn waits(&mut self, op: Op, reached_operands: usize) -> bool {
        let (ir, operands) = (self.ir, op.operands(self.ir));
        let is_unreached = |operand| matches!(self.cells.fact(operand), Fact::Unreached);
        let mut rest = operands.slice(reached_operands..operands.len());
        let Some(position) = rest.position(is_unreached).map(|it| it + reached_operands) else {
            return false;
        };
        // In a graph region, an op may be what its own operands wait for.
        if !op.parent_region(ir).is_some_and(|region| region.is_ordered(ir)) {
            return false;
        }
        self.progress.insert(op, Progress { reached_operands: position as u32, is_stale: false });
        self.cells.subscribe(op, op.operand(ir, position));
        true
    }

    /// Asks a question about the facts. When one that the answer rests on rises, `op` is evaluated
    /// again.
    fn ask<T>(&mut self, op: Op, question: impl FnOnce(&Facts<'_, A>) -> T) -> T {
        let (ir, analysis, read) = (self.ir, self.analysis, RefCell::default());
        let facts = Facts { ir, analysis, cells: &self.cells, read };
        let answer = question(&facts);
        for value in facts.read.into_inner() {
            self.cells.subscribe(op, value);
        }
        answer
    }
}

/// Evaluating ops.
impl<A: ForwardAnalysis> Solver<'_, A> {
    fn visit(&mut self, block: Block) {
        let ir = self.ir;
        block.ops(ir).for_each(|op| self.evaluate(op, 0));
        let is_clear = |op: Op| op.has(ir, Flags::TERMINATOR) || op.successor_count(ir) > 0;
        if !block.last_op(ir).is_some_and(is_clear)
            && let Some(parent) = block.parent_op(ir)
        {
            if parent.has(ir, Flags::FUNCTION) {
                self.give_back(parent, None);
            } else if parent.interface::<RegionBranch>(ir).is_some() {
                for region in parent.regions(ir) {
                    self.pass(None, region.arguments(ir));
                    self.enter(region);
                }
                self.pass(None, parent.results(ir));
            }
        }
    }

    fn evaluate(&mut self, op: Op, reached_operands: usize) {
        let ir = self.ir;
        if self.waits(op, reached_operands) {
            return;
        }
        if let Some(&callee) = self.callees.get(op) {
            self.call(op, callee);
        } else if op.region_count(ir) == 0 {
            self.transfer(op);
        } else if let Some(interface) = op.interface::<RegionBranch>(ir) {
            self.follow_edges(interface, op, op);
        } else if !self.closed.contains(op) {
            self.enter_regions(op);
            self.generate(op, op, op.results(ir));
        }
        if op.successor_count(ir) > 0 {
            self.branch(op);
        } else if op.has(ir, Flags::TERMINATOR) {
            self.leave(op);
        }
    }

    fn transfer(&mut self, op: Op) {
        let results = op.results(self.ir);
        if results.clone().all(|result| matches!(self.cells.fact(result), Fact::Unknown)) {
            return;
        }
        let mut answers = std::mem::take(&mut self.results);
        self.ask(op, |facts| facts.analysis.transfer(op, facts, &mut answers));
        let mut facts = answers.drain(..);
        results.for_each(|result| self.cells.raise(result, facts.next().unwrap_or(Fact::Unknown)));
        drop(facts);
        self.results = answers;
    }

    /// Raises the `values` that `op` makes in a way of its own, while `reader` is evaluated.
    fn generate(&mut self, reader: Op, op: Op, values: ValueRange<'_>) {
        for value in values {
            let fact = self.ask(reader, |facts| facts.analysis.generate(op, value, facts));
            self.cells.raise(value, fact);
        }
    }

    /// Assumes that `op` runs its regions in any way.
    fn enter_regions(&mut self, op: Op) {
        for region in op.regions(self.ir) {
            self.generate(op, op, region.arguments(self.ir));
            self.enter(region);
        }
    }

    /// Lets each of `inputs` be the matching one of `operands`, or anything if there is none.
    fn pass(&mut self, operands: Option<ValueRange<'_>>, inputs: ValueRange<'_>) {
        let mut operands = operands.into_iter().flatten();
        for input in inputs {
            let source = operands.next().map(|operand| self.cells.of(operand));
            self.cells.pass(source, input);
        }
    }

    fn branch(&mut self, op: Op) {
        let (ir, interface) = (self.ir, op.interface::<Branch>(self.ir));
        let decide = |it: &Branch| self.ask(op, |facts| facts.with_folder(|ir| (it.taken)(op, ir)));
        let only = interface.and_then(decide);
        if let Some(taken) = op.block(ir).and_then(|block| self.blocks.get_mut(block)) {
            *taken = match (*taken, only) {
                (Taken::None, Some(only)) => Taken::Only(only),
                (Taken::Only(old), Some(only)) if old == only => Taken::Only(only),
                _ => Taken::All,
            };
        }
        let mut take = |successor: Block, operands| {
            if only.is_none_or(|only| only == successor) {
                self.pass(operands, successor.arguments(ir));
                self.reach(successor);
            }
        };
        match interface {
            Some(branch) => branch.edges(op, ir).for_each(|(to, passed)| take(to, Some(passed))),
            None => op.successors(ir).for_each(|to| take(to, None)),
        }
    }

    /// Takes the edges of `op` that leave from `from`.
    fn follow_edges(&mut self, interface: &RegionBranch, op: Op, from: Op) {
        let edges: SmallVec<[_; 2]> = self.ask(from, |facts| {
            facts.with_folder(|folder| {
                let edges = (interface.edges)(op, from, folder).into_iter();
                edges.map(|it| (it.to, it.operands.to_vec(), it.inputs.positions())).collect()
            })
        });
        for (to, operands, inputs) in edges {
            let all = to.map_or(op.results(self.ir), |region| region.arguments(self.ir));
            self.generate(from, op, all.slice(0..inputs.start));
            let mut rest = all.slice(inputs.start..all.len());
            for (operand, input) in operands.into_iter().zip(&mut rest) {
                let source = self.cells.of(operand);
                self.cells.pass(Some(source), input);
            }
            self.generate(from, op, rest);
            if let Some(region) = to {
                self.enter(region);
            }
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
        } else if let Some(function) = op.enclosing::<FunctionLike>(ir) {
            // It may leave the whole function, as a return in a SPIR-V selection does.
            self.give_back(*function, None);
        }
    }
}

/// Following calls.
impl<A: ForwardAnalysis> Solver<'_, A> {
    fn find_calls(&mut self, graph: &SymbolGraph) {
        let ir = self.ir;
        let defined = |op: Op| op.cast::<FunctionLike>(ir).filter(|it| !it.is_declaration(ir));
        for member in &graph.members {
            if member.is_discardable && defined(member.op).is_some() {
                self.closed.insert(member.op, ());
            }
        }
        for reference in graph.references() {
            match defined(reference.symbol) {
                Some(callee) if reference.is_call && reference.user.region_count(ir) == 0 => {
                    self.callees.insert(reference.user, callee);
                    self.returns.entry(*callee).or_insert_with(|| {
                        let types = callee.result_types(ir);
                        types.iter().map(|_| self.cells.add(Fact::Unreached)).collect()
                    });
                }
                _ => _ = self.closed.remove(reference.symbol),
            }
        }
    }

    fn call(&mut self, op: Op, callee: FunctionLike) {
        let (ir, body) = (self.ir, callee.body(self.ir));
        self.pass(
            op.interface::<CallLike>(ir).map(|it| (it.arguments)(op, ir)),
            body.arguments(ir),
        );
        self.enter(body);
        let mut returned = self.returns[&*callee].iter().copied();
        op.results(ir).for_each(|result| self.cells.pass(returned.next(), result));
    }

    /// Lets `function` return `values`, or else anything.
    fn give_back(&mut self, function: Op, values: Option<ValueRange<'_>>) {
        let Some(results) = self.returns.get(&function) else { return };
        let mut values = values.into_iter().flatten();
        for &result in results {
            let source = values.next().map(|value: Value| self.cells.of(value));
            self.cells.link(source, result);
        }
    }
}
