//! The conditional, and the terminator of all affine regions.

use tessir_engine::affine::IntegerSet;
use tessir_engine::constraints::*;
use tessir_engine::interfaces::{RegionBranch, RegionEdge, RegionEdges};
use tessir_engine::text::{OpParser, OpPrinter};
use tessir_engine::{Folder, Ir, Op, OpState, Result, Types, define_ops};

use super::rules::control::{drop_empty_else, simplify_set, take_known_branch};
use super::syntax::{check_counts, parse_attr, parse_inputs, print_body, print_inputs};
use super::{For, Parallel, inputs};

define_ops! {
    pub(super) const OPS;

    /// Runs one region if its inputs are in a set, and otherwise the other, which can be empty:
    /// `#set(%dims)[%symbols] -> f32 {..} else {..}`.
    pub struct If = "affine.if" {
        operands: { inputs: Variadic<ANY> },
        results: { outputs: Variadic<ANY> },
        attributes: { condition: IntegerSetAttr },
        regions: { then_region as "thenRegion": ONE_BLOCK, else_region as "elseRegion": ANY_REGION },
        traits: [
            ImplicitTerminator("affine.yield"), NoRegionArguments, RecursiveEffects,
            RecursivelySpeculatable,
        ],
        interfaces: [RegionBranch { edges }],
        parse: parse,
        print: print,
        verify: verify,
        patterns: [simplify_set, drop_empty_else, take_known_branch],
    }

    /// Ends a region, and passes values to the op around it.
    pub struct Yield = "affine.yield" {
        operands: { values: Variadic<ANY> },
        format: "attr-dict ($values^ `:` type($values))?",
        traits: [Pure, ReturnLike],
        verify: verify_yield,
    }
}

impl If {
    /// The set that the inputs are tested against.
    pub fn set(self, ir: &Ir) -> IntegerSet<'_> {
        self.condition(ir).as_integer_set(ir).expect("the condition is a set")
    }
}

fn edges<'a>(op: Op, from: Op, ir: &'a Folder<'_>) -> RegionEdges<'a> {
    if from != op {
        return RegionEdges::from_iter([RegionEdge::out_of(ir, op, from.operands(ir))]);
    }
    op.regions(ir).map(|it| RegionEdge::bare(ir, op, (!it.is_empty(ir)).then_some(it))).collect()
}

fn parse(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let (cx, attr) = (p.context(), parse_attr(p, |attr, cx| attr.as_integer_set(cx).is_some())?);
    state.set_attr(cx, "condition", attr);
    let (counts, set) = (parse_inputs(p, state)?, attr.as_integer_set(cx).expect("it is a set"));
    check_counts(p, "integer set", counts, [set.dims, set.symbols])?;
    if p.eat("->") {
        p.function_results(&mut state.result_types)?;
    }
    while state.regions.is_empty() || state.regions.len() == 1 && p.eat_keyword("else") {
        let region = p.region(&[])?;
        p.complete_region(region, state);
        state.regions.push(region);
    }
    p.optional_attr_dict(state)
}

fn print(op: If, p: &mut OpPrinter<'_>) {
    let ir = p.ir();
    let (set, types) = (op.set(ir), op.outputs(ir).types().collect::<Types>());
    p.write(" ");
    p.attr(op.condition(ir));
    print_inputs(op.outline(ir), p, 0, [set.dims, set.symbols]);
    if !types.is_empty() {
        p.write(" -> ");
        p.function_results(&types);
    }
    print_body(p, op.then_region(ir), !types.is_empty());
    if !op.else_region(ir).is_empty(ir) {
        p.write(" else");
        print_body(p, op.else_region(ir), !types.is_empty());
    }
    p.attr_dict(*op, &["condition"]);
}

fn verify(op: If, ir: &Ir) -> Result {
    let set = op.set(ir);
    op.require(
        ir,
        op.inputs(ir).len() == set.dims as usize + set.symbols as usize,
        "operand count and condition integer set dimension and symbol count must match",
    )?;
    let has_results = op.outputs(ir).is_empty() || !op.else_region(ir).is_empty(ir);
    op.require(ir, has_results, "must have an else block if defining values")?;
    inputs::verify(*op, ir)
}

fn verify_yield(op: Yield, ir: &Ir) -> Result {
    let is_affine = |it: &Op| it.is::<For>(ir) || it.is::<If>(ir) || it.is::<Parallel>(ir);
    let Some(parent) = op.parent(ir).filter(is_affine) else {
        return Err(op.error(ir, "only terminates affine.if/for/parallel regions"));
    };
    let (values, results) = (op.values(ir), parent.results(ir));
    op.require(
        ir,
        values.len() == results.len(),
        "parent of yield must have same number of results as the yield operands",
    )?;
    let agree = values.types().eq(results.types());
    op.require(ir, agree, "types mismatch between yield op and its parent")
}
