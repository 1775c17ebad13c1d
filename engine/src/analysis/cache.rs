//! Computing analyses on demand, and keeping them for as long as they are right.

use std::any::{Any, TypeId, type_name};
use std::rc::Rc;

use super::{
    Cfg, ControlDependence, DomTree, Dominance, Frontiers, LoopForest, PostDomTree, SymbolTable,
};
use crate::ir::{Ir, Op};

/// Facts about an op that are computed on demand, and shared until the op changes.
///
/// Implement [`new`](Self::new), or [`compute`](Self::compute) to build on other analyses.
pub trait Analysis: Any + Send + Sized {
    /// Whether it looks at the IR itself. If it only looks at other analyses, it is
    /// [preserved](Analyses::preserve) whenever they are.
    const READS_IR: bool = true;

    /// Analyses `op`.
    fn new(ir: &Ir, op: Op) -> Self {
        Self::compute(ir, op, &mut Analyses::new(op))
    }

    /// Analyses `op`, and may ask for its other `analyses`. It then expires when any of those does.
    fn compute(ir: &Ir, op: Op, analyses: &mut Analyses) -> Self {
        let is_asked_for = !analyses.computing.is_empty();
        assert!(is_asked_for, "`{}` must implement `new` or `compute`", type_name::<Self>());
        Self::new(ir, op)
    }
}

/// The analyses of one op. A pass reaches them through its [`PassContext`](crate::PassContext).
///
/// ```
/// use tessir_engine::analysis::{Analyses, Cfg, DomTree};
/// use tessir_engine::{Attr, Context, Module};
///
/// let mut module = Module::new(&Context::new());
/// let root = module.root();
/// let mut analyses = Analyses::new(root);
/// let tree = analyses.get::<DomTree>(&module);
/// module.set_attr(root, "my.mark", Attr::UNIT);
/// analyses.preserve::<Cfg>(&module);
/// assert!(std::rc::Rc::ptr_eq(&tree, &analyses.get::<DomTree>(&module)));
/// ```
pub struct Analyses {
    op: Op,
    /// Each comes after those that it was computed from.
    entries: Vec<Entry>,
    /// The analyses that are being computed, each for the one before it.
    computing: Vec<Origin>,
}

struct Entry {
    analysis: Rc<dyn Any>,
    origin: Origin,
    /// The IR's change count at which it was last right, unless it does not read the IR.
    right_at: Option<u64>,
}

/// An analysis's type, and the types of those that it has asked for.
struct Origin {
    id: TypeId,
    name: &'static str,
    inputs: Vec<TypeId>,
}

impl Analyses {
    /// No analyses of `op` yet.
    pub fn new(op: Op) -> Self {
        Self { op, entries: Vec::new(), computing: Vec::new() }
    }

    /// The analysis, computed again only if it has expired. The handle borrows nothing, so several
    /// can be held while the IR changes. It goes on describing the IR as it was.
    ///
    /// # Panics
    ///
    /// If the analysis needs itself, directly or through others.
    pub fn get<A: Analysis>(&mut self, ir: &Ir) -> Rc<A> {
        let position = self.provide::<A>(ir);
        self.entries[position].analysis.clone().downcast().expect("the analysis has this type")
    }

    /// The analysis, to change. If a handle to it is still held, this is a new one.
    pub fn get_mut<A: Analysis>(&mut self, ir: &Ir) -> &mut A {
        self.forget(|entry| entry.analysis.is::<A>() && Rc::strong_count(&entry.analysis) > 1);
        // Nothing else tells an analysis that does not read the IR that its input has been updated.
        let id = TypeId::of::<A>();
        self.forget(|entry| entry.right_at.is_none() && entry.origin.inputs.contains(&id));
        let position = self.provide::<A>(ir);
        let analysis = Rc::get_mut(&mut self.entries[position].analysis);
        analysis.and_then(<dyn Any>::downcast_mut).expect("the analysis is not shared")
    }

    /// Says that the changes to the IR since the analysis was computed have left it right. It still
    /// expires unless the analyses that it was computed from are preserved too.
    pub fn preserve<A: Analysis>(&mut self, ir: &Ir) {
        if let Some(position) = self.position(TypeId::of::<A>())
            && let Some(count) = &mut self.entries[position].right_at
        {
            *count = ir.change_count();
        }
    }

    /// Drops what has expired, so that it can no longer be preserved.
    #[inline]
    pub fn drop_expired(&mut self, ir: &Ir) {
        if !self.entries.is_empty() {
            self.forget(|entry| entry.has_expired(ir));
        }
    }

    /// The position of an entry for `A` that is right.
    fn provide<A: Analysis>(&mut self, ir: &Ir) -> usize {
        let (id, name) = (TypeId::of::<A>(), type_name::<A>());
        if let Some(first) = self.computing.iter().position(|origin| origin.id == id) {
            let cycle: Vec<_> = self.computing[first..].iter().map(|origin| origin.name).collect();
            panic!("analyses need each other in a cycle: {} -> {name}", cycle.join(" -> "));
        }
        if let Some(asker) = self.computing.last_mut().filter(|it| !it.inputs.contains(&id)) {
            asker.inputs.push(id);
        }
        if let Some(position) = self.position(id).filter(|_| self.is_right(ir, id)) {
            return position;
        }
        self.forget(|entry| entry.origin.id == id);
        self.computing.push(Origin { id, name, inputs: Vec::new() });
        let analysis = Rc::new(A::compute(ir, self.op, self));
        let origin = self.computing.pop().expect("it was being computed");
        let right_at = A::READS_IR.then(|| ir.change_count());
        self.entries.push(Entry { analysis, origin, right_at });
        self.entries.len() - 1
    }

    fn position(&self, id: TypeId) -> Option<usize> {
        self.entries.iter().position(|entry| entry.origin.id == id)
    }

    fn is_right(&self, ir: &Ir, id: TypeId) -> bool {
        self.position(id).map(|position| &self.entries[position]).is_some_and(|entry| {
            !entry.has_expired(ir) && entry.origin.inputs.iter().all(|&it| self.is_right(ir, it))
        })
    }

    /// Drops the entries that are `picked`, and all that were computed from them.
    fn forget(&mut self, picked: impl Fn(&Entry) -> bool) {
        let mut gone = Vec::new();
        self.entries.retain(|entry| {
            let goes = picked(entry) || entry.origin.inputs.iter().any(|it| gone.contains(it));
            if goes {
                gone.push(entry.origin.id);
            }
            !goes
        });
    }
}

impl Entry {
    fn has_expired(&self, ir: &Ir) -> bool {
        self.right_at.is_some_and(|count| count != ir.change_count())
    }
}

impl Analysis for Dominance {
    fn new(_: &Ir, _: Op) -> Self {
        Self::default()
    }
}

impl Analysis for SymbolTable {
    fn new(ir: &Ir, op: Op) -> Self {
        Self::new(ir, op)
    }
}

/// The graph of the op's first region, which is a function's body.
impl Analysis for Cfg {
    fn new(ir: &Ir, op: Op) -> Self {
        let entry = op.regions(ir).next().and_then(|body| body.entry(ir));
        Self::search(entry, |block| block.successors(ir))
    }
}

macro_rules! derived {
    ($($analysis:ident of $input:ident),*) => {$(
        impl Analysis for $analysis {
            const READS_IR: bool = false;

            fn compute(ir: &Ir, _: Op, analyses: &mut Analyses) -> Self {
                Self::of(&analyses.get::<$input>(ir))
            }
        }
    )*};
}

derived!(
    DomTree of Cfg,
    Frontiers of DomTree,
    LoopForest of Cfg,
    PostDomTree of Cfg,
    ControlDependence of PostDomTree
);
