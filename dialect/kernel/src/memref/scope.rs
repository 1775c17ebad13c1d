//! Limiting how long buffers on the stack last.

use smallvec::smallvec;
use tessir_engine::constraints::*;
use tessir_engine::interfaces::{RegionBranch, RegionEdge, RegionEdges};
use tessir_engine::text::{OpParser, OpPrinter, RegionStyle};
use tessir_engine::{Folder, Op, OpState, Result, define_ops};

use super::rules::scopes::{hoist_buffers, inline_scope};

define_ops! {
    pub(super) const OPS;

    /// Runs its region once, and then frees what an [`Alloca`](super::Alloca) in it allocated.
    pub struct AllocaScope = "memref.alloca_scope" {
        results: { outputs: Variadic<ANY> },
        regions: { body as "bodyRegion": ONE_BLOCK },
        traits: [
            AllocationScope, ImplicitTerminator("memref.alloca_scope.return"), RecursiveEffects,
            NoRegionArguments,
        ],
        interfaces: [RegionBranch { edges }],
        parse: parse,
        print: print,
        patterns: [inline_scope, hoist_buffers],
    }

    /// Ends an [`AllocaScope`], with its results.
    pub struct AllocaScopeReturn = "memref.alloca_scope.return" {
        operands: { values: Variadic<ANY> },
        format: "attr-dict ($values^ `:` type($values))?",
        traits: [HasParent(&["memref.alloca_scope"]), Pure, ReturnLike],
    }
}

fn edges<'a>(op: Op, from: Op, ir: &'a Folder<'_>) -> RegionEdges<'a> {
    smallvec![match from == op {
        true => RegionEdge::bare(ir, op, Some(op.region(ir, 0))),
        false => RegionEdge::out_of(ir, op, from.operands(ir)),
    }]
}

fn parse(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    if p.eat("->") {
        p.function_results(&mut state.result_types)?;
    }
    let body = p.region(&[])?;
    p.complete_region(body, state);
    state.regions.push(body);
    p.optional_attr_dict(state)
}

fn print(op: AllocaScope, p: &mut OpPrinter<'_>) {
    let (body, results) = (op.body(p.ir()), op.outputs(p.ir()));
    p.write("  ");
    if !results.is_empty() {
        p.write("-> (");
        p.types(results.types());
        p.write(") ");
    }
    p.region(body, RegionStyle { terminator: !results.is_empty(), ..RegionStyle::BODY });
    p.attr_dict(*op, &[]);
}
