//! `convert-scf-to-cf`: turns conditionals and loops into blocks and branches.
//!
//! Each op splits its block in two, and its regions' blocks go in between. Outer ops come first, so
//! that a region moves while it is one block, and later ops before earlier ones, so that a split
//! moves only the ops up to the next. That keeps the pass linear.

use tessir_dialect::arith::{AddI, CmpI, IndexCast, IntPredicate};
use tessir_dialect::cf::{Br, Case, CondBr, Switch, Target};
use tessir_dialect::scf::*;
use tessir_engine::number::Int;
use tessir_engine::{
    AttrKind, Block, Builder, Flags, InsertPoint, Ir, NamedAttr, NamedAttrs, Op, PassContext,
    PassDef, PassOption, Region, Result, Type, Types, Values,
};

use crate::scf::nests::{forall_to_for, is_bufferized, parallel_to_for};

/// Lowers every op of the `scf` dialect to the `cf` and `arith` dialects.
pub static CONVERT_SCF_TO_CF: PassDef = PassDef {
    title: "SCFToControlFlowPass",
    options: &[PassOption {
        name: "allow-pattern-rollback",
        default: "true",
        summary: "Has no effect, since the pass never undoes a change",
    }],
    is_divisible: true,
    ..PassDef::new("convert-scf-to-cf", "Turn conditionals and loops into branches", |options| {
        options.flag("allow-pattern-rollback")?;
        Ok(Box::new(run))
    })
};

fn run(root: Op, ir: &mut Ir, cx: &mut PassContext<'_>) -> Result {
    let holders =
        |op: Op| op.regions(ir).flat_map(|it| it.ops(ir)).filter(|it| it.region_count(ir) > 0);
    let is_done = |op: &Op| cx.skips_isolated() && op.has(ir, Flags::ISOLATED);
    let (mut pending, mut order) =
        (Vec::from_iter(holders(root).filter(|it| !is_done(it))), Vec::new());
    while let Some(op) = pending.pop() {
        order.push(op);
        pending.extend(holders(op));
    }
    for op in order {
        if ir.contains(op) {
            lower(&mut Builder::before(ir, op), op)?;
        }
    }
    Ok(())
}

fn lower(b: &mut Builder<'_>, op: Op) -> Result {
    if let Some(op) = op.cast(b) {
        lower_if(b, op);
    } else if let Some(op) = op.cast(b) {
        lower_for(b, op);
    } else if let Some(op) = op.cast(b) {
        lower_while(b, op);
    } else if let Some(op) = op.cast(b) {
        lower_index_switch(b, op);
    } else if let Some(op) = op.cast::<ExecuteRegion>(b) {
        op.inline_blocks(b);
    } else if let Some(op) = op.cast::<Parallel>(b) {
        let nest = parallel_to_for(b, op);
        lower_nest(b, nest);
    } else if let Some(op) = op.cast(b) {
        lower_forall(b, op)?;
    }
    Ok(())
}

/// Moves what follows `op` into a block of its own.
fn split_after(ir: &mut Ir, op: Op) -> Block {
    ir.split_block(InsertPoint::After(op))
}

/// Adds an empty block before `next`.
fn block_before(ir: &mut Ir, next: Block) -> Block {
    ir.insert_block(next.parent(ir).expect("the block is in a region"), Some(next))
}

/// Moves the one block of `region` to just before `next`, and returns it with its terminator.
fn unnest(ir: &mut Ir, region: Region, next: Block) -> (Block, Op) {
    let (block, terminator) = (block_of(region, ir), terminator_of(region, ir));
    ir.move_block(block, next.parent(ir).expect("the block is in a region"), Some(next));
    (block, terminator)
}

/// Replaces the terminator `exit` with a branch that passes its operands to `dest`.
fn branch_instead(b: &mut Builder<'_>, exit: Op, dest: Block) -> Br {
    let values = exit.operands(b).to_vec();
    let branch = Br::build(&mut b.at(InsertPoint::Before(exit)), &values, dest);
    b.erase(exit);
    branch
}

/// Moves the one block of `region` to just before `join`, where it then yields to.
fn unnest_branch(b: &mut Builder<'_>, region: Region, join: Block) -> Block {
    let (block, exit) = unnest(b, region, join);
    branch_instead(b, exit, join);
    block
}

/// Replaces the results of `op` with new arguments of `join`, and erases it.
fn replace_with_arguments(b: &mut Builder<'_>, op: Op, join: Block) {
    let (types, location) = (op.results(b).types().collect::<Types>(), b.location);
    let arguments: Values = types.iter().map(|&ty| b.add_argument(join, ty, location)).collect();
    b.replace(op, &arguments);
}

fn lower_if(b: &mut Builder<'_>, op: If) {
    while op.swap_negated(b).is_some() {}
    let rest = split_after(b, *op);
    let join = if op.outputs(b).is_empty() { rest } else { block_before(b, rest) };
    if join != rest {
        Br::build(&mut b.at(InsertPoint::End(join)), &[], rest);
    }
    let [then, otherwise] = [op.then_region(b), op.else_region(b)]
        .map(|region| if region.is_empty(b) { join } else { unnest_branch(b, region, join) });
    let condition = op.condition(b);
    CondBr::build(b, condition, &[], &[], then, otherwise);
    replace_with_arguments(b, *op, join);
}

fn lower_index_switch(b: &mut Builder<'_>, op: IndexSwitch) {
    let (join, flag) = (split_after(b, *op), op.flag(b));
    let is_narrow = op.case_values(b).all(|value| i32::try_from(value).is_ok());
    let (ty, width) = if is_narrow { (Type::I32, 32) } else { (Type::I64, 64) };
    let own = is_narrow.then(|| block_before(b, join));
    let (cases, default) =
        (op.case_values(b).zip(op.case_regions(b)).collect::<Vec<_>>(), op.default_region(b));
    let mut target_of =
        |region| Target { block: unnest_branch(b, region, join), arguments: Values::new() };
    let cases: Vec<Case> = cases
        .into_iter()
        .map(|(value, region)| Case { value: Int::signed(width, value), target: target_of(region) })
        .collect();
    let default = target_of(default);

    let cast = IndexCast::build(b, ty, flag).output(b);
    if let Some(own) = own {
        // Not every target has 64-bit switches, but a flag that the cast changes matches no case.
        let restored = IndexCast::build(b, Type::INDEX, cast).output(b);
        let fits = CmpI::build(b, restored, flag, IntPredicate::Eq).result(b);
        CondBr::build(b, fits, &[], &[], own, default.block);
        b.point = InsertPoint::End(own);
    }
    Switch::with_cases(b, cast, &default, &cases);
    replace_with_arguments(b, *op, join);
}

fn lower_for(b: &mut Builder<'_>, op: For) {
    let (variable, results) = (op.variable(b), op.carried(b).to_vec());
    let (upper, step, region) = (op.upper(b), op.step(b), op.body(b));
    let rest = split_after(b, *op);
    let (header, exit) = unnest(b, region, rest);
    let body = b.split_block(InsertPoint::Start(header));

    let first: Values = [op.lower(b)].into_iter().chain(op.inits(b)).collect();
    Br::build(b, &first, header);

    let less = if op.is_unsigned(b) { IntPredicate::Ult } else { IntPredicate::Slt };
    b.point = InsertPoint::End(header);
    let goes_on = CmpI::build(b, variable, upper, less).result(b);
    CondBr::build(b, goes_on, &[], &[], body, rest);

    b.point = InsertPoint::Before(exit);
    let stepped = AddI::build(b, variable, step).result(b);
    let next: Values = [stepped].into_iter().chain(exit.operands(b)).collect();
    let latch = Br::build(b, &next, header);
    pass_on_annotations(b, *op, *latch);
    b.erase(exit);
    b.replace(op, &results);
}

fn lower_while(b: &mut Builder<'_>, op: While) {
    let (test, before, after) = (op.condition_op(b), op.before(b), op.after(b));
    let (condition, values) = (test.condition(b), test.values(b).to_vec());
    let exit: Op = terminator_of(after, b);
    let only_forwards = exit.previous(b).is_none() && exit.operands(b).eq(after.arguments(b));

    let (rest, inits) = (split_after(b, *op), op.inits(b).to_vec());
    let (header, _) = unnest(b, before, rest);
    Br::build(b, &inits, header);
    let body = if only_forwards { header } else { unnest(b, after, rest).0 };
    let choice = CondBr::build(&mut Builder::before(b, *test), condition, &values, &[], body, rest);
    let latch = if only_forwards { *choice } else { *branch_instead(b, exit, header) };
    pass_on_annotations(b, *op, latch);
    b.erase(test);
    b.replace(op, &values);
}

/// LLVM looks for a loop's annotations on the branch that closes it.
fn pass_on_annotations(ir: &mut Ir, op: Op, latch: Op) {
    let is_for_llvm =
        |it: &NamedAttr| matches!(it.value.kind(ir), AttrKind::Opaque { dialect: b"llvm", .. });
    let annotations: NamedAttrs =
        op.discardable_attrs(ir).iter().copied().filter(is_for_llvm).collect();
    ir.set_discardable_attrs(latch, &annotations);
}

fn lower_forall(b: &mut Builder<'_>, op: Forall) -> Result {
    if !is_bufferized(op, b) {
        let message = "failed to legalize operation 'scf.forall', since it has shared tensors";
        return Err(op.bare_error(b, message));
    }
    let nest = forall_to_for(b, op);
    lower_nest(b, nest);
    Ok(())
}

fn lower_nest(ir: &mut Ir, nest: Vec<For>) {
    for op in nest {
        lower_for(&mut Builder::before(ir, *op), op);
    }
}
