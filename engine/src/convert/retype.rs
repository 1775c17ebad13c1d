//! The pattern that changes only an op's types.

use std::iter::repeat_n;

use smallvec::SmallVec;

use super::signatures::{ARGUMENT_ATTRS, RESULT_ATTRS};
use super::types::types_of;
use super::{Converter, Outcome};
use crate::interfaces::{Branch, CallLike, FunctionLike};
use crate::ir::{Op, ValueRange, Values};
use crate::ops::{Arity, ValueSpec};
use crate::types::Types;

/// The pattern for an op that stays what it is, with converted operands, results, block arguments
/// and signature. It suits functions, calls, returns, branches and structured control flow.
///
/// Values that become none or several must be in variadic groups. The op's segment sizes follow, and
/// so do the attributes of a function's or a call's arguments and results.
pub fn retype<S>(op: impl Into<Op>, rw: &mut Converter<'_, S>) -> Outcome {
    let (op, types) = (op.into(), rw.types());
    if types.has_legal_types(rw, op) {
        return Err("none of its types has to change".into());
    }
    types.convert_all(rw, types_of(rw, op))?;
    let def = op.def(rw);
    check_groups(rw, "a result", def.results, false, |group| op.result_group(rw, group))?;
    let has_sizes = def.segments_slot().is_some();
    check_groups(rw, "an operand", def.operands, has_sizes, |group| op.operand_group(rw, group))?;

    let function = op.cast::<FunctionLike>(rw);
    if let Some(function) = function {
        rw.convert_signature(function)?;
    }
    for position in usize::from(function.is_some())..op.region_count(rw) {
        rw.convert_region(op.region(rw, position))?;
    }
    if let Some(call) = op.interface::<CallLike>(rw) {
        let arguments: Types = (call.arguments)(op, rw).types().collect();
        let results: Types = op.results(rw).types().collect();
        rw.spread_attrs(op, ARGUMENT_ATTRS, &arguments);
        rw.spread_attrs(op, RESULT_ATTRS, &results);
    }
    convert_operands(op, rw)?;
    let result_types = types.convert_all(rw, op.results(rw).types())?;
    if !op.results(rw).types().eq(result_types.iter().copied()) {
        let new = rw.rebuild(op, &result_types);
        rw.replace_with(op, new);
    }
    Ok(())
}

/// Checks that each declared group can hold what its `values` become.
fn check_groups<'a, S>(
    rw: &'a Converter<'_, S>,
    noun: &str,
    specs: &[ValueSpec],
    has_sizes: bool,
    values: impl Fn(usize) -> ValueRange<'a>,
) -> Outcome {
    let mut shared_size = None;
    for (group, spec) in specs.iter().enumerate() {
        let size: usize = values(group).types().map(|ty| rw.types().part_count(rw, ty)).sum();
        if spec.arity == Arity::One && size == 0 {
            return Err(format!("{noun} that it must have becomes nothing").into());
        }
        if spec.arity != Arity::Variadic && size > 1 {
            return Err(format!("{noun} that must be one value becomes several").into());
        }
        if spec.arity != Arity::One && !has_sizes && *shared_size.get_or_insert(size) != size {
            return Err("its variadic groups would no longer have the same size".into());
        }
    }
    Ok(())
}

fn convert_operands<S>(op: Op, rw: &mut Converter<'_, S>) -> Outcome {
    let (def, types) = (op.def(rw), rw.types());
    let mut groups = SmallVec::<[Values; 4]>::new();
    for group in 0..def.operands.len() {
        let old = op.operand_group(rw, group).to_vec();
        groups.push(rw.converted_all(&old)?);
    }
    if op.operands(rw).types().any(|ty| types.part_count(rw, ty) != 1) {
        // A branch may keep sizes of its own, as a switch does for its cases. Copies of the old
        // values make room for the new ones.
        if let Some(branch) = op.interface::<Branch>(rw) {
            branch.edit_operands(op, rw, |ir, _, passed| {
                let copies = passed.iter().map(|&it| repeat_n(it, types.part_count(ir, it.ty(ir))));
                *passed = copies.flatten().collect();
            });
        }
        if def.segments_slot().is_some() {
            for (spec, values) in def.operands.iter().zip(&groups) {
                rw.set_operand_group(op, spec.name, values);
            }
            return Ok(());
        }
    }
    let operands: Values = groups.into_iter().flatten().collect();
    rw.set_operands(op, &operands);
    Ok(())
}
