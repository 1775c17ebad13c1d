//! Computing an index with a map.

use tessir_engine::affine::{AffineMap, AffineNode, AffineOp};
use tessir_engine::constraints::*;
use tessir_engine::interfaces::{InferIntRange, Speculation};
use tessir_engine::text::{OpParser, OpPrinter};
use tessir_engine::{Ir, Op, OpKind, OpState, Outline, Result, Type, define_ops};

use super::inputs::has_dim_as_symbol;
use super::ranges::of_result;
use super::rules::extrema;
use super::rules::maps::{fold_apply, simplify_map};
use super::syntax::{parse_attr, parse_inputs, print_inputs};
use super::{Scope, named_map};

define_ops! {
    pub(super) const OPS;

    /// The one result of a map: `#map(%dims)[%symbols]`.
    pub struct Apply = "affine.apply" {
        operands: { inputs: Variadic<INDEX> },
        inferred_results: { result: INDEX },
        attributes: { map: AffineMapAttr },
        traits: [NoEffects],
        interfaces: [Speculation { is_safe: has_constant_divisors }, InferIntRange::Custom(of_result)],
        parse: parse,
        print_outline: print,
        verify_outline: verify_counts,
        verify: verify_symbols,
        fold: fold_apply,
        patterns: [simplify_map],
    }

    /// One of the results of a map: `#map(%dims)[%symbols]`.
    pub struct Extremum {
        operands: { inputs: Variadic<INDEX> },
        inferred_results: { result: INDEX },
        attributes: { map: AffineMapAttr },
        traits: [NoEffects],
        interfaces: [Speculation { is_safe: has_constant_divisors }, InferIntRange::Custom(of_result)],
        parse: parse,
        print_outline: print,
        verify_outline: verify_counts,
        fold: extrema::fold,
        patterns: [
            extrema::apply_only_result,
            extrema::drop_repeats,
            extrema::merge_nested,
            simplify_map,
            extrema::sort_results,
        ],
    } for {
        /// The least result of a map.
        Min = "affine.min",
        /// The greatest result of a map.
        Max = "affine.max",
    }
}

/// A division by a symbol can be one by zero.
fn has_constant_divisors(op: Op, ir: &Ir) -> bool {
    let AffineMap { nodes, .. } = named_map(op.outline(ir), "map");
    nodes.iter().all(|node| match *node {
        AffineNode::Binary(AffineOp::Mod | AffineOp::FloorDiv | AffineOp::CeilDiv, _, divisor) => {
            matches!(nodes[divisor as usize], AffineNode::Constant(1..))
        }
        _ => true,
    })
}

fn parse(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let (cx, attr) = (p.context(), parse_attr(p, |attr, cx| attr.as_affine_map(cx).is_some())?);
    state.set_attr(cx, "map", attr);
    let (counts, map) = (parse_inputs(p, state)?, super::map_of(cx, attr));
    p.optional_attr_dict(state)?;
    if state.def == Apply::def() && counts != [map.dims, map.symbols] {
        return Err(p.op_error(p.name_position(), "dimension or symbol index mismatch"));
    }
    state.result_types.push(Type::INDEX);
    Ok(())
}

fn print(op: Outline<'_>, p: &mut OpPrinter<'_>) {
    let map = named_map(op, "map");
    p.write(" ");
    p.attr(op.declared_attr(0).expect("the op has its map"));
    print_inputs(op, p, 0, [map.dims, map.symbols]);
    p.attr_dict_of(op, &["map"]);
}

fn verify_counts(op: Outline<'_>) -> Result {
    let map = named_map(op, "map");
    op.require(
        op.operand_types().len() == map.input_count(),
        "operand count and affine map dimension and symbol count must match",
    )?;
    match op.def() == Apply::def() {
        true => op.require(map.results().len() == 1, "mapping must produce one value"),
        false => op.require(map.results().len() > 0, "affine map expect at least one result"),
    }
}

fn verify_symbols(op: Apply, ir: &Ir) -> Result {
    match has_dim_as_symbol(op.map(ir), op.inputs(ir), Scope::of(ir, *op)) {
        true => Err(op.bare_error(ir, "dimensional operand cannot be used as a symbol")),
        false => Ok(()),
    }
}
