//! The ops that stand for several structured ones: softmax, and the steps of Winograd's convolution.

use tessir_engine::constraints::*;
use tessir_engine::{Context, DYNAMIC, Enum, Outline, Result, Type, define_ops};

use super::WinogradSizes;
use super::structured::{EFFECTS, INITS};
use crate::shaped::{SHAPED, TENSOR, agree, is_ranked, shape_in, sizes};
use crate::tensor::rules::casts::bypass_cast;

fn has_rank(ty: Type, cx: &Context, rank: usize) -> bool {
    is_ranked(ty, cx) && sizes(cx, ty).len() == rank
}

const TENSOR_4D: TypeConstraint =
    TypeConstraint::new("4D tensor of any type values", |ty, cx| has_rank(ty, cx, 4));
const TENSOR_6D: TypeConstraint =
    TypeConstraint::new("6D tensor of any type values", |ty, cx| has_rank(ty, cx, 6));

define_ops! {
    pub(super) const OPS;

    /// The exponential of each element, divided by the sum of those along `dimension`.
    pub struct Softmax = "linalg.softmax" {
        operands: { input: SHAPED, output: SHAPED },
        results: { outputs: Variadic<TENSOR> },
        attributes: { dimension: I64Attr },
        format: "attr-dict `dimension` `(` $dimension `)` `ins` `(` $input `:` type($input) `)` \
            `outs` `(` $output `:` type($output) `)` (`->` type($outputs)^)?",
        traits: [OutlineHolds("input and output have same element type", have_same_elements)],
        interfaces: [INITS, EFFECTS],
        verify_outline: verify_softmax,
        patterns: [bypass_cast],
    }

    /// Transforms a filter from FHWC to HWCF, with tiles for H and W.
    pub struct WinogradFilterTransform = "linalg.winograd_filter_transform" {
        operands: { filter: TENSOR_4D, output: TENSOR_4D },
        results: { result: TENSOR_4D },
        attributes: { fmr: EnumAttr<WinogradSizes> },
        format: "attr-dict `fmr` `(` $fmr `)` `ins` `(` $filter `:` type($filter) `)` \
            `outs` `(` $output `:` type($output) `)` `->` type($result)",
        traits: [OutlineHolds("all of {filter, output} have same element type", have_same_elements)],
        interfaces: [INITS],
        verify_outline: verify_filter,
    }

    /// Transforms an NHWC input to tiles: the position in a tile, the tile, and then N and C.
    pub struct WinogradInputTransform = "linalg.winograd_input_transform" {
        operands: { input: TENSOR_4D, output: TENSOR_6D },
        results: { result: TENSOR_6D },
        attributes: { fmr: EnumAttr<WinogradSizes> },
        format: "attr-dict `fmr` `(` $fmr `)` `ins` `(` $input `:` type($input) `)` \
            `outs` `(` $output `:` type($output) `)` `->` type($result)",
        traits: [OutlineHolds("all of {input, output} have same element type", have_same_elements)],
        interfaces: [INITS],
        verify_outline: verify_input,
    }

    /// Transforms the product of a transformed input and filter back to NHWF.
    pub struct WinogradOutputTransform = "linalg.winograd_output_transform" {
        operands: { value: TENSOR_6D, output: TENSOR_4D },
        results: { result: TENSOR_4D },
        attributes: { fmr: EnumAttr<WinogradSizes> },
        format: "attr-dict `fmr` `(` $fmr `)` `ins` `(` $value `:` type($value) `)` \
            `outs` `(` $output `:` type($output) `)` `->` type($result)",
        traits: [OutlineHolds("all of {value, output} have same element type", have_same_elements)],
        interfaces: [INITS],
        verify_outline: verify_output,
    }
}

fn have_same_elements(op: Outline<'_>) -> bool {
    let element = op.ty("output").element_or_self(&op);
    op.operand_types().all(|ty| ty.element_or_self(&op) == element)
}

fn verify_softmax(op: Outline<'_>) -> Result {
    let input = shape_in(op, "input");
    op.require(agree(input, shape_in(op, "output")), "incompatible output shape")?;
    let dim = op.attr("dimension").and_then(|it| it.as_i64(&op));
    op.require(
        dim.is_some_and(|it| (0..input.len() as i64).contains(&it)),
        "incorrect dimension specified",
    )
}

/// The number of outputs of a tile, the size of the filter, and the size of a tile.
fn winograd_sizes(op: Outline<'_>) -> (i64, i64, i64) {
    let sizes = op.attr("fmr").and_then(|it| WinogradSizes::from_attr(&op, it));
    let (m, r) = sizes.expect("the op has its sizes").outputs_and_filter();
    (m, r, m + r - 1)
}

fn check_output(op: Outline<'_>, expected: &[i64]) -> Result {
    op.require(agree(expected, shape_in(op, "output")), "the output shape is not expected")
}

fn verify_filter(op: Outline<'_>) -> Result {
    let (shape, (_, r, tile)) = (shape_in(op, "filter"), winograd_sizes(op));
    let (height, width) = (shape[1], shape[2]);
    op.require(height == r || height == 1, "expect filter height either equals to r or 1")?;
    op.require(width == r || width == 1, "expect filter width either equals to r or 1")?;
    op.require(height == r || width == r, "expect either filter height or width equals to r")?;
    let [height, width] = [height, width].map(|size| if size == r { tile } else { 1 });
    check_output(op, &[height, width, shape[3], shape[0]])
}

fn verify_input(op: Outline<'_>) -> Result {
    let (input, output, (m, r, tile)) =
        (shape_in(op, "input"), shape_in(op, "output"), winograd_sizes(op));
    let [(height, rows), (width, columns)] = [0, 1].map(|dim| match input[dim + 1] {
        DYNAMIC => (tile, DYNAMIC),
        size if output[dim] == 1 => (1, size),
        size => (tile, (size - (r - 1)) / m),
    });
    check_output(op, &[height, width, rows, columns, input[0], input[3]])
}

fn verify_output(op: Outline<'_>) -> Result {
    let (value, (m, _, tile)) = (shape_in(op, "value"), winograd_sizes(op));
    let size = |dim: usize, noun: &str| match (value[dim], value[dim + 2]) {
        (DYNAMIC, _) | (_, DYNAMIC) => Ok(DYNAMIC),
        (1, count) => Ok(count),
        (size, count) if size == tile => Ok(count.saturating_mul(m)),
        _ => Err(op.error(format_args!("expect input {noun} equals to input tile size"))),
    };
    check_output(op, &[value[4], size(0, "height")?, size(1, "width")?, value[5]])
}
