//! The rules for making composites and taking them apart.

use super::rule::{INTS, can_be_equal};
use super::{Check, Id, Instance, Shape, Types};
use crate::opcode::{self as op, gl};

/// The most indices that SPIR-V allows in one instruction.
pub(crate) const MOST_INDICES: usize = 255;

/// How many parts `whole` has, if that is known.
fn length<I: Instance>(it: &I, whole: &Shape<Id<I>>) -> Option<u32> {
    match whole.code {
        op::TypeVector | op::TypeMatrix => Some(whole.count),
        op::TypeArray | op::TypeStruct => it.types().length(whole.id),
        _ => None,
    }
}

/// The type of the part of `whole` at `index`, which is in bounds unless `whole` is a struct.
#[inline(always)]
pub(super) fn part<I: Instance>(it: &I, whole: &Shape<Id<I>>, index: u32) -> Check<Id<I>> {
    if whole.code == op::TypeStruct {
        return it
            .types()
            .member(whole.id, index)
            .ok_or_else(|| format!("has no member {index} to take"));
    }
    require!(whole.has_elements(), "needs a composite for each index");
    Ok(whole.element)
}

/// Whether the parts of `whole` follow rules of an extension.
pub(super) fn is_foreign<T>(whole: &Shape<T>) -> bool {
    matches!(whole.code, op::TypeTensorARM | op::TypeNodePayloadArrayAMDX)
}

/// Requires that the literals after the input at `composite` select a part of type `expected`.
pub(super) fn check_part<I: Instance>(it: &I, composite: usize, expected: Shape<Id<I>>) -> Check {
    let indices = composite + 1..it.len();
    require!(!indices.is_empty(), "needs an index");
    require!(indices.len() <= MOST_INDICES, "can have at most {MOST_INDICES} indices");
    let mut reached = it.input(composite);
    for index in indices.map(|position| it.literal(position)) {
        if is_foreign(&reached) {
            return Ok(());
        }
        let is_inside = length(it, &reached).is_none_or(|length| index < length);
        require!(is_inside, "has the index {index}, which is out of bounds");
        reached = it.types().shape(part(it, &reached, index)?);
    }
    require!(reached.id == expected.id, "needs a part of the type that its indices reach");
    Ok(())
}

pub(super) fn check_construct(it: &impl Instance) -> Check {
    let (whole, mut found) = (it.result(), it.len() as u32);
    if is_foreign(&whole) {
        return Ok(());
    }
    require!(whole.has_elements() || whole.code == op::TypeStruct, "needs a composite result");
    if whole.is_vector() {
        require!(found > 1 || whole.count == 0, "of a vector needs two constituents or more");
        let counts = (0..it.len()).map(|position| it.input(position).count.max(1));
        found = counts.fold(0, u32::saturating_add);
    }
    let count = if whole.is_cooperative() { Some(1) } else { length(it, &whole) };
    let count = count.unwrap_or(found);
    require!(found == count, "needs {count} constituents, but has {found}");
    for position in 0..it.len() {
        let own = it.input(position);
        let own = if whole.is_vector() { own.component() } else { own.id };
        let expected = part(it, &whole, position as u32)?;
        require!(own == expected, "has a constituent {position} of another type");
    }
    Ok(())
}

pub(super) fn check_shuffle(it: &impl Instance) -> Check {
    let (result, sources) = (it.result(), [it.input(0), it.input(1)]);
    require!(
        result.is_vector() && sources.iter().all(|v| v.is_vector() && v.element == result.element),
        "needs vectors of one component type"
    );
    let count = it.len() as u32 - 2;
    require!(result.count == count || result.count == 0, "needs a result of {count} components");
    let total =
        length(it, &sources[0]).zip(length(it, &sources[1])).map(|(a, b)| a.saturating_add(b));
    for selector in (2..it.len()).map(|position| it.literal(position)) {
        let is_inside = selector == u32::MAX || total.is_none_or(|total| selector < total);
        require!(is_inside, "has the component {selector}, which is out of bounds");
    }
    Ok(())
}

pub(super) fn check_logical_copy(it: &impl Instance) -> Check {
    let (from, to) = (it.input(0), it.result());
    require!(
        from.code == to.code
            && matches!(to.code, op::TypeArray | op::TypeStruct)
            && can_be_equal((it.types().length(from.id), it.types().length(to.id))),
        "needs two arrays or two structs of one length"
    );
    Ok(())
}

pub(super) fn check_select(it: &impl Instance) -> Check {
    let (condition, result) = (it.input(0), it.result());
    require!(
        !condition.is_vector() || result.is_vector() && condition.count == result.count,
        "needs a condition that is a scalar, or has as many components as its result"
    );
    Ok(())
}

/// The rules for a result that is a struct of two halves.
pub(super) fn check_pair(it: &impl Instance) -> Check {
    let (pair, operand) = (it.result().id, it.input(0));
    let halves = it
        .types()
        .member(pair, 0)
        .zip(it.types().member(pair, 1))
        .filter(|_| it.types().length(pair) == Some(2));
    let (first, second) = halves.ok_or("needs a result of two members")?;
    require!(first == operand.id, "needs a first member of its operand's type");
    if it.opcode() != gl::FrexpStruct {
        require!(second == operand.id, "needs a second member of its operand's type");
        return Ok(());
    }
    let exponent = it.types().shape(second);
    INTS.check(&exponent, "its exponent")?;
    require!(exponent.width <= 32, "needs an exponent of 32 bits");
    require!(exponent.count == operand.count, "needs an exponent for each component");
    Ok(())
}
