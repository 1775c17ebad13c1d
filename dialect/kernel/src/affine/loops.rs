//! The sequential loop.

use smallvec::{SmallVec, smallvec};
use tessir_dialect_core::scf::block_of;
use tessir_engine::affine::{AffineKind, AffineMap, AffineNode};
use tessir_engine::constraints::*;
use tessir_engine::interfaces::{
    CarriesValues, InferIntRange, Loop, RegionBranch, RegionEdge, RegionEdges, Speculation,
};
use tessir_engine::text::{Argument, OpParser, OpPrinter, OperandNames};
use tessir_engine::{
    Attr, Folder, Ir, Op, OpState, OpView, Outline, Result, Type, Value, ValueRange, define_ops,
};

use super::rules::control::{fold_for, simplify_bounds};
use super::syntax::{check_counts, parse_inputs, print_body, print_inputs, print_results};
use super::{inputs, map_of, named_map};
use crate::memref::resolve_indices;

const CARRIES_VALUES: CarriesValues = CarriesValues::looping("inits");

define_ops! {
    pub(super) const OPS;

    /// A loop from the greatest result of one map to just before the least of another:
    /// `%i = max #lower(%j) to %n step 2 iter_args(%a = %init) -> (f32) {..}`.
    pub struct For = "affine.for" {
        operands: {
            lower_operands: Variadic<INDEX>,
            upper_operands: Variadic<INDEX>,
            inits: Variadic<ANY>,
        },
        results: { outputs: Variadic<ANY> },
        attributes: {
            lower_map as "lowerBoundMap": AffineMapAttr,
            upper_map as "upperBoundMap": AffineMapAttr,
            step: IndexAttr,
        },
        regions: { body as "region": ONE_BLOCK },
        traits: [
            SizedOperandGroups, ImplicitTerminator("affine.yield"), AllocationScope, RecursiveEffects,
            RecursivelySpeculatable,
        ],
        interfaces: [
            RegionBranch { edges },
            CARRIES_VALUES,
            Loop { regions: &[0] },
            InferIntRange::Custom(super::ranges::of_variable),
            Speculation { is_safe: |op, ir| For::wrap(op).step(ir) == 1 },
        ],
        parse: parse,
        print: print,
        verify_outline: verify_bounds,
        verify: verify,
        fold: fold_for,
        patterns: [simplify_bounds],
    }
}

impl For {
    /// The argument of the body that counts.
    pub fn variable(self, ir: &Ir) -> Value {
        block_of(self.body(ir), ir).argument(ir, 0)
    }

    /// The arguments of the body that are carried from one trip to the next.
    pub fn carried(self, ir: &Ir) -> ValueRange<'_> {
        let arguments = self.body(ir).arguments(ir);
        arguments.slice(1..arguments.len())
    }

    /// The first value of the variable, if the map is just that.
    pub fn constant_lower(self, ir: &Ir) -> Option<i64> {
        constant_bound(ir, self.lower_map(ir))
    }

    /// The value that the variable stays below, if the map is just that.
    pub fn constant_upper(self, ir: &Ir) -> Option<i64> {
        constant_bound(ir, self.upper_map(ir))
    }

    /// How often the body runs, if both bounds are constant.
    pub fn trip_count(self, ir: &Ir) -> Option<u64> {
        let (lower, upper) = (self.constant_lower(ir)?, self.constant_upper(ir)?);
        Some(upper.max(lower).abs_diff(lower).div_ceil(self.step(ir) as u64))
    }
}

fn constant_bound(ir: &Ir, map: Attr) -> Option<i64> {
    let mut results = map_of(ir, map).results();
    results.next()?.as_constant().filter(|_| results.len() == 0)
}

fn edges<'a>(op: Op, from: Op, ir: &'a Folder<'_>) -> RegionEdges<'a> {
    let this = For::wrap(op);
    let operands = if from == op { this.inits(ir) } else { from.operands(ir) };
    let (to, inputs) = (Some(this.body(ir)), this.carried(ir));
    let trip = RegionEdge { to, operands: operands.clone(), inputs };
    let end = RegionEdge::out_of(ir, op, operands);
    match (from == op, if ir.is_blind() { None } else { this.trip_count(ir) }) {
        (true, Some(0)) | (false, Some(1)) => smallvec![end],
        (true, Some(_)) => smallvec![trip],
        _ => RegionEdges::from_buf([trip, end]),
    }
}

/// Reads `4`, `%n` or a map with its operands. Several results need `keyword` in front.
fn parse_bound(p: &mut OpParser<'_>, state: &mut OpState, keyword: &str) -> Result<Attr> {
    let (cx, has_keyword) = (p.context(), p.eat_keyword(keyword));
    if let Some(name) = p.optional_operand()? {
        if p.at(",") {
            return Err(p.op_error(p.name_position(), "expected only one loop bound operand"));
        }
        resolve_indices(p, &[name], state)?;
        let nodes = &[AffineNode::Symbol(0), AffineNode::Result(0)];
        return Ok(Attr::affine_map(cx, AffineMap { dims: 0, symbols: 1, nodes }));
    }
    let (at, attr) = (p.position(), p.attr_of_type(Some(Type::INDEX))?);
    let Some(map) = attr.as_affine_map(cx) else {
        let message = "expected valid affine map representation for loop bounds";
        let bound = attr.as_i64(cx).ok_or_else(|| p.op_error(p.name_position(), message))?;
        return Ok(super::constant_map(cx, bound));
    };
    let counts = parse_inputs(p, state)?;
    check_counts(p, "affine map", counts, [map.dims, map.symbols])?;
    if map.results().len() > 1 && !has_keyword {
        let side = if keyword == "max" { "lower" } else { "upper" };
        let message = format!(
            "{side} loop bound affine map with multiple results requires '{keyword}' prefix"
        );
        return Err(p.op_error(at, message));
    }
    Ok(attr)
}

fn parse_step(p: &mut OpParser<'_>) -> Result<Attr> {
    if !p.eat_keyword("step") {
        return Ok(Attr::int(p.context(), Type::INDEX, 1));
    }
    let (at, step) = (p.position(), p.attr_of_type(Some(Type::INDEX))?);
    match step.as_i64(p.context()) {
        Some(1..) => Ok(step),
        Some(_) => Err(p.op_error(at, POSITIVE_STEP)),
        None => Err(p.op_error(at, "invalid kind of attribute specified")),
    }
}

pub(super) const POSITIVE_STEP: &str =
    "expected step to be representable as a positive signed integer";
const CARRIED: &str = "mismatch between the number of loop-carried values and results";

fn parse<'a>(p: &mut OpParser<'a>, state: &mut OpState) -> Result {
    let (cx, mut inits) = (p.context(), OperandNames::new());
    let mut arguments = SmallVec::<[Argument<'a>; 2]>::new();
    arguments.push(p.argument(Type::INDEX)?);
    p.argument_location(&mut arguments[0])?;
    p.expect("=")?;
    let (lower, lowers) = (parse_bound(p, state, "max")?, state.operands.len());
    if !p.eat_keyword("to") {
        return Err(p.op_error(p.position(), "expected 'to' between bounds"));
    }
    let (upper, uppers) = (parse_bound(p, state, "min")?, state.operands.len() - lowers);
    for (slot, attr) in [lower, upper, parse_step(p)?].into_iter().enumerate() {
        state.set_declared_attr(cx, slot, Some(attr));
    }
    if p.eat_keyword("iter_args") {
        p.each_item_in("()", |p| {
            arguments.push(p.argument(Type::NONE)?);
            p.expect("=")?;
            p.operand().map(|it| inits.push(it))
        })?;
        p.expect("->")?;
        p.function_results(&mut state.result_types)?;
        if inits.len() != state.result_types.len() {
            return Err(p.op_error(p.name_position(), CARRIED));
        }
        p.resolve_all(&inits, &state.result_types, p.name_position(), &mut state.operands)?;
        arguments[1..].iter_mut().zip(&state.result_types).for_each(|(it, &ty)| it.ty = ty);
    }
    state.set_operand_group_sizes(cx, &[lowers, uppers, inits.len()].map(|it| it as i32));
    let body = p.region(&arguments)?;
    p.complete_region(body, state);
    state.regions.push(body);
    p.optional_attr_dict(state)
}

fn print_bound(op: For, p: &mut OpPrinter<'_>, attr: Attr, start: usize, keyword: &str) {
    let (ir, map) = (p.ir(), map_of(p.ir(), attr));
    let mut results = map.results();
    match (results.len(), results.next().map(|it| it.kind()), map.input_count()) {
        (1, Some(AffineKind::Constant(bound)), 0) => return p.number(bound),
        (1, Some(AffineKind::Symbol(_)), 1) => return p.operand(op.operand(ir, start)),
        (1, ..) => {}
        _ => p.write(keyword),
    }
    p.attr(attr);
    print_inputs(op.outline(ir), p, start, [map.dims, map.symbols]);
}

fn print(op: For, p: &mut OpPrinter<'_>) {
    let ir = p.ir();
    p.write(" ");
    p.operand(op.variable(ir));
    p.argument_location(op.variable(ir));
    p.write(" = ");
    print_bound(op, p, op.lower_map(ir), 0, "max ");
    p.write(" to ");
    print_bound(op, p, op.upper_map(ir), op.lower_operands(ir).len(), "min ");
    if op.step(ir) != 1 {
        p.write(" step ");
        p.number(op.step(ir));
    }
    let has_results = !op.outputs(ir).is_empty();
    if has_results {
        p.write(" iter_args(");
        p.each_item(op.carried(ir).zip(op.inits(ir)), |p, (argument, init)| {
            p.operand(argument);
            p.write(" = ");
            p.operand(init);
        });
        p.write(")");
        print_results(p, op.outputs(ir));
    }
    print_body(p, op.body(ir), has_results);
    if op.dictionary(ir).is_some() {
        p.attr_dict(*op, &["lowerBoundMap", "upperBoundMap", "step"]);
    }
}

fn verify_bounds(op: Outline<'_>) -> Result {
    let bounds = [
        ("lower", "lowerBoundMap", "lower_operands"),
        ("upper", "upperBoundMap", "upper_operands"),
    ];
    for (side, name, group) in bounds {
        let map = named_map(op, name);
        let message = format_args!("expected {side} bound map to have at least one result");
        op.require(map.results().len() > 0, message)?;
        let message = format_args!("expected an operand for each input of the {side} bound map");
        op.require(map.input_count() == op.types(group).len(), message)?;
    }
    op.require(op.attr("step").and_then(|it| it.as_i64(&op)) > Some(0), POSITIVE_STEP)?;
    op.require(op.types("inits").len() == op.result_types().len(), CARRIED)
}

fn verify(op: For, ir: &Ir) -> Result {
    let arguments = op.body(ir).arguments(ir);
    op.require(
        ir,
        arguments.types().next() == Some(Type::INDEX),
        "expected body to have a single index argument for the induction variable",
    )?;
    let has_each = arguments.len() == 1 + op.outputs(ir).len();
    op.require(ir, has_each, "mismatch between the number of basic block args and results")?;
    inputs::verify(*op, ir)
}
