//! Sums of products: the ops that multiply matrices and vectors.

use tessir_dialect_core::arith;
use tessir_engine::affine::{AffineExpr, AffineMap};
use tessir_engine::constraints::*;
use tessir_engine::text::{OpParser, OpPrinter};
use tessir_engine::{Attr, Ir, Op, OpState, Outline, Result, Value, define_ops};

use super::Formula::{MultiplyAdd, Quantized};
use super::definition::{DEFINED, MEMOIZES, parse_named, parse_with_formula, print_named};
use super::maps::{is_projected_permutation, loops_used, map_of, own_maps};
use super::rules::shapes::{erase_empty, refine_tensors, uncast_buffers};
use super::structured::{EFFECTS, INITS, SPECULATION, YIELDS, loop_shape};
use super::syntax::{parse_optional_maps, print_maps};
use super::{
    Definition, IteratorType, IteratorTypes, Maps, MapsAttr, Structured, StructuredOp, TypeFn,
};
use crate::shaped::{SHAPED, TENSOR};

const fn product(loops: &'static str, indices: &'static str) -> Definition {
    Definition::new(loops, indices, MultiplyAdd)
}

define_ops! {
    pub(super) const OPS;

    /// Adds a product of matrices to the init. Maps of its own can transpose or broadcast the inputs.
    pub struct MatrixProduct {
        operands: { inputs: Variadic<ANY>, inits: Variadic<SHAPED> },
        results: { outputs: Variadic<TENSOR> },
        options: { indexing_maps: MapsAttr -> &[Attr], conversion as "cast": EnumAttr<TypeFn> },
        regions: { body as "region": ANY_REGION },
        traits: [YIELDS, RecursiveEffects, RecursivelySpeculatable],
        interfaces: [INITS, EFFECTS, SPECULATION, Structured { indexing_maps: own_or_default_maps, ..DEFINED }],
        parse: parse_product,
        print_outline: print_product,
        verify: verify_own_maps,
        verify_regions: verify_contraction,
        patterns: [refine_tensors, uncast_buffers, erase_empty],
    } for {
        /// One product.
        Matmul = "linalg.matmul" { interfaces: [product("mnk", "m k, k n, m n")] },
        /// A product for each matrix of a batch.
        BatchMatmul = "linalg.batch_matmul" {
            interfaces: [product("bmnk", "b m k, b k n, b m n")],
        },
        /// The sum of the products of a batch.
        BatchReduceMatmul = "linalg.batch_reduce_matmul" {
            interfaces: [product("bmnk", "b m k, b k n, m n")],
        },
    }

    /// Adds a product to the init, with fixed maps.
    pub struct FixedProduct {
        operands: { inputs: Variadic<ANY>, inits: Variadic<SHAPED> },
        results: { outputs: Variadic<TENSOR> },
        regions: { body as "region": ANY_REGION },
        traits: [YIELDS, RecursiveEffects, RecursivelySpeculatable, MEMOIZES],
        interfaces: [INITS, EFFECTS, SPECULATION, DEFINED],
        parse: parse_named,
        print_outline: print_named,
        verify_regions: verify_contraction,
        patterns: [refine_tensors, uncast_buffers, erase_empty],
    } for {
        /// Of two vectors.
        Dot = "linalg.dot" { interfaces: [product("k", "k, k,")] },
        /// Of a matrix and a vector.
        Matvec = "linalg.matvec" { interfaces: [product("mk", "m k, k, m")] },
        /// Of a vector and a matrix.
        Vecmat = "linalg.vecmat" { interfaces: [product("nk", "k, k n, n")] },
        /// Of each matrix of a batch and its vector.
        BatchMatvec = "linalg.batch_matvec" { interfaces: [product("bmk", "b m k, b k, b m")] },
        /// Of each vector of a batch and its matrix.
        BatchVecmat = "linalg.batch_vecmat" { interfaces: [product("bnk", "b k, b k n, b n")] },
        /// Of two matrices of tiles, the second transposed.
        Mmt4D = "linalg.mmt4d" { interfaces: [product("MNKmnk", "M K m k, N K n k, M N m n")] },
        /// Of each such pair in a batch.
        BatchMmt4D = "linalg.batch_mmt4d" {
            interfaces: [product("bMNKmnk", "b M K m k, b N K n k, b M N m n")],
        },
    }

    /// Adds a product to the init, after subtracting a zero point from each factor.
    pub struct QuantizedProduct {
        operands: { inputs: Variadic<ANY>, inits: Variadic<SHAPED> },
        results: { outputs: Variadic<TENSOR> },
        regions: { body as "region": ANY_REGION },
        traits: [YIELDS, RecursiveEffects, RecursivelySpeculatable, MEMOIZES],
        interfaces: [INITS, EFFECTS, SPECULATION, DEFINED],
        parse: parse_named,
        print_outline: print_named,
        patterns: [refine_tensors, uncast_buffers, erase_empty],
    } for {
        /// Of two matrices.
        QuantizedMatmul = "linalg.quantized_matmul" {
            interfaces: [Definition::new("mnk", "m k, k n,,, m n", Quantized)],
        },
        /// Of each pair of matrices in a batch.
        QuantizedBatchMatmul = "linalg.quantized_batch_matmul" {
            interfaces: [Definition::new("bmnk", "b m k, b k n,,, b m n", Quantized)],
        },
    }

    /// Adds a product to the init, with any maps. It sums over the loops that the init's map lacks.
    pub struct Contract = "linalg.contract" {
        operands: { inputs: Variadic<ANY>, inits: Variadic<SHAPED> },
        results: { outputs: Variadic<SHAPED> },
        attributes: { indexing_maps: MapsAttr -> &[Attr] },
        options: { conversion as "cast": EnumAttr<TypeFn> },
        regions: { body as "combiner": ONE_BLOCK },
        traits: [YIELDS, RecursiveEffects, RecursivelySpeculatable],
        interfaces: [INITS, EFFECTS, SPECULATION, Structured {
            indexing_maps: |op| own_maps(op).unwrap_or_default().into(),
            iterator_types: contract_loops,
        }],
        parse: parse_contract,
        print: print_contract,
        verify: verify_contract,
        verify_regions: verify_contraction,
        patterns: [refine_tensors, uncast_buffers, erase_empty],
    }
}

fn own_or_default_maps(op: Outline<'_>) -> Maps {
    own_maps(op).map_or_else(|| (DEFINED.indexing_maps)(op), Maps::from)
}

/// The maps of `op`, unless they are those of its definition.
fn custom_maps(op: Outline<'_>) -> Option<&[Attr]> {
    let maps = op.attr("indexing_maps")?.as_array(op.context());
    maps.filter(|maps| !Definition::of(op.def()).has_maps(&op, maps))
}

fn parse_product(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let (cx, maps) = (p.context(), parse_optional_maps(p)?);
    let default = || Attr::array(cx, &Definition::of(state.def).maps(cx, [None; 2]));
    state.set_attr(cx, "indexing_maps", maps.unwrap_or_else(default));
    parse_named(p, state)
}

fn print_product(op: Outline<'_>, p: &mut OpPrinter<'_>) {
    if let Some(maps) = custom_maps(op) {
        print_maps(p, maps);
    }
    print_named(op, p);
}

fn parse_contract(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let Some(maps) = parse_optional_maps(p)? else {
        return Err(p.op_error(p.position(), "expected 'indexing_maps' attribute"));
    };
    state.set_attr(p.context(), "indexing_maps", maps);
    parse_with_formula(p, state, MultiplyAdd)
}

fn print_contract(op: Contract, p: &mut OpPrinter<'_>) {
    print_maps(p, op.indexing_maps(p.ir()));
    print_named(op.outline(p.ir()), p);
}

fn contract_loops(op: Outline<'_>) -> IteratorTypes {
    let Some(&init) = own_maps(op).and_then(<[_]>::last) else {
        return IteratorTypes::new();
    };
    let kind = |is_kept| if is_kept { IteratorType::Parallel } else { IteratorType::Reduction };
    loops_used(map_of(&op, init)).into_iter().map(kind).collect()
}

/// Each input may leave out or reorder the loops that it has by default, but must keep the last.
fn verify_own_maps(op: MatrixProduct, ir: &Ir) -> Result {
    let Some(maps) = custom_maps(op.outline(ir)) else { return Ok(()) };
    let defaults = Definition::of(op.def(ir)).maps(ir, [None; 2]);
    let is_batch = !op.is::<Matmul>(ir);
    op.require(
        ir,
        !is_batch || maps.len() == 3,
        "Indexing_map attribute must have 3 affine maps.",
    )?;
    for (at, (&map, default)) in maps.iter().zip(defaults).enumerate() {
        let (map, default) = (map_of(ir, map), map_of(ir, default));
        let fault = match (at, is_batch) {
            (2, false) => None,
            (_, false) => input_fault(map, default).map(String::from),
            (2, true) => batch_init_fault(map, default),
            (_, true) => batch_input_fault(map, default, at == 0).map(String::from),
        };
        if let Some(message) = fault {
            return Err(op.error(ir, message));
        }
    }
    Ok(())
}

fn uses(expr: AffineExpr<'_>, dim: u32) -> bool {
    expr.walk().any(|it| it.as_dim() == Some(dim))
}

fn has_only_loops_of(map: AffineMap<'_>, other: AffineMap<'_>) -> bool {
    let mut dims = map.results().flat_map(AffineExpr::walk).filter_map(AffineExpr::as_dim);
    dims.all(|dim| other.results().any(|it| uses(it, dim)))
}

/// Whether each result of `map` depends on the loop at its position in `dims`.
fn follows(map: AffineMap<'_>, dims: &[u32]) -> bool {
    map.results().len() == dims.len() && map.results().zip(dims).all(|(it, &dim)| uses(it, dim))
}

fn input_fault(map: AffineMap<'_>, default: AffineMap<'_>) -> Option<&'static str> {
    if !has_only_loops_of(map, default) {
        Some("Unexpected dim expression in map result.")
    } else if map.results().len() < 2 && !follows(map, &[2]) {
        Some("Invalid broadcast requested, should be (d2).")
    } else {
        None
    }
}

fn batch_input_fault(
    map: AffineMap<'_>,
    default: AffineMap<'_>,
    is_left: bool,
) -> Option<&'static str> {
    let broadcasts: [&[u32]; 3] = [&[3], &[0, 3], if is_left { &[1, 3] } else { &[3, 2] }];
    let (count, first) = (map.results().len(), map.results().next().and_then(AffineExpr::as_dim));
    if count > 3 {
        Some("no. of result dim expressions exceeds 3.")
    } else if !has_only_loops_of(map, default) {
        Some("Unexpected result dim expression (outside the set of default result dims).")
    } else if count < 3 && !broadcasts.iter().any(|dims| follows(map, dims)) {
        Some("Invalid broadcast requested.")
    } else if count == 3 && first != Some(0) {
        Some("Invalid batch dimension expression.")
    } else {
        None
    }
}

fn batch_init_fault(map: AffineMap<'_>, default: AffineMap<'_>) -> Option<String> {
    let dims: Vec<_> = default.results().filter_map(AffineExpr::as_dim).collect();
    if map.results().len() != dims.len() {
        Some(format!("expects {} dims, but got ({}).", dims.len(), map.results().len()))
    } else if !follows(map, &dims) {
        Some("Invalid output map result dimension.".into())
    } else {
        None
    }
}

fn verify_contract(op: Contract, ir: &Ir) -> Result {
    let fail = |message: &str| Err(op.bare_error(ir, message));
    let maps: Vec<_> = op.indexing_maps(ir).iter().map(|&map| map_of(ir, map)).collect();
    for (map, ty) in maps.iter().zip(op.operands(ir).types()) {
        if !is_projected_permutation(*map) {
            return fail("provided affine_map is not a projected permutation");
        }
        if map.results().len() != loop_shape(ir, ty).len() {
            return fail(match ty.as_shaped(ir) {
                Some(_) => "ranks of shaped operand and results of corresponding affine_map differ",
                None => "affine_map specifies shaped access while operand has non-shaped type",
            });
        }
        if map.dims != maps[0].dims {
            return fail("iteration spaces of provided affine_maps differ");
        }
    }
    // Any other number of maps or operands is reported with the body.
    let ([left, right, init], 3) = (&maps[..], op.operands(ir).len()) else { return Ok(()) };
    let ([left, right, init], mut contracts) =
        ([left, right, init].map(|it| loops_used(*it)), false);
    for dim in 0..init.len() {
        let fault = match (left[dim], right[dim], init[dim]) {
            (false, false, false) => "not used to access any operand",
            (true, false, false) | (false, true, false) => {
                "is neither a contracting dim nor of parallel iteration type"
            }
            (.., is_kept) => {
                contracts |= !is_kept;
                continue;
            }
        };
        return fail(&format!("iteration space dim at index {dim} {fault}"));
    }
    if contracts { Ok(()) } else { fail("'indexing_maps' do not specify a contracting dimension") }
}

fn verify_contraction(op: Op, ir: &Ir) -> Result {
    let fail = |message| Err(op.bare_error(ir, message));
    let structured = StructuredOp::of(op, ir).expect("a contraction is structured");
    if structured.inputs(ir).len() != 2 || structured.inits(ir).len() != 1 {
        return fail("expected op with 2 inputs and 1 output");
    }
    let maps = structured.indexing_maps(ir);
    if !maps.iter().all(|&map| is_projected_permutation(map_of(ir, map))) {
        return fail("expected indexing maps to be projected permutations");
    }
    if adds_product(structured, ir) == Some(true) {
        Ok(())
    } else {
        fail("expected add/mul op in the body")
    }
}

/// Whether the body adds the product of its first two arguments to its third, with any conversions.
fn adds_product(op: StructuredOp, ir: &Ir) -> Option<bool> {
    let body = op.body(ir);
    let unconverted = |mut value: Value| {
        // An op in the body is seen at most once, even where it uses its own result.
        for _ in body.ops(ir) {
            match value.defining_op(ir).filter(|it| it.operands(ir).len() == 1) {
                Some(conversion) => value = conversion.operand(ir, 0),
                None => break,
            }
        }
        value
    };
    let binary = |value: Value| {
        let op = value.defining_op(ir).filter(|it| it.operands(ir).len() == 2)?;
        Some((op, [0, 1].map(|at| unconverted(op.operand(ir, at)))))
    };
    let [x, y, total] = [0, 1, 2].map(|at| body.argument(ir, at));
    let (sum, terms) = binary(unconverted(op.yielded(ir).next()?))?;
    let (product, factors) = binary(terms[1 - terms.iter().position(|&it| it == total)?])?;
    let is_pair = product.is::<arith::MulF>(ir) && sum.is::<arith::AddF>(ir)
        || product.is::<arith::MulI>(ir) && sum.is::<arith::AddI>(ir)
        || product.is::<arith::AndI>(ir) && sum.is::<arith::OrI>(ir)
        || product.name(ir) == "complex.mul" && sum.name(ir) == "complex.add";
    Some(is_pair && (factors == [x, y] || factors == [y, x]))
}
