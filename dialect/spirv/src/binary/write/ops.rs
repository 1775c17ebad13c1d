//! Encoding the ops that are one instruction each, by their plans.

use tessir_engine::{Attr, Enum, Ir, Op, Result, Type};

use super::encoder::{Encoder, Need, Words};
use crate::binary::plan::{Plan, Regular, Step};
use crate::debug_info;
use crate::instructions::{GrammarOp, Slots};
use crate::ops::GraphConstant;
use crate::types::PointerType;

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
    mut operands: &[u32],
) -> Result {
    let ir = out.ir();
    let attr = |slot: usize| op.declared_attr(ir, slot);
    let integer = |attr: Attr| attr.as_i64(ir).unwrap_or_default() as u32;
    // A mask that is absent is written after all if a later one is present.
    let mut absent_masks = 0;
    for &step in &regular.steps {
        match step {
            Step::Operand | Step::OptionalOperand => {
                operands.split_off_first().into_iter().for_each(|&id| words.push(id))
            }
            Step::Operands => words.extend_from_slice(std::mem::take(&mut operands)),
            Step::Enum(slot, def) => match attr(slot).and_then(|attr| def.value(ir, attr)) {
                Some(value) => {
                    words.extend(std::iter::repeat_n(0, std::mem::take(&mut absent_masks)));
                    words.push(out.literal(value)?);
                }
                None => absent_masks += 1,
            },
            Step::EnumConstant(slot, def) => {
                let value = attr(slot).and_then(|attr| def.value(ir, attr));
                words.push(out.id(Need::Integer(value.unwrap_or_default()))?);
            }
            Step::Alignment(slot) => {
                words.extend(attr(slot).map(|it| out.literal(integer(it))).transpose()?)
            }
            Step::Integers(slot) => {
                for &item in attr(slot).and_then(|list| list.as_array(ir)).unwrap_or_default() {
                    words.push(out.literal(integer(item))?);
                }
            }
            Step::Id(slot) => words.extend(attr(slot).map(|it| out.id_of_attr(it)).transpose()?),
            Step::ResultStorageClass => {
                words.extend(
                    PointerType::of(ir, op.result(ir, 0).ty(ir))
                        .map(|it| it.storage_class().bits()),
                );
            }
        }
    }
    Ok(())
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
