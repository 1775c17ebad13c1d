//! Making a vector from scalars or smaller vectors, and scalars from a vector.

use tessir_engine::constraints::*;
use tessir_engine::text::{OpParser, OpPrinter, OperandNames};
use tessir_engine::{Error, Ir, Op, OpState, Result, Type, Types, Value, ValueRange, define_ops};

use super::VectorType;
use super::rules::{elements, splats, steps};
use super::types::{FIXED_VECTOR, VECTOR, keeps_element};

/// The most results that a [`ToElements`] has, so that a short text cannot ask for all memory.
const MAX_ELEMENTS: i64 = 1 << 20;

const INDEX_ROW: TypeConstraint =
    TypeConstraint::new("vector of index values of ranks 1", |ty, cx| {
        VectorType::of(cx, ty).is_some_and(|it| it.rank() == 1 && it.element == Type::INDEX)
    })
    .of_class(TypeClass::VECTOR);

define_ops! {
    pub(super) const OPS;

    /// Repeats a scalar or a vector along new outer dimensions, and along those of size 1.
    pub struct Broadcast = "vector.broadcast" {
        operands: { source: ANY },
        results: { vector: VECTOR },
        format: "$source attr-dict `:` type($source) `to` type($vector)",
        traits: [Pure, Holds("source operand and result have same element type", keeps_element::<0>)],
        verify: verify_broadcast,
        fold: splats::fold_broadcast,
        patterns: [splats::merge_broadcasts, splats::skip_shape_cast],
    }

    /// The vector of `elements`, in row-major order.
    pub struct FromElements = "vector.from_elements" {
        operands: { elements: Variadic<ANY> },
        results: { dest: FIXED_VECTOR },
        traits: [
            Pure,
            Holds("shaped type 'dest' matches 'elements' element count and types", |op, ir| {
                are_elements_of(ir, op.operands(ir), op.result(ir, 0))
            }),
        ],
        parse: parse_from_elements,
        print: print_from_elements,
        fold: elements::fold_from_elements,
        patterns: [splats::rearranged, elements::of_extracts],
    }

    /// The elements of a vector, in row-major order.
    pub struct ToElements = "vector.to_elements" {
        operands: { source: VECTOR },
        inferred_results: { elements: Variadic<ANY> },
        format: "$source attr-dict `:` type($source)",
        traits: [
            Pure,
            Holds("shaped type 'source' matches 'elements' element count and types", |op, ir| {
                are_elements_of(ir, op.results(ir), op.operand(ir, 0))
            }),
        ],
        infer: infer_elements,
        fold: elements::fold_to_elements,
        patterns: [elements::of_broadcast],
    }

    /// The indices 0, 1, 2 and so on.
    pub struct Step = "vector.step" {
        results: { result: INDEX_ROW },
        format: "attr-dict `:` type($result)",
        traits: [Pure],
        patterns: [steps::decide_comparison],
    }
}

/// The first dimension of `from` that does not stretch to its counterpart among the last ones of
/// `to`, which has no lower rank.
pub(super) fn unstretchable_dim(from: VectorType<'_>, to: VectorType<'_>) -> Option<usize> {
    let to = to.inner(to.rank() - from.rank());
    (0..from.rank()).find(|&dim| {
        let (own, other) = (from.shape[dim], to.shape[dim]);
        let size = (own, from.is_scalable(dim));
        size != (1, false) && size != (other, to.is_scalable(dim))
    })
}

fn verify_broadcast(op: Broadcast, ir: &Ir) -> Result {
    let [from, to] = [op.source(ir), op.vector(ir)].map(|it| VectorType::of_value(ir, it));
    op.require(ir, from.element == to.element, "source type is not a vector")?;
    op.require(ir, from.rank() <= to.rank(), "source rank higher than destination rank")?;
    let Some(dim) = unstretchable_dim(from, to) else { return Ok(()) };
    let [from, to] = [from, to.inner(to.rank() - from.rank())].map(|ty| match ty.shape[dim] {
        size if ty.is_scalable(dim) => format!("[{size}]"),
        size => size.to_string(),
    });
    Err(op.error(ir, format!("dimension mismatch ({from} vs. {to})")))
}

fn are_elements_of(ir: &Ir, elements: ValueRange<'_>, vector: Value) -> bool {
    let ty = VectorType::of_value(ir, vector);
    elements.len() as i64 == ty.count() && elements.types().all(|it| it == ty.element)
}

fn infer_elements(state: &OpState, ir: &Ir) -> Result<Types> {
    let ty = VectorType::of_value(ir, state.operands[0]);
    if ty.count() > MAX_ELEMENTS {
        let message = format!("cannot take apart a vector of over {MAX_ELEMENTS} elements");
        return Err(Error::new(ir, state.location, message));
    }
    Ok(Types::from_elem(ty.element, ty.count() as usize))
}

fn parse_from_elements(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let (at, mut names) = (p.position(), OperandNames::new());
    p.operands(&mut names)?;
    p.optional_attr_dict(state)?;
    p.expect(":")?;
    let (cx, ty) = (p.context(), p.type_of_class(TypeClass::VECTOR)?);
    let Some(vector) = VectorType::of(cx, ty).filter(|it| it.is_fixed()) else {
        let (summary, ty) = (FIXED_VECTOR.summary, ty.display(cx));
        let message = format!("'dest' must be {summary}, but got '{ty}'");
        return Err(p.op_error(p.name_position(), message));
    };
    let (found, count) = (names.len(), vector.count());
    if found as i64 != count {
        let counts = format!("got {found} operands and {count} types");
        return Err(p.op_error(at, format!("number of operands and types do not match: {counts}")));
    }
    for name in names {
        state.operands.push(p.resolve(name, vector.element)?);
    }
    state.result_types.push(ty);
    Ok(())
}

fn print_from_elements(op: Op, p: &mut OpPrinter<'_>) {
    let ir = p.ir();
    p.write(" ");
    p.operands(op.operands(ir));
    p.attr_dict(op, &[]);
    p.write(" : ");
    p.ty(op.result(ir, 0).ty(ir));
}
