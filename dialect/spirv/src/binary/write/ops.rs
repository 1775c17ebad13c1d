//! Encoding the ops that are one instruction each, by their plans.

use tessir_engine::{Attr, Ir, Op, Result, Type};

use super::encoder::{Encoder, Need, Words};
use crate::binary::plan::{Plan, Regular};
use crate::debug_info;
use crate::instructions::{GrammarOp, Input, Slots};
use crate::ops::GraphConstant;

/// The declaration that `op` stands for, if it is not an instruction of its function.
pub(super) fn need_of(ir: &Ir, op: Op) -> Option<Need> {
    need_by(ir, op, Plan::of(op.def(ir))?)
}

/// Like [`need_of`], for an op whose plan is at hand.
#[inline(always)]
pub(super) fn need_by(ir: &Ir, op: Op, plan: &Plan) -> Option<Need> {
    let (ty, attr) = (op.results(ir).types().next()?, op.stored_attr(ir, 0));
    Some(match plan {
        Plan::Constant => Need::Constant(ty, attr?),
        Plan::Replicate => Need::Replicate(ty, attr?),
        Plan::Undef => Need::Undef(ty),
        Plan::Reference => Need::Symbol(attr?.as_flat_symbol_ref(ir)?),
        Plan::SpecOperation => Need::SpecOperation(op),
        Plan::GraphConstant => {
            Need::GraphConstant(ty, op.cast::<GraphConstant>(ir)?.graph_constant_id(ir) as u32)
        }
        Plan::Grammar if debug_info::is_call_site(op, ir) => Need::Hoisted(op),
        _ => return None,
    })
}

/// Encodes the attributes of `op`, and its operands, whose ids are `operands`.
pub(super) fn push_steps<'a>(
    out: &mut impl Encoder<'a>,
    words: &mut Words,
    op: Op,
    regular: &Regular,
    operands: &[u32],
) -> Result {
    let ir = out.ir();
    regular.encode(op.outline(ir), |input| {
        words.push(match input {
            Input::Operand(position) => operands[position],
            Input::LiteralOperand(position) => {
                let number = op.operand(ir, position).constant(ir).and_then(|it| it.as_i64(ir));
                let expected =
                    || op.error(ir, format_args!("needs a constant as operand #{position}"));
                out.literal(number.ok_or_else(expected)? as u32)?
            }
            Input::Literal(word) => out.literal(word)?,
            Input::Constant(word) => out.id(Need::Integer(word))?,
            Input::Id(attr) => out.id_of_attr(attr)?,
            Input::Set(name) => out.id(Need::Set(Attr::string(ir, name)))?,
        });
        Ok(())
    })
}

/// Encodes the arguments of `op`, whose operands have the ids `operands`.
pub(super) fn push_grammar_op<'a>(
    out: &mut impl Encoder<'a>,
    words: &mut Words,
    op: GrammarOp,
    operands: &[u32],
) -> Result {
    let ir = out.ir();
    out.push_arguments(
        words,
        Slots::of(op.instruction(ir)),
        op.arguments(ir),
        operands.iter().copied(),
    )
}

/// The type of the one result of `op`, or `none`, which is `OpTypeVoid`.
#[inline(always)]
pub(super) fn result_type(ir: &Ir, op: Op) -> Type {
    op.results(ir).types().next().unwrap_or(Type::NONE)
}
