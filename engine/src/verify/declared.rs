//! Step 2: the constraints that an op's declaration puts on its attributes, types and regions.

use crate::diagnostic::Result;
use crate::ir::{Ir, Op, ValueRange};
use crate::ops::{Arity, Field, OpDef, Trait, ValueSpec};
use crate::types::Type;

pub(super) fn check_attributes(ir: &Ir, op: Op, def: &OpDef) -> Result {
    let slots = def.plan().slots_by_name.iter();
    let mut attrs =
        slots.filter_map(|&slot| Some((def.attributes.get(slot)?, op.stored_attr(ir, slot))));
    if let Some((spec, _)) = attrs.clone().find(|(spec, attr)| spec.is_required && attr.is_none()) {
        return Err(op.error(ir, format_args!("requires attribute '{}'", spec.name)));
    }
    attrs.find(|(spec, attr)| attr.is_some_and(|attr| !(spec.admits)(ir, attr))).map_or(
        Ok(()),
        |(spec, _)| {
            let (name, summary) = (spec.name, spec.summary);
            Err(op.error(
                ir,
                format_args!("attribute '{name}' failed to satisfy constraint: {summary}"),
            ))
        },
    )
}

pub(super) fn check_types(ir: &Ir, op: Op, def: &OpDef) -> Result {
    for (group, spec) in def.operands.iter().enumerate() {
        check_group(ir, op, "operand", spec, op.operand_group(ir, group))?;
    }
    for (group, spec) in def.results.iter().enumerate() {
        check_group(ir, op, "result", spec, op.result_group(ir, group))?;
    }
    Ok(())
}

fn check_group(ir: &Ir, op: Op, noun: &str, spec: &ValueSpec, values: ValueRange<'_>) -> Result {
    let (start, count) = (values.positions().start, values.len());
    if spec.arity == Arity::Optional && count > 1 {
        let message =
            format!("{noun} group starting at #{start} requires 0 or 1 element, but found {count}");
        return Err(op.error(ir, message));
    }
    let mut typed = values.positions().zip(values.types());
    typed.find(|&(_, ty)| !spec.constraint.contains(ir, ty)).map_or(Ok(()), |(position, ty)| {
        let variadic = if spec.arity == Arity::Variadic { "variadic of " } else { "" };
        let (summary, ty) = (spec.constraint.summary, ty.display(ir));
        Err(op.error(
            ir,
            format_args!("{noun} #{position} must be {variadic}{summary}, but got '{ty}'"),
        ))
    })
}

pub(super) fn check_relation(ir: &Ir, op: Op, relation: &Trait, fields: &[Field]) -> Result {
    let types = |field: Field| -> crate::Types {
        match field {
            Field::Operand(group) => op.operand_group(ir, group).types().collect(),
            Field::Result(group) => op.result_group(ir, group).types().collect(),
            Field::Attr(slot) => {
                op.declared_attr(ir, slot).and_then(|it| it.ty(ir)).into_iter().collect()
            }
        }
    };
    let first = fields.first().and_then(|&field| types(field).first().copied());
    let rest_are = |expected: Option<Type>| {
        fields
            .iter()
            .skip(1)
            .flat_map(|&field| types(field))
            .all(|ty| expected.is_none_or(|it| it == ty))
    };
    let summary = match *relation {
        Trait::SameTypes(names) if !rest_are(first) => {
            format!("all of {{{}}} have same type", names.join(", "))
        }
        Trait::TypeFrom { summary, map, .. } if !rest_are(first.map(|ty| map(ty, ir))) => {
            summary.into()
        }
        Trait::Holds(summary, holds) if !holds(op, ir) => summary.into(),
        Trait::OutlineHolds(summary, holds) if !holds(op.outline(ir)) => summary.into(),
        _ => return Ok(()),
    };
    Err(op.error(ir, format_args!("failed to verify that {summary}")))
}

pub(super) fn check_regions(ir: &Ir, op: Op, def: &OpDef) -> Result {
    for (position, region) in op.regions(ir).enumerate() {
        let Some(spec) = def.regions.get(position).or(def.regions.last()) else { break };
        let (min, max) = (spec.constraint.min, spec.constraint.max);
        let blocks = region.blocks(ir).take(max.map_or(min, |max| max + 1)).count();
        if blocks < min || max.is_some_and(|max| blocks > max) {
            let (name, summary) = (spec.name, spec.constraint.summary);
            let message =
                format!("region #{position} ('{name}') failed to verify constraint: {summary}");
            return Err(op.error(ir, message));
        }
    }
    Ok(())
}
