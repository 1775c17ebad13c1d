//! Reading and writing a buffer at the results of a map.

use tessir_engine::constraints::*;
use tessir_engine::text::{OpParser, OpPrinter};
use tessir_engine::{Op, OpDef, OpKind, OpState, Outline, Result, Rewriter, Type, define_ops};

use super::rules::maps::simplify_map;
use super::syntax::Subscripts;
use super::{inputs, named_map};
use crate::memref::{
    LocalityAttr, MEMREF, MemRefType, bypass_cast, parse_prefetch_hints, print_prefetch_hints,
};

define_ops! {
    pub(super) const OPS;

    /// Reads from where `map` says: `%buffer[%i + 1, symbol(%n)] : type`.
    pub struct Read {
        operands: { memref: MEMREF, indices: Variadic<INDEX> },
        results: { result: ANY },
        attributes: { map: AffineMapAttr },
        traits: [Reads("memref")],
        parse: parse_read,
        print_outline: print,
        verify_outline: verify_read,
        verify: inputs::verify,
        patterns: [bypass_unless_vector, simplify_map],
    } for {
        /// One element.
        Load = "affine.load",
        /// A vector of consecutive elements, whose type follows that of the buffer.
        VectorLoad = "affine.vector_load",
    }

    /// Writes to where `map` says: `%value, %buffer[%i + 1, symbol(%n)] : type`.
    pub struct Write {
        operands: { value: ANY, memref: MEMREF, indices: Variadic<INDEX> },
        attributes: { map: AffineMapAttr },
        traits: [Writes("memref")],
        parse: parse_write,
        print_outline: print,
        verify_outline: verify_write,
        verify: inputs::verify,
        patterns: [bypass_unless_vector, simplify_map],
    } for {
        /// One element.
        Store = "affine.store",
        /// A vector of consecutive elements, whose type follows that of the buffer.
        VectorStore = "affine.vector_store",
    }

    /// Like a [`memref::Prefetch`](crate::memref::Prefetch), for the element where `map` says.
    pub struct Prefetch = "affine.prefetch" {
        operands: { memref: MEMREF, indices: Variadic<INDEX> },
        attributes: {
            map: AffineMapAttr,
            is_write as "isWrite": BoolAttr,
            locality as "localityHint": LocalityAttr -> i32,
            is_data as "isDataCache": BoolAttr,
        },
        traits: [],
        parse: parse_prefetch,
        print_outline: print_prefetch,
        verify_outline: verify_prefetch,
        verify: inputs::verify,
        patterns: [bypass_cast, simplify_map],
    }
}

fn is_vector_access(def: &OpDef) -> bool {
    def == VectorLoad::def() || def == VectorStore::def()
}

/// As in MLIR, only the access to one element looks through a cast.
fn bypass_unless_vector(op: Op, rw: &mut Rewriter<'_>) -> Option<()> {
    if is_vector_access(op.def(rw)) { None } else { bypass_cast(op, rw) }
}

/// Reads all from the attributes on. Gives the type of the buffer, and that of the value.
fn parse_types(p: &mut OpParser<'_>, state: &mut OpState) -> Result<(Type, Type)> {
    p.optional_attr_dict(state)?;
    p.expect(":")?;
    let (at, memref) = (p.position(), p.ty()?);
    let Some(parts) = MemRefType::of(p.context(), memref) else {
        return Err(p.op_error(at, "invalid kind of type specified"));
    };
    if !is_vector_access(state.def) {
        return Ok((memref, parts.element));
    }
    p.expect(",")?;
    Ok((memref, p.ty()?))
}

fn parse_read(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let subscripts = Subscripts::parse(p, state, "map")?;
    let (memref, result) = parse_types(p, state)?;
    state.result_types.push(result);
    subscripts.resolve(p, memref, state)
}

fn parse_write(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let value = p.operand()?;
    p.expect(",")?;
    let subscripts = Subscripts::parse(p, state, "map")?;
    let (memref, ty) = parse_types(p, state)?;
    state.operands.push(p.resolve(value, ty)?);
    subscripts.resolve(p, memref, state)
}

fn print(op: Outline<'_>, p: &mut OpPrinter<'_>) {
    let result = op.result_types().next();
    p.write(" ");
    if result.is_none() {
        p.operands_of(op, 0..1);
        p.write(", ");
    }
    Subscripts::print(op, p, usize::from(result.is_none()), named_map(op, "map"));
    p.attr_dict_of(op, &["map"]);
    p.write(" : ");
    p.ty(op.ty("memref"));
    if is_vector_access(op.def()) {
        p.write(", ");
        p.ty(result.unwrap_or_else(|| op.ty("value")));
    }
}

fn parse_prefetch(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let subscripts = Subscripts::parse(p, state, "map")?;
    let memref = parse_prefetch_hints(p, state)?;
    subscripts.resolve(p, memref, state)
}

fn print_prefetch(op: Outline<'_>, p: &mut OpPrinter<'_>) {
    p.write(" ");
    Subscripts::print(op, p, 0, named_map(op, "map"));
    print_prefetch_hints(op, p);
}

/// Whether the map has a result for each dimension, and whether it has an input for each index.
fn map_fits(op: Outline<'_>) -> (bool, bool) {
    let (map, rank) = (named_map(op, "map"), MemRefType::expect(&op, op.ty("memref")).shape.len());
    (map.results().len() == rank, map.input_count() == op.types("indices").len())
}

fn check_map(op: Outline<'_>) -> Result {
    let (has_results, has_inputs) = map_fits(op);
    op.require(has_results, "affine map num results must equal memref rank")?;
    op.require(has_inputs, "expects as many subscripts as affine map inputs")
}

/// Checks the type of what is read or written. `mismatch` is the message for a single element.
fn check_value(op: Outline<'_>, name: &str, ty: Type, mismatch: &str) -> Result {
    let element = op.ty("memref").element_or_self(&op);
    if !is_vector_access(op.def()) {
        return op.require(ty == element, mismatch);
    }
    op.require(
        ty.is_vector(&op) && ty.shape(&op) != Some(&[]),
        format_args!("{name} #0 must be vector of any type values, but got '{}'", ty.display(&op)),
    )?;
    let has_same_elements = ty.element_or_self(&op) == element;
    op.require(has_same_elements, "requires memref and vector types of the same elemental type")
}

fn verify_read(op: Outline<'_>) -> Result {
    check_value(op, "result", op.ty("result"), "result type must match element type of memref")?;
    check_map(op)
}

fn verify_write(op: Outline<'_>) -> Result {
    let mismatch = "value to store must have the same type as memref element type";
    check_value(op, "operand", op.ty("value"), mismatch)?;
    check_map(op)
}

fn verify_prefetch(op: Outline<'_>) -> Result {
    let (has_results, has_inputs) = map_fits(op);
    op.require(has_results, "affine.prefetch affine map num results must equal memref rank")?;
    op.require(has_inputs, "too few operands")
}
