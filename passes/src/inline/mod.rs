//! `inline`: replaces calls with the bodies of their callees.
//!
//! Functions are taken level by level from the leaves of the call graph, so that a callee is
//! complete and simplified before it is copied. The functions of one level are simplified in
//! parallel. On a long chain of calls that order would copy each op once for every link, so a
//! private function high in the graph that has one call *waits*: its caller takes its body as it is,
//! and then goes on to the calls in the copy.

mod calls;
pub(crate) mod cycles;

use tessir_engine::analysis::symbol_graph::{Member, SymbolGraph};
use tessir_engine::interfaces::FunctionLike;
use tessir_engine::{
    Ir, Op, Pass, PassContext, PassDef, PassOption, PassOptions, Pipeline, Result,
};

use crate::symbols::require_table;
use calls::Inliner;

/// The highest level at which no function waits for its caller.
const EAGER_LEVELS: usize = 4;

/// Inlines calls, simplifies the functions, and erases the private ones that are no longer used.
pub static INLINE: PassDef = PassDef {
    title: "Inliner",
    options: &[
        PassOption {
            name: "default-pipeline",
            default: "canonicalize",
            summary: "The passes that simplify a function before and after inlining into it",
        },
        PassOption {
            name: "inlining-threshold",
            default: "4294967295",
            summary: "The most ops that a callee can have, as a percentage of its caller's",
        },
        PassOption {
            name: "max-iterations",
            default: "4",
            summary: "How often at most a function is simplified and then inlined into",
        },
        PassOption {
            name: "op-pipelines",
            default: "",
            summary: "Pipelines for some kinds of function, such as func.func(cse)",
        },
    ],
    ..PassDef::new("inline", "Inline function calls", create)
};

struct Inline {
    /// Those for one kind of function, and last the one for any.
    pipelines: Vec<Pipeline>,
    max_iterations: u32,
    threshold: Option<u32>,
}

fn create(options: &PassOptions) -> Result<Box<dyn Pass>> {
    let registry = options.registry().cloned().unwrap_or_else(crate::registry);
    let own = options.list("op-pipelines").into_iter().map(|it| Pipeline::parse(&registry, it));
    let (mut pipelines, mut default) = (own.collect::<Result<Vec<_>>>()?, Pipeline::new("any"));
    default.add_steps(&registry, options.text("default-pipeline"))?;
    pipelines.push(default);
    Ok(Box::new(Inline {
        pipelines,
        max_iterations: options.get("max-iterations")?,
        threshold: Some(options.get("inlining-threshold")?).filter(|&it| it != u32::MAX),
    }))
}

impl Pass for Inline {
    fn run(&mut self, root: Op, ir: &mut Ir, cx: &mut PassContext<'_>) -> Result {
        require_table(ir, root, "the inliner")?;
        let functions = outermost_functions(ir, root);
        self.simplify(ir, cx, &functions)?;

        let mut graph = SymbolGraph::new(ir, root);
        let before = ir.change_count();
        self.inline_all(ir, cx, &graph, &functions)?;
        if ir.change_count() != before {
            graph = SymbolGraph::new(ir, root);
        }
        let is_live = graph.liveness(|member| is_definition(ir, member));
        graph.erase_dead(ir, &is_live);
        Ok(())
    }
}

fn is_definition(ir: &Ir, member: &Member) -> bool {
    member.op.cast::<FunctionLike>(ir).is_some_and(|function| !function.is_declaration(ir))
}

/// The functions that have a body and are in no other function, so that no pipeline erases them.
fn outermost_functions(ir: &Ir, root: Op) -> Vec<Op> {
    let (mut walk, mut functions) = (root.walk(ir), Vec::new());
    while let Some(op) = walk.next() {
        if let Some(function) = op.cast::<FunctionLike>(ir) {
            functions.extend((!function.is_declaration(ir)).then_some(op));
            walk.skip_regions();
        }
    }
    functions
}

impl Inline {
    fn inline_all(
        &self,
        ir: &mut Ir,
        cx: &mut PassContext<'_>,
        graph: &SymbolGraph,
        functions: &[Op],
    ) -> Result {
        let (ranks, mut order) = cycles::rank(ir, graph);
        let is_live = graph.liveness(|member| is_definition(ir, member));
        let mut inliner = Inliner::new(graph, &ranks, functions, self.threshold);
        order.retain(|&it| {
            is_live[it] && inliner.is_function(it) && graph.targets(it).next().is_some()
        });
        order.sort_by_key(|&member| ranks[member].level);

        let only_calls = only_calls(graph);
        let (waiting, eager): (Vec<usize>, Vec<usize>) = order.into_iter().partition(|&member| {
            ranks[member].level > EAGER_LEVELS
                && !ranks[member].is_recursive
                && only_calls[member].is_some_and(|call| inliner.fits(ir, member, call))
        });
        for level in eager.chunk_by(|&a, &b| ranks[a].level == ranks[b].level) {
            self.complete(ir, cx, &mut inliner, level.to_vec())?;
        }
        for member in waiting.into_iter().rev() {
            if !inliner.was_inlined(member) {
                self.complete(ir, cx, &mut inliner, vec![member])?;
            }
        }
        Ok(())
    }

    /// Inlines into `members` and simplifies them, which can bring new calls to light, in turns.
    fn complete(
        &self,
        ir: &mut Ir,
        cx: &mut PassContext<'_>,
        inliner: &mut Inliner<'_>,
        mut members: Vec<usize>,
    ) -> Result {
        for iteration in 1.. {
            members.retain(|&member| inliner.inline_into(ir, member));
            if members.is_empty() || iteration >= self.max_iterations {
                break;
            }
            let changed: Vec<Op> =
                members.iter().map(|&member| inliner.will_change(member)).collect();
            self.simplify(ir, cx, &changed)?;
        }
        Ok(())
    }

    fn simplify(&self, ir: &mut Ir, cx: &mut PassContext<'_>, functions: &[Op]) -> Result {
        let place = |op: &Op| {
            let own = self.pipelines.iter().position(|it| it.anchor() == op.def(ir).name);
            (own.unwrap_or(self.pipelines.len() - 1), op.parent(ir))
        };
        let groups: Vec<_> = functions
            .chunk_by(|a, b| place(a) == place(b))
            .map(|ops| (place(&ops[0]), ops))
            .collect();
        for ((pipeline, parent), ops) in groups {
            if let Some(parent) = parent.filter(|_| !self.pipelines[pipeline].is_empty()) {
                cx.run_on_each(ir, parent, ops, &self.pipelines[pipeline])?;
            }
        }
        Ok(())
    }
}

/// For each member, the call that is the only way to reach it, if there is such a call.
fn only_calls(graph: &SymbolGraph) -> Vec<Option<Op>> {
    let mut is_unreached: Vec<bool> = graph.members.iter().map(|it| it.is_discardable).collect();
    let mut calls = vec![None; graph.members.len()];
    for reference in graph.references() {
        if let Some(member) = graph.position(reference.symbol) {
            let is_first = std::mem::take(&mut is_unreached[member]);
            calls[member] = (is_first && reference.is_call).then_some(reference.user);
        }
    }
    calls
}
