//! Declaring constants.

use tessir_engine::{Attr, AttrKind, Context, Dense, Result, Signedness, Type};

use super::encoder::{Encoder, Need, Words};
use super::globals::Globals;
use crate::opcode;
use crate::types::{CooperativeMatrixType, StructType, TensorArmType, constituents};

/// The opcodes of a number, of `true` and of `false`.
pub(super) type ScalarOpcodes = [u32; 3];

const PLAIN: ScalarOpcodes = [opcode::Constant, opcode::ConstantTrue, opcode::ConstantFalse];
pub(super) const SPECIALIZABLE: ScalarOpcodes =
    [opcode::SpecConstant, opcode::SpecConstantTrue, opcode::SpecConstantFalse];

/// The words of a number of type `ty`. Only a signed integer fills its last word with its sign.
pub(super) fn number_words(cx: &Context, ty: Type, bits: u64) -> Option<Words> {
    let width = ty.width(cx).filter(|width| (1..=64).contains(width))?;
    let is_signed = matches!(ty.as_integer(cx), Some((_, Signedness::Signed)));
    let high = bits << (64 - width);
    let bits = if is_signed { (high as i64 >> (64 - width)) as u64 } else { high >> (64 - width) };
    Some(Words::from_slice(&[bits as u32, (bits >> 32) as u32][..width.div_ceil(32) as usize]))
}

/// The instruction that declares `value`, if that is a boolean or a number.
pub(super) fn scalar(cx: &Context, value: Attr, opcodes: ScalarOpcodes) -> Option<(u32, Words)> {
    let [number, yes, no] = opcodes;
    match *value.kind(cx) {
        AttrKind::Integer(ty, bits) if ty.width(cx) == Some(1) => {
            Some((if bits.words()[0] == 0 { no } else { yes }, Words::new()))
        }
        AttrKind::Integer(ty, bits) | AttrKind::Float(ty, bits) => {
            Some((number, number_words(cx, ty, bits.words()[0])?))
        }
        _ => None,
    }
}

/// Whether `value` is as deeply nested as a constant of type `ty`.
fn has_depth_of(cx: &Context, mut value: Attr, mut ty: Type) -> bool {
    while let (Some(&[first, ..]), Some((_, inner))) = (value.as_array(cx), constituents(cx, ty)) {
        (value, ty) = (first, inner);
    }
    let rank = value.as_dense(cx).and_then(|dense| dense.ty().shape(cx)).map_or(0, <[_]>::len);
    std::iter::successors(constituents(cx, ty), |it| constituents(cx, it.1)).take(rank + 1).count()
        == rank
}

fn is_number(cx: &Context, ty: Type) -> bool {
    ty != Type::I1 && crate::types::is_scalar(ty, cx)
}

fn is_zero(cx: &Context, value: Attr) -> bool {
    let scalar = value.as_dense(cx).map_or(Some(value), Dense::splat_value);
    scalar.is_some_and(|scalar| scalar.ty(cx).and_then(|ty| Attr::zero(cx, ty)) == Some(scalar))
}

impl Globals<'_> {
    pub(super) fn declare_constant(&mut self, ty: Type, value: Attr) -> Result<u32> {
        let ir = self.ir();
        let Some((count, element)) = constituents(ir, ty) else {
            let value = value.as_dense(ir).and_then(Dense::splat_value).unwrap_or(value);
            let (opcode, words) =
                scalar(ir, value, PLAIN).ok_or_else(|| self.cannot_serialize(value))?;
            return self.unique_value(opcode, ty, &words);
        };
        if TensorArmType::of(ir, ty).is_some() && is_zero(ir, value) {
            return self.unique_value(opcode::ConstantNull, ty, &[]);
        }
        self.check_length(count as usize + 2)?;
        let words = match (value.as_array(ir), value.as_dense(ir)) {
            (Some(parts), _) => {
                let structure = StructType::of(ir, ty);
                let member = |index| structure.and_then(|it| it.member(index));
                let needs = (0..).zip(parts).map(|(at, &it)| (member(at).unwrap_or(element), it));
                needs.map(|(ty, part)| self.id(Need::Constant(ty, part))).collect::<Result<_>>()?
            }
            (_, Some(dense)) if dense.is_splat() => {
                Words::from_elem(self.id(Need::Constant(element, value))?, count as usize)
            }
            (_, Some(_)) if CooperativeMatrixType::of(ir, ty).is_some() => {
                return Err(
                    self.error("cannot serialize a non-splat value for a cooperative matrix type")
                );
            }
            (_, Some(dense)) if dense.ty() == ty && ty.is_vector(ir) && is_number(ir, element) => {
                self.declare_numbers(
                    element,
                    dense.raw().chunks_exact(dense.raw().len() / count as usize),
                )?
            }
            (_, Some(dense)) => return self.declare_elements(ty, value, &mut dense.iter()),
            _ => return Err(self.cannot_serialize(value)),
        };
        self.unique_value(opcode::ConstantComposite, ty, &words)
    }

    /// Declares numbers of type `ty` by their bytes, which needs no attribute for each.
    fn declare_numbers<'n>(
        &mut self,
        ty: Type,
        numbers: impl Iterator<Item = &'n [u8]>,
    ) -> Result<Words> {
        let (ir, type_id, mut ids) = (self.ir(), self.type_id(ty)?, Words::new());
        for bytes in numbers {
            let bits = bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
            let words = number_words(ir, ty, bits).expect("the type is a scalar");
            ids.push(self.unique(opcode::Constant, Some(type_id), &words, None)?.0);
        }
        Ok(ids)
    }

    /// Declares a constant of type `ty` that takes its scalars from `elements`, those of `whole`.
    fn declare_elements(
        &mut self,
        ty: Type,
        whole: Attr,
        elements: &mut (impl Iterator<Item = Attr> + Send),
    ) -> Result<u32> {
        let Some((count, element)) = constituents(self.ir(), ty) else {
            let scalar = elements.next().ok_or_else(|| self.cannot_serialize(whole))?;
            return self.id(Need::Constant(ty, scalar));
        };
        self.check_length(count as usize + 2)?;
        let parts =
            (0..count).map(|_| self.nested(|it| it.declare_elements(element, whole, elements)));
        let words: Words = parts.collect::<Result<_>>()?;
        self.unique_value(opcode::ConstantComposite, ty, &words)
    }

    pub(super) fn declare_replicate(&mut self, ty: Type, value: Attr) -> Result<u32> {
        let ir = self.ir();
        if TensorArmType::of(ir, ty).is_some() && is_zero(ir, value) {
            return self.unique_value(opcode::ConstantNull, ty, &[]);
        }
        let (_, element) = constituents(ir, ty).ok_or_else(|| self.cannot_serialize(value))?;
        // A tensor repeats a scalar, whatever its rank.
        let element = TensorArmType::of(ir, ty).map_or(element, TensorArmType::element);
        let need = if has_depth_of(ir, value, element) { Need::Constant } else { Need::Replicate };
        let repeated = self.id(need(element, value))?;
        self.unique_value(opcode::ConstantCompositeReplicateEXT, ty, &[repeated])
    }
}
