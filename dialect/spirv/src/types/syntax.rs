//! The pieces that the syntax of several types shares.

use tessir_engine::text::Parser;
use tessir_engine::{Result, Type, TypeKind};

use super::is_dialect_type;

/// Reads a type that another type can be made of.
pub(super) fn component(parser: &mut Parser<'_>) -> Result<Type> {
    let (cx, at, ty) = (parser.context(), parser.position(), parser.ty()?);
    let shown = ty.display(cx);
    let mistake = match *ty.kind(cx) {
        TypeKind::Float(_) | TypeKind::Integer { width: 1 | 8 | 16 | 32 | 64, .. } => {
            return Ok(ty);
        }
        TypeKind::Integer { .. } => {
            format!("only 1/8/16/32/64-bit integer type allowed but found '{shown}'")
        }
        TypeKind::Vector { shape: [..=4 | 8 | 16], .. } => return Ok(ty),
        TypeKind::Vector { shape: [length], .. } => {
            format!("vector length has to be less than or equal to 4 but found {length}")
        }
        TypeKind::Vector { .. } => format!("only 1-D vector allowed but found '{shown}'"),
        _ if is_dialect_type(ty, cx) => return Ok(ty),
        _ => format!("cannot use '{shown}' to compose SPIR-V types"),
    };
    Err(parser.error_at(at, mistake))
}

/// Reads `N` static dimensions, each with its `x`, or fails with `message`.
pub(super) fn sizes<const N: usize>(parser: &mut Parser<'_>, message: &str) -> Result<[u32; N]> {
    let (at, shape) = (parser.position(), parser.dimensions(false)?);
    let sizes = <[i64; N]>::try_from(&shape[..]).map_err(|_| parser.error_at(at, message))?;
    match sizes.iter().all(|&size| u32::try_from(size).is_ok()) {
        true => Ok(sizes.map(|size| size as u32)),
        false => Err(parser.error_at(at, "integer value too large")),
    }
}

pub(super) fn unknown_attribute(keyword: &str) -> String {
    format!("unknown attribute: '{keyword}'")
}
