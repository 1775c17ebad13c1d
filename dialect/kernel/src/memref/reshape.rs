//! Viewing a buffer's elements, in the same order, in another shape.

use tessir_dialect_core::mixed::{self, Mixed};
use tessir_engine::constraints::*;
use tessir_engine::text::{Fields, Namer, OpParser, OpPrinter};
use tessir_engine::{
    Attr, Builder, Context, DYNAMIC, Directive, Ir, Op, OpView, Outline, Result, Shape, Type,
    Value, define_ops,
};

use super::rules::reshapes;
use super::{ANY_MEMREF, MemRefType, RANKED, STRIDED, Strides};
use crate::views::{MixedList, Reassociation, ReassociationAttr, static_product};

const SHAPE: TypeConstraint =
    TypeConstraint::new("1D memref of signless integer or index values", |ty, cx| {
        MemRefType::of(cx, ty).is_some_and(|it| {
            it.shape.len() == 1 && SIGNLESS_INTEGER_OR_INDEX.contains(cx, it.element)
        })
    })
    .of_class(&RANKED);

define_ops! {
    pub(super) const OPS;

    /// The buffer with each dimension split into a group.
    pub struct ExpandShape = "memref.expand_shape" {
        operands: { source: STRIDED, output_shape: Variadic<INDEX> },
        results: { result: STRIDED },
        attributes: { reassociation: ReassociationAttr -> Attr, static_output_shape: DenseI64ArrayAttr },
        format: "$source $reassociation `output_shape` custom<Sizes>($output_shape, $static_output_shape) \
            attr-dict `:` type($source) `into` type($result)",
        traits: [Pure],
        directives: [Directive { name: "Sizes", parse: parse_sizes, print: print_sizes }],
        result_names: name,
        verify_outline: verify_expand,
        fold: reshapes::fold_expand,
        patterns: [reshapes::merge_expands, reshapes::expand_collapsed, reshapes::expand_cast_source],
    }

    /// The buffer with each group of dimensions merged into one. A group must be contiguous.
    pub struct CollapseShape = "memref.collapse_shape" {
        operands: { source: STRIDED },
        results: { result: STRIDED },
        attributes: { reassociation: ReassociationAttr -> Attr },
        format: "$source $reassociation attr-dict `:` type($source) `into` type($result)",
        traits: [Pure],
        result_names: name,
        verify_outline: verify_collapse,
        fold: reshapes::fold_collapse,
        patterns: [
            reshapes::merge_collapses,
            reshapes::collapse_expanded,
            reshapes::collapse_cast_source,
        ],
    }

    /// A packed buffer with the sizes that the buffer `shape` holds now.
    pub struct Reshape = "memref.reshape" {
        operands: { source: ANY_MEMREF, shape: SHAPE },
        results: { result: ANY_MEMREF },
        format: "$source `(` $shape `)` attr-dict `:` functional-type(operands, results)",
        traits: [Reads("shape")],
        result_names: name,
        verify_outline: verify_reshape,
    }
}

impl ExpandShape {
    /// Makes the op from its groups and the size of each dimension of the result.
    pub fn with_sizes(
        b: &mut Builder<'_>,
        ty: Type,
        source: Value,
        groups: &Reassociation,
        sizes: &[Mixed],
    ) -> Self {
        let ((numbers, values), groups) =
            (mixed::split(b, sizes.iter().copied()), groups.to_attr(b));
        Self::build(b, ty, source, &values, groups, numbers)
    }

    /// The dimensions of the result for each one of the source.
    pub fn groups(self, ir: &Ir) -> Reassociation {
        Reassociation::of(ir, self.reassociation(ir))
    }

    /// The size of each dimension of the result.
    pub fn mixed_sizes(self, ir: &Ir) -> MixedList {
        mixed::join(ir, self.static_output_shape(ir), self.output_shape(ir)).collect()
    }

    /// The type of `source` in the expanded `shape`, if it is a strided memref.
    pub fn infer_type(
        cx: &Context,
        source: Type,
        groups: &Reassociation,
        shape: &[i64],
    ) -> Option<Type> {
        let source = MemRefType::of(cx, source)?;
        if source.has_identity_layout(cx) {
            return Some(source.with(cx, shape, None));
        }
        let (outer, mut strides) = (source.strides(cx)?, Shape::from_elem(1, shape.len()));
        for (group, mut stride) in groups.groups().zip(outer.strides) {
            for dim in group.rev() {
                (strides[dim], stride) = (stride, static_product(stride, shape[dim]));
            }
        }
        Some(source.with(cx, shape, Some(&Strides { offset: outer.offset, strides })))
    }
}

impl CollapseShape {
    /// The dimensions of the source for each one of the result.
    pub fn groups(self, ir: &Ir) -> Reassociation {
        Reassociation::of(ir, self.reassociation(ir))
    }

    /// The type of `source` once collapsed, unless its layout shows a gap in a group.
    pub fn infer_type(cx: &Context, source: Type, groups: &Reassociation) -> Option<Type> {
        let source = MemRefType::of(cx, source)?;
        let (sizes, shape) = (source.shape, groups.collapse(source.shape));
        if source.has_identity_layout(cx) {
            return Some(source.with(cx, &shape, None));
        }
        let (inner, mut strides) = (source.strides(cx)?, Shape::new());
        for group in groups.groups() {
            // The stride of a dimension of size 1 means nothing, and a dynamic size may be 1.
            let last = group.clone().rfind(|&dim| sizes[dim] != 1).unwrap_or(group.start);
            let is_known = sizes[last] != DYNAMIC || last == group.start;
            let mut stride = if is_known { inner.strides[last] } else { DYNAMIC };
            strides.push(stride);
            for dim in (group.start..last).rev() {
                stride = static_product(stride, sizes[dim + 1]);
                let own = inner.strides[dim];
                if sizes[dim] != 1 && stride != DYNAMIC && own != DYNAMIC && stride != own {
                    return None;
                }
            }
        }
        Some(source.with(cx, &shape, Some(&Strides { offset: inner.offset, strides })))
    }
}

fn parse_sizes(p: &mut OpParser<'_>, fields: &mut Fields) -> Result {
    let (numbers, names) = mixed::parse(p, "[]")?;
    fields.state.set_attr(p.context(), "static_output_shape", numbers);
    fields.set_operands("output_shape", &names);
    Ok(())
}

fn print_sizes(op: Op, p: &mut OpPrinter<'_>) {
    p.write("[");
    mixed::print(p, ExpandShape::wrap(op).mixed_sizes(p.ir()).into_iter());
    p.write("]");
}

fn name(op: Op, namer: &mut Namer<'_>) {
    let ir = namer.ir();
    namer.name(op.result(ir, 0), op.def(ir).name.trim_start_matches("memref."));
}

fn shape_of<'a>(op: Outline<'a>, name: &str) -> &'a [i64] {
    MemRefType::expect(op.context(), op.ty(name)).shape
}

fn check_groups(op: Outline<'_>, collapsed: &[i64], expanded: &[i64]) -> Result<Reassociation> {
    let attr = op.attr("reassociation").expect("a reshape has its groups");
    Reassociation::check(&op, attr, collapsed, expanded).map_err(|message| op.error(message))
}

fn check_result(op: Outline<'_>, what: &str, expected: Type) -> Result {
    let is_right = expected == op.ty("result");
    let [expected, found] = [expected, op.ty("result")].map(|ty| ty.display(op.context()));
    op.require(
        is_right,
        format_args!("expected {what} type to be '{expected}' but found '{found}'"),
    )
}

fn verify_expand(op: Outline<'_>) -> Result {
    let (source, shape) = (shape_of(op, "source"), shape_of(op, "result"));
    let (from, to) = (source.len(), shape.len());
    op.require(
        from <= to,
        format_args!(
            "has source rank {from} and result rank {to}. This is not an expansion ({from} > {to})."
        ),
    )?;
    let groups = check_groups(op, source, shape)?;
    let expected = ExpandShape::infer_type(&op, op.ty("source"), &groups, shape);
    check_result(op, "expanded", expected.ok_or_else(|| op.error("invalid source layout map"))?)?;

    let sizes = mixed::numbers(&op, op.attr("static_output_shape").expect("the op has its sizes"));
    let found = sizes.len();
    op.require(
        found == to,
        format_args!(
            "expected number of static shape bounds to be equal to the output rank ({to}) but \
             found {found} inputs instead"
        ),
    )?;
    let dynamic = sizes.clone().filter(|&size| size == DYNAMIC).count();
    let found = op.types("output_shape").len();
    op.require(
        found == dynamic,
        format_args!(
            "mismatch in dynamic dims in output_shape and static_output_shape: static_output_shape \
             has {dynamic} dynamic dims while output_shape has {found} values"
        ),
    )?;
    let is_wrong = |(own, &typed)| own != typed && (typed != DYNAMIC || own < 0);
    match sizes.zip(shape).position(is_wrong) {
        Some(at) => Err(op.error(format_args!("invalid output shape provided at pos {at}"))),
        None => Ok(()),
    }
}

fn verify_collapse(op: Outline<'_>) -> Result {
    let (source, shape) = (shape_of(op, "source"), shape_of(op, "result"));
    let (from, to) = (source.len(), shape.len());
    op.require(
        from >= to,
        format_args!(
            "has source rank {from} and result rank {to}. This is not a collapse ({from} < {to})."
        ),
    )?;
    match CollapseShape::infer_type(&op, op.ty("source"), &check_groups(op, shape, source)?) {
        Some(expected) => check_result(op, "collapsed", expected),
        None => Err(op.error("invalid source layout map or collapsing non-contiguous dims")),
    }
}

fn verify_reshape(op: Outline<'_>) -> Result {
    let (source, result) = (op.ty("source"), op.ty("result"));
    op.require(
        source.element_or_self(&op) == result.element_or_self(&op),
        "element types of source and destination memref types should be the same",
    )?;
    for (name, ty) in [("source", source), ("result", result)] {
        let is_packed = MemRefType::of(&op, ty).is_none_or(|it| it.has_identity_layout(&op));
        op.require(is_packed, format_args!("{name} memref type should have identity affine map"))?;
    }
    let (Some(shape), length) = (result.shape(&op), shape_of(op, "shape")[0]) else {
        return Ok(());
    };
    op.require(
        length != DYNAMIC,
        "cannot use shape operand with dynamic length to reshape to statically-ranked memref type",
    )?;
    op.require(
        length == shape.len() as i64,
        "length of shape operand differs from the result's memref rank",
    )
}
