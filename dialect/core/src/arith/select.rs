//! The choice between two values.

use tessir_engine::constraints::{ANY, BOOL_LIKE};
use tessir_engine::text::{OpParser, OpPrinter, OperandNames};
use tessir_engine::{Ir, Op, OpState, OpView, Result, Type, define_ops};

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
            Local,
            Pure,
            SameTypes(&["true_value", "false_value", "result"]),
            Holds("condition is signless i1 or has matching shape", has_matching_shape),
            Elementwise,
        ],
        interfaces: [ranges::SELECT],
        parse: parse,
        print: print,
        verify: verify,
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

fn print(op: Select, p: &mut OpPrinter<'_>) {
    let ir = p.ir();
    p.write(" ");
    p.operands(op.operands(ir));
    p.attr_dict(*op, &[]);
    p.write(" : ");
    let condition = op.condition(ir).ty(ir);
    if condition != Type::I1 {
        p.ty(condition);
        p.write(", ");
    }
    p.ty(op.result(ir).ty(ir));
}

fn has_matching_shape(op: Op, ir: &Ir) -> bool {
    let op = Select::wrap(op);
    let shape = |ty: Type| ty.as_shaped(ir).map(|(shape, _)| shape);
    let condition = op.condition(ir).ty(ir);
    condition == Type::I1 || shape(condition) == shape(op.result(ir).ty(ir))
}

fn verify(op: Select, ir: &Ir) -> Result {
    let condition = op.condition(ir).ty(ir);
    let expected = || bool_of_same_shape(op.result(ir).ty(ir), ir);
    if condition == Type::I1 || condition == expected() {
        return Ok(());
    }
    let (expected, condition) = (expected().display(ir), condition.display(ir));
    let message = format!(
        "expected condition type to have the same shape as the result type, \
         expected '{expected}', but got '{condition}'"
    );
    Err(op.error(ir, message))
}
