//! Which loops a device can run.

use hashbrown::{HashMap, HashSet};
use tessir_dialect::gpu::AddressSpace;
use tessir_dialect::{cf, func, gpu, memref, scf, vector};
use tessir_engine::analysis::SymbolTable;
use tessir_engine::{Enum, Ir, Op, Type};

use super::{reduction, team};
use crate::scf::nests::is_bufferized;

/// The most elements of a buffer that one thread keeps to itself.
const MAX_PRIVATE_ELEMENTS: u64 = 4096;
/// A deeper chain of calls counts as recursion.
const MAX_CALL_DEPTH: usize = 64;

/// Whether a memref is in the memory of a workgroup.
pub fn is_shared(ir: &Ir, ty: Type) -> bool {
    memref::memory_space(ir, ty).is_some_and(|space| {
        space.as_i64(ir) == Some(3)
            || AddressSpace::from_attr(ir, space) == Some(AddressSpace::Workgroup)
    })
}

/// What a device is to run of some functions.
pub struct Survey {
    /// For each function, its outermost launches and eligible loops.
    found: Vec<(Op, Vec<Op>)>,
    /// The functions that those call. A kernel gets a copy of them as they are.
    callees: HashSet<Op>,
}

impl Survey {
    pub fn new(ir: &Ir, symbols: &SymbolTable, functions: &[Op]) -> Self {
        let mut judge = Judge { ir, symbols, functions: HashMap::new() };
        let found: Vec<_> = functions.iter().map(|&it| (it, judge.work_in(it))).collect();
        let mut pending: Vec<Op> = found.iter().flat_map(|it| &it.1).copied().collect();
        let mut callees = HashSet::new();
        while let Some(caller) = pending.pop() {
            let called = caller.walk(ir).filter_map(|op| judge.callee(op.cast(ir)?));
            pending.extend(called.filter(|&it| callees.insert(it)));
        }
        Self { found, callees }
    }

    /// Each function that has work for a device, with that work.
    pub fn work(self) -> impl Iterator<Item = (Op, Vec<Op>)> {
        let Self { found, callees } = self;
        found.into_iter().filter(move |it| !it.1.is_empty() && !callees.contains(&it.0))
    }
}

struct Judge<'a> {
    ir: &'a Ir,
    symbols: &'a SymbolTable,
    /// Whether a thread can call each function.
    functions: HashMap<Op, bool>,
}

impl Judge<'_> {
    fn callee(&self, call: func::Call) -> Option<Op> {
        self.symbols.get(call.callee(self.ir))
    }

    fn work_in(&mut self, function: Op) -> Vec<Op> {
        let (mut work, mut walk) = (Vec::new(), function.walk(self.ir));
        while let Some(op) = walk.next() {
            if op.is::<gpu::Launch>(self.ir) || self.is_eligible_loop(op) {
                work.push(op);
                walk.skip_regions();
            }
        }
        work
    }

    fn is_eligible_loop(&mut self, op: Op) -> bool {
        let ir = self.ir;
        let is_loop = match op.cast::<scf::Parallel>(ir) {
            Some(op) => reduction::can_share(op, ir),
            None => op.cast::<scf::Forall>(ir).is_some_and(|it| it.rank(ir) > 0),
        };
        is_loop
            && op.walk(ir).all(|inner| self.can_run(inner, Some(op), 0))
            && (!team::is_needed(op, ir) || team::Plan::new(op, ir).is_some())
    }

    /// Whether a device can run `op`, which is in the loop `outermost` or else in a callee.
    fn can_run(&mut self, op: Op, outermost: Option<Op>, depth: usize) -> bool {
        let ir = self.ir;
        if let Some(call) = op.cast(ir) {
            return self.callee(call).is_some_and(|it| self.can_call(it, depth));
        }
        if let Some(alloc) = op.cast::<memref::Allocation>(ir) {
            let ty = alloc.memref(ir).ty(ir);
            let fits = |count| is_shared(ir, ty) || count <= MAX_PRIVATE_ELEMENTS;
            return (outermost.is_some() || op.is::<memref::Alloca>(ir))
                && ty.element_count(ir).is_some_and(fits);
        }
        if let Some(dealloc) = op.cast::<memref::Dealloc>(ir) {
            let alloc = dealloc.memref(ir).defined_by::<memref::Alloc>(ir);
            return outermost.zip(alloc).is_some_and(|(outer, it)| outer.contains(ir, *it));
        }
        if op.def(ir).dialect() == "gpu" {
            return op.is::<gpu::Printf>(ir) || outermost.is_some() && team::is_collective(op, ir);
        }
        let needs_host = op.is::<vector::Print>(ir)
            || op.is::<cf::Assert>(ir)
            || op.is::<func::CallIndirect>(ir)
            || op.is::<memref::Realloc>(ir)
            || op.is::<memref::GetGlobal>(ir) && outermost.is_none()
            || op.cast(ir).is_some_and(|it| !is_bufferized(it, ir));
        !needs_host
    }

    fn can_call(&mut self, function: Op, depth: usize) -> bool {
        let ir = self.ir;
        if let Some(&answer) = self.functions.get(&function) {
            return answer;
        }
        self.functions.insert(function, false);
        let answer = depth < MAX_CALL_DEPTH
            && !function.region(ir, 0).is_empty(ir)
            && function.region(ir, 0).walk(ir).all(|op| self.can_run(op, None, depth + 1));
        self.functions.insert(function, answer);
        answer
    }
}
