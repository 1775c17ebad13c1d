//! Reading and replacing a box of elements in a vector.

use std::fmt::Display;
use std::ops::RangeInclusive;

use tessir_engine::{Ir, Op, Result, Shape, define_ops};

use super::VectorType;
use super::rules::{masks, slices, splats};
use super::types::{Indices, RANKED_VECTOR, keeps_element};

define_ops! {
    pub(super) const OPS;

    /// The box with `sizes` at `offsets`. It spans the dimensions that these leave out, which are
    /// the last ones. Every stride is 1.
    pub struct ExtractStridedSlice = "vector.extract_strided_slice" {
        operands: { source: RANKED_VECTOR },
        results: { result: RANKED_VECTOR },
        attributes: { offsets: Indices -> Shape, sizes: Indices -> Shape, strides: Indices -> Shape },
        format: "$source attr-dict `:` type($source) `to` type(results)",
        traits: [Pure, Holds("operand and result have same element type", keeps_element::<0>)],
        verify: verify_extract,
        fold: slices::fold_extract,
        patterns: [slices::of_inserted, masks::sliced, slices::of_broadcast, slices::to_extract],
    }

    /// `dest`, with `value` as the box at `offsets`, along the last dimensions. Every stride is 1.
    pub struct InsertStridedSlice = "vector.insert_strided_slice" {
        operands: { value: RANKED_VECTOR, dest: RANKED_VECTOR },
        inferred_results: { result: RANKED_VECTOR },
        attributes: { offsets: Indices -> Shape, strides: Indices -> Shape },
        format: "$value `,` $dest attr-dict `:` type($value) `into` type($dest)",
        traits: [
            Pure,
            Holds("operand #0 and result have same element type", keeps_element::<0>),
            SameTypes(&["dest", "result"]),
        ],
        verify: verify_insert,
        fold: slices::fold_insert,
        patterns: [splats::inserted],
    }
}

/// Checks lists of numbers against the shape of the whole vector.
struct Bounds<'a> {
    op: Op,
    ir: &'a Ir,
    whole: VectorType<'a>,
}

impl Bounds<'_> {
    fn confine(&self, what: impl Display, value: i64, range: RangeInclusive<i64>) -> Result {
        let (start, end) = (range.start(), i128::from(*range.end()) + 1);
        let message = format_args!("expected {what} to be confined to [{start}, {end})");
        self.op.require(self.ir, range.contains(&value), message)
    }

    /// Each of `values` is from `least` to its dimension's size less `margin`.
    fn confine_each(&self, name: &str, values: &[i64], least: i64, margin: i64) -> Result {
        values.iter().zip(self.whole.shape).enumerate().try_for_each(|(dim, (&value, size))| {
            self.confine(format_args!("{name} dimension {dim}"), value, least..=size - margin)
        })
    }

    fn unit_strides(&self, strides: &[i64]) -> Result {
        strides.iter().try_for_each(|&stride| self.confine("strides", stride, 1..=1))
    }

    /// A box spans all of a scalable dimension. It has `size` at `at`, which is the whole's `dim`.
    fn spans_if_scalable(&self, at: usize, size: i64, dim: usize) -> Result {
        let whole = self.whole.shape[dim];
        let message = format_args!(
            "expected size at idx={at} to match the corresponding base size from the input vector \
             ({size} vs {whole})"
        );
        self.op.require(self.ir, !self.whole.is_scalable(dim) || size == whole, message)
    }
}

fn ends(offsets: &[i64], sizes: impl Iterator<Item = i64>) -> Shape {
    offsets.iter().zip(sizes).map(|(offset, size)| offset.saturating_add(size)).collect()
}

fn verify_extract(op: ExtractStridedSlice, ir: &Ir) -> Result {
    let (offsets, sizes, strides) = (op.offsets(ir), op.sizes(ir), op.strides(ir));
    let whole = VectorType::of_value(ir, op.source(ir));
    let message = "expected offsets, sizes and strides attributes of same size";
    op.require(ir, offsets.len() == sizes.len() && offsets.len() == strides.len(), message)?;
    let message = "expected offsets attribute of rank no greater than vector rank";
    op.require(ir, offsets.len() <= whole.rank(), message)?;

    let bounds = Bounds { op: *op, ir, whole };
    bounds.confine_each("offsets", &offsets, 0, 1)?;
    bounds.confine_each("sizes", &sizes, 1, 0)?;
    bounds.unit_strides(&strides)?;
    bounds.confine_each("sum(offsets, sizes)", &ends(&offsets, sizes.iter().copied()), 1, 0)?;

    let shape: Shape = sizes.iter().chain(&whole.shape[sizes.len()..]).copied().collect();
    let expected = whole.resized(ir, &shape);
    let message = format_args!("expected result type to be '{}'", expected.display(ir));
    op.require(ir, op.result(ir).ty(ir) == expected, message)?;
    sizes.iter().enumerate().try_for_each(|(dim, &size)| bounds.spans_if_scalable(dim, size, dim))
}

fn verify_insert(op: InsertStridedSlice, ir: &Ir) -> Result {
    let (offsets, strides) = (op.offsets(ir), op.strides(ir));
    let [part, whole] = [op.value(ir), op.dest(ir)].map(|it| VectorType::of_value(ir, it));
    let message = "expected offsets of same size as destination vector rank";
    op.require(ir, offsets.len() == whole.rank(), message)?;
    let message = "expected strides of same size as source vector rank";
    op.require(ir, strides.len() == part.rank(), message)?;
    let message = "expected source rank to be no greater than destination rank";
    op.require(ir, part.rank() <= whole.rank(), message)?;

    let (bounds, outer) = (Bounds { op: *op, ir, whole }, whole.rank() - part.rank());
    bounds.confine_each("offsets", &offsets, 0, 1)?;
    bounds.unit_strides(&strides)?;
    let sizes = std::iter::repeat_n(1, outer).chain(part.shape.iter().copied());
    bounds.confine_each("sum(offsets, source vector shape)", &ends(&offsets, sizes), 1, 0)?;
    part.shape.iter().enumerate().try_for_each(|(at, &size)| {
        let message = format_args!("mismatching scalable flags (at source vector idx={at})");
        op.require(ir, part.is_scalable(at) == whole.is_scalable(outer + at), message)?;
        bounds.spans_if_scalable(at, size, outer + at)
    })
}
