//! The rules for what pointers point to.

use tessir_engine::Enum;

use super::composites::{MOST_INDICES, is_foreign, part};
use super::rule::{INT, NUMBERS};
use super::{Check, Instance, Types};
use crate::StorageClass::{CrossWorkgroup, Function, Generic, Workgroup};
use crate::opcode as op;

pub(super) fn check_variable(it: &impl Instance) -> Check {
    let is_same = it.result().storage.is_some_and(|storage| storage.bits() == it.literal(0));
    require!(is_same, "needs a result in its own storage class");
    Ok(())
}

pub(super) fn check_copy(it: &impl Instance) -> Check {
    let pointees = it.input(0).pointee().zip(it.input(1).pointee());
    require!(pointees.is_none_or(|(to, from)| to == from), "needs pointers to one type");
    Ok(())
}

/// The rules for an access chain whose indices into the pointee start at `first`. The types are
/// followed up to the first member of a struct that is not known.
pub(super) fn check_chain<I: Instance>(it: &I, first: usize) -> Check {
    let (base, result) = (it.input(0), it.result());
    require!(base.storage == result.storage, "needs a result in the storage class of its base");
    require!(it.len() <= first + MOST_INDICES, "can have at most {MOST_INDICES} indices");
    let mut reached = base.pointee();
    for position in 1..it.len() {
        INT.check(&it.input(position), "each index")?;
        let Some(whole) = reached.filter(|_| position >= first).map(|ty| it.types().shape(ty))
        else {
            continue;
        };
        let index = if whole.code == op::TypeStruct { it.constant(position) } else { Some(0) };
        require!(index.is_some() || !I::SEES_CONSTANTS, "needs a constant to index a struct");
        let index = index.filter(|_| !is_foreign(&whole));
        reached = index.map(|index| part(it, &whole, index)).transpose()?;
    }
    let is_right = reached.is_none() || result.pointee() == reached;
    require!(is_right, "must point to the type that its indices reach");
    Ok(())
}

pub(super) fn check_array_length(it: &impl Instance) -> Check {
    let (structure, index) = (it.input(0).element, it.literal(1));
    let member = it.types().member(structure, index).map(|ty| it.types().shape(ty).code);
    require!(
        member == Some(op::TypeRuntimeArray) && it.types().length(structure) == Some(index + 1),
        "needs the last member of a struct, which must be a runtime array"
    );
    Ok(())
}

pub(super) fn check_storage_cast(it: &impl Instance) -> Check {
    let (from, to) = (it.input(0), it.result());
    let (generic, specific) =
        if it.opcode() == op::PtrCastToGeneric { (to, from) } else { (from, to) };
    require!(
        generic.storage == Some(Generic)
            && matches!(specific.storage, Some(Workgroup | CrossWorkgroup | Function)),
        "casts between Generic and Workgroup, CrossWorkgroup or Function"
    );
    require!(from.pointee() == to.pointee(), "needs pointers to one type");
    Ok(())
}

pub(super) fn check_matrix_access(it: &impl Instance) -> Check {
    match it.input(0).pointee() {
        Some(pointee) => NUMBERS.check(&it.types().shape(pointee), "what its pointer points to"),
        None => Ok(()),
    }
}
