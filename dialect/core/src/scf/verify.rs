//! What the ops require, besides that the types agree along their edges.

use hashbrown::HashSet;
use tessir_engine::{Ir, Op, OpView, Outline, Region, Result, Type, Value, ValueRange};

use super::*;

pub(super) fn verify_if(op: If, ir: &Ir) -> Result {
    if !op.outputs(ir).is_empty() && op.else_region(ir).is_empty(ir) {
        return Err(op.error(ir, "must have an else block if defining values"));
    }
    Ok(())
}

pub(super) fn verify_index_switch(op: IndexSwitch, ir: &Ir) -> Result {
    let (regions, values) = (op.case_regions(ir).len(), op.case_values(ir).len());
    if regions != values {
        return Err(op.error(ir, format!("has {regions} case regions but {values} case values")));
    }
    if !op.case_values(ir).is_sorted_by(|a, b| a < b) {
        let mut seen = HashSet::new();
        if let Some(value) = op.case_values(ir).find(|&value| !seen.insert(value)) {
            return Err(op.error(ir, format!("has duplicate case value: {value}")));
        }
    }
    op.regions(ir)
        .enumerate()
        .try_for_each(|(position, region)| check_case(op, ir, position, region))
}

fn check_case(op: IndexSwitch, ir: &Ir, position: usize, region: Region) -> Result {
    let last: Op = terminator_of(region, ir);
    if !last.is::<Yield>(ir) {
        let message = format!("expected region to end with scf.yield, but got {}", last.name(ir));
        return Err(op.error(ir, message));
    }
    let name = || {
        position.checked_sub(1).map_or("default region".into(), |it| format!("case region #{it}"))
    };
    let (values, outputs) = (last.operands(ir), op.outputs(ir));
    if values.len() != outputs.len() {
        let (expected, name, found) = (outputs.len(), name(), values.len());
        let message =
            format!("expected each region to return {expected} values, but {name} returns {found}");
        return Err(op.error(ir, message).note(ir, last.location(ir), "see yield operation here"));
    }
    if let Some((at, own, expected)) = first_mismatch(ir, &values, &outputs) {
        let note = format!("{} returns '{own}' here", name());
        let message = format!("expected result #{at} of each region to be '{expected}'");
        return Err(op.error(ir, message).note(ir, last.location(ir), note));
    }
    if !region.arguments(ir).is_empty() {
        return Err(op.error(ir, format!("region #{position} should have no arguments")));
    }
    Ok(())
}

/// The first position where the types of two lists differ, and those types as text.
fn first_mismatch(
    ir: &Ir,
    a: &ValueRange<'_>,
    b: &ValueRange<'_>,
) -> Option<(usize, String, String)> {
    let (at, (a, b)) = a.types().zip(b.types()).enumerate().find(|(_, (a, b))| a != b)?;
    Some((at, a.display(ir).to_string(), b.display(ir).to_string()))
}

pub(super) fn verify_execute_region(op: ExecuteRegion, ir: &Ir) -> Result {
    match op.body(ir).entry(ir) {
        None => Err(op.error(ir, "region needs to have at least one block")),
        Some(entry) if entry.arguments(ir).is_empty() => Ok(()),
        Some(_) => Err(op.error(ir, "region cannot have any arguments")),
    }
}

pub(super) fn bounds_agree(op: Outline<'_>) -> bool {
    op.ty("upper") == op.ty("lower") && op.ty("step") == op.ty("lower")
}

pub(super) fn verify_for(op: For, ir: &Ir) -> Result {
    if op.inits(ir).len() != op.outputs(ir).len() {
        return Err(op.error(ir, "mismatch in number of loop-carried values and defined values"));
    }
    if op.body(ir).arguments(ir).is_empty() {
        return Err(op.error(ir, "expected body to have an argument for the induction variable"));
    }
    Ok(())
}

pub(super) fn check_for_body(op: Op, ir: &Ir) -> Result {
    let op = For::wrap(op);
    let (arguments, next) = (op.body(ir).arguments(ir), yielded(op.body(ir), ir));
    if arguments.len() > 1 || !next.is_empty() || !op.inits(ir).is_empty() {
        check_carried(op, ir, next)?;
    }
    if arguments.types().next() != Some(op.lower(ir).ty(ir)) {
        return Err(op.error(ir, "expected induction variable to be same type as bounds and step"));
    }
    Ok(())
}

fn check_carried(op: For, ir: &Ir, next: ValueRange<'_>) -> Result {
    let (inits, carried) = (op.inits(ir), op.carried(ir));
    let pairs = [
        ("init", &inits, "region iter_arg", &carried),
        ("region iter_arg", &carried, "yielded value", &next),
        ("region iter_arg", &carried, "loop result", &op.outputs(ir)),
    ];
    // A yield of nothing may be implicit, and is reported with the edge that it leaves along.
    let miscounted = pairs.iter().find(|it| it.1.len() != it.3.len());
    if let Some((a, left, b, right)) =
        miscounted.filter(|it| it.2 != "yielded value" || !next.is_empty())
    {
        let (left, right) = (left.len(), right.len());
        return Err(op.error(ir, format!("different number of {a}s and {b}s: {left} != {right}")));
    }
    for (a, left, b, right) in pairs {
        if let Some((at, left, right)) = first_mismatch(ir, left, right) {
            let message =
                format!("{at}-th {a} and {at}-th {b} have different type: '{left}' != '{right}'");
            return Err(op.error(ir, message));
        }
    }
    Ok(())
}

pub(super) fn verify_while(op: While, ir: &Ir) -> Result {
    let (before, after) = (op.before(ir), op.after(ir));
    expect_terminator::<Condition>(*op, ir, before, "the 'before' region", "scf.condition")?;
    expect_terminator::<Yield>(*op, ir, after, "the 'after' region", "scf.yield")
}

fn expect_terminator<T: OpView>(op: Op, ir: &Ir, region: Region, what: &str, name: &str) -> Result {
    let last: Op = terminator_of(region, ir);
    if last.is::<T>(ir) {
        return Ok(());
    }
    let error = op.error(ir, format!("expects {what} to terminate with '{name}'"));
    Err(error.note(ir, last.location(ir), "terminator here"))
}

pub(super) fn verify_parallel(op: Parallel, ir: &Ir) -> Result {
    let (rank, variables) = (op.steps(ir).len(), op.body(ir).arguments(ir));
    let is_backward =
        |step: Value| step.constant(ir).and_then(|it| it.as_i64(ir)).is_some_and(|it| it <= 0);
    let fail = |message: &str| Err(op.error(ir, message));
    if rank == 0 {
        return fail("needs at least one tuple element for lowerBound, upperBound and step");
    }
    // Bounds beyond the number of steps mean nothing, but other tools write them and MLIR agrees.
    if op.lowers(ir).len() < rank || op.uppers(ir).len() < rank {
        return fail("expects as many lower and upper bounds as steps");
    }
    if op.steps(ir).any(is_backward) {
        return fail("constant step operand must be positive");
    }
    if variables.len() != rank {
        return fail(&format!(
            "expects the same number of induction variables: {} as bound and step values: {rank}",
            variables.len()
        ));
    }
    if variables.types().any(|ty| ty != Type::INDEX) {
        return fail("expects arguments for the induction variable to be of index type");
    }
    expect_terminator::<Reduce>(*op, ir, op.body(ir), "body", "scf.reduce")?;
    check_reduced(op, ir)
}

fn check_reduced(op: Parallel, ir: &Ir) -> Result {
    let (reduce, outputs) = (terminator_of::<Op>(op.body(ir), ir), op.outputs(ir));
    let counts = [("reductions", reduce.region_count(ir)), ("initial values", op.inits(ir).len())];
    if let Some((noun, count)) = counts.into_iter().find(|it| it.1 != outputs.len()) {
        let results = outputs.len();
        let message = format!(
            "expects number of results: {results} to be the same as number of {noun}: {count}"
        );
        return Err(op.error(ir, message));
    }
    let lists =
        [(reduce, "reduction operand", reduce.operands(ir)), (*op, "initial value", op.inits(ir))];
    for (owner, noun, values) in lists {
        if let Some((at, own, expected)) = first_mismatch(ir, &values, &outputs) {
            let message = format!(
                "expects type of {at}-th {noun}: '{own}' to be the same as the {at}-th result \
                 type: '{expected}'"
            );
            return Err(owner.error(ir, message));
        }
    }
    Ok(())
}

pub(super) fn verify_reduce(op: Reduce, ir: &Ir) -> Result {
    let (regions, values) = (op.region_count(ir), op.values(ir).len());
    if regions != values {
        let message = format!(
            "expects number of reduction regions: {regions} to be the same as number of reduction \
             operands: {values}"
        );
        return Err(op.error(ir, message));
    }
    Ok(())
}

pub(super) fn verify_reductions(op: Reduce, ir: &Ir) -> Result {
    for (at, (region, ty)) in op.reductions(ir).zip(op.values(ir).types()).enumerate() {
        if !region.arguments(ir).types().eq([ty, ty]) {
            let ty = ty.display(ir);
            let message = format!(
                "expected two block arguments with type '{ty}' in the {at}-th reduction region"
            );
            return Err(op.error(ir, message));
        }
        if !terminator_of::<Op>(region, ir).is::<ReduceReturn>(ir) {
            let message = "reduction bodies must be terminated with an 'scf.reduce.return' op";
            return Err(op.error(ir, message));
        }
    }
    Ok(())
}

pub(super) fn verify_reduce_return(op: ReduceReturn, ir: &Ir) -> Result {
    match op.block(ir).and_then(|block| block.arguments(ir).types().next()) {
        Some(expected) if expected != op.value(ir).ty(ir) => {
            let expected = expected.display(ir);
            Err(op.error(
                ir,
                format!("must have type '{expected}' (the type of the reduction inputs)"),
            ))
        }
        _ => Ok(()),
    }
}
