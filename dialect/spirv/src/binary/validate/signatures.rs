//! The types of the instructions that work on each component of scalars and vectors.
//!
//! The ops that MLIR has verify these themselves, but the ops made from the grammar do not.

use super::Check;
use super::index::Index;
use crate::binary::words::Instruction;
use crate::opcode::{self as op, TypeBool, TypeFloat, TypeInt, gl};

/// The scalar types of the result and of the operands, as opcodes, and how their widths relate.
#[derive(Clone, Copy)]
pub(super) struct Signature {
    result: u16,
    operands: u16,
    widths: Widths,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Widths {
    /// Each operand is as wide as the result.
    AsResult,
    /// The first operand is as wide as the result.
    FirstAsResult,
    /// The operands are as wide as each other.
    AsFirst,
}

pub(super) fn is_float_arithmetic(code: u32) -> bool {
    matches!(code, op::FNegate | op::FAdd | op::FSub | op::FMul | op::FDiv | op::FRem | op::FMod)
}

pub(super) fn is_float_test(code: u32) -> bool {
    matches!(code, op::IsNan..=op::Unordered | op::FOrdEqual..=op::FUnordGreaterThanEqual)
}

impl Signature {
    /// The signature of a core or extended instruction, if it has one of this form.
    pub fn of(code: u32) -> Option<Self> {
        use Widths::*;
        let (result, operands, widths) = match code {
            op::SNegate
            | op::IAdd
            | op::ISub
            | op::IMul
            | op::UDiv
            | op::SDiv
            | op::UMod..=op::SMod
            | op::BitwiseOr..=op::Not
            | gl::SAbs
            | gl::SSign
            | gl::UMin
            | gl::SMin
            | gl::UMax
            | gl::SMax
            | gl::UClamp
            | gl::SClamp => (TypeInt, TypeInt, AsResult),
            op::ShiftRightLogical..=op::ShiftLeftLogical => (TypeInt, TypeInt, FirstAsResult),
            _ if is_float_arithmetic(code) => (TypeFloat, TypeFloat, AsResult),
            op::QuantizeToF16
            | op::DPdx..=op::FwidthCoarse
            | gl::Round..=gl::FAbs
            | gl::FSign
            | gl::Floor..=gl::InverseSqrt
            | gl::FMin
            | gl::FMax
            | gl::FClamp
            | gl::FMix
            | gl::Step..=gl::Fma
            | gl::Cross..=gl::Reflect
            | gl::NMin..=gl::NClamp => (TypeFloat, TypeFloat, AsResult),
            op::LogicalEqual..=op::LogicalNot => (TypeBool, TypeBool, AsFirst),
            op::IEqual..=op::SLessThanEqual => (TypeBool, TypeInt, AsFirst),
            _ if is_float_test(code) => (TypeBool, TypeFloat, AsFirst),
            op::ConvertFToU | op::ConvertFToS => (TypeInt, TypeFloat, AsFirst),
            op::ConvertSToF | op::ConvertUToF => (TypeFloat, TypeInt, AsFirst),
            op::UConvert | op::SConvert | op::BitCount => (TypeInt, TypeInt, AsFirst),
            op::FConvert => (TypeFloat, TypeFloat, AsFirst),
            _ => return None,
        };
        Some(Self { result: result as u16, operands: operands as u16, widths })
    }
}

impl Index<'_> {
    /// Checks the result of `inst`, and its operands from the position `first` on.
    pub fn check_components(
        &self,
        signature: Signature,
        inst: Instruction<'_>,
        first: usize,
    ) -> Check {
        let result = self.shape(inst.word(0));
        require!(
            result.scalar == signature.result.into() && result.code != op::TypeMatrix,
            "needs a result of {}",
            plural(signature.result)
        );
        let width = match signature.widths {
            Widths::AsFirst => self.shape(inst.word(first)).width,
            _ => result.width,
        };
        for (position, &operand) in inst.words_from(first).iter().enumerate() {
            let operand = self.shape(operand);
            require!(
                operand.scalar == signature.operands.into() && operand.code != op::TypeMatrix,
                "needs operands of {}",
                plural(signature.operands)
            );
            // A count of zero is known only after specialization.
            let fits = operand.count == result.count || operand.count == 0 || result.count == 0;
            require!(fits, "needs operands with as many components as its result");
            let is_free = position > 0 && signature.widths == Widths::FirstAsResult;
            require!(is_free || operand.width == width, "needs operands of {width} bits");
        }
        Ok(())
    }
}

fn plural(scalar: u16) -> &'static str {
    match scalar.into() {
        TypeInt => "integers",
        TypeFloat => "floats",
        _ => "booleans",
    }
}
