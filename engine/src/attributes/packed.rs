//! How dense attributes store numbers: little-endian, each in whole bytes.

use std::borrow::Cow;

use smallvec::SmallVec;

use crate::attributes::{Attr, AttrKind};
use crate::context::Context;
use crate::number::{Float, FloatKind, Int};
use crate::types::{Signedness, Type, TypeKind, element_count};

/// Packed numbers under construction.
pub(crate) type Packed = SmallVec<[u8; 64]>;

/// What an integer, index or float type says about its values, looked up once for a whole list.
#[derive(Clone, Copy)]
pub(crate) struct Scalar {
    pub ty: Type,
    pub width: u32,
    /// `index` is signed, and floats are signless.
    pub signedness: Signedness,
    pub float: Option<FloatKind>,
}

impl Scalar {
    pub fn of(cx: &Context, ty: Type) -> Option<Scalar> {
        let (width, signedness, float) = match ty {
            Type::I32 => (32, Signedness::Signless, None),
            Type::I64 => (64, Signedness::Signless, None),
            Type::F32 => (32, Signedness::Signless, Some(FloatKind::F32)),
            Type::INDEX => (Type::INDEX_WIDTH, Signedness::Signed, None),
            _ => match *ty.kind(cx) {
                TypeKind::Integer { width, signedness } => (width, signedness, None),
                TypeKind::Float(kind) => (kind.width(), Signedness::Signless, Some(kind)),
                _ => return None,
            },
        };
        Some(Scalar { ty, width, signedness, float })
    }

    /// The bytes that one number takes. Even `i0` takes one, so that lists have a length.
    pub fn size(self) -> usize {
        self.width.div_ceil(8).max(1) as usize
    }

    /// Whether lists spell the values `true` and `false`.
    pub fn is_bool(self) -> bool {
        self.width == 1
    }

    /// Adds room for one number to `data`, and returns it.
    pub fn append(self, data: &mut Packed) -> &mut [u8] {
        let start = data.len();
        data.resize(start + self.size(), 0);
        &mut data[start..]
    }

    pub fn unpack_int(self, bytes: &[u8]) -> Int {
        Int::from_le_bytes(self.width, bytes)
    }

    /// The low 64 bits of an integer, extended as its type asks. A true `i1` is 1.
    pub fn unpack_i64(self, bytes: &[u8]) -> i64 {
        self.extend(unpack_word(&bytes[..bytes.len().min(8)]))
    }

    /// The value of an integer up to 64 bits wide, extended as its type asks.
    pub fn extend(self, word: u64) -> i64 {
        let unsigned = self.signedness == Signedness::Unsigned || self.width <= 1;
        let unused = if unsigned { 0 } else { 64u32.saturating_sub(self.width) };
        (word << unused) as i64 >> unused
    }

    /// The number as an integer or float attribute.
    pub fn unpack_attr(self, cx: &Context, bytes: &[u8]) -> Attr {
        match self.float {
            Some(kind) => Attr::float(cx, unpack_float(kind, bytes)),
            None => Attr::integer(cx, self.ty, &self.unpack_int(bytes)),
        }
    }

    /// Whether it is wider than any of the machine's numbers.
    pub fn is_wide(self) -> bool {
        self.width > u128::BITS
    }
}

/// Fills `bytes` with a number given as words, least significant first.
pub(crate) fn pack(words: &[u64], bytes: &mut [u8]) {
    // The common sizes are copies of a known length, which need no call.
    match bytes.len() {
        4 => bytes.copy_from_slice(&(words[0] as u32).to_le_bytes()),
        8 => bytes.copy_from_slice(&words[0].to_le_bytes()),
        _ => {
            let source = words.iter().flat_map(|word| word.to_le_bytes());
            bytes.iter_mut().zip(source).for_each(|(byte, value)| *byte = value);
        }
    }
}

pub(crate) fn pack_float(value: Float, bytes: &mut [u8]) {
    pack(&[value.bits() as u64, (value.bits() >> 64) as u64], bytes);
}

pub(crate) fn unpack_word(bytes: &[u8]) -> u64 {
    match *bytes {
        [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
        [a, b, c, d, e, f, g, h] => u64::from_le_bytes([a, b, c, d, e, f, g, h]),
        _ => bytes.iter().rev().fold(0, |high, &byte| high << 8 | u64::from(byte)),
    }
}

pub(crate) fn unpack_float(kind: FloatKind, bytes: &[u8]) -> Float {
    let (low, high) = bytes.split_at(bytes.len().min(8));
    Float::from_bits(kind, u128::from(unpack_word(high)) << 64 | u128::from(unpack_word(low)))
}

/// How one element of a dense attribute is stored.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub scalar: Scalar,
    /// Whether an element is two numbers, the real part first.
    pub complex: bool,
}

impl Layout {
    /// `None` for an element type whose values are strings.
    pub fn of(cx: &Context, element: Type) -> Option<Layout> {
        if let Some(scalar) = Scalar::of(cx, element) {
            return Some(Layout { scalar, complex: false });
        }
        let TypeKind::Complex(part) = *element.kind(cx) else { return None };
        Some(Layout { scalar: Scalar::of(cx, part)?, complex: true })
    }

    /// The layout and the number of the elements of `ty`, if it is a static shape of numbers.
    pub fn of_elements(cx: &Context, ty: Type) -> Option<(Layout, u64)> {
        let (shape, element) = ty.as_shaped(cx)?;
        Some((Layout::of(cx, element)?, element_count(shape?)?))
    }

    pub fn size(self) -> usize {
        self.scalar.size() << u8::from(self.complex)
    }

    /// The structure of the dense attribute with this data, for one element or for all.
    pub fn dense(self, ty: Type, data: &[u8]) -> AttrKind<'_> {
        // Data that is equal to itself shifted by one element repeats that element.
        let size = self.size();
        let splat = !data.is_empty() && data[size..] == data[..data.len() - size];
        AttrKind::Dense { ty, splat, data: if splat { &data[..size] } else { data } }
    }

    /// Whether MLIR's raw form has eight elements in each byte.
    fn is_bit_packed(self) -> bool {
        self.scalar.is_bool() && !self.complex
    }

    /// The data for MLIR's raw form of `count` elements, or of one that stands for all.
    pub fn decode_raw(self, raw: &[u8], count: u64) -> Option<Cow<'_, [u8]>> {
        if self.is_bit_packed() {
            let bit = |index: u64| raw[(index / 8) as usize] >> (index % 8) & 1;
            return match raw {
                [0 | 0xFF] => Some(vec![bit(0)].into()),
                _ => (raw.len() as u64 == count.div_ceil(8)).then(|| (0..count).map(bit).collect()),
            };
        }
        let whole = count.checked_mul(self.size() as u64) == Some(raw.len() as u64);
        let mut data = (whole || raw.len() == self.size()).then_some(Cow::Borrowed(raw))?;
        let size = self.scalar.size();
        let unused = size as u32 * 8 - self.scalar.width;
        if unused != 0 {
            let mask = (0xFF_u32 >> unused) as u8;
            data.to_mut().chunks_exact_mut(size).for_each(|number| number[size - 1] &= mask);
        }
        Some(data)
    }

    /// MLIR's raw form of `data`.
    pub fn encode_raw(self, data: &[u8], splat: bool) -> Cow<'_, [u8]> {
        let byte = |bits: &[u8]| bits.iter().rev().fold(0, |high, &bit| high << 1 | bit);
        match self.is_bit_packed() {
            true if splat => vec![data[0].wrapping_neg()].into(),
            true => data.chunks(8).map(byte).collect(),
            false => data.into(),
        }
    }
}
