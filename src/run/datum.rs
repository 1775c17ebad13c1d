//! What an SSA value is while a program runs, and how that is stored in memory.

use std::sync::Arc;

use super::array::bits_of;
use super::fault;
use super::view::View;
use crate::number::{Float, FloatKind, Int};
use crate::{Attr, Context, Op, Result, Type, TypeKind};

/// A value.
#[derive(Clone)]
pub enum Datum {
    Int(Int),
    Float(Float),
    /// Its lanes, in row-major order.
    Vector(Arc<[Datum]>),
    Buffer(Arc<View>),
    Function(Op),
    /// The device runs its work in order, so a token stands for nothing.
    Token,
}

impl From<Int> for Datum {
    fn from(number: Int) -> Self {
        Self::Int(number)
    }
}

impl From<Float> for Datum {
    fn from(number: Float) -> Self {
        Self::Float(number)
    }
}

impl From<bool> for Datum {
    fn from(truth: bool) -> Self {
        Self::Int(Int::from_bool(truth))
    }
}

impl From<View> for Datum {
    fn from(view: View) -> Self {
        Self::Buffer(Arc::new(view))
    }
}

impl Datum {
    pub fn index(number: i64) -> Self {
        Self::Int(Int::signed(Type::INDEX_WIDTH, number))
    }

    /// The number or the vector that an attribute is, if it is one.
    pub fn of_attr(cx: &Context, attr: Attr) -> Option<Self> {
        if let Some(dense) = attr.as_dense(cx).filter(|it| it.ty().is_vector(cx)) {
            return dense
                .iter()
                .map(|it| Self::of_attr(cx, it))
                .collect::<Option<_>>()
                .map(Self::Vector);
        }
        attr.as_integer(cx).map(Self::Int).or_else(|| attr.as_float(cx).map(Self::Float))
    }

    /// The lanes of a vector, and otherwise the value itself.
    pub fn lanes(&self) -> &[Self] {
        if let Self::Vector(lanes) = self { lanes } else { std::slice::from_ref(self) }
    }

    /// The bits of a number, or the last 128 of them.
    pub fn bits(&self) -> u128 {
        match self {
            Self::Int(number) => number.resize(128, false).to_u128().unwrap_or(0),
            Self::Float(number) => number.bits(),
            _ => unreachable!("only a number has bits"),
        }
    }
}

/// A type of number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scalar {
    Int(u32),
    Float(FloatKind),
}

impl Scalar {
    pub fn of(cx: &Context, ty: Type) -> Option<Self> {
        ty.as_float(cx).map(Self::Float).or_else(|| ty.width(cx).map(Self::Int))
    }

    pub fn width(self) -> u32 {
        match self {
            Self::Int(width) => width,
            Self::Float(kind) => kind.width(),
        }
    }

    /// The number whose bits are the last of these.
    pub fn with_bits(self, bits: u128) -> Datum {
        let bits = bits & u128::MAX.unbounded_shr(128_u32.saturating_sub(self.width()));
        match self {
            Self::Int(width) => Int::from_u128(width, bits).into(),
            Self::Float(kind) => Float::from_bits(kind, bits).into(),
        }
    }
}

/// How a number or a vector is stored. This is the layout that kernels have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Element {
    pub scalar: Scalar,
    /// How many bits a scalar takes: a power of two.
    pub scalar_bits: usize,
    /// The number of lanes, if it is a vector.
    pub lanes: Option<usize>,
    /// How many bits it takes, with any padding.
    pub bits: usize,
}

impl Element {
    /// The layout of `ty`, where an `index` has 64 bits.
    pub fn of(cx: &Context, ty: Type) -> Result<Self> {
        Self::with_index(cx, ty, Type::INDEX_WIDTH)
    }

    pub fn with_index(cx: &Context, ty: Type, index_width: u32) -> Result<Self> {
        let layout = || {
            let (scalar, lanes, slots) = match *ty.kind(cx) {
                TypeKind::Vector { scalable, .. } if scalable.contains(&true) => return None,
                TypeKind::Vector { shape: [3], element, .. } => (element, Some(3), 4),
                TypeKind::Vector { element, .. } => {
                    let count = usize::try_from(ty.element_count(cx)?).ok()?;
                    (element, Some(count), count)
                }
                _ => (ty, None, 1),
            };
            let scalar = if scalar == Type::INDEX {
                Scalar::Int(index_width)
            } else {
                Scalar::of(cx, scalar)?
            };
            let scalar_bits = match scalar.width() {
                1 => 8,
                width @ 2..=128 => width.next_power_of_two() as usize,
                _ => return None,
            };
            Some(Self { scalar, scalar_bits, lanes, bits: slots.checked_mul(scalar_bits)? })
        };
        layout().ok_or_else(|| {
            fault(format_args!("the host cannot store a value of type '{}'", ty.display(cx)))
        })
    }

    /// Where each scalar of the element that starts at bit `start` is.
    pub fn scalar_starts(self, start: usize) -> impl Iterator<Item = usize> {
        (0..self.lanes.unwrap_or(1)).map(move |lane| start + lane * self.scalar_bits)
    }

    pub fn read(self, bytes: &[u8], start: usize) -> Datum {
        match self.lanes {
            None => self.read_scalar(bytes, start),
            Some(_) => Datum::Vector(
                self.scalar_starts(start).map(|at| self.read_scalar(bytes, at)).collect(),
            ),
        }
    }

    pub fn write(self, bytes: &mut [u8], start: usize, value: &Datum) {
        for (at, lane) in self.scalar_starts(start).zip(value.lanes()) {
            self.write_scalar(bytes, at, lane.bits());
        }
    }

    pub fn read_scalar(self, bytes: &[u8], start: usize) -> Datum {
        self.scalar
            .with_bits(bits_of(&bytes[start / 8..][..self.scalar_bits.div_ceil(8)]) >> (start % 8))
    }

    pub fn write_scalar(self, bytes: &mut [u8], start: usize, bits: u128) {
        if self.scalar_bits >= 8 {
            let size = self.scalar_bits / 8;
            bytes[start / 8..][..size].copy_from_slice(&bits.to_le_bytes()[..size]);
        } else {
            let (byte, mask) =
                (&mut bytes[start / 8], !(u8::MAX << self.scalar_bits) << (start % 8));
            *byte = *byte & !mask | (bits as u8) << (start % 8) & mask;
        }
    }
}
