//! Inlining calls in flat functions.
//!
//! A function with several calls is *completed* first: its own calls are inlined, and it is optimized, so
//! that each copy is small. A function with one call *waits*: its body is moved to the caller as it is,
//! and the caller goes on to the calls in it. So no op is optimized or copied once for each link of a chain.

use tessir_dialect::spirv::control_flow::{Structure, has_markers, unify_exits};
use tessir_dialect::spirv::debug_info::{self, Position};
use tessir_dialect::spirv::inlining::{
    initialize_each_time, is_return, keeps_decorations, leave_loop_header,
};
use tessir_dialect::spirv::instructions::LoopHeader;
use tessir_dialect::spirv::{
    Branch, Func, FunctionCall, FunctionControl, Unreachable, Variable, opcode,
};
use tessir_engine::interfaces::FunctionLike;
use tessir_engine::{Block, Builder, InsertPoint, Ir, Mapping, Op, OpView, Region, Values};

use super::call_graph::CallGraph;
use super::target::Target;
use super::{arguments, size};

/// Copies may add this many instructions to any module, and this many more for each op that it has.
const BASE_GROWTH: usize = 100_000;
const GROWTH_PER_OP: usize = 8;

/// How deeply a copy may be nested. SPIR-V allows 1,023 levels, of which unrolling can add some.
const MAX_DEPTH: usize = 500;

/// The `OpFunction`, the first label, the return and the `OpFunctionEnd`, which a copy lacks.
const FRAME: usize = 4;

/// Which calls to inline.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Policy {
    /// Where that leaves fewer instructions.
    Shrink,
    /// All but those of functions that say `DontInline`.
    Wanted,
    /// All.
    All,
}

impl Policy {
    /// Whether the hint of `function` keeps it from being inlined.
    fn refuses(self, ir: &Ir, function: Func) -> bool {
        self != Self::All && function.function_control(ir).contains(FunctionControl::DONT_INLINE)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Waiting,
    /// Its calls are replaced with copies of it.
    Copied,
    Kept,
    /// Its body has been moved to its caller.
    Moved,
}

/// A call that is yet to be looked at.
struct Site {
    call: FunctionCall,
    position: Position,
    nesting: Nesting,
}

/// The constructs around a call.
#[derive(Clone, Copy, Default)]
struct Nesting {
    depth: usize,
    /// A continue construct cannot end the invocation, so it needs a call for that.
    is_in_continue: bool,
}

/// Inlines the calls of one module.
pub(super) struct Inliner<'a> {
    graph: &'a CallGraph,
    target: &'a Target,
    policy: Policy,
    /// What is done to a function before it is copied.
    optimize: &'a mut dyn FnMut(&mut Ir, Func),
    states: Vec<State>,
    /// For each function, whether a call of it has stayed.
    is_called: Vec<bool>,
    /// For each function that has been prepared, at most how deeply its constructs nest.
    depths: Vec<usize>,
    /// How many more instructions copies may add.
    budget: usize,
    structure: Structure,
    /// The functions that are yet to be completed, next last.
    pending: Vec<usize>,
}

impl<'a> Inliner<'a> {
    /// An inliner for the functions of `graph`.
    pub fn new(
        graph: &'a CallGraph,
        target: &'a Target,
        policy: Policy,
        optimize: &'a mut dyn FnMut(&mut Ir, Func),
    ) -> Self {
        Self {
            graph,
            target,
            policy,
            optimize,
            states: vec![State::Kept; graph.nodes.len()],
            is_called: vec![false; graph.nodes.len()],
            depths: vec![0; graph.nodes.len()],
            budget: BASE_GROWTH + GROWTH_PER_OP * graph.op_count,
            structure: Structure::default(),
            pending: Vec::new(),
        }
    }

    /// Inlines, and empties the functions that are no longer needed. Returns those that are left and have
    /// not been optimized.
    pub fn run(mut self, ir: &mut Ir) -> Vec<Func> {
        let (graph, mut unoptimized) = (self.graph, Vec::new());
        for &number in &graph.order {
            let node = &graph.nodes[number];
            if node.function.body(ir).is_empty(ir) {
                continue;
            }
            let is_candidate = !node.calls.is_empty()
                && !node.is_recursive
                && !self.policy.refuses(ir, node.function);
            if is_candidate && node.calls.len() == 1 && !node.is_root {
                self.states[number] = State::Waiting;
                continue;
            }
            self.inline_into(ir, node.function);
            if !node.is_root && !node.is_recursive && self.target.is_logical {
                arguments::pass_by_value(ir, node.function, &node.calls);
            }
            if is_candidate {
                (self.optimize)(ir, node.function);
                self.decide(ir, number);
            }
            if !is_candidate || node.is_root {
                unoptimized.push(node.function);
            }
            while let Some(number) = self.pending.pop() {
                self.inline_into(ir, graph.nodes[number].function);
                unoptimized.push(graph.nodes[number].function);
            }
        }
        for (number, node) in graph.nodes.iter().enumerate() {
            let is_replaced = self.states[number] == State::Copied && !self.is_called[number];
            if !node.can_run || is_replaced && !node.is_root {
                let blocks: Vec<Block> = node.function.body(ir).blocks(ir).collect();
                ir.erase_blocks(&blocks);
            }
        }
        unoptimized
    }

    /// Decides whether the calls of a complete function get copies of it.
    fn decide(&mut self, ir: &mut Ir, number: usize) {
        let node = &self.graph.nodes[number];
        let (size, calls) = (size::of_function(ir, node.function), node.calls.len());
        let parameters = node.function.body(ir).arguments(ir).len();
        let copies = calls * size.saturating_sub(FRAME + parameters);
        let saved = calls + if node.is_root { 0 } else { size };
        let limit = if self.policy == Policy::Shrink { 0 } else { self.budget };
        let growth = copies.saturating_sub(saved);
        if growth <= limit && self.prepare(ir, number) {
            self.budget -= growth;
            self.states[number] = State::Copied;
        }
    }

    /// Gives a function a body that can stand in any construct, and says whether it can be inlined.
    fn prepare(&mut self, ir: &mut Ir, number: usize) -> bool {
        let function = self.graph.nodes[number].function;
        let body = function.body(ir);
        let entry = body.entry(ir).expect("the function has a body");
        let is_variable = |op: &Op| {
            matches!(op.def(ir).opcode, Some(opcode::Variable | opcode::UntypedVariableKHR))
        };
        let variables = body.ops(ir).filter(is_variable).map(|op| op.cast::<Variable>(ir));
        let Some(variables) = variables.collect::<Option<Vec<_>>>() else { return false };
        let mut needs_unifying = false;
        if body.single_block(ir).is_none() {
            self.structure.read(ir, body);
            if !self.structure.is_sound() && has_markers(ir, body) {
                return false;
            }
            // Unifying can add a switch around all, and a selection after the innermost loop.
            let depths = self.structure.order().map(|block| self.structure.depth(block));
            self.depths[number] = depths.max().unwrap_or(0) + 2;
            let last = self.structure.order().next_back();
            let is_early = |block: Block| {
                block.last_op(ir).is_some_and(|op| is_return(op, ir)) && Some(block) != last
            };
            needs_unifying = body.blocks(ir).any(is_early);
        }
        needs_unifying |= terminators(ir, body).any(|op| op.is::<Unreachable>(ir));
        for &variable in variables.iter().rev() {
            initialize_each_time(ir, variable);
            ir.move_op(variable, InsertPoint::Start(entry));
        }
        if needs_unifying {
            let result = FunctionLike::wrap(*function).result_types(ir).first().copied();
            unify_exits(ir, body, result);
            // The variables stay first, now that there may be a block before theirs.
            let entry = body.entry(ir).expect("the function has a body");
            variables.iter().rev().for_each(|&it| ir.move_op(it, InsertPoint::Start(entry)));
        }
        true
    }

    fn inline_into(&mut self, ir: &mut Ir, function: Func) {
        let (body, mut sites) = (function.body(ir), Vec::new());
        self.find_sites(ir, body, Nesting::default(), &mut sites);
        // From last to first, no op is moved to a new block twice.
        while let Some(site) = sites.pop() {
            let Some(callee) = self.graph.callee(ir, site.call) else { continue };
            if self.fits(ir, &site, callee) {
                let copy = self.take_body(ir, site.call, callee);
                if self.target.has_debug_instructions {
                    debug_info::inline(ir, *site.call, Some(site.position), copy);
                }
                if self.states[callee] == State::Moved {
                    self.find_sites(ir, copy, site.nesting, &mut sites);
                }
                splice(ir, site.call, copy, body);
                continue;
            }
            self.is_called[callee] = true;
            if self.states[callee] == State::Waiting {
                self.states[callee] = State::Kept;
                self.pending.push(callee);
            }
        }
    }

    /// Adds the calls in `body`, which is in the constructs `outer`, to `sites`, in order.
    fn find_sites(&mut self, ir: &Ir, body: Region, outer: Nesting, sites: &mut Vec<Site>) {
        let mut is_read = false;
        for block in body.blocks(ir) {
            let mut position = Position::default();
            for op in block.ops(ir) {
                if let Some(call) = op.cast::<FunctionCall>(ir) {
                    let mut nesting = outer;
                    if !block.is_entry(ir) {
                        if !std::mem::replace(&mut is_read, true) {
                            self.structure.read(ir, body);
                        }
                        nesting.depth += self.structure.depth(block)
                            + usize::from(LoopHeader::of(ir, block).is_some());
                        nesting.is_in_continue |= self.structure.is_in_continue_construct(block);
                    }
                    sites.push(Site { call, position, nesting });
                } else if let Some(number) = debug_info::number(op, ir) {
                    position.advance(op, number);
                }
            }
        }
    }

    /// Whether the body of `callee` is to take the place of the call at `site`.
    fn fits(&mut self, ir: &mut Ir, site: &Site, callee: usize) -> bool {
        let (function, state) = (self.graph.nodes[callee].function, self.states[callee]);
        let ends_invocation =
            |op: Op| op.successor_count(ir) == 0 && !is_return(op, ir) && !op.is::<Unreachable>(ir);
        matches!(state, State::Waiting | State::Copied)
            && keeps_decorations(*site.call, FunctionLike::wrap(*function), ir)
            && !(site.nesting.is_in_continue
                && terminators(ir, function.body(ir)).any(ends_invocation))
            && (state == State::Copied || self.prepare(ir, callee))
            && site.nesting.depth + self.depths[callee] <= MAX_DEPTH
    }

    /// Moves or copies the body of `callee` to a new region of `call`, whose arguments it then uses.
    fn take_body(&mut self, ir: &mut Ir, call: FunctionCall, callee: usize) -> Region {
        let (body, copy) = (self.graph.nodes[callee].function.body(ir), ir.append_region(call));
        let pairs: Vec<_> = body.arguments(ir).zip(call.arguments(ir)).collect();
        if self.states[callee] == State::Copied {
            let mut mapping = Mapping::default();
            pairs
                .into_iter()
                .for_each(|(parameter, argument)| mapping.map_value(parameter, argument));
            ir.clone_blocks(body, copy, None, &mut mapping);
            return copy;
        }
        self.states[callee] = State::Moved;
        ir.move_blocks(body, copy, None);
        pairs.into_iter().for_each(|(parameter, argument)| ir.replace_uses(parameter, argument));
        ir.erase_arguments(copy.entry(ir).expect("the function has a body"), |_| true);
        copy
    }
}

fn terminators(ir: &Ir, body: Region) -> impl Iterator<Item = Op> {
    body.blocks(ir).filter_map(|block| block.last_op(ir))
}

/// Puts `copy`, whose variables come first, in the place of `call`, which is in `body`.
fn splice(ir: &mut Ir, call: FunctionCall, copy: Region, body: Region) {
    let (first, entry) = copy.entry(ir).zip(body.entry(ir)).expect("both functions have a body");
    while let Some(variable) = first.first_op(ir).filter(|op| op.is::<Variable>(ir)) {
        ir.move_op(variable, InsertPoint::Start(entry));
    }
    let returns: Vec<Op> = terminators(ir, copy).filter(|&op| is_return(op, ir)).collect();
    let results = match returns[..] {
        [only] if copy.single_block(ir).is_some() => {
            let results = only.operands(ir).to_vec();
            ir.erase_op(only);
            results
        }
        _ => {
            leave_loop_header(ir, *call);
            let tail = ir.split_block(InsertPoint::After(*call));
            for exit in returns {
                let values = exit.operands(ir).to_vec();
                Branch::build(&mut Builder::before(ir, exit), &values, tail);
                ir.erase_op(exit);
            }
            ir.move_blocks(copy, body, Some(tail));
            let results: Values = call.results(ir).to_vec();
            results.iter().map(|it| ir.add_argument(tail, it.ty(ir), it.location(ir))).collect()
        }
    };
    ir.inline_block(first, InsertPoint::Before(*call), &[]);
    ir.replace_op(call, &results);
}
