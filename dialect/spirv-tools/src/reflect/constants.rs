//! The values of scalar constants, with the defaults of specialization.

use tessir_dialect_spirv::binary::words::Instruction;
use tessir_dialect_spirv::{Decoration, opcode as op};

use super::index::Index;
use super::{Count, Value};
use crate::id_map::IdMap;
use crate::operands::{Declarations, Encoding, FloatFormat, NumberType, Operands};

/// The constants of a module whose values are known.
pub struct Constants<'a> {
    index: &'a Index<'a>,
    known: &'a Declarations,
    values: IdMap<Option<Value>>,
}

impl<'a> Constants<'a> {
    pub fn evaluate(binary: &[u32], index: &'a Index<'a>, known: &'a Declarations) -> Self {
        let mut constants = Self { index, known, values: IdMap::new(binary.len()) };
        for &inst in &index.globals {
            if let Some(value) = constants.value_of(inst) {
                constants.values.set(inst.word(1), Some(value));
            }
        }
        constants
    }

    pub fn get(&self, id: u32) -> Option<Value> {
        self.values.get(id)
    }

    /// The count that the instruction `constant` gives.
    pub fn count(&self, constant: Instruction<'_>) -> Count {
        let default = self.integer(constant.word(1)).and_then(|value| value.try_into().ok());
        match (constant.code(), default) {
            (op::Constant | op::ConstantNull, Some(value)) => Count::Fixed(value),
            _ => {
                let id = self.index.notes(constant.word(1)).get(Decoration::SpecId);
                Count::Specialized { id, default }
            }
        }
    }

    fn value_of(&self, inst: Instruction<'_>) -> Option<Value> {
        let bits = match inst.code() {
            op::ConstantTrue | op::SpecConstantTrue => return Some(Value::Bool(true)),
            op::ConstantFalse | op::SpecConstantFalse => return Some(Value::Bool(false)),
            op::ConstantNull => 0,
            op::Constant | op::SpecConstant => {
                u64::from(inst.word(3)) << 32 | u64::from(inst.word(2))
            }
            op::SpecConstantOp => self.compute(inst)? as u64,
            _ => return None,
        };
        match self.known.number_type(inst.word(0)) {
            Some(ty) => number(ty, bits),
            None => Some(Value::Bool(bits != 0)),
        }
    }

    fn integer(&self, id: u32) -> Option<i128> {
        match self.get(id)? {
            Value::Bool(value) => Some(value.into()),
            Value::Signed(value) => Some(value.into()),
            Value::Unsigned(value) => Some(value.into()),
            Value::Float(_) => None,
        }
    }

    /// The result of an `OpSpecConstantOp` on integers, before it is cut to its width.
    fn compute(&self, inst: Instruction<'_>) -> Option<i128> {
        let operand = |position: usize| self.integer(inst.word(3 + position));
        // Signed and unsigned operations agree on these, which are what counts are made of.
        let natural = |position: usize| {
            let ty = self.known.number_type(self.known.type_of(inst.word(3 + position)))?;
            operand(position).filter(|value| (0..1 << (ty.width.clamp(1, 64) - 1)).contains(value))
        };
        Some(match inst.word(2) {
            op::IAdd => operand(0)? + operand(1)?,
            op::ISub => operand(0)? - operand(1)?,
            op::IMul => operand(0)?.wrapping_mul(operand(1)?),
            op::SNegate => -operand(0)?,
            op::Not => !operand(0)?,
            op::BitwiseAnd | op::LogicalAnd => operand(0)? & operand(1)?,
            op::BitwiseOr | op::LogicalOr => operand(0)? | operand(1)?,
            op::BitwiseXor => operand(0)? ^ operand(1)?,
            op::LogicalNot => operand(0)? ^ 1,
            op::Select => operand(if operand(0)? == 0 { 2 } else { 1 })?,
            op::UConvert | op::SConvert => natural(0)?,
            op::UDiv | op::SDiv => natural(0)?.checked_div(natural(1)?)?,
            op::UMod | op::SMod | op::SRem => natural(0)?.checked_rem(natural(1)?)?,
            op::ShiftLeftLogical => operand(0)? << natural(1).filter(|&by| by < 64)?,
            op::ShiftRightLogical | op::ShiftRightArithmetic => natural(0)? >> natural(1)?.min(64),
            op::IEqual => (natural(0)? == natural(1)?).into(),
            op::INotEqual => (natural(0)? != natural(1)?).into(),
            op::ULessThan | op::SLessThan => (natural(0)? < natural(1)?).into(),
            op::ULessThanEqual | op::SLessThanEqual => (natural(0)? <= natural(1)?).into(),
            op::UGreaterThan | op::SGreaterThan => (natural(0)? > natural(1)?).into(),
            op::UGreaterThanEqual | op::SGreaterThanEqual => (natural(0)? >= natural(1)?).into(),
            op::CompositeExtract if inst.operands.len() == 5 => {
                let vector = self.index.definition(inst.word(3), inst).ok()?;
                if !matches!(vector.code(), op::ConstantComposite | op::SpecConstantComposite) {
                    return None;
                }
                self.integer(*vector.words_from(2).get(inst.word(4) as usize)?)?
            }
            _ => return None,
        })
    }
}

/// The number of type `ty` in the low end of `bits`.
fn number(ty: NumberType, bits: u64) -> Option<Value> {
    let unused = 64u32.checked_sub(ty.width).filter(|&unused| unused < 64)?;
    Some(match ty.encoding {
        Encoding::Unsigned => Value::Unsigned(bits << unused >> unused),
        Encoding::Signed => Value::Signed((bits << unused) as i64 >> unused),
        _ => Value::Float(FloatFormat::of(ty)?.to_f64(bits)),
    })
}
