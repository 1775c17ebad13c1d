//! Choosing the op for each constant and variable outside functions.

use tessir_engine::number::{Float, Int};
use tessir_engine::{Attr, Enum, Type};

use super::declarations::{Arguments, Declarations, Declared, Form};
use super::index::Read;
use super::sizes::Size;
use crate::binary::words::Instruction;
use crate::types::*;
use crate::{SpecConstantOperation, StorageClass, opcode};

/// The most scalars in a constant that is spelled out at each use.
const MAX_CONSTANT: u32 = 1 << 20;
/// The most ops in an operation on specialization constants that is made anew at each use.
const MAX_SPEC_OPERATION: u32 = 64;

impl Declarations<'_> {
    pub(super) fn declare_value(&self, instruction: Instruction<'_>, size: Size) -> Read<Declared> {
        if !instruction.grammar()?.has_type {
            return Ok(Declared::Value(self.value_type(Type::NONE), Form::Grammar));
        }
        let ([ty, id], rest) = instruction.split()?;
        let (ty, opcode) = (self.value_type(self.ty(instruction, ty)?), instruction.opcode.into());
        let form = self.own_form(opcode, ty, rest.operands).filter(|&form| match form {
            Form::SpecOperation => size.nodes <= MAX_SPEC_OPERATION && !self.needs_decorations(id),
            _ => size.nodes <= MAX_CONSTANT,
        });
        Ok(Declared::Value(ty, form.unwrap_or(Form::Grammar)))
    }

    /// MLIR's op for a value of type `ty` with these operands, if it has one.
    fn own_form(&self, opcode: u32, ty: Type, operands: &[u32]) -> Option<Form> {
        let cx = self.cx;
        let boolean = |value| (ty == Type::I1).then_some(Attr::bool(value));
        let is_spec_constant = |(position, &id): (usize, &u32)| {
            let expected = CompositeType::of(cx, ty).and_then(|it| it.element(position as u64));
            matches!(self.declared(id), Declared::Value(ty, Form::SpecConstant(_)) if Some(ty) == expected)
        };
        match (opcode, operands) {
            (opcode::Undef, []) => Some(Form::Undef),
            (opcode::ConstantTrue | opcode::ConstantFalse, []) => {
                boolean(opcode == opcode::ConstantTrue).map(Form::Constant)
            }
            (opcode::Constant, _) => self.number(ty, operands).map(Form::Constant),
            (opcode::ConstantNull, []) => self.zero(ty).map(Form::Constant),
            (opcode::ConstantComposite, _) => self.composite(ty, operands).map(Form::Constant),
            (opcode::ConstantCompositeReplicateEXT, &[value]) => match self.form(value)? {
                Form::Constant(value) | Form::Replicate(value) => Some(Form::Replicate(value)),
                _ => None,
            },
            (opcode::GraphConstantARM, &[number]) => Some(Form::GraphConstant(number)),
            (opcode::SpecConstantTrue | opcode::SpecConstantFalse, []) => {
                boolean(opcode == opcode::SpecConstantTrue).map(Form::SpecConstant)
            }
            (opcode::SpecConstant, _) => self.number(ty, operands).map(Form::SpecConstant),
            (opcode::SpecConstantComposite, _) => {
                let count = CompositeType::of(cx, ty).and_then(CompositeType::count);
                let fits = count == Some(operands.len() as u64)
                    && operands.iter().enumerate().all(is_spec_constant);
                fits.then_some(Form::SpecComposite)
            }
            (opcode::SpecConstantCompositeReplicateEXT, [value]) => {
                is_spec_constant((0, value)).then_some(Form::SpecReplicate)
            }
            (opcode::SpecConstantOp, &[operation, ..]) => {
                SpecConstantOperation::can_wrap(operation).then_some(Form::SpecOperation)
            }
            (opcode::Variable, &[class, ref initializer @ ..]) if initializer.len() <= 1 => {
                let own = PointerType::of(cx, ty)?.storage_class();
                let fits = own.bits() == class
                    && !matches!(own, StorageClass::Generic | StorageClass::Function)
                    && initializer
                        .iter()
                        .all(|&id| self.form(id).is_some_and(|it| it != Form::Variable));
                fits.then_some(Form::Variable)
            }
            _ => None,
        }
    }

    fn number(&self, ty: Type, words: &[u32]) -> Option<Attr> {
        let width = ty.width(self.cx).filter(|&width| width > 1 && is_scalar(ty, self.cx))?;
        let bits = match (words, width) {
            (&[low], ..=32) => Int::new(width, low.into()),
            (&[low, high], 64) => Int::new(width, u64::from(high) << 32 | u64::from(low)),
            _ => return None,
        };
        Some(match ty.as_float(self.cx) {
            Some(kind) => Attr::float(self.cx, Float::from_bits(kind, bits.to_u128()?)),
            None => Attr::integer(self.cx, ty, &bits),
        })
    }

    fn zero(&self, ty: Type) -> Option<Attr> {
        let cx = self.cx;
        match ty.as_shaped(cx) {
            Some((_, element)) => ty
                .element_count(cx)
                .and(Attr::zero(cx, element))
                .map(|zero| Attr::splat(cx, ty, zero)),
            None => Attr::zero(cx, ty).filter(|_| is_scalar(ty, cx)),
        }
    }

    fn composite(&self, ty: Type, ids: &[u32]) -> Option<Attr> {
        let cx = self.cx;
        let (count, element) = constituents(cx, ty).filter(|it| it.0 == ids.len() as u64)?;
        let part = |&id: &u32| match self.declared(id) {
            Declared::Value(ty, Form::Constant(value)) if ty == element => Some(value),
            _ => None,
        };
        let mut parts = Arguments::with_capacity(ids.len());
        for id in ids {
            parts.push(part(id)?);
        }
        if ArrayType::of(cx, ty).is_some() {
            return Some(Attr::array(cx, &parts));
        }
        let scalars = ty.element_count(cx)?;
        match parts[0].as_dense(cx) {
            None if count == 1 => Some(Attr::splat(cx, ty, parts[0])),
            None => Some(Attr::dense(cx, ty, &parts)),
            Some(slice) if slice.is_splat() && parts.iter().all(|&it| it == parts[0]) => {
                Some(Attr::splat(cx, ty, slice.get(0)))
            }
            Some(_) if scalars > MAX_CONSTANT.into() => None,
            Some(_) => {
                let scalars =
                    parts.iter().filter_map(|it| it.as_dense(cx)).flat_map(|slice| slice.iter());
                Some(Attr::dense(cx, ty, &scalars.collect::<Vec<_>>()))
            }
        }
    }
}
