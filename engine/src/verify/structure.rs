//! Step 1, and the rules for blocks: how many of each thing there are, and where they are.

use crate::attributes::Attr;
use crate::diagnostic::{Error, Result};
use crate::ir::{Block, Ir, Op};
use crate::ops::{Arity, Flags, OpDef, Trait, ValueSpec, varying_groups};
use crate::types::Type;

/// The count that `arities` call for, and whether more are allowed, unless `found` is right.
fn miscount(arities: impl ExactSizeIterator<Item = Arity>, found: usize) -> Option<(usize, bool)> {
    let declared = arities.len();
    let fixed = arities.filter(|&arity| arity == Arity::One).count();
    (found < fixed || found > fixed && fixed == declared).then_some((fixed, fixed < declared))
}

pub(super) fn check_counts(ir: &Ir, op: Op, def: &OpDef) -> Result {
    let wording = |noun: &str, one: &str, expected| match expected {
        (count, true) => format!("expected {count} or more {noun}s"),
        (0, _) => format!("requires zero {noun}s"),
        (1, _) => format!("requires {one} {noun}"),
        (count, _) => format!("expected {count} {noun}s"),
    };
    if let Some(expected) = miscount(def.regions.iter().map(|it| it.arity), op.region_count(ir)) {
        return Err(op.error(ir, wording("region", "one", expected)));
    }
    if let Some(expected) = miscount(def.results.iter().map(|it| it.arity), op.results(ir).len()) {
        return Err(op.error(ir, wording("result", "one", expected)));
    }
    check_successors(ir, op, def)?;
    let found = op.operands(ir).len();
    if let Some(expected) = miscount(def.operands.iter().map(|it| it.arity), found) {
        let found = if matches!(expected, (0 | 1, false)) {
            String::new()
        } else {
            format!(", but found {found}")
        };
        return Err(op.error(ir, wording("operand", "a single", expected) + &found));
    }
    check_even(ir, op, "result", def.results, op.results(ir).len())?;
    match def.segments_slot() {
        Some(slot) => check_group_sizes(ir, op, op.stored_attr(ir, slot)),
        None => check_even(ir, op, "operand", def.operands, found),
    }
}

/// Groups whose sizes are not stored share the values equally.
fn check_even(ir: &Ir, op: Op, noun: &str, specs: &[ValueSpec], found: usize) -> Result {
    let varying = varying_groups(specs);
    let is_even = varying < 2 || (found + varying - specs.len()).is_multiple_of(varying);
    op.require(ir, is_even, format_args!("requires its variadic {noun} groups to have one size"))
}

fn check_successors(ir: &Ir, op: Op, def: &OpDef) -> Result {
    let found = op.successor_count(ir);
    let expected = match miscount(def.successors.iter().map(|it| it.arity), found) {
        None => return Ok(()),
        Some((count, true)) => format!("at least {count} successors"),
        Some((1, _)) => "1 successor".to_string(),
        Some((count, _)) => format!("{count} successors"),
    };
    Err(op.error(ir, format_args!("requires {expected} but found {found}")))
}

pub(super) fn check_successors_are_near(ir: &Ir, op: Op) -> Result {
    let region = op.parent_region(ir);
    match op.successors(ir).all(|block| block.parent(ir) == region) {
        true => Ok(()),
        false => Err(op.bare_error(ir, "reference to block defined in another region")),
    }
}

fn check_group_sizes(ir: &Ir, op: Op, sizes: Option<Attr>) -> Result {
    const NAME: &str = OpDef::OPERAND_SEGMENT_SIZES;
    let (specs, found) = (op.def(ir).operands, op.operands(ir).len());
    let array = sizes.and_then(|it| it.as_dense_array(ir)).filter(|it| it.element() == Type::I32);
    let total = array.map_or(0, |sizes| sizes.iter().sum());
    let problem = match array {
        None if sizes.is_some() => format!("requires dense i32 array attribute '{NAME}'"),
        Some(sizes) if sizes.len() != specs.len() => format!(
            "'{NAME}' attribute for specifying operand segments must have {} elements, but got {}",
            specs.len(),
            sizes.len()
        ),
        Some(sizes) if sizes.iter().any(|size| size < 0) => {
            format!("'{NAME}' attribute cannot have negative elements")
        }
        _ if total != found as i64 => format!(
            "operand count ({found}) does not match with the total size ({total}) specified in attribute '{NAME}'"
        ),
        Some(sizes)
            if sizes.iter().zip(specs).any(|(size, it)| it.arity == Arity::One && size != 1) =>
        {
            format!("'{NAME}' attribute must give each required operand the size 1")
        }
        _ => return Ok(()),
    };
    Err(op.error(ir, problem))
}

pub(super) fn check_trait(ir: &Ir, op: Op, structural: &Trait) -> Result {
    let fail = |message: String| Err(op.error(ir, message));
    let mut regions = op.regions(ir).enumerate();
    match *structural {
        Trait::HasParent(names)
            if !op.parent(ir).is_some_and(|it| names.contains(&it.def(ir).name)) =>
        {
            let choice = if names.len() > 1 { "to be one of " } else { "" };
            fail(format!("expects parent op {choice}'{}'", names.join(", ")))
        }
        Trait::SingleBlock | Trait::ImplicitTerminator(_) => {
            regions.try_for_each(|(position, region)| match region.single_block(ir) {
                None if !region.is_empty(ir) => {
                    fail(format!("expects region #{position} to have 0 or 1 blocks"))
                }
                Some(block)
                    if block.first_op(ir).is_none() && !op.has(ir, Flags::NO_TERMINATOR) =>
                {
                    fail("expects a non-empty block".into())
                }
                _ => Ok(()),
            })
        }
        Trait::NoRegionArguments => match regions
            .find(|(_, region)| !region.arguments(ir).is_empty())
        {
            Some(_) if op.region_count(ir) == 1 => fail("region should have no arguments".into()),
            Some((position, _)) => fail(format!("region #{position} should have no arguments")),
            None => Ok(()),
        },
        _ => Ok(()),
    }
}

pub(super) fn check_is_last(ir: &Ir, op: Op) -> Result {
    match op.block(ir).is_some() && op.next(ir).is_none() {
        true => Ok(()),
        false => Err(op.error(ir, "must be the last operation in the parent block")),
    }
}

pub(super) fn check_terminators(ir: &Ir, op: Op, name: &str) -> Result {
    let mut last_ops = op.regions(ir).filter_map(|region| region.entry(ir)?.last_op(ir));
    last_ops.find(|last| last.def(ir).name != name).map_or(Ok(()), |last| {
        let message = format!("expects regions to end with '{name}', found '{}'", last.name(ir));
        let note = format!("in custom textual format, the absence of terminator implies '{name}'");
        Err(op.error(ir, message).note(ir, op.location(ir), note))
    })
}

/// The rules that the regions of every op follow.
pub(super) fn check_regions(ir: &Ir, op: Op) -> Result {
    for (position, region) in op.regions(ir).enumerate() {
        let Some(entry) = region.entry(ir) else { continue };
        if op.has(ir, Flags::GRAPH_REGIONS) && entry.next(ir).is_some() {
            return Err(op.error(
                ir,
                format_args!("expects graph region #{position} to have 0 or 1 blocks"),
            ));
        }
        if entry.uses(ir).next().is_some() {
            return Err(Error::new(
                ir,
                op.location(ir),
                "entry block of region may not have predecessors",
            ));
        }
    }
    Ok(())
}

fn needs_terminator(ir: &Ir, block: Block) -> bool {
    let is_exempt = |op: Op| op.has(ir, Flags::NO_TERMINATOR | Flags::UNREGISTERED);
    !(block.parent_op(ir).is_some_and(is_exempt) && block.is_entry(ir) && block.next(ir).is_none())
}

fn check_empty_block(ir: &Ir, block: Block) -> Result {
    if needs_terminator(ir, block) {
        let location = block.parent_op(ir).map(|op| op.location(ir)).unwrap_or_default();
        return Err(Error::new(ir, location, "empty block: expect at least a terminator"));
    }
    Ok(())
}

#[inline(always)]
pub(super) fn check_block_end(ir: &Ir, block: Block) -> Result {
    match block.last_op(ir) {
        // A terminator has had its successors checked.
        Some(last) if last.has(ir, Flags::TERMINATOR) => Ok(()),
        Some(last) => check_other_end(ir, block, last),
        None => check_empty_block(ir, block),
    }
}

fn check_other_end(ir: &Ir, block: Block, last: Op) -> Result {
    if last.successors(ir).any(|successor| successor.parent(ir) != block.parent(ir)) {
        return Err(last.error(ir, "branching to block of a different region"));
    }
    if block.terminator(ir).is_none() && needs_terminator(ir, block) {
        let message = format!("block with no terminator, has {}", last.text_for_message(ir));
        return Err(last.bare_error(ir, message));
    }
    Ok(())
}
