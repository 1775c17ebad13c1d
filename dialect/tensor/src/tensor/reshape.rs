//! A tensor's elements, in the same order, in another shape.

use tessir_dialect_core::mixed::{self, Mixed};
use tessir_dialect_kernel::views::{MixedList, Reassociation, ReassociationAttr};
use tessir_engine::constraints::*;
use tessir_engine::text::{Fields, OpParser, OpPrinter};
use tessir_engine::{
    Attr, Builder, DYNAMIC, Directive, Ir, Op, OpView, Outline, Result, Type, Value, define_ops,
};

use super::rules::reshapes;
use super::{ANY_TENSOR, TENSOR, name};
use crate::shaped::{dynamic_count, is_ranked, numbers_in, shape_in, sizes, spell_tensor};

const SHAPE: TypeConstraint =
    TypeConstraint::new("1D tensor of signless integer or index values", |ty, cx| {
        is_ranked(ty, cx)
            && sizes(cx, ty).len() == 1
            && SIGNLESS_INTEGER_OR_INDEX.contains(cx, ty.element_or_self(cx))
    });

define_ops! {
    pub(super) const OPS;

    /// The tensor with each dimension split into a group.
    pub struct ExpandShape = "tensor.expand_shape" {
        operands: { source: TENSOR, output_shape: Variadic<INDEX> },
        results: { result: TENSOR },
        attributes: { reassociation: ReassociationAttr -> Attr, static_output_shape: DenseI64ArrayAttr },
        format: "$source $reassociation `output_shape` custom<Sizes>($output_shape, $static_output_shape) \
            attr-dict `:` type($source) `into` type($result)",
        traits: [Pure],
        directives: [Directive { name: "Sizes", parse: parse_sizes, print: print_sizes }],
        result_names: name,
        verify_outline: verify_expand,
        fold: reshapes::fold_expand,
        patterns: [
            reshapes::merge_expands,
            reshapes::expand_collapsed,
            reshapes::expand_uncast,
            reshapes::reshape_constructed,
        ],
    }

    /// The tensor with each group of dimensions merged into one.
    pub struct CollapseShape = "tensor.collapse_shape" {
        operands: { source: TENSOR },
        results: { result: TENSOR },
        attributes: { reassociation: ReassociationAttr -> Attr },
        format: "$source $reassociation attr-dict `:` type($source) `into` type($result)",
        traits: [Pure],
        result_names: name,
        verify_outline: |op| verify_groups(op, op.ty("source"), op.ty("result")),
        fold: reshapes::fold_collapse,
        patterns: [
            reshapes::merge_collapses,
            reshapes::collapse_expanded,
            reshapes::collapse_uncast,
            reshapes::reshape_constructed,
        ],
    }

    /// The tensor with the sizes in `shape`.
    pub struct Reshape = "tensor.reshape" {
        operands: { source: ANY_TENSOR, shape: SHAPE },
        results: { result: ANY_TENSOR },
        format: "$source `(` $shape `)` attr-dict `:` functional-type(operands, results)",
        traits: [Pure],
        result_names: name,
        verify_outline: verify_reshape,
        fold: reshapes::fold_reshape,
        patterns: [reshapes::merge_reshapes],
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
}

impl CollapseShape {
    /// The dimensions of the source for each one of the result.
    pub fn groups(self, ir: &Ir) -> Reassociation {
        Reassociation::of(ir, self.reassociation(ir))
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

fn verify_expand(op: Outline<'_>) -> Result {
    let (numbers, rank) = (numbers_in(op, "static_output_shape"), shape_in(op, "result").len());
    op.require(
        numbers.len() == rank,
        format_args!(
            "expected number of static shape dims to be equal to the output rank ({rank}) but \
             found {} inputs instead",
            numbers.len()
        ),
    )?;
    let (dynamic, found) = (dynamic_count(&numbers), op.types("output_shape").len());
    op.require(
        found == dynamic,
        format_args!(
            "mismatch in dynamic dims in output_shape and static_output_shape: static_output_shape \
             has {dynamic} dynamic dims while output_shape has {found} values"
        ),
    )?;
    verify_groups(op, op.ty("result"), op.ty("source"))
}

fn verify_groups(op: Outline<'_>, expanded_type: Type, collapsed_type: Type) -> Result {
    let (cx, fail) = (op.context(), |message: String| Err(op.error(message)));
    let (expanded, collapsed) = (sizes(cx, expanded_type), sizes(cx, collapsed_type));
    let attr = op.attr("reassociation").expect("a reshape has its groups");
    let lists = attr.as_array(cx).unwrap_or_default().iter();
    let lists = lists.map(|list| list.as_array(cx).unwrap_or_default());
    op.require(lists.clone().all(|it| !it.is_empty()), "reassociation indices must not be empty")?;
    if expanded.len() < collapsed.len() {
        return fail(format!(
            "expected the expanded type, '{}' to have a higher (or same) rank than the collapsed \
             type, '{}'.",
            expanded_type.display(cx),
            collapsed_type.display(cx)
        ));
    }
    if collapsed.len() != lists.len() {
        return fail(format!(
            "expected collapsed rank ({}) to equal the number of reassociation maps ({}).",
            collapsed.len(),
            lists.len()
        ));
    }
    let last = lists.clone().flatten().filter_map(|dim| dim.as_i64(cx)).max();
    if let Some(count) =
        last.map(|it| it.saturating_add(1)).filter(|&it| it != expanded.len() as i64)
    {
        return fail(format!(
            "expected reassociation map #0 to have size equal to the expanded rank ({}), but it is \
             {count}.",
            expanded.len()
        ));
    }
    let mut next = 0..;
    if let Some(at) =
        lists.clone().position(|it| it.iter().any(|dim| dim.as_i64(cx) != next.next()))
    {
        return fail(format!("expected reassociation map #{at} to be valid and contiguous."));
    }

    let shape = Reassociation::of(cx, attr).collapse(expanded);
    match shape.iter().zip(collapsed).enumerate().find(|(_, (a, b))| a != b) {
        Some((dim, (&DYNAMIC, _))) => {
            return fail(format!(
                "expected dimension {dim} of collapsed type to be dynamic since one or more of the \
                 corresponding dimensions in the expanded type is dynamic"
            ));
        }
        Some((dim, (size, _))) => {
            return fail(format!(
                "expected dimension {dim} of collapsed type to be static value of {size}"
            ));
        }
        None => {}
    }
    let element = expanded_type.element_or_self(cx);
    if element != collapsed_type.element_or_self(cx) {
        let (expected, found) = (spell_tensor(cx, &shape, element), collapsed_type.display(cx));
        return fail(format!("expected collapsed type to be {expected}, but got '{found}'"));
    }
    op.require(
        !collapsed.is_empty() || expanded.iter().all(|&size| size == 1 || size == DYNAMIC),
        "expected only sizes of 1 to collapse to a tensor of rank 0",
    )
}

fn verify_reshape(op: Outline<'_>) -> Result {
    let (source, result) = (op.ty("source"), op.ty("result"));
    op.require(
        source.element_or_self(&op) == result.element_or_self(&op),
        "element types of source and destination tensor types should be the same",
    )?;
    let (Some(shape), length) = (result.shape(&op), shape_in(op, "shape")[0]) else {
        return Ok(());
    };
    op.require(
        source.element_count(&op).zip(result.element_count(&op)).is_none_or(|(a, b)| a == b),
        "source and destination tensor should have the same number of elements",
    )?;
    op.require(
        length != DYNAMIC,
        "cannot use shape operand with dynamic length to reshape to statically-ranked tensor type",
    )?;
    op.require(
        length == shape.len() as i64,
        "length of shape operand differs from the result's tensor rank",
    )
}
