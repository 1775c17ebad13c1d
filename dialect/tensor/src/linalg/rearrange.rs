//! Copying elements to other positions.

use tessir_engine::constraints::*;
use tessir_engine::text::OpParser;
use tessir_engine::{
    Attr, Builder, Ir, Location, Op, OpDef, OpKind, OpState, OpView, Outline, Region, Result, Type,
    Types, Value, define_ops,
};

use super::payload::RANKED;
use super::rules::{copies, fills, shapes};
use super::structured::{EFFECTS, INITS, SPECULATION, YIELDS, init_rank, parallel_loops};
use super::syntax::{name_results, parse_with_implied_results, print_with_implied_results};
use super::{Formula, Maps, Structured, TypeFn, identity, projection};
use crate::shaped::{ANY_TENSOR, are_distinct_dims, numbers_in, shape_in};

define_ops! {
    pub(super) const OPS;

    /// Dimension `i` of the init is dimension `permutation[i]` of the input.
    pub struct Transpose = "linalg.transpose" {
        operands: { input: RANKED, init: RANKED },
        results: { outputs: Variadic<ANY_TENSOR> },
        attributes: { permutation: DenseI64ArrayAttr },
        regions: { body as "region": ONE_BLOCK },
        traits: [YIELDS, RecursiveEffects, RecursivelySpeculatable],
        interfaces: [INITS, EFFECTS, SPECULATION, Structured {
            indexing_maps: transpose_maps,
            iterator_types: parallel_loops,
        }],
        parse: |p, state| parse(p, state, "permutation"),
        print: |op: Op, p| print_with_implied_results(op, p, Some("permutation")),
        result_names: name_results,
        verify_outline: verify_transpose,
        patterns: [
            copies::erase_identity,
            copies::merge_transposes,
            copies::transpose_before_broadcast,
            fills::copy_fill,
            shapes::refine_tensors,
            shapes::erase_empty,
        ],
    }

    /// Repeats the input along the `dimensions` of the init, which the input lacks.
    pub struct Broadcast = "linalg.broadcast" {
        operands: { input: RANKED, init: RANKED },
        results: { outputs: Variadic<ANY_TENSOR> },
        attributes: { dimensions: DenseI64ArrayAttr },
        regions: { body as "region": ONE_BLOCK },
        traits: [YIELDS, RecursiveEffects, RecursivelySpeculatable],
        interfaces: [INITS, EFFECTS, SPECULATION, Structured {
            indexing_maps: broadcast_maps,
            iterator_types: parallel_loops,
        }],
        parse: |p, state| parse(p, state, "dimensions"),
        print: |op: Op, p| print_with_implied_results(op, p, Some("dimensions")),
        result_names: name_results,
        verify_outline: verify_broadcast,
        patterns: [
            copies::erase_identity,
            copies::merge_broadcasts,
            shapes::refine_tensors,
            shapes::erase_empty,
        ],
    }
}

impl Transpose {
    /// Makes the op with its body, and with a result if `init` is a tensor.
    pub fn with_body(b: &mut Builder<'_>, input: Value, init: Value, permutation: &[i64]) -> Self {
        Self::wrap(build(b, Self::def(), [input, init], permutation))
    }
}

impl Broadcast {
    /// Makes the op with its body, and with a result if `init` is a tensor.
    pub fn with_body(b: &mut Builder<'_>, input: Value, init: Value, dimensions: &[i64]) -> Self {
        Self::wrap(build(b, Self::def(), [input, init], dimensions))
    }
}

fn build(b: &mut Builder<'_>, def: &'static OpDef, operands: [Value; 2], list: &[i64]) -> Op {
    let (mut state, types) = (b.state(def), operands.map(|it| it.ty(b)));
    state.operands.extend(operands);
    state.result_types.extend(Some(types[1]).filter(|ty| ty.is_tensor(b)));
    state.set_declared_attr(b, 0, Some(Attr::i64_array(b, list)));
    let op = b.create(&state);
    let (region, elements) = (op.region(b, 0), types.map(|ty| ty.element_or_self(b)));
    yield_input(b, state.location, region, elements);
    op
}

fn yield_input(ir: &mut Ir, location: Location, body: Region, elements: [Type; 2]) {
    let built = Formula::Input.build(ir, location, body, &elements, TypeFn::default());
    assert!(built.is_ok(), "an element of any type can be yielded");
}

fn transpose_maps(op: Outline<'_>) -> Maps {
    let permutation = numbers_in(op, "permutation");
    let (rank, mut loops) = (permutation.len(), Vec::from_iter(0..permutation.len()));
    loops.sort_unstable_by_key(|&dim| permutation[dim]);
    Maps::from_slice(&[projection(&op, rank, loops), identity(&op, rank)])
}

/// The dimensions of an init of this rank that are not `added`.
fn kept_dims(rank: usize, added: &[i64]) -> impl Iterator<Item = usize> {
    (0..rank).filter(|&dim| !added.contains(&(dim as i64)))
}

fn broadcast_maps(op: Outline<'_>) -> Maps {
    let (rank, added) = (init_rank(op), numbers_in(op, "dimensions"));
    Maps::from_slice(&[projection(&op, rank, kept_dims(rank, &added)), identity(&op, rank)])
}

fn parse(p: &mut OpParser<'_>, state: &mut OpState, list: &str) -> Result {
    parse_with_implied_results(p, state, Some(list))?;
    let (region, ir) = (p.empty_region(), p.ir());
    state.regions.push(region);
    let types: Types = state.operands.iter().map(|it| it.ty(ir).element_or_self(ir)).collect();
    // The verifier reports any other number of operands.
    if let [input, init] = types[..] {
        yield_input(ir, state.location, region, [input, init]);
    }
    Ok(())
}

fn verify_transpose(op: Outline<'_>) -> Result {
    let (input, init) = (shape_in(op, "input"), shape_in(op, "init"));
    let (permutation, rank) = (numbers_in(op, "permutation"), input.len());
    op.require(are_distinct_dims(&permutation, permutation.len()), "permutation is not valid")?;
    op.require(
        rank == init.len(),
        format_args!("input rank {rank} does not match init rank {}", init.len()),
    )?;
    op.require(
        rank == permutation.len(),
        format_args!(
            "size of permutation {} does not match the argument rank {rank}",
            permutation.len()
        ),
    )?;
    for (at, (&size, dim)) in init.iter().zip(permutation).enumerate() {
        let source = input[dim as usize];
        op.require(
            size == source,
            format_args!(
                "dim(result, {at}) = {size} doesn't match dim(input, permutation[{at}]) = {source}"
            ),
        )?;
    }
    Ok(())
}

fn verify_broadcast(op: Outline<'_>) -> Result {
    let (input, init) = (shape_in(op, "input"), shape_in(op, "init"));
    let (added, rank) = (numbers_in(op, "dimensions"), init.len());
    op.require(
        input.len() + added.len() == rank,
        format_args!(
            "input rank plus added dimensions does not match init rank. input rank: {}, dimensions \
             size: {}, init rank: {rank}",
            input.len(),
            added.len()
        ),
    )?;
    for (at, dim) in added.iter().enumerate() {
        op.require(
            (0..rank as i64).contains(dim),
            format_args!(
                "dimension {at} is out of range. expected range: [0, {}], got: {dim}",
                rank - 1
            ),
        )?;
    }
    op.require(are_distinct_dims(&added, rank), "dimensions must be distinct")?;
    for (at, (&size, dim)) in input.iter().zip(kept_dims(rank, &added)).enumerate() {
        op.require(
            size == init[dim],
            format_args!(
                "input dim {at} should match init dim {dim}. input: {size}, init: {}",
                init[dim]
            ),
        )?;
    }
    Ok(())
}
