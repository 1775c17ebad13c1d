//! Products: elementwise, and of each element with each other one.

use tessir_engine::constraints::*;
use tessir_engine::text::{OpParser, OpPrinter, OperandNames};
use tessir_engine::{
    Builder, Enum, Ir, NamedAttr, NamedAttrs, Op, OpState, Result, Value, define_ops,
};

use super::types::{RANKED_VECTOR, keeps_element};
use super::{CombiningKind, Extents, Maskable, VectorType, vector_of};

const FLOAT_VECTOR: TypeConstraint =
    TypeConstraint::new("vector of floating-point values", |ty, cx| {
        VectorType::of(cx, ty).is_some_and(|it| it.element.is_float(cx))
    })
    .of_class(TypeClass::VECTOR);

define_ops! {
    pub(super) const OPS;

    /// `lhs * rhs + acc`, rounded once.
    pub struct Fma = "vector.fma" {
        operands: { lhs: FLOAT_VECTOR, rhs: FLOAT_VECTOR, acc: FLOAT_VECTOR },
        inferred_results: { result: FLOAT_VECTOR },
        format: "$lhs `,` $rhs `,` $acc attr-dict `:` type($lhs)",
        traits: [Pure, SameTypes(&["lhs", "rhs", "acc", "result"]), Elementwise],
    }

    /// The product of each element of `lhs` with each of `rhs`, which is a row or a scalar. If
    /// there is an `acc`, each is combined with its element of that.
    pub struct OuterProduct = "vector.outerproduct" {
        operands: { lhs: RANKED_VECTOR, rhs: ANY, acc: Optional<RANKED_VECTOR> },
        results: { result: RANKED_VECTOR },
        options: { kind: EnumAttr<CombiningKind> = CombiningKind::Add },
        traits: [
            Pure,
            Holds("lhs operand and result have same element type", keeps_element::<0>),
            Holds("rhs operand and result have same element type", keeps_element::<1>),
        ],
        interfaces: [Maskable::LIKE_RESULT],
        parse: parse_outer_product,
        print: print_outer_product,
        verify: verify_outer_product,
    }
}

impl OuterProduct {
    /// Makes the op, with the result type that the operands imply.
    pub fn of(b: &mut Builder<'_>, lhs: Value, rhs: Value, acc: Option<Value>) -> Self {
        let [left, right] = [lhs, rhs].map(|it| VectorType::of_value(b, it));
        let ty = vector_of(b, &product_extents(left, Some(right)), left.element);
        Self::build(b, ty, lhs, rhs, acc)
    }
}

/// The first extent of each factor that has one.
fn product_extents(lhs: VectorType<'_>, rhs: Option<VectorType<'_>>) -> Extents {
    [Some(lhs), rhs]
        .into_iter()
        .flatten()
        .filter(|it| it.rank() > 0)
        .map(|it| it.extent(0))
        .collect()
}

fn parse_outer_product(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let (cx, mut names) = (p.context(), OperandNames::new());
    p.operands(&mut names)?;
    p.optional_attr_dict(state)?;
    let lhs = p.colon_type()?;
    p.expect(",")?;
    let rhs = p.ty()?;
    if !(2..=3).contains(&names.len()) {
        let bound = if names.len() < 2 { "least 2" } else { "most 3" };
        return Err(p.op_error(p.name_position(), format_args!("expected at {bound} operands")));
    }
    let Some(left) = VectorType::of(cx, lhs) else {
        return Err(p.op_error(p.name_position(), "expected vector type for operand #1"));
    };
    let result = vector_of(cx, &product_extents(left, VectorType::of(cx, rhs)), left.element);
    for (name, ty) in names.into_iter().zip([lhs, rhs, result]) {
        state.operands.push(p.resolve(name, ty)?);
    }
    state.result_types.push(result);
    Ok(())
}

/// With an accumulator, the kind is written even if it is the default.
fn print_outer_product(op: OuterProduct, p: &mut OpPrinter<'_>) {
    let ir = p.ir();
    p.write(" ");
    p.operands(op.operands(ir));
    if op.acc(ir).is_some() {
        let mut entries = NamedAttrs::from_slice(op.discardable_attrs(ir));
        entries.push(NamedAttr::new(ir, "kind", op.kind(ir).to_attr(ir)));
        entries.sort_by_key(|it| it.name_bytes(ir));
        p.write(" {");
        p.comma_separated(entries, |p, entry| p.named_attr(entry));
        p.write("}");
    } else {
        p.attr_dict(Op::from(op), &[]);
    }
    p.write(" : ");
    p.types([op.lhs(ir).ty(ir), op.rhs(ir).ty(ir)]);
}

fn verify_outer_product(op: OuterProduct, ir: &Ir) -> Result {
    let [lhs, result] = [op.lhs(ir), op.result(ir)].map(|it| VectorType::of_value(ir, it));
    let rhs = VectorType::of(ir, op.rhs(ir).ty(ir));
    op.require(ir, lhs.rank() == 1, "expected 1-d vector for operand #1")?;
    op.require(ir, rhs.is_none_or(|it| it.rank() == 1), "expected 1-d vector for operand #2")?;
    let (extents, found) = (product_extents(lhs, rhs), result.rank());
    let rank = extents.len();
    op.require(ir, found == rank, format_args!("expected {rank}-d vector result"))?;
    for (dim, &extent) in extents.iter().enumerate() {
        let message = format_args!("expected #{0} operand dim to match result dim #{0}", dim + 1);
        op.require(ir, result.extent(dim) == extent, message)?;
    }
    let message = "expected either both or only #2 operand dim to be scalable";
    op.require(ir, lhs.is_fixed() || rhs.is_none_or(|it| !it.is_fixed()), message)?;
    let fits = op.acc(ir).is_none_or(|acc| acc.ty(ir) == op.result(ir).ty(ir));
    op.require(ir, fits, "expected operand #3 of same type as result type")?;
    op.require(ir, op.kind(ir).admits(ir, result.element), "unsupported outerproduct type")
}
