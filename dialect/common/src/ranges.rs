//! The [`InferIntRange`] of each common operation on integers.

use tessir_engine::interfaces::InferIntRange::{self, Binary, Cast};
use tessir_engine::number::{IntRange, NoWrap};

/// Addition that wraps.
pub const ADD: InferIntRange = Binary(|a, b| a.add(b, NoWrap::NONE));
/// Subtraction that wraps.
pub const SUB: InferIntRange = Binary(|a, b| a.sub(b, NoWrap::NONE));
/// Multiplication that wraps.
pub const MUL: InferIntRange = Binary(|a, b| a.mul(b, NoWrap::NONE));
/// A shift to the left.
pub const SHL: InferIntRange = Binary(|a, b| a.shl(b, NoWrap::NONE));
/// Unsigned division.
pub const UDIV: InferIntRange = Binary(|a, b| a.div(b, false));
/// Signed division, rounding toward zero.
pub const SDIV: InferIntRange = Binary(|a, b| a.div(b, true));
/// Unsigned division, rounding up.
pub const CEIL_UDIV: InferIntRange = Binary(|a, b| a.ceil_div(b, false));
/// Signed division, rounding up.
pub const CEIL_SDIV: InferIntRange = Binary(|a, b| a.ceil_div(b, true));
/// Signed division, rounding down.
pub const FLOOR_SDIV: InferIntRange = Binary(|a, b| a.floor_div(b, true));
/// The unsigned remainder.
pub const UREM: InferIntRange = Binary(|a, b| a.rem(b, false));
/// The signed remainder, with the sign of the dividend.
pub const SREM: InferIntRange = Binary(|a, b| a.rem(b, true));
/// A shift to the right that brings in zeros.
pub const LSHR: InferIntRange = Binary(|a, b| a.shr(b, false));
/// A shift to the right that brings in the sign.
pub const ASHR: InferIntRange = Binary(|a, b| a.shr(b, true));
/// Bitwise and.
pub const AND: InferIntRange = Binary(IntRange::and);
/// Bitwise or.
pub const OR: InferIntRange = Binary(IntRange::or);
/// Bitwise exclusive or.
pub const XOR: InferIntRange = Binary(IntRange::xor);
/// The unsigned minimum.
pub const UMIN: InferIntRange = Binary(|a, b| a.min(b, false));
/// The signed minimum.
pub const SMIN: InferIntRange = Binary(|a, b| a.min(b, true));
/// The unsigned maximum.
pub const UMAX: InferIntRange = Binary(|a, b| a.max(b, false));
/// The signed maximum.
pub const SMAX: InferIntRange = Binary(|a, b| a.max(b, true));
/// A conversion that extends with zeros, or truncates.
pub const ZEXT: InferIntRange = Cast(|input, width| input.resize(width, false));
/// A conversion that extends with the sign, or truncates.
pub const SEXT: InferIntRange = Cast(|input, width| input.resize(width, true));
