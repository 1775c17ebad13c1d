//! Reading and replacing a strided box in a tensor. See [`Slice`].

use tessir_dialect_core::scf::{Combining, InParallel};
use tessir_dialect_kernel::views::{Dims, List, Slice, kept_dims};
use tessir_engine::constraints::*;
use tessir_engine::{Builder, Ir, Outline, Result, Type, Value, define_ops};

use super::rules::slices as rules;
use super::{TENSOR, name};
use crate::Destinations;
use crate::shaped::{shape_in, shape_of, spell_tensor};

define_ops! {
    pub(super) const OPS;

    /// A box of `source`. Its type can leave out dimensions of size 1.
    pub struct ExtractSlice = "tensor.extract_slice" {
        operands: {
            source: TENSOR,
            offsets: Variadic<INDEX>,
            sizes: Variadic<INDEX>,
            strides: Variadic<INDEX>,
        },
        results: { result: TENSOR },
        attributes: {
            static_offsets: DenseI64ArrayAttr,
            static_sizes: DenseI64ArrayAttr,
            static_strides: DenseI64ArrayAttr,
        },
        format: "$source `` \
            custom<Slice>($offsets, $static_offsets, $sizes, $static_sizes, $strides, $static_strides) \
            attr-dict `:` type($source) `to` type($result)",
        traits: [Pure],
        directives: [Slice::DIRECTIVE],
        result_names: name,
        verify_outline: |op| verify(op, "source", "result"),
        fold: rules::fold_extract,
        patterns: [rules::embed_in_extract, rules::extract_uncast],
    }

    /// `dest` with a box replaced by `source`, whose type can leave out dimensions of size 1.
    pub struct InsertSlice = "tensor.insert_slice" {
        operands: {
            source: TENSOR,
            dest: TENSOR,
            offsets: Variadic<INDEX>,
            sizes: Variadic<INDEX>,
            strides: Variadic<INDEX>,
        },
        inferred_results: { result: TENSOR },
        attributes: {
            static_offsets: DenseI64ArrayAttr,
            static_sizes: DenseI64ArrayAttr,
            static_strides: DenseI64ArrayAttr,
        },
        format: "$source `into` $dest `` \
            custom<Slice>($offsets, $static_offsets, $sizes, $static_sizes, $strides, $static_strides) \
            attr-dict `:` type($source) `into` type($dest)",
        traits: [
            Pure,
            TypeFrom { summary: "expected result type to match dest type", from: "dest", to: "result", map: |ty, _| ty },
        ],
        interfaces: [Destinations { group: 1 }],
        directives: [Slice::DIRECTIVE],
        result_names: name,
        verify_outline: |op| verify(op, "dest", "source"),
        fold: rules::fold_insert,
        patterns: [
            rules::overwrite_insert,
            rules::embed_in_insert,
            rules::insert_uncast,
            rules::insert_into_uncast,
            rules::write_into_slice,
        ],
    }

    /// One iteration's part of `dest`, a tensor that those of an `scf.forall` share.
    pub struct ParallelInsertSlice = "tensor.parallel_insert_slice" {
        operands: {
            source: TENSOR,
            dest: TENSOR,
            offsets: Variadic<INDEX>,
            sizes: Variadic<INDEX>,
            strides: Variadic<INDEX>,
        },
        attributes: {
            static_offsets: DenseI64ArrayAttr,
            static_sizes: DenseI64ArrayAttr,
            static_strides: DenseI64ArrayAttr,
        },
        format: "$source `into` $dest `` \
            custom<Slice>($offsets, $static_offsets, $sizes, $static_sizes, $strides, $static_strides) \
            attr-dict `:` type($source) `into` type($dest)",
        traits: [],
        interfaces: [Combining { destination: 1 }],
        directives: [Slice::DIRECTIVE],
        verify_outline: |op| verify(op, "dest", "source"),
        verify: verify_parent,
        patterns: [rules::embed_in_insert, rules::insert_uncast],
    }
}

impl ExtractSlice {
    /// Makes the op for `slice`, with the type `ty`.
    pub fn with_type(b: &mut Builder<'_>, ty: Type, source: Value, slice: &Slice) -> Self {
        let [offsets, sizes, strides] = slice.split(b);
        Self::build(b, ty, source, &offsets.1, &sizes.1, &strides.1, offsets.0, sizes.0, strides.0)
    }

    /// The offsets, sizes and strides, one of each for each dimension of the source.
    pub fn slice(self, ir: &Ir) -> Slice {
        Slice::of(*self, ir)
    }

    /// The dimension of the source behind each one of the result.
    pub fn kept_dims(self, ir: &Ir) -> Dims {
        dims_of_part(self.outline(ir), shape_of(ir, self.result(ir)))
    }
}

impl InsertSlice {
    /// Makes the op for `slice`.
    pub fn of_slice(b: &mut Builder<'_>, source: Value, dest: Value, slice: &Slice) -> Self {
        let [offsets, sizes, strides] = slice.split(b);
        Self::build(
            b, source, dest, &offsets.1, &sizes.1, &strides.1, offsets.0, sizes.0, strides.0,
        )
    }

    /// The offsets, sizes and strides, one of each for each dimension of the destination.
    pub fn slice(self, ir: &Ir) -> Slice {
        Slice::of(*self, ir)
    }

    /// The dimension of the destination behind each one of the source.
    pub fn kept_dims(self, ir: &Ir) -> Dims {
        dims_of_part(self.outline(ir), shape_of(ir, self.source(ir)))
    }
}

/// The dimensions of the slice of `op` that a tensor of this shape has.
pub(super) fn dims_of_part(op: Outline<'_>, part: &[i64]) -> Dims {
    kept_dims(&List::Sizes.numbers(op), part, |_, _| true).expect("the type fits the slice")
}

/// Checks that the value that `op` calls `part` is its slice of the one that it calls `whole`.
fn verify(op: Outline<'_>, whole: &str, part: &str) -> Result {
    let (cx, shape) = (op.context(), shape_in(op, whole));
    let fail = |message: &str| Err(op.bare_error(message));
    Slice::verify(op, shape.len(), shape.len())?;
    let (lists, element) =
        (List::ALL.map(|list| list.numbers(op)), op.ty(whole).element_or_self(cx));
    if shape_in(op, part).len() > shape.len() {
        return fail("expected rank to be smaller or equal to the other rank. ");
    }
    if kept_dims(&lists[1], shape_in(op, part), |_, _| true).is_none() {
        let expected = spell_tensor(cx, &lists[1], element);
        return fail(&format!(
            "expected type to be {expected} or a rank-reduced version. (size mismatch) "
        ));
    }
    if op.ty(part).element_or_self(cx) != element {
        return fail(&format!("expected element type to be '{}'", element.display(cx)));
    }
    Slice::check_bounds(shape, &lists).map_err(|message| op.bare_error(message))
}

fn verify_parent(op: ParallelInsertSlice, ir: &Ir) -> Result {
    match op.parent(ir).filter(|parent| !parent.is::<InParallel>(ir)) {
        Some(parent) => Err(op.bare_error(
            ir,
            format_args!("expected InParallelOpInterface parent, got: '{}'", parent.name(ir)),
        )),
        None => Ok(()),
    }
}
