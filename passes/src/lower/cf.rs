//! `convert-cf-to-spirv`

use smallvec::SmallVec;
use tessir_dialect::{cf, spirv};
use tessir_engine::convert::Outcome;
use tessir_engine::{Block, Op, PassDef, Type};

use super::{Lowerer, Lowering, Options, Patterns, Sign, integers};

/// Lowers branches and switches, and the arguments of the blocks that they go to.
pub static CONVERT_CF_TO_SPIRV: PassDef = PassDef {
    title: "ConvertControlFlowToSPIRVPass",
    options: &[Options::NARROW_TYPES, Options::SMALL_FLOATS],
    ..PassDef::new("convert-cf-to-spirv", "Lower cf to SPIR-V", |it| LOWERING.pass(it))
};

static LOWERING: Lowering = Lowering::partial(|_, patterns| populate(patterns));

/// Adds the patterns for the `cf` dialect.
pub fn populate(patterns: &mut Patterns) {
    patterns.add(lower_branch).add(lower_conditional).add(lower_switch);
}

/// Erases `op`, which a new branch stands before, and converts the arguments of its successors.
fn finish(op: Op, new: Op, rw: &mut Lowerer<'_>) -> Outcome {
    if rw.state.env.is_exact_shader() && op.successor_count(rw) > 1 {
        return Err("a shader's branches must be structured, and these never return".into());
    }
    // Converting a block cannot be taken back.
    rw.state.check_op(new, rw)?;
    let successors: SmallVec<[Block; 2]> = op.successors(rw).collect();
    rw.convert_blocks(&successors)?;
    rw.erase(op);
    Ok(())
}

fn lower_branch(op: cf::Br, rw: &mut Lowerer<'_>) -> Outcome {
    let (arguments, target) = (rw.converted_operands(op)?, op.dest(rw));
    finish(*op, *spirv::Branch::build(rw, &arguments, target), rw)
}

fn lower_conditional(op: cf::CondBr, rw: &mut Lowerer<'_>) -> Outcome {
    let [yes, no] = [op.true_arguments(rw), op.false_arguments(rw)].map(|it| it.to_vec());
    let (yes, no) = (rw.converted_all(&yes)?, rw.converted_all(&no)?);
    let (condition, then, otherwise) = (op.condition(rw), op.true_dest(rw), op.false_dest(rw));
    finish(*op, *spirv::BranchConditional::build(rw, condition, &yes, &no, then, otherwise), rw)
}

fn lower_switch(op: cf::Switch, rw: &mut Lowerer<'_>) -> Outcome {
    let flag = op.flag(rw);
    let selector = integers::widened(rw, flag, Sign::Unsigned)?;
    let width = Type::width(selector.ty(rw), rw).unwrap_or_default();
    let default = op.default_target(rw);
    let arguments = rw.converted_all(&default.arguments)?;
    let mut cases = Vec::new();
    for cf::Case { value, target } in op.cases(rw).collect::<Vec<_>>() {
        cases.push((value.zext(width), target.block, rw.converted_all(&target.arguments)?));
    }
    finish(*op, *spirv::Switch::with_cases(rw, selector, (default.block, &arguments), &cases), rw)
}
