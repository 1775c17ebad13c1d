//! Adding a border to a tensor.

use tessir_dialect_core::mixed::{self, Mixed};
use tessir_dialect_kernel::views::{MixedList, static_sum};
use tessir_engine::constraints::*;
use tessir_engine::text::{Fields, OpParser, OpPrinter};
use tessir_engine::{
    DYNAMIC, Directive, Ir, Op, OpView, Outline, Result, Shape, Type, Value, define_ops,
};

use super::rules::pads;
use super::{TENSOR, Yield, name};
use crate::shaped::{dynamic_count, numbers_in, shape_in, shape_of, spell_tensor};

/// The operand group and the attribute of each list of amounts.
const SIDES: [(&str, &str); 2] = [("low", "static_low"), ("high", "static_high")];

define_ops! {
    pub(super) const OPS;

    /// `source` with `low` more elements before it in each dimension, and `high` after it. The body
    /// yields each of those, given its indices.
    pub struct Pad = "tensor.pad" {
        operands: { source: TENSOR, low: Variadic<INDEX>, high: Variadic<INDEX> },
        results: { result: TENSOR },
        attributes: { static_low: DenseI64ArrayAttr, static_high: DenseI64ArrayAttr },
        options: { nofold: UnitAttr = false },
        regions: { body as "region": ONE_BLOCK },
        format: "$source (`nofold` $nofold^)? custom<Amounts>($low, $static_low, $high, $static_high) \
            $region attr-dict `:` type($source) `to` type($result)",
        traits: [Pure, ImplicitTerminator("tensor.yield")],
        directives: [Directive { name: "Amounts", parse: parse_amounts, print: print_amounts }],
        result_names: name,
        verify_outline: verify,
        verify_regions: verify_body,
        fold: pads::fold_pad,
        patterns: [
            pads::drop_empty_pad,
            pads::refine_pad,
            pads::absorb_cast,
            pads::merge_orthogonal,
            pads::merge_pads,
        ],
    }
}

impl Pad {
    /// How many elements are added before each dimension, and how many after it.
    pub fn amounts(self, ir: &Ir) -> [MixedList; 2] {
        [(self.static_low(ir), self.low(ir)), (self.static_high(ir), self.high(ir))]
            .map(|(numbers, operands)| mixed::join(ir, numbers, operands).collect())
    }

    /// Replaces the amounts. The result's type stays as it is.
    pub fn set_amounts(self, ir: &mut Ir, amounts: [&[Mixed]; 2]) {
        for ((group, attr), list) in SIDES.into_iter().zip(amounts) {
            let (numbers, operands) = mixed::split(ir, list.iter().copied());
            ir.set_attr(self, attr, numbers);
            ir.set_operand_group(self, group, &operands);
        }
    }

    /// The value of every added element, if it is a constant or comes from outside the body.
    pub fn uniform_value(self, ir: &Ir) -> Option<Value> {
        let value = Yield::value_of(self.body(ir), ir);
        (value.constant(ir).is_some() || value.region(ir) != Some(self.body(ir))).then_some(value)
    }
}

/// The shape of `source` once it is padded.
pub(super) fn padded_shape(source: &[i64], low: &[i64], high: &[i64]) -> Shape {
    let sum = |((&size, &low), &high)| static_sum(static_sum(size, low), high);
    source.iter().zip(low).zip(high).map(sum).collect()
}

fn parse_amounts(p: &mut OpParser<'_>, fields: &mut Fields) -> Result {
    for (group, attr) in SIDES {
        if !p.eat_keyword(group) {
            return Err(p.op_error(p.position(), format_args!("expected '{group}'")));
        }
        let (numbers, names) = mixed::parse(p, "[]")?;
        fields.state.set_attr(p.context(), attr, numbers);
        fields.set_operands(group, &names);
    }
    Ok(())
}

fn print_amounts(op: Op, p: &mut OpPrinter<'_>) {
    for (opening, list) in ["low[", " high["].into_iter().zip(Pad::wrap(op).amounts(p.ir())) {
        p.write(opening);
        mixed::print(p, list.into_iter());
        p.write("]");
    }
}

fn verify(op: Outline<'_>) -> Result {
    let (cx, source, result) = (op.context(), op.ty("source"), op.ty("result"));
    let (shape, lists) = (shape_in(op, "source"), SIDES.map(|side| numbers_in(op, side.1)));
    let [shown_source, shown_result] = [source, result].map(|ty| ty.display(cx));
    if lists.iter().any(|list| list.len() != shape.len()) {
        return Err(op.bare_error(format_args!(
            "failed to infer expectedType from sourceType '{shown_source}', specified resultType \
             is '{shown_result}'"
        )));
    }
    for ((group, _), list) in SIDES.into_iter().zip(&lists) {
        let (found, expected) = (op.types(group).len(), dynamic_count(list));
        op.require(found == expected, format_args!("expected {expected} dynamic {group} values"))?;
    }
    let (expected, found) = (padded_shape(shape, &lists[0], &lists[1]), shape_in(op, "result"));
    let element = source.element_or_self(cx);
    let fits = expected.len() == found.len()
        && expected.iter().zip(found).all(|(&a, &b)| a == b || a == DYNAMIC);
    if fits && element == result.element_or_self(cx) {
        return Ok(());
    }
    Err(op.bare_error(format_args!(
        "specified type '{shown_result}' does not match the inferred type {}",
        spell_tensor(cx, &expected, element)
    )))
}

fn verify_body(op: Pad, ir: &Ir) -> Result {
    let (indices, rank) = (op.body(ir).arguments(ir), shape_of(ir, op.result(ir)).len());
    if indices.len() != rank {
        return Err(op.bare_error(ir, format_args!("expected the block to have {rank} arguments")));
    }
    for (number, ty) in (1..).zip(indices.types()) {
        let message = format_args!("expected block argument {number} to be an index");
        op.require(ir, ty == Type::INDEX, message)?;
    }
    op.require(
        ir,
        Yield::value_of(op.body(ir), ir).ty(ir) == op.result(ir).ty(ir).element_or_self(ir),
        "expected yield type to match shape element type",
    )
}
