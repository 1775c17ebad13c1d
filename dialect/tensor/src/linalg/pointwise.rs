//! The named ops that compute each element by itself.

use tessir_engine::constraints::*;
use tessir_engine::text::{OpParser, OpPrinter};
use tessir_engine::{Attr, Enum, OpState, Outline, Result, define_ops};

use super::definition::{DEFINED, MEMOIZES, parse_named, parse_with_formula, print_named};
use super::maps::own_maps;
use super::rules::shapes::{erase_empty, refine_tensors, uncast_buffers};
use super::rules::{copies, fills};
use super::structured::{
    EFFECTS, INITS, SPECULATION, YIELDS, init_rank, loop_shape, parallel_loops,
};
use super::syntax::{parse_optional_maps, print_maps};
use super::{
    Definition, ElementwiseKind as Kind, Formula, Maps, MapsAttr, Structured, TypeFn, identity,
};
use crate::shaped::{SHAPED, TENSOR};

const fn function(kind: Kind) -> Definition {
    Definition::pointwise(Formula::Function(kind))
}

define_ops! {
    pub(super) const OPS;

    /// A function of the inputs' elements at each position. An input of rank 0 serves for all.
    pub struct Pointwise {
        operands: { inputs: Variadic<ANY>, inits: Variadic<SHAPED> },
        results: { outputs: Variadic<TENSOR> },
        regions: { body as "region": ANY_REGION },
        traits: [YIELDS, RecursiveEffects, RecursivelySpeculatable],
        interfaces: [INITS, EFFECTS, SPECULATION, DEFINED],
        parse: parse_named,
        print_outline: print_named,
        patterns: [refine_tensors, uncast_buffers, erase_empty],
    } for {
        /// `e` to the power of `x`.
        Exp = "linalg.exp" { interfaces: [function(Kind::Exp)] },
        /// The natural logarithm.
        Log = "linalg.log" { interfaces: [function(Kind::Log)] },
        /// The magnitude of a float.
        Abs = "linalg.abs" { interfaces: [function(Kind::Abs)] },
        /// Rounds up.
        Ceil = "linalg.ceil" { interfaces: [function(Kind::Ceil)] },
        /// Rounds down.
        Floor = "linalg.floor" { interfaces: [function(Kind::Floor)] },
        /// `-x`
        NegF = "linalg.negf" { interfaces: [function(Kind::NegF)] },
        /// `1 / x`
        Reciprocal = "linalg.reciprocal" { interfaces: [function(Kind::Reciprocal)] },
        /// Rounds to the nearest integer, and ties away from zero.
        Round = "linalg.round" { interfaces: [function(Kind::Round)] },
        /// The square root.
        Sqrt = "linalg.sqrt" { interfaces: [function(Kind::Sqrt)] },
        /// `1 / sqrt(x)`
        Rsqrt = "linalg.rsqrt" { interfaces: [function(Kind::Rsqrt)] },
        /// `x * x`
        Square = "linalg.square" { interfaces: [function(Kind::Square)] },
        /// The hyperbolic tangent.
        Tanh = "linalg.tanh" { interfaces: [function(Kind::Tanh)] },
        /// The error function.
        Erf = "linalg.erf" { interfaces: [function(Kind::Erf)] },
        /// `x + y`
        Add = "linalg.add" { interfaces: [function(Kind::Add)] },
        /// `x - y`
        Sub = "linalg.sub" { interfaces: [function(Kind::Sub)] },
        /// `x * y`
        Mul = "linalg.mul" { interfaces: [function(Kind::Mul)] },
        /// `x / y`, of floats or signed integers.
        Div = "linalg.div" { interfaces: [function(Kind::Div)] },
        /// `x / y`, of unsigned integers.
        DivUnsigned = "linalg.div_unsigned" { interfaces: [function(Kind::DivUnsigned)] },
        /// The greater of two floats or signed integers.
        Max = "linalg.max" { interfaces: [function(Kind::MaxSigned)] },
        /// The lesser of two floats or signed integers.
        Min = "linalg.min" { interfaces: [function(Kind::MinSigned)] },
        /// `x` to the power of `y`.
        PowF = "linalg.powf" { interfaces: [function(Kind::PowF)] },
        /// `y` where `x` holds, and otherwise `z`.
        Select = "linalg.select" { interfaces: [function(Kind::Select)] },
    }

    /// Sets each element to a scalar.
    pub struct Fill = "linalg.fill" {
        operands: { inputs: Variadic<ANY>, inits: Variadic<SHAPED> },
        results: { outputs: Variadic<TENSOR> },
        regions: { body as "region": ANY_REGION },
        traits: [YIELDS, RecursiveEffects, RecursivelySpeculatable],
        interfaces: [INITS, EFFECTS, SPECULATION, DEFINED, Definition::pointwise(Formula::Input)],
        parse: parse_named,
        print_outline: print_named,
        verify_outline: verify_fill,
        patterns: [refine_tensors, uncast_buffers, erase_empty],
    }

    /// Sets each element to a pseudo-random number, given a least value, a greatest and a seed.
    pub struct FillRng2D = "linalg.fill_rng_2d" {
        operands: { inputs: Variadic<ANY>, inits: Variadic<SHAPED> },
        results: { outputs: Variadic<TENSOR> },
        regions: { body as "region": ANY_REGION },
        traits: [YIELDS, RecursiveEffects, RecursivelySpeculatable, MEMOIZES],
        interfaces: [INITS, EFFECTS, SPECULATION, DEFINED, Definition::new("mn", ",,, m n", Formula::Random)],
        parse: parse_named,
        print_outline: print_named,
        patterns: [refine_tensors, uncast_buffers, erase_empty],
    }

    /// Converts each element of the input to the type of the init's.
    pub struct CopyOp = "linalg.copy" {
        operands: { inputs: Variadic<ANY>, inits: Variadic<SHAPED> },
        results: { outputs: Variadic<TENSOR> },
        options: { conversion as "cast": EnumAttr<TypeFn> },
        regions: { body as "region": ANY_REGION },
        traits: [YIELDS, RecursiveEffects, RecursivelySpeculatable],
        interfaces: [INITS, EFFECTS, SPECULATION, DEFINED, Definition::pointwise(Formula::Conversion)],
        parse: parse_named,
        print_outline: print_named,
        patterns: [
            copies::erase_self_copy,
            fills::copy_fill,
            fills::overwrite_fill,
            refine_tensors,
            uncast_buffers,
            erase_empty,
        ],
    }

    /// The function `kind` of the inputs' elements, which maps can transpose and broadcast.
    pub struct Elementwise = "linalg.elementwise" {
        operands: { inputs: Variadic<ANY>, inits: Variadic<SHAPED> },
        results: { outputs: Variadic<TENSOR> },
        attributes: { kind: EnumAttr<Kind> },
        options: { indexing_maps: MapsAttr -> &[Attr] },
        regions: { body as "region": ANY_REGION },
        traits: [YIELDS, RecursiveEffects, RecursivelySpeculatable],
        interfaces: [INITS, EFFECTS, SPECULATION, Structured { indexing_maps, iterator_types: parallel_loops }],
        parse: parse_elementwise,
        print: print_elementwise,
        patterns: [refine_tensors, uncast_buffers, erase_empty],
    }
}

fn verify_fill(op: Outline<'_>) -> Result {
    let fail = |message: &str| Err(op.bare_error(message));
    if op.types("inputs").len() != 1 || op.types("inits").len() != 1 {
        return fail("expected op with 1 input and 1 output");
    }
    let [value, init] = ["inputs", "inits"].map(|name| op.ty(name));
    if value.is_tensor(&op) || value.is_memref(&op) {
        return fail("expected op with scalar input");
    }
    let element = init.element_or_self(&op);
    if value == element {
        return Ok(());
    }
    let [value, element] = [value, element].map(|ty| ty.display(&op));
    Err(op.error(format_args!(
        "expected fill value type ('{value}') to match output element type ('{element}')"
    )))
}

fn default_maps(op: Outline<'_>) -> Maps {
    let kind = op.attr("kind").and_then(|it| Kind::from_attr(&op, it)).expect("the op has a kind");
    Maps::from_elem(identity(&op, init_rank(op)), kind.arity() + 1)
}

fn indexing_maps(op: Outline<'_>) -> Maps {
    own_maps(op).map_or_else(|| default_maps(op), Maps::from)
}

fn parse_elementwise(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    const NO_KIND: &str = "expected operation 'kind' attribute";
    let cx = p.context();
    p.expect_keyword("kind")?;
    p.expect("=")?;
    let attr = p.attr().map_err(|error| error.and(p.op_error(p.position(), NO_KIND)))?;
    let kind = Kind::from_attr(cx, attr)
        .ok_or_else(|| p.op_error(p.position(), "expected ElementwiseKind attribute"))?;
    let maps = parse_optional_maps(p)?;
    parse_with_formula(p, state, Formula::Function(kind))
        .map_err(|error| error.and(p.op_error(p.position(), "unable to parse elemwise op")))?;
    let rank = state.operands.last().map_or(0, |init| loop_shape(cx, init.ty(p.ir())).len());
    let default = || Attr::array(cx, &Maps::from_elem(identity(cx, rank), kind.arity() + 1));
    state.set_attr(cx, "kind", attr);
    state.set_attr(cx, "indexing_maps", maps.unwrap_or_else(default));
    Ok(())
}

fn print_elementwise(op: Elementwise, p: &mut OpPrinter<'_>) {
    let ir = p.ir();
    p.write(" kind=");
    p.attr(op.kind(ir).to_attr(ir));
    if let Some(maps) = op.indexing_maps(ir).filter(|maps| **maps != *default_maps(op.outline(ir)))
    {
        print_maps(p, maps);
    }
    print_named(op.outline(p.ir()), p);
}
