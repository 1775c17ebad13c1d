//! The nest of loops whose trips can run in any order.

use std::ops::Range;

use smallvec::SmallVec;
use tessir_engine::affine::AffineIds;
use tessir_engine::constraints::*;
use tessir_engine::interfaces::Loop;
use tessir_engine::number::Int;
use tessir_engine::text::{Argument, OpParser, OpPrinter, OperandNames};
use tessir_engine::{
    Attr, Context, Enum, Ir, OpState, Result, Type, Value, ValueRange, attr_constraints, define_ops,
};

use super::loops::POSITIVE_STEP;
use super::rules::control::simplify_parallel_bounds;
use super::syntax::{print_body, print_results};
use super::{ValueMap, inputs, map_of};
use crate::memref::AtomicKind;

attr_constraints! {
    /// How each result is combined from the trips.
    pub struct ReductionsAttr(Vec<AtomicKind>) {
        summary: "Reduction ops",
        read: |cx, attr| attr.as_array(cx)?.iter().map(|&it| AtomicKind::from_attr(cx, it)).collect(),
        make: |cx, kinds| Attr::array(cx, &kinds.iter().map(|it| it.to_attr(cx)).collect::<Vec<_>>()),
    }

    /// How many results of a map bound each variable.
    pub struct GroupsAttr(Vec<i32>) {
        summary: "32-bit signless integer elements attribute",
        read: |cx, attr| {
            let dense = attr.as_dense(cx).filter(|it| it.element() == Type::I32 && it.len() <= MOST_LOOPS)?;
            dense.iter().map(|it| I32Attr::read(cx, it)).collect()
        },
        make: |cx, sizes| groups_attr(cx, &sizes),
    }

    /// The step of each variable.
    pub struct StepsAttr(Vec<i64>) {
        summary: "64-bit integer array attribute",
        read: |cx, attr| attr.as_array(cx)?.iter().map(|&it| I64Attr::read(cx, it)).collect(),
        make: |cx, steps| {
            Attr::array(cx, &steps.iter().map(|&it| Attr::int(cx, Type::I64, it)).collect::<Vec<_>>())
        },
    }
}

/// A splat of a few bytes can claim any number of elements.
const MOST_LOOPS: usize = 1 << 16;

fn groups_attr(cx: &Context, sizes: &[i32]) -> Attr {
    let ty = Type::tensor(cx, &[sizes.len() as i64], Type::I32).expect("a tensor can hold i32");
    Attr::dense_ints(cx, ty, sizes.iter().map(|&it| Int::signed(32, it.into())))
}

define_ops! {
    pub(super) const OPS;

    /// A nest of loops whose trips can run in any order, and be reduced to results:
    /// `(%i, %j) = (0, 0) to (min(%n, 8), 4) step (2, 1) reduce ("addf") -> (f32) {..}`.
    pub struct Parallel = "affine.parallel" {
        operands: { inputs: Variadic<INDEX> },
        results: { outputs: Variadic<ANY> },
        attributes: {
            reductions: ReductionsAttr -> Vec<AtomicKind>,
            lower_map as "lowerBoundsMap": AffineMapAttr,
            lower_groups as "lowerBoundsGroups": GroupsAttr -> Vec<i32>,
            upper_map as "upperBoundsMap": AffineMapAttr,
            upper_groups as "upperBoundsGroups": GroupsAttr -> Vec<i32>,
            steps: StepsAttr -> Vec<i64>,
        },
        regions: { body as "region": ONE_BLOCK },
        traits: [
            ImplicitTerminator("affine.yield"), AllocationScope, RecursiveEffects, RecursivelySpeculatable,
        ],
        interfaces: [Loop { regions: &[0] }],
        parse: parse,
        print: print,
        verify: verify,
        patterns: [simplify_parallel_bounds],
    }
}

fn ranges(groups: Vec<i32>) -> impl Iterator<Item = Range<usize>> {
    groups.into_iter().scan(0, |end, size| {
        *end += size as usize;
        Some(*end - size as usize..*end)
    })
}

impl Parallel {
    /// The variable of each loop.
    pub fn variables(self, ir: &Ir) -> ValueRange<'_> {
        self.body(ir).arguments(ir)
    }

    /// The operands of the map of lower bounds.
    pub fn lower_operands(self, ir: &Ir) -> ValueRange<'_> {
        self.inputs(ir).slice(0..map_of(ir, self.lower_map(ir)).input_count())
    }

    /// The operands of the map of upper bounds.
    pub fn upper_operands(self, ir: &Ir) -> ValueRange<'_> {
        self.inputs(ir).slice(self.lower_operands(ir).len()..self.inputs(ir).len())
    }

    /// For each loop, the results of the lower map whose greatest it starts at, and those of the
    /// upper map whose least it stays below.
    pub fn bound_results(self, ir: &Ir) -> Vec<[Range<usize>; 2]> {
        ranges(self.lower_groups(ir)).zip(ranges(self.upper_groups(ir))).map(Into::into).collect()
    }
}

/// Reads `(%i + 1, keyword(%j, 0))` into `state`, as one map and the sizes of its groups.
fn parse_bounds(p: &mut OpParser<'_>, state: &mut OpState, keyword: &str, side: &str) -> Result {
    let (cx, mut all, mut sizes) = (p.context(), ValueMap::new(), Vec::new());
    p.each_item_in("()", |p| {
        let (brackets, mut names) = (p.eat_keyword(keyword).then_some("()"), OperandNames::new());
        let map = map_of(cx, p.affine_map_of_operands(brackets, &mut names)?);
        let values: Vec<Value> =
            names.iter().map(|&it| p.resolve(it, Type::INDEX)).collect::<Result<_>>()?;
        let results: AffineIds = all.import(map.nodes, map.dims, &values);
        sizes.push(results.len() as i32);
        all.results.extend(results);
        Ok(())
    })?;
    state.operands.extend(all.operands());
    state.set_attr(cx, &format!("{side}BoundsMap"), all.to_map(cx));
    state.set_attr(cx, &format!("{side}BoundsGroups"), groups_attr(cx, &sizes));
    Ok(())
}

fn parse_steps(p: &mut OpParser<'_>) -> Result<Vec<i64>> {
    let map = p.affine_map_of_operands(Some("()"), &mut OperandNames::new())?;
    let steps: Option<_> = map_of(p.context(), map).results().map(|it| it.as_constant()).collect();
    steps.ok_or_else(|| p.op_error(p.name_position(), "steps must be constant integers"))
}

fn parse_reduction(p: &mut OpParser<'_>) -> Result<AtomicKind> {
    let (at, name) = (p.position(), p.string()?);
    AtomicKind::DEF.value_of(&name).and_then(AtomicKind::from_bits).ok_or_else(|| {
        p.op_error(at, format_args!("invalid reduction value: \"{}\"", name.escape_ascii()))
    })
}

fn parse<'a>(p: &mut OpParser<'a>, state: &mut OpState) -> Result {
    let (cx, mut variables) = (p.context(), SmallVec::<[Argument<'a>; 4]>::new());
    p.each_item_in("()", |p| p.argument(Type::INDEX).map(|it| variables.push(it)))?;
    p.expect("=")?;
    parse_bounds(p, state, "max", "lower")?;
    p.expect_keyword("to")?;
    parse_bounds(p, state, "min", "upper")?;
    let steps = if p.eat_keyword("step") { parse_steps(p)? } else { vec![1; variables.len()] };
    let mut kinds = Vec::new();
    if p.eat_keyword("reduce") {
        p.each_item_in("()", |p| parse_reduction(p).map(|it| kinds.push(it)))?;
    }
    state.set_attr(cx, "steps", StepsAttr::make(cx, steps).expect("steps are an array"));
    state.set_attr(cx, "reductions", ReductionsAttr::make(cx, kinds).expect("kinds are an array"));
    if p.eat("->") {
        p.function_results(&mut state.result_types)?;
    }
    let body = p.region(&variables)?;
    p.complete_region(body, state);
    state.regions.push(body);
    p.optional_attr_dict(state)
}

fn print_bounds(
    op: Parallel,
    p: &mut OpPrinter<'_>,
    (map, groups): (Attr, Vec<i32>),
    start: usize,
    keyword: &str,
) {
    let (op, map) = (op.outline(p.ir()), map_of(p.ir(), map));
    let mut results = map.results();
    p.each_item(groups, |p, size| {
        p.write(if size == 1 { "" } else { keyword });
        p.each_item(results.by_ref().take(size as usize), |p, expr| {
            p.affine_expr_of(op, expr, start, start + map.dims as usize)
        });
        p.write(if size == 1 { "" } else { ")" });
    });
}

fn print(op: Parallel, p: &mut OpPrinter<'_>) {
    let ir = p.ir();
    p.write(" (");
    p.operands(op.variables(ir));
    p.write(") = (");
    print_bounds(op, p, (op.lower_map(ir), op.lower_groups(ir)), 0, "max(");
    p.write(") to (");
    print_bounds(
        op,
        p,
        (op.upper_map(ir), op.upper_groups(ir)),
        op.lower_operands(ir).len(),
        "min(",
    );
    p.write(")");
    if op.steps(ir).iter().any(|&step| step != 1) {
        p.write(" step (");
        p.comma_separated(op.steps(ir), |p, step| p.number(step));
        p.write(")");
    }
    let has_results = !op.outputs(ir).is_empty();
    if has_results {
        p.write(" reduce (");
        p.comma_separated(op.reductions(ir), |p, kind| p.string(kind.spelling().as_bytes()));
        p.write(")");
        print_results(p, op.outputs(ir));
    }
    print_body(p, op.body(ir), has_results);
    p.attr_dict(*op, &op.def(ir).attributes.iter().map(|it| it.name).collect::<Vec<_>>());
}

fn verify(op: Parallel, ir: &Ir) -> Result {
    let (lowers, uppers, steps) = (op.lower_groups(ir), op.upper_groups(ir), op.steps(ir));
    let counts @ [loops, lower, upper, step] =
        [op.variables(ir).len(), lowers.len(), uppers.len(), steps.len()];
    op.require(
        ir,
        counts == [loops; 4],
        format_args!(
            "the number of region arguments ({loops}) and the number of map groups for lower \
             ({lower}) and upper bound ({upper}), and the number of steps ({step}) must all match"
        ),
    )?;
    let are_indices = op.variables(ir).types().all(|ty| ty == Type::INDEX);
    op.require(ir, are_indices, "expected each induction variable to be an index")?;
    let maps = [op.lower_map(ir), op.upper_map(ir)].map(|it| map_of(ir, it));
    for ((side, groups), map) in [("lower", lowers), ("upper", uppers)].into_iter().zip(maps) {
        let message = format_args!("expected {side} bound map to have at least one result");
        op.require(ir, groups.iter().all(|&size| size > 0), message)?;
        let total: usize = groups.iter().map(|&size| size as usize).sum();
        let message = format_args!("expected {side} bounds map to have {total} results");
        op.require(ir, map.results().len() == total, message)?;
    }
    let has_inputs = op.inputs(ir).len() == maps.iter().map(|it| it.input_count()).sum();
    op.require(ir, has_inputs, "expected an operand for each input of the bound maps")?;
    op.require(ir, steps.iter().all(|&step| step > 0), POSITIVE_STEP)?;

    let kinds = op.reductions(ir);
    let has_kinds = kinds.len() == op.outputs(ir).len();
    op.require(ir, has_kinds, "a reduction must be specified for each output")?;
    let fits =
        kinds.iter().zip(op.outputs(ir).types()).all(|(kind, ty)| match kind.takes_floats() {
            Some(true) => ty.is_float(ir),
            Some(false) => ty.is_integer(ir),
            None => true,
        });
    op.require(ir, fits, "result type cannot match reduction attribute")?;
    inputs::verify(*op, ir)
}
