//! The checks on transfers.

use tessir_engine::affine::AffineMap;
use tessir_engine::{Attr, Ir, Op, Result, Type};

use super::{Transfer, TransferRead, TransferWrite, map_of, mask_of};
use crate::vector::VectorType;
use crate::vector::maps::repeats;

pub(super) fn verify_read(op: TransferRead, ir: &Ir) -> Result {
    let (transfer, map) = (op.transfer(ir), map_of(*op, ir));
    verify_base(*op, ir, &transfer)?;
    verify_types(*op, ir, &transfer, map)?;
    let (element, padding) = (op.base(ir).ty(ir).element_or_self(ir), op.padding(ir).ty(ir));
    if element.is_vector(ir) {
        let message = "requires source element type and padding type to match.";
        op.require(ir, padding == element, message)?;
    } else {
        let is_element = Type::vector(ir, &[], padding).is_ok();
        op.require(ir, is_element, "requires valid padding vector elemental type")?;
        let message = "requires formal padding and source of the same elemental type";
        op.require(ir, padding == element, message)?;
    }
    verify_map(*op, ir, &transfer, map)
}

pub(super) fn verify_write(op: TransferWrite, ir: &Ir) -> Result {
    let (transfer, map) = (op.transfer(ir), map_of(*op, ir));
    verify_base(*op, ir, &transfer)?;
    let broadcasts = map.results().any(|it| it.as_constant() == Some(0));
    op.require(ir, !broadcasts, "should not have broadcast dimensions")?;
    verify_types(*op, ir, &transfer, map)?;
    verify_map(*op, ir, &transfer, map)?;
    verify_result(op, ir)
}

fn verify_result(op: TransferWrite, ir: &Ir) -> Result {
    let (base, results) = (op.base(ir).ty(ir), op.results(ir).len());
    let tensors = usize::from(base.is_tensor(ir));
    let message = format_args!(
        "expected the number of tensor results ({results}) to be equal to the number of output \
         tensors ({tensors})"
    );
    op.require(ir, results == tensors, message)?;
    let result = op.result(ir).map_or(base, |it| it.ty(ir));
    let (own, other) = (base.display(ir), result.display(ir));
    let message = format_args!(
        "expected type of operand #1 ('{own}') to match type of corresponding result ('{other}')"
    );
    op.require(ir, result == base, message)
}

fn verify_base(op: Op, ir: &Ir, transfer: &Transfer) -> Result {
    let ty = transfer.base.ty(ir);
    let Some(rank) = ty.shape(ir).filter(|_| !ty.is_vector(ir)).map(<[i64]>::len) else {
        return Err(op.error(ir, "requires source to be a memref or ranked tensor type"));
    };
    op.require(ir, transfer.indices.len() == rank, format_args!("requires {rank} indices"))
}

/// The number of bits in an innermost row of a vector, or in a scalar.
fn row_bits(ir: &Ir, ty: Type) -> Option<i128> {
    let length = ty.shape(ir).and_then(<[i64]>::last).map_or(1, |&it| it);
    Some(i128::from(ty.element_or_self(ir).width(ir)?) * i128::from(length))
}

fn verify_types(op: Op, ir: &Ir, transfer: &Transfer, map: AffineMap<'_>) -> Result {
    let message = "masked attribute has been removed. Use in_bounds instead.";
    op.require(ir, op.attr(ir, "masked").is_none(), message)?;

    let (vector, element) = (transfer.vector(ir), transfer.base.ty(ir).element_or_self(ir));
    let inner = VectorType::of(ir, element);
    let divides = match (row_bits(ir, transfer.ty), row_bits(ir, element)) {
        (Some(whole), Some(part)) => whole.checked_rem(part).unwrap_or(whole) == 0,
        _ => vector.element == element.element_or_self(ir),
    };
    let part =
        if inner.is_some() { "minor 1-D vector of the source" } else { "source element type" };
    let message = format_args!(
        "requires the bitwidth of the minor 1-D vector to be an integral multiple of the bitwidth \
         of the {part}"
    );
    op.require(ir, divides, message)?;
    let Some(rank) = vector.rank().checked_sub(inner.map_or(0, VectorType::rank)) else {
        return Err(
            op.error(ir, "requires source vector element and vector result ranks to match.")
        );
    };
    let message = "requires a permutation_map with result dims of the same rank as the vector type";
    op.require(ir, transfer.dims.len() == rank, message)?;
    let message = "does not support masks with vector element type";
    op.require(ir, inner.is_none() || transfer.mask.is_none(), message)?;
    op.require(ir, map.symbols == 0, "requires permutation_map without symbols")?;
    let message = "requires a permutation_map with input dims of the same rank as the source type";
    op.require(ir, map.dims as usize == transfer.indices.len(), message)?;

    if let Some(found) = transfer.mask.map(|it| it.ty(ir)) {
        let expected = mask_of(ir, vector, &transfer.dims);
        let (inferred, given) = (expected.display(ir), found.display(ir));
        let message = format_args!(
            "inferred mask type ('{inferred}') and mask operand type ('{given}') don't match"
        );
        op.require(ir, found == expected, message)?;
    }
    let count = transfer.in_bounds.len();
    if count == rank {
        return Ok(());
    }
    let map = Attr::affine_map(ir, map).display(ir);
    let expected = "the in_bounds attr of same rank as permutation_map results";
    Err(op.error(ir, format!("expects {expected}: {map} vs inBounds of size: {count}")))
}

fn verify_map(op: Op, ir: &Ir, transfer: &Transfer, map: AffineMap<'_>) -> Result {
    let only_picks = map.results().all(|it| it.as_dim().is_some() || it.as_constant() == Some(0));
    let message = "requires a projected permutation_map (at most one dim or the zero constant can \
                   appear in each result)";
    op.require(ir, only_picks, message)?;
    let message =
        "requires a permutation_map that is a permutation (found one dim used more than once)";
    op.require(ir, !repeats(&transfer.dims), message)
}
