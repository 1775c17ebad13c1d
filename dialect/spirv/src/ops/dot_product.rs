//! Dot products of vectors of integers, which can be packed into one integer each.

use tessir_engine::constraints::EnumAttr;
use tessir_engine::{Outline, Result, define_ops};

use super::cast::bit_count;
use super::fields::case;
use crate::constraints::*;
use crate::instructions::INSTRUCTION;
use crate::{PackedVectorFormat, opcode};

define_ops! {
    pub(super) const OPS;

    /// The dot product, with each element extended to the width of the result.
    pub struct IntegerDot {
        operands: { vector1: INTEGER_LIKE, vector2: INTEGER_LIKE },
        results: { result: INTEGER },
        options: { format: EnumAttr<PackedVectorFormat> },
        format: "$vector1 `,` $vector2 (`,` $format^)? attr-dict `:` type($vector1) `->` type($result)",
        traits: [INSTRUCTION, Pure, SameTypes(&["vector1", "vector2"])],
        verify_outline: check_dot,
    } for {
        /// Of signed vectors.
        SDot = "spirv.SDot" { opcode: opcode::SDot, traits: [Commutative] },
        /// Of unsigned vectors.
        UDot = "spirv.UDot" { opcode: opcode::UDot, traits: [Commutative] },
        /// Of a signed vector and an unsigned one.
        SUDot = "spirv.SUDot" { opcode: opcode::SUDot },
    }

    /// Adds the dot product to `accumulator`, and saturates.
    pub struct IntegerDotAccSat {
        operands: { vector1: INTEGER_LIKE, vector2: INTEGER_LIKE, accumulator: INTEGER },
        inferred_results: { result: INTEGER },
        options: { format: EnumAttr<PackedVectorFormat> },
        format: "$vector1 `,` $vector2 `,` $accumulator (`,` $format^)? attr-dict `:` type($vector1) `->` type($result)",
        traits: [INSTRUCTION, Pure, SameTypes(&["vector1", "vector2"]), SameTypes(&["accumulator", "result"])],
        verify_outline: check_dot,
    } for {
        /// Of signed vectors.
        SDotAccSat = "spirv.SDotAccSat" { opcode: opcode::SDotAccSat },
        /// Of unsigned vectors.
        UDotAccSat = "spirv.UDotAccSat" { opcode: opcode::UDotAccSat },
        /// Of a signed vector and an unsigned one.
        SUDotAccSat = "spirv.SUDotAccSat" { opcode: opcode::SUDotAccSat },
    }
}

fn check_dot(op: Outline<'_>) -> Result {
    let (factor, format) = (op.ty("vector1"), case::<PackedVectorFormat>(op, "format"));
    let [factor_bits, result_bits] =
        [factor, op.ty("result")].map(|ty| bit_count(&op, ty).unwrap_or(0));
    let message = match (factor.is_vector(&op), format) {
        (false, None) => {
            "requires Packed Vector Format attribute for integer vector operands".into()
        }
        (false, Some(format)) if factor_bits != 32 => format!(
            "with specified Packed Vector Format ({format:?}) requires integer vector operands to be 32-bits wide"
        ),
        (true, Some(_)) => {
            format!(
                "with invalid format attribute for vector operands of type '{}'",
                factor.display(&op)
            )
        }
        _ if factor_bits > result_bits => format!(
            "result type has insufficient bit-width ({result_bits} bits) for the specified vector operand type ({factor_bits} bits)"
        ),
        _ => return Ok(()),
    };
    Err(op.error(message))
}
