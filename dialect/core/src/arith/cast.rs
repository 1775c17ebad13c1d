//! The conversions between types.

use tessir_engine::constraints::{EnumAttr, FLOAT_LIKE};
use tessir_engine::{Outline, Result, Trait, Type, TypeKind, define_ops};

use super::constraints::{BITCASTABLE, FIXED_WIDTH_LIKE, INDEX_CASTABLE};
use super::rules::{float_casts, int_casts, ranges};
use super::{FastMath, Overflow, RoundingMode};

const SAME_TENSOR_DIMENSIONS: Trait =
    Trait::OutlineHolds("input and output have the same tensor dimensions", |op| {
        let dimensions = |ty: Type| if ty.is_tensor(&op) { ty.shape(&op) } else { Some(&[][..]) };
        let (from, to) = types(op);
        dimensions(from) == dimensions(to)
    });

define_ops! {
    pub(super) const OPS;

    /// A conversion to a wider integer.
    pub struct Extension {
        operands: { input: FIXED_WIDTH_LIKE },
        results: { output: FIXED_WIDTH_LIKE },
        format: "$input attr-dict `:` type($input) `to` type($output)",
        traits: [Pure, SameOperandsAndResultShape, SAME_TENSOR_DIMENSIONS, Elementwise],
        verify_outline: verify_widens,
        fold: int_casts::fold_extension,
        patterns: [int_casts::merge_extensions],
    } for {
        /// Extends with zeros.
        ExtUI = "arith.extui" { interfaces: [ranges::ZEXT] },
        /// Extends with the sign.
        ExtSI = "arith.extsi" { interfaces: [ranges::SEXT] },
    }

    /// Drops an integer's high bits. With flags, losing its value gives poison.
    pub struct TruncI = "arith.trunci" {
        operands: { input: FIXED_WIDTH_LIKE },
        results: { output: FIXED_WIDTH_LIKE },
        options: { overflow as "overflowFlags": EnumAttr<Overflow> = Overflow::NONE },
        format: "$input (`overflow` `` $overflowFlags^)? attr-dict `:` type($input) `to` type($output)",
        traits: [Pure, SameOperandsAndResultShape, SAME_TENSOR_DIMENSIONS, Elementwise],
        interfaces: [ranges::ZEXT],
        verify_outline: verify_narrows,
        fold: int_casts::fold_trunc,
        patterns: [
            int_casts::truncate_extension,
            int_casts::merge_truncations,
            int_casts::truncate_signed_shift,
        ],
    }

    /// Converts to a wider float.
    pub struct ExtF = "arith.extf" {
        operands: { input: FLOAT_LIKE },
        results: { output: FLOAT_LIKE },
        options: { fastmath: EnumAttr<FastMath> },
        format: "$input (`fastmath` `` $fastmath^)? attr-dict `:` type($input) `to` type($output)",
        traits: [Pure, SameOperandsAndResultShape, SAME_TENSOR_DIMENSIONS, Elementwise],
        verify_outline: verify_widens,
        fold: float_casts::fold_extension,
    }

    /// Rounds to a narrower float.
    pub struct TruncF = "arith.truncf" {
        operands: { input: FLOAT_LIKE },
        results: { output: FLOAT_LIKE },
        options: { rounding as "roundingmode": EnumAttr<RoundingMode>, fastmath: EnumAttr<FastMath> },
        format: "$input ($roundingmode^)? (`fastmath` `` $fastmath^)? attr-dict \
                 `:` type($input) `to` type($output)",
        traits: [Pure, SameOperandsAndResultShape, SAME_TENSOR_DIMENSIONS, Elementwise],
        verify_outline: verify_narrows,
        fold: float_casts::fold_trunc,
        patterns: [float_casts::truncate_extension, float_casts::convert_directly],
    }

    /// Converts to a wider float, and multiplies by a power of two.
    pub struct ScalingExtF = "arith.scaling_extf" {
        operands: { input: FLOAT_LIKE, scale: FLOAT_LIKE },
        results: { output: FLOAT_LIKE },
        options: { fastmath: EnumAttr<FastMath> },
        format: "$input `,` $scale (`fastmath` `` $fastmath^)? attr-dict \
                 `:` type($input) `,` type($scale) `to` type($output)",
        traits: [Pure, SAME_TENSOR_DIMENSIONS, Check(|op, ir| verify_widens(op.outline(ir))), Elementwise],
    }

    /// Divides by a power of two, and rounds to a narrower float.
    pub struct ScalingTruncF = "arith.scaling_truncf" {
        operands: { input: FLOAT_LIKE, scale: FLOAT_LIKE },
        results: { output: FLOAT_LIKE },
        options: { rounding as "roundingmode": EnumAttr<RoundingMode>, fastmath: EnumAttr<FastMath> },
        format: "$input `,` $scale ($roundingmode^)? (`fastmath` `` $fastmath^)? attr-dict \
                 `:` type($input) `,` type($scale) `to` type($output)",
        traits: [Pure, SAME_TENSOR_DIMENSIONS, Check(|op, ir| verify_narrows(op.outline(ir))), Elementwise],
    }

    /// Rounds an integer to the nearest float.
    pub struct IntToFloat {
        operands: { input: FIXED_WIDTH_LIKE },
        results: { output: FLOAT_LIKE },
        format: "$input attr-dict `:` type($input) `to` type($output)",
        traits: [Pure, SameOperandsAndResultShape, SAME_TENSOR_DIMENSIONS, Elementwise],
        verify_outline: verify_any_width,
        fold: float_casts::fold_from_int,
    } for {
        /// Converts an unsigned integer to a float.
        UIToFP = "arith.uitofp",
        /// Converts a signed integer to a float.
        SIToFP = "arith.sitofp",
    }

    /// Rounds a float toward zero. If the integer does not fit, the result is poison.
    pub struct FloatToInt {
        operands: { input: FLOAT_LIKE },
        results: { output: FIXED_WIDTH_LIKE },
        format: "$input attr-dict `:` type($input) `to` type($output)",
        traits: [Pure, SameOperandsAndResultShape, SAME_TENSOR_DIMENSIONS, Elementwise],
        verify_outline: verify_any_width,
        fold: float_casts::fold_to_int,
    } for {
        /// Converts a float to an unsigned integer.
        FPToUI = "arith.fptoui",
        /// Converts a float to a signed integer.
        FPToSI = "arith.fptosi",
    }

    /// A conversion between `index` and an integer, which extends or truncates.
    pub struct IndexConversion {
        operands: { input: INDEX_CASTABLE },
        results: { output: INDEX_CASTABLE },
        format: "$input attr-dict `:` type($input) `to` type($output)",
        traits: [Pure, SameOperandsAndResultShape, SAME_TENSOR_DIMENSIONS, Elementwise],
        verify_outline: verify_one_is_index,
        fold: int_casts::fold_index_cast,
        patterns: [int_casts::skip_extension],
    } for {
        /// Converts to or from `index`, extending with the sign.
        IndexCast = "arith.index_cast" { interfaces: [ranges::SEXT] },
        /// Converts to or from `index`, extending with zeros.
        IndexCastUI = "arith.index_castui" { interfaces: [ranges::ZEXT] },
    }

    /// Reads the same bits as another type.
    pub struct Bitcast = "arith.bitcast" {
        operands: { input: BITCASTABLE },
        results: { output: BITCASTABLE },
        format: "$input attr-dict `:` type($input) `to` type($output)",
        traits: [Pure, SameOperandsAndResultShape, SAME_TENSOR_DIMENSIONS, Elementwise],
        interfaces: [ranges::ZEXT],
        verify_outline: verify_same_width,
        fold: int_casts::fold_bitcast,
        patterns: [int_casts::merge_bitcasts],
    }
}

/// The types that a cast converts from and to.
fn types(op: Outline<'_>) -> (Type, Type) {
    op.operand_types().zip(op.result_types()).next().expect("a cast has an operand and a result")
}

fn verify_widens(op: Outline<'_>) -> Result {
    verify_elements(op, |from, to| from.width(&op) < to.width(&op))
}

fn verify_narrows(op: Outline<'_>) -> Result {
    verify_elements(op, |from, to| from.width(&op) > to.width(&op))
}

fn verify_same_width(op: Outline<'_>) -> Result {
    verify_elements(op, |from, to| from.width(&op) == to.width(&op))
}

fn verify_any_width(op: Outline<'_>) -> Result {
    verify_elements(op, |_, _| true)
}

/// Checks that a cast has `index` on one side and not on the other.
pub(crate) fn verify_one_is_index(op: Outline<'_>) -> Result {
    verify_elements(op, |from, to| (from == Type::INDEX) != (to == Type::INDEX))
}

/// Checks that a cast keeps its operand's shape and encoding, and `converts` its elements.
fn verify_elements(op: Outline<'_>, converts: impl Fn(Type, Type) -> bool) -> Result {
    let (cx, (from, to)) = (op.context(), types(op));
    let encoding = |ty: Type| match *ty.kind(cx) {
        TypeKind::Tensor { encoding, .. } => encoding,
        _ => None,
    };
    if from.has_compatible_shape(cx, to)
        && encoding(from) == encoding(to)
        && converts(from.element_or_self(cx), to.element_or_self(cx))
    {
        return Ok(());
    }
    let quoted = |ty: Type| format!("'{}'", ty.display(cx));
    let operands: Vec<_> = op.operand_types().map(quoted).collect();
    let plural = if operands.len() == 1 { "" } else { "s" };
    let (operands, to) = (operands.join(", "), quoted(to));
    let message =
        format!("operand type{plural} {operands} and result type {to} are cast incompatible");
    Err(op.error(message))
}
