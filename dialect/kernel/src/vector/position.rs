//! Reading and replacing the part of a vector at a position.

use smallvec::SmallVec;
use tessir_engine::constraints::*;
use tessir_engine::text::{Fields, OpParser, OpPrinter, OperandNames};
use tessir_engine::{
    Attr, Builder, DYNAMIC, Directive, Ir, Op, Result, Shape, Type, Value, ValueRange, Values,
    define_ops,
};

use super::VectorType;
use super::rules::{extracts, inserts, masks, splats};
use super::types::{DenseIndices, VECTOR, keeps_element};
use tessir_dialect_core::mixed::{self, Mixed};

/// The index that makes the result poison.
pub const POISON_INDEX: i64 = -1;

/// Indices into the first dimensions of a vector. A number is in bounds, or is [`POISON_INDEX`].
pub type Position = SmallVec<[Mixed; 4]>;

define_ops! {
    pub(super) const OPS;

    /// The element or the inner vector at a position.
    pub struct Extract = "vector.extract" {
        operands: { source: VECTOR, dynamic_position: Variadic<INDEX> },
        results: { result: ANY },
        attributes: { static_position: DenseIndices -> Shape },
        format: "$source `` custom<Position>($dynamic_position, $static_position) attr-dict `:` \
                 type($result) `from` type($source)",
        traits: [Pure, Holds("operand and result have same element type", keeps_element::<0>)],
        directives: [Directive { name: "Position", parse, print: |op, p| print(op, 1, p) }],
        verify: verify_extract,
        fold: extracts::fold,
        patterns: [extracts::with_constant_indices, extracts::from_origin, extracts::of_broadcast,
                   extracts::of_elements, extracts::of_shape_cast, masks::indexed],
    }

    /// `dest`, with `value` as the element or the inner vector at a position.
    pub struct Insert = "vector.insert" {
        operands: { value: ANY, dest: VECTOR, dynamic_position: Variadic<INDEX> },
        inferred_results: { result: VECTOR },
        attributes: { static_position: DenseIndices -> Shape },
        format: "$value `,` $dest custom<Position>($dynamic_position, $static_position) attr-dict \
                 `:` type($value) `into` type($dest)",
        traits: [
            Pure,
            Holds("source operand and result have same element type", keeps_element::<0>),
            SameTypes(&["dest", "result"]),
        ],
        directives: [Directive { name: "Position", parse, print: |op, p| print(op, 2, p) }],
        verify: verify_insert,
        fold: inserts::fold,
        patterns: [inserts::with_constant_indices, inserts::skip_overwritten, inserts::to_broadcast,
                   splats::inserted, inserts::to_elements],
    }
}

impl Extract {
    /// Makes the op, with the result type `ty`.
    pub fn at(b: &mut Builder<'_>, ty: Type, source: Value, position: &[Mixed]) -> Self {
        let (fixed, computed) = split(b, position);
        Self::build(b, ty, source, &computed, fixed)
    }

    /// Where it reads.
    pub fn position(self, ir: &Ir) -> Position {
        position(*self, ir, 1)
    }
}

impl Insert {
    /// Makes the op.
    pub fn at(b: &mut Builder<'_>, value: Value, dest: Value, position: &[Mixed]) -> Self {
        let (fixed, computed) = split(b, position);
        Self::build(b, value, dest, &computed, fixed)
    }

    /// Where it writes.
    pub fn position(self, ir: &Ir) -> Position {
        position(*self, ir, 2)
    }
}

/// The position of `op`, whose computed indices start at the operand `first`.
fn position(op: Op, ir: &Ir, first: usize) -> Position {
    let (fixed, operands) =
        (op.stored_attr(ir, 0).expect("the op has a position"), op.operands(ir));
    mixed::join(ir, fixed, operands.slice(first..operands.len())).collect()
}

fn split(ir: &Ir, position: &[Mixed]) -> (Shape, Values) {
    let (fixed, computed) = mixed::split(ir, position.iter().copied());
    (mixed::numbers(ir, fixed).collect(), computed)
}

fn parse(p: &mut OpParser<'_>, fields: &mut Fields) -> Result {
    let (mut fixed, mut computed) = (Shape::new(), OperandNames::new());
    let start = p.name_position();
    p.each_item_in("[]", |p| {
        let value = p.optional_operand()?;
        computed.extend(value);
        let index = if value.is_some() { Some(DYNAMIC) } else { p.optional_integer()? };
        fixed.push(index.ok_or_else(|| p.op_error(p.position(), "expected integer value"))?);
        Ok(())
    })
    .map_err(|error| error.and(p.op_error(start, "expected SSA value or integer")))?;
    fields.set_operands("dynamic_position", &computed);
    fields.state.set_declared_attr(p.context(), 0, Some(Attr::i64_array(p.context(), &fixed)));
    Ok(())
}

fn print(op: Op, first: usize, p: &mut OpPrinter<'_>) {
    p.write("[");
    mixed::print(p, position(op, p.ir(), first).into_iter());
    p.write("]");
}

fn verify_marks(op: Op, ir: &Ir, fixed: &[i64], computed: ValueRange<'_>) -> Result {
    let marks = fixed.iter().filter(|&&index| index == DYNAMIC).count();
    let message = "mismatch between dynamic and static positions (kDynamic marker but no \
                   corresponding dynamic position) -- this can only happen due to an incorrect \
                   fold/rewrite";
    op.require(ir, marks == computed.len(), message)
}

fn verify_bounds(op: Op, ir: &Ir, fixed: &[i64], shape: &[i64], bound: &str) -> Result {
    let fits = |(&index, &size)| index == DYNAMIC || (POISON_INDEX..size).contains(&index);
    let Some(at) = fixed.iter().zip(shape).position(|it| !fits(it)) else { return Ok(()) };
    let expected = format!("a non-negative integer smaller than the corresponding {bound}");
    Err(op.error(ir, format!("expected position attribute #{} to be {expected}", at + 1)))
}

fn is_vector_without_dimensions(ir: &Ir, value: Value) -> bool {
    VectorType::of(ir, value.ty(ir)).is_some_and(|it| it.rank() == 0)
}

fn verify_extract(op: Extract, ir: &Ir) -> Result {
    let (fixed, source) = (op.static_position(ir), VectorType::of_value(ir, op.source(ir)));
    let message = "expected a scalar instead of a 0-d vector as the result type";
    op.require(ir, !is_vector_without_dimensions(ir, op.result(ir)), message)?;
    verify_marks(*op, ir, &fixed, op.dynamic_position(ir))?;
    let message = "expected position attribute of rank no greater than vector rank";
    op.require(ir, fixed.len() <= source.rank(), message)?;
    verify_bounds(*op, ir, &fixed, source.shape, "vector dimension or poison (-1)")?;

    // An element and a row of one element can stand for each other.
    let (expected, found) = (source.inner(fixed.len()).vector_or_scalar(ir), op.result(ir).ty(ir));
    let wraps = |row, element| {
        VectorType::of(ir, row).is_some_and(|it| it.shape == [1] && it.element == element)
    };
    if expected == found || wraps(expected, found) || wraps(found, expected) {
        return Ok(());
    }
    let (expected, found) = (expected.display(ir), found.display(ir));
    let message = format!(
        "inferred type(s) '{expected}' are incompatible with return type(s) of operation '{found}'"
    );
    Err(op.error(ir, message).and(op.error(ir, "failed to infer returned types")))
}

fn verify_insert(op: Insert, ir: &Ir) -> Result {
    let (fixed, value) = (op.static_position(ir), op.value(ir));
    let dest = VectorType::of_value(ir, op.dest(ir));
    let message = "expected a scalar instead of a 0-d vector as the source operand";
    op.require(ir, !is_vector_without_dimensions(ir, value), message)?;
    verify_marks(*op, ir, &fixed, op.dynamic_position(ir))?;
    let message = "expected position attribute of rank no greater than dest vector rank";
    op.require(ir, fixed.len() <= dest.rank(), message)?;

    let rank = VectorType::of_value(ir, value).rank();
    let message = match rank {
        0 => "expected position attribute rank to match the dest vector rank",
        _ => "expected position attribute rank + source rank to match dest vector rank",
    };
    op.require(ir, fixed.len() + rank == dest.rank(), message)?;
    verify_bounds(*op, ir, &fixed, dest.shape, "dest vector dimension")?;
    let expected = dest.inner(fixed.len()).vector_or_scalar(ir);
    let message = format_args!("expected a value of type '{}'", expected.display(ir));
    op.require(ir, value.ty(ir) == expected, message)
}
