//! The traits of step 3 that compare the types of an op's operands and results.

use crate::diagnostic::Result;
use crate::ir::{Ir, Op};
use crate::ops::Trait;
use crate::types::{DYNAMIC, Type, TypeKind, Types};

pub(super) fn check(ir: &Ir, op: Op, type_trait: &Trait) -> Result {
    let operands = op.operands(ir).len();
    let types: Types = op.operands(ir).types().chain(op.results(ir).types()).collect();
    let Some((&first, rest)) = types.split_first() else { return Ok(()) };
    if rest.iter().all(|&ty| ty == first) {
        return Ok(());
    }
    let same_element = || rest.iter().all(|ty| ty.element_or_self(ir) == first.element_or_self(ir));
    let same_shape = || rest.iter().all(|&ty| ty.has_compatible_shape(ir, first));
    let same_encoding = || rest.iter().all(|&ty| encoding(ir, ty) == encoding(ir, first));
    let problem = match type_trait {
        Trait::SameOperandsAndResultType if !same_element() || !same_shape() => {
            "requires the same type for all operands and results"
        }
        Trait::SameOperandsAndResultType if !same_encoding() => {
            "requires the same encoding for all operands and results"
        }
        Trait::SameOperandTypes if types[..operands].iter().any(|&ty| ty != first) => {
            "requires all operands to have the same type"
        }
        Trait::SameOperandsAndResultShape if !shapes_agree(ir, &types) => {
            "requires the same shape for all operands and results"
        }
        Trait::SameOperandsAndResultElementType if !same_element() => {
            "requires the same element type for all operands and results"
        }
        Trait::Elementwise if let Some(problem) = not_elementwise(ir, types.split_at(operands)) => {
            problem
        }
        _ => return Ok(()),
    };
    Err(op.error(ir, problem))
}

fn encoding(ir: &Ir, ty: Type) -> Option<crate::Attr> {
    if let TypeKind::Tensor { encoding, .. } = *ty.kind(ir) { encoding } else { None }
}

fn not_elementwise(ir: &Ir, (operands, results): (&[Type], &[Type])) -> Option<&'static str> {
    let mappable =
        |types: &[Type]| types.iter().copied().filter(|ty| ty.as_shaped(ir).is_some()).collect();
    let (mapped_operands, mapped_results): (Types, Types) = (mappable(operands), mappable(results));
    let all: Types = mapped_operands.iter().chain(&mapped_results).copied().collect();
    let kind = |ty: &Type| std::mem::discriminant(ty.kind(ir));
    if all.is_empty() {
        None
    } else if mapped_operands.is_empty() {
        Some("if a result is non-scalar, then at least one operand must be non-scalar")
    } else if mapped_results.is_empty() {
        Some("if an operand is non-scalar, then there must be at least one non-scalar result")
    } else if mapped_results.len() != results.len() {
        Some("if an operand is non-scalar, then all results must be non-scalar")
    } else if all.iter().any(|ty| kind(ty) != kind(&all[0])) || !shapes_agree(ir, &all) {
        Some("all non-scalar operands/results must have the same shape and base type")
    } else {
        None
    }
}

/// Whether all of `types` could have one shape at run time.
fn shapes_agree(ir: &Ir, types: &[Type]) -> bool {
    let shaped = types.iter().filter(|ty| ty.as_shaped(ir).is_some()).count();
    let is_scalable =
        |ty: &&Type| matches!(ty.kind(ir), TypeKind::Vector { scalable: [_, ..], .. });
    let scalable = types.iter().filter(is_scalable).count();
    if ![0, types.len()].contains(&shaped) || ![0, types.len()].contains(&scalable) {
        return false;
    }
    let mut shapes = types.iter().filter_map(|ty| ty.shape(ir));
    let mut known = shapes.next().unwrap_or_default().to_vec();
    shapes.all(|shape| {
        shape.len() == known.len()
            && known.iter_mut().zip(shape).all(|(known, &size)| {
                *known = if *known == DYNAMIC { size } else { *known };
                size == DYNAMIC || size == *known
            })
    })
}
