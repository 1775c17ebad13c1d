//! Viewing a strided box in a buffer.

use tessir_engine::constraints::*;
use tessir_engine::text::Namer;
use tessir_engine::{Builder, Context, Ir, Outline, Result, Shape, Type, Value, define_ops};

use super::rules::views;
use super::{MEMREF, MemRefType, Strides};
use crate::views::{Dims, List, Slice, kept_dims, static_numbers, static_product, static_sum};

define_ops! {
    pub(super) const OPS;

    /// A strided box in `source`. Its type can leave out dimensions of size 1. See [`Slice`].
    pub struct SubView = "memref.subview" {
        operands: {
            source: MEMREF,
            offsets: Variadic<INDEX>,
            sizes: Variadic<INDEX>,
            strides: Variadic<INDEX>,
        },
        results: { result: MEMREF },
        attributes: {
            static_offsets: DenseI64ArrayAttr,
            static_sizes: DenseI64ArrayAttr,
            static_strides: DenseI64ArrayAttr,
        },
        format: "$source `` \
            custom<Slice>($offsets, $static_offsets, $sizes, $static_sizes, $strides, $static_strides) \
            attr-dict `:` type($source) `to` type($result)",
        traits: [Pure, SizedOperandGroups],
        directives: [Slice::DIRECTIVE],
        result_names: name,
        verify_outline: verify,
        fold: views::fold_subview,
        patterns: [views::embed_constants, views::view_cast_source, views::drop_whole_subview],
    }
}

impl SubView {
    /// Makes a view of `slice` that has the dimensions `kept`. The others have size 1.
    ///
    /// # Panics
    ///
    /// If `source` is not a strided memref.
    pub fn of_slice(b: &mut Builder<'_>, source: Value, slice: &Slice, kept: &[usize]) -> Self {
        let ty = Self::infer_type(b, source.ty(b), slice, kept).expect("the source is strided");
        Self::with_type(b, ty, source, slice)
    }

    /// Makes a view of `slice` that has the type `ty`.
    pub fn with_type(b: &mut Builder<'_>, ty: Type, source: Value, slice: &Slice) -> Self {
        let [offsets, sizes, strides] = slice.split(b);
        Self::build(b, ty, source, &offsets.1, &sizes.1, &strides.1, offsets.0, sizes.0, strides.0)
    }

    /// The type of the dimensions `kept` of `slice`, if `source` is a strided memref.
    pub fn infer_type(cx: &Context, source: Type, slice: &Slice, kept: &[usize]) -> Option<Type> {
        let source = MemRefType::of(cx, source)?;
        let lists = [&slice.offsets, &slice.sizes, &slice.strides].map(|it| static_numbers(it));
        let full = layout_of_slice(source.strides(cx)?, &lists);
        let pick = |all: &[i64]| kept.iter().map(|&dim| all[dim]).collect::<Shape>();
        let layout = Strides { strides: pick(&full.strides), ..full };
        Some(source.with(cx, &pick(&lists[1]), Some(&layout)))
    }

    /// The offsets, sizes and strides, one of each for each dimension of the source.
    pub fn slice(self, ir: &Ir) -> Slice {
        Slice::of(*self, ir)
    }

    /// The dimension of the source behind each one of the result.
    pub fn kept_dims(self, ir: &Ir) -> Dims {
        match_dims(self.outline(ir)).expect("the result has the layout of the slice")
    }
}

fn layout_of_slice(source: Strides, [offsets, _, steps]: &[Shape; 3]) -> Strides {
    let scaled = |list: &Shape| -> Shape {
        list.iter().zip(&source.strides).map(|(&a, &b)| static_product(a, b)).collect()
    };
    let offset = scaled(offsets).into_iter().fold(source.offset, static_sum);
    Strides { offset, strides: scaled(steps) }
}

fn match_dims(op: Outline<'_>) -> Option<Dims> {
    let [source, result] =
        ["source", "result"].map(|it| MemRefType::expect(op.context(), op.ty(it)));
    let lists = List::ALL.map(|list| list.numbers(op));
    let (outer, own) = (source.strides(&op)?, result.strides(&op)?);
    let full = layout_of_slice(outer.clone(), &lists);
    let agree = |dim: usize, own_dim: usize| full.strides[dim] == own.strides[own_dim];
    // Of two dimensions of size 1, MLIR keeps one that had its stride in the source already.
    let is_preferred = |dim: usize| lists[1][dim] != 1 || full.strides[dim] == outer.strides[dim];
    kept_dims(&lists[1], result.shape, |dim, own| agree(dim, own) && is_preferred(dim))
        .or_else(|| kept_dims(&lists[1], result.shape, agree))
        .filter(|_| full.offset == own.offset)
}

fn name(op: SubView, namer: &mut Namer<'_>) {
    namer.name(op.result(namer.ir()), "subview");
}

fn verify(op: Outline<'_>) -> Result {
    let (cx, types) = (op.context(), ["source", "result"].map(|it| op.ty(it)));
    let [source, result] = types.map(|ty| MemRefType::expect(cx, ty));
    let [base, found] = types.map(|ty| ty.display(cx));
    let (fail, rank) = (|message: String| Err(op.bare_error(message)), source.shape.len());
    Slice::verify(op, rank, rank)?;
    if source.memory_space != result.memory_space {
        return fail(format!(
            "different memory spaces specified for base memref type '{base}' and subview memref \
             type '{found}'"
        ));
    }
    let Some(strides) = source.strides(cx) else {
        return fail(format!("base type '{base}' is not strided"));
    };
    if result.shape.len() > rank {
        return fail(format!(
            "expected result rank to be smaller or equal to the source rank, but got '{found}'"
        ));
    }
    let lists = List::ALL.map(|list| list.numbers(op));
    let mismatch = |what| {
        let expected = source.with(cx, &lists[1], Some(&layout_of_slice(strides.clone(), &lists)));
        fail(format!(
            "expected result type to be '{}' or a rank-reduced version. (mismatch of result \
             {what}), but got '{found}'",
            expected.display(cx)
        ))
    };
    if kept_dims(&lists[1], result.shape, |_, _| true).is_none() {
        return mismatch("sizes");
    }
    if source.element != result.element {
        let element = source.element.display(cx);
        return fail(format!("expected result element type to be '{element}', but got '{found}'"));
    }
    if match_dims(op).is_none() {
        return mismatch("layout");
    }
    Slice::check_bounds(source.shape, &lists).map_err(|message| op.bare_error(message))
}
