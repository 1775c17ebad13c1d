//! The choice between two values.

use tessir_engine::constraints::{ANY, BOOL_LIKE};
use tessir_engine::text::{OpParser, OpPrinter, OperandNames};
use tessir_engine::{OpState, Outline, Result, Type, define_ops};

use super::bool_of_same_shape;
use super::rules::{ranges, selection};

define_ops! {
    pub(super) const OPS;

    /// `true_value` where `condition` holds, and `false_value` elsewhere. The condition is one `i1`,
    /// or one for each element.
    pub struct Select = "arith.select" {
        operands: { condition: BOOL_LIKE, true_value: ANY, false_value: ANY },
        inferred_results: { result: ANY },
        traits: [
            Pure,
            SameTypes(&["true_value", "false_value", "result"]),
            OutlineHolds("condition is signless i1 or has matching shape", has_matching_shape),
            Elementwise,
        ],
        interfaces: [ranges::SELECT],
        parse: parse,
        print_outline: print,
        verify_outline: verify,
        fold: selection::fold,
        patterns: [selection::skip_repeated_test, selection::swap_arms, selection::to_extension],
    }
}

fn parse(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let (at, mut names) = (p.position(), OperandNames::new());
    p.operands(&mut names)?;
    if names.len() != 3 {
        return Err(p.op_error(at, "expected 3 operands"));
    }
    p.optional_attr_dict(state)?;
    let first = p.colon_type()?;
    let (condition, result) = if p.eat(",") { (first, p.ty()?) } else { (Type::I1, first) };
    for (&name, ty) in names.iter().zip([condition, result, result]) {
        state.operands.push(p.resolve(name, ty)?);
    }
    state.result_types.push(result);
    Ok(())
}

fn print(op: Outline<'_>, p: &mut OpPrinter<'_>) {
    p.write(" ");
    p.operands_of(op, 0..3);
    p.attr_dict_of(op, &[]);
    p.write(" : ");
    if op.ty("condition") != Type::I1 {
        p.ty(op.ty("condition"));
        p.write(", ");
    }
    p.ty(op.ty("result"));
}

fn has_matching_shape(op: Outline<'_>) -> bool {
    let shape = |name| op.ty(name).as_shaped(&op).map(|(shape, _)| shape);
    op.ty("condition") == Type::I1 || shape("condition") == shape("result")
}

fn verify(op: Outline<'_>) -> Result {
    let condition = op.ty("condition");
    let expected = || bool_of_same_shape(op.ty("result"), &op);
    if condition == Type::I1 || condition == expected() {
        return Ok(());
    }
    let (expected, condition) = (expected().display(&op), condition.display(&op));
    let message = format!(
        "expected condition type to have the same shape as the result type, \
         expected '{expected}', but got '{condition}'"
    );
    Err(op.error(message))
}
