//! Inlining the calls in one function, and those that come with the copies.

use tessir_engine::analysis::symbol_graph::{SymbolGraph, callee_name};
use tessir_engine::rewrite::Inlinable;
use tessir_engine::{Flags, Ir, Op};

use super::cycles::Rank;

/// How many ops of recursive functions one function takes in. Without a limit, functions that all
/// call each other would grow exponentially.
const RECURSIVE_OPS: usize = 512;

/// What is known of each function, which goes by its position in the graph.
pub struct Inliner<'a> {
    graph: &'a SymbolGraph,
    ranks: &'a [Rank],
    threshold: Option<u32>,
    /// `None` for the members that are not functions to work on.
    functions: Vec<Option<Function>>,
    /// The calls that are to be inlined into the current function, in the order of the text.
    sites: Vec<Site>,
    /// Each recursive function that is being inlined, with the entry that its call came from.
    history: Vec<(usize, Option<usize>)>,
    /// Ops that have not been searched for calls yet.
    fresh: Vec<Op>,
}

#[derive(Clone, Default)]
struct Function {
    /// Worked out when it is first needed after a change.
    body: Option<Option<Inlinable>>,
    was_inlined: bool,
    recursive_ops: usize,
}

struct Site {
    call: Op,
    callee: usize,
    body: Inlinable,
    /// The entry of the history that the call came from.
    origin: Option<usize>,
}

impl<'a> Inliner<'a> {
    pub fn new(
        graph: &'a SymbolGraph,
        ranks: &'a [Rank],
        ops: &[Op],
        threshold: Option<u32>,
    ) -> Self {
        let mut functions = vec![None; graph.members.len()];
        for member in ops.iter().filter_map(|&op| graph.position(op)) {
            functions[member] = Some(Function::default());
        }
        Self {
            graph,
            ranks,
            threshold,
            functions,
            sites: Vec::new(),
            history: Vec::new(),
            fresh: Vec::new(),
        }
    }

    pub fn is_function(&self, member: usize) -> bool {
        self.functions[member].is_some()
    }

    pub fn was_inlined(&self, member: usize) -> bool {
        self.functions[member].as_ref().is_some_and(|function| function.was_inlined)
    }

    /// Whether the dialects allow `callee` to be inlined at `call`.
    pub fn fits(&mut self, ir: &Ir, callee: usize, call: Op) -> bool {
        self.body(ir, callee).is_some_and(|body| body.fits(ir, call))
    }

    /// Forgets what is known of a function's body, and returns the function.
    pub fn will_change(&mut self, member: usize) -> Op {
        self.function(member).body = None;
        self.graph.members[member].op
    }

    fn function(&mut self, member: usize) -> &mut Function {
        self.functions[member].as_mut().expect("the member is a function")
    }

    fn body(&mut self, ir: &Ir, member: usize) -> Option<Inlinable> {
        let examine = || Inlinable::new(ir, self.graph.members[member].op.cast(ir)?);
        *self.functions[member].as_mut()?.body.get_or_insert_with(examine)
    }

    /// Inlines every call in `caller` that should be, and says whether there was one.
    pub fn inline_into(&mut self, ir: &mut Ir, caller: usize) -> bool {
        let mut walk = self.graph.members[caller].op.walk(ir);
        while let Some(op) = walk.next() {
            self.fresh.push(op);
            if op.has(ir, Flags::SYMBOL_TABLE) {
                walk.skip_regions();
            }
        }
        drop(walk);
        let mut size = self.fresh.len();
        self.history.clear();
        self.choose(ir, caller, None, &mut size);
        let has_calls = !self.sites.is_empty();
        // Going from last to first, no op is moved to a new block twice.
        while let Some(Site { call, callee, body, mut origin }) = self.sites.pop() {
            self.will_change(caller);
            body.inline(ir, call, &mut self.fresh);
            self.function(callee).was_inlined = true;
            if self.ranks[callee].is_recursive {
                self.history.push((callee, origin));
                origin = Some(self.history.len() - 1);
            }
            self.choose(ir, caller, origin, &mut size);
        }
        has_calls
    }

    /// Picks the calls to inline from the fresh ops. `size` counts the ops that `caller` will have.
    fn choose(&mut self, ir: &Ir, caller: usize, origin: Option<usize>, size: &mut usize) {
        let mut fresh = std::mem::take(&mut self.fresh);
        for call in fresh.drain(..).filter(|&op| ir.contains(op)) {
            let Some(site) = self.site(ir, caller, call, origin) else { continue };
            let (count, is_recursive) =
                (site.body.op_count(), self.ranks[site.callee].is_recursive);
            if self.threshold.is_some_and(|most| most == 0 || count * 100 / *size > most as usize)
                || is_recursive && !self.can_unroll(caller, &site)
            {
                continue;
            }
            self.function(caller).recursive_ops += if is_recursive { count } else { 0 };
            // The call and a return go.
            *size = (*size + count - 2).max(1);
            self.sites.push(site);
        }
        self.fresh = fresh;
    }

    /// What it takes to inline `call`, if it is a call and that is legal.
    fn site(&mut self, ir: &Ir, caller: usize, call: Op, origin: Option<usize>) -> Option<Site> {
        let callee =
            self.graph.resolve(ir, caller, callee_name(ir, call)?).filter(|&it| it != caller)?;
        // A name means something else in another table.
        let keeps_names = self.graph.members[callee].table == self.graph.members[caller].table
            || self.graph.targets(callee).next().is_none();
        let body = self.body(ir, callee).filter(|body| keeps_names && body.fits(ir, call))?;
        Some(Site { call, callee, body, origin })
    }

    /// Whether to inline a recursive function: not into itself or its own copy, and not if it
    /// calls itself or the caller directly.
    fn can_unroll(&mut self, caller: usize, site: &Site) -> bool {
        let room = RECURSIVE_OPS - self.function(caller).recursive_ops;
        let mut origins = std::iter::successors(site.origin, |&at| self.history[at].1);
        site.body.op_count() <= room
            && !self.graph.targets(site.callee).any(|it| it == caller || it == site.callee)
            && !origins.any(|at| self.history[at].0 == site.callee)
    }
}
