//! The text of transfers, which leaves out a minor identity map and bounds that promise nothing.

use tessir_engine::constraints::AttrConstraint;
use tessir_engine::text::{OpParser, OpPrinter, OperandName, OperandNames};
use tessir_engine::{Op, OpState, Result, Type, Types};

use super::{BoolArray, InBounds, Transfer, TransferWrite, mask_of};
use crate::vector::maps::{projecting, projection};
use crate::vector::{VectorType, minor_identity};

pub(super) fn parse_read(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    parse(p, state, None)
}

pub(super) fn parse_write(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let value = p.operand()?;
    p.expect(",")?;
    parse(p, state, Some(value))
}

/// Reads all from the base on. A write has read its `value` already.
fn parse(p: &mut OpParser<'_>, state: &mut OpState, value: Option<OperandName>) -> Result {
    let (cx, base, mut indices) = (p.context(), p.operand()?, OperandNames::new());
    p.operands_in("[]", &mut indices)?;
    let mut padding = None;
    if value.is_none() {
        p.expect(",")?;
        padding = Some(p.operand()?);
    }
    let mask = if p.eat(",") { Some(p.operand()?) } else { None };
    p.optional_attr_dict(state)?;
    let (at, mut types) = (p.position(), Types::new());
    p.expect(":")?;
    p.types(&mut types)?;

    if value.is_some() {
        types.reverse();
    }
    let [base_type, ty] = types[..] else { return Err(p.op_error(at, "requires two types")) };
    let shaped = base_type.as_shaped(cx).filter(|_| !base_type.is_vector(cx));
    let (vector, rank, element) = match (VectorType::of(cx, ty), shaped) {
        (Some(vector), Some((Some(shape), element))) => (vector, shape.len(), element),
        (None, _) if value.is_some() => return Err(p.op_error(at, "requires vector type")),
        (None, Some((Some(_), _))) => return Err(p.op_error(at, "requires vector type")),
        _ => return Err(p.op_error(at, "requires memref or ranked tensor type")),
    };

    let dims = match state.attr(cx, "permutation_map") {
        Some(map) => map.as_affine_map(cx).map(projection).unwrap_or_default(),
        None => {
            let inner = VectorType::of(cx, element).map_or(0, VectorType::rank);
            let count = vector.rank().saturating_sub(inner);
            if count > rank {
                let message =
                    "expected a custom permutation_map when rank(source) != rank(destination)";
                return Err(p.op_error(at, message));
            }
            let dims = minor_identity(rank, count);
            state.set_declared_attr(cx, 0, Some(projecting(cx, rank, &dims)));
            dims
        }
    };
    if state.attr(cx, "in_bounds").is_none() {
        state.set_declared_attr(cx, 1, BoolArray::make(cx, InBounds::from_elem(false, dims.len())));
    }

    let operands = value.map(|it| (it, ty)).into_iter().chain([(base, base_type)]);
    let operands = operands.chain(indices.iter().map(|&it| (it, Type::INDEX)));
    for (name, ty) in operands.chain(padding.map(|it| (it, element))) {
        state.operands.push(p.resolve(name, ty)?);
    }
    if let Some(mask) = mask {
        if element.is_vector(cx) {
            let message = "does not support masks with vector element type";
            return Err(p.op_error(mask.position(), message));
        }
        if vector.rank() != dims.len() {
            let message =
                "expected the same rank for the vector and the results of the permutation map";
            return Err(p.op_error(at, message));
        }
        state.operands.push(p.resolve(mask, mask_of(cx, vector, &dims))?);
    }

    let (count, masks) = (indices.len() as i32, i32::from(mask.is_some()));
    if value.is_some() {
        state.set_operand_group_sizes(cx, &[1, 1, count, masks]);
        state.result_types.extend(Some(base_type).filter(|it| it.is_tensor(cx)));
    } else {
        state.set_operand_group_sizes(cx, &[1, count, 1, masks]);
        state.result_types.push(ty);
    }
    Ok(())
}

pub(super) fn print(op: Op, p: &mut OpPrinter<'_>) {
    let ir = p.ir();
    let transfer = Transfer::of(ir, op).expect("the op is a transfer");
    let before = 1 + usize::from(op.is::<TransferWrite>(ir));
    p.write(" ");
    p.operands(op.operands(ir).take(before));
    p.write("[");
    p.operands(transfer.indices.iter().copied());
    p.write("]");
    for operand in op.operands(ir).skip(before + transfer.indices.len()) {
        p.write(", ");
        p.operand(operand);
    }
    let elided: &[&str] = match (transfer.is_minor_identity(), transfer.in_bounds.contains(&true)) {
        (true, false) => &["permutation_map", "in_bounds"],
        (true, true) => &["permutation_map"],
        (false, false) => &["in_bounds"],
        (false, true) => &[],
    };
    p.attr_dict(op, elided);
    p.write(" : ");
    let mut types = [transfer.base.ty(ir), transfer.ty];
    types.rotate_left(before - 1);
    p.types(types);
}
