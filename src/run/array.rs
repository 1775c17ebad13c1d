//! The values that a program takes and gives.

use std::fmt;

use super::fault;
use crate::Result;
use crate::number::{Float, FloatKind};

/// What the elements of an [`Array`] are. These are NumPy's types of numbers.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum ElementType {
    /// A byte that is 0 or 1.
    Bool,
    /// A signed integer of 1, 2, 4 or 8 bytes.
    Int(u8),
    /// An unsigned integer of 1, 2, 4 or 8 bytes.
    Unsigned(u8),
    /// An IEEE float of 2, 4 or 8 bytes.
    Float(u8),
}

impl ElementType {
    /// How many bytes an element takes.
    pub fn size(self) -> usize {
        match self {
            Self::Bool => 1,
            Self::Int(size) | Self::Unsigned(size) | Self::Float(size) => size.into(),
        }
    }

    pub(super) fn float_kind(self) -> Option<FloatKind> {
        match self {
            Self::Float(2) => Some(FloatKind::F16),
            Self::Float(4) => Some(FloatKind::F32),
            Self::Float(8) => Some(FloatKind::F64),
            _ => None,
        }
    }

    fn exists(self) -> bool {
        [1, 2, 4, 8].contains(&self.size()) && self != Self::Float(1)
    }
}

/// NumPy's name, such as `float32`.
impl fmt::Display for ElementType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self {
            Self::Bool => return f.write_str("bool"),
            Self::Int(_) => "int",
            Self::Unsigned(_) => "uint",
            Self::Float(_) => "float",
        };
        write!(f, "{kind}{}", 8 * self.size())
    }
}

/// A Rust number that an [`Array`] can hold.
pub trait Native: Copy {
    /// Its type in an array.
    const TYPE: ElementType;
    /// Appends its bytes, least first.
    fn append_to(self, bytes: &mut Vec<u8>);
    /// The number that has these bytes.
    fn read(bytes: &[u8]) -> Self;
}

macro_rules! natives {
    ($($kind:ident: $($ty:ty)*;)*) => {$($(
        impl Native for $ty {
            const TYPE: ElementType = ElementType::$kind(size_of::<Self>() as u8);

            fn append_to(self, bytes: &mut Vec<u8>) {
                bytes.extend_from_slice(&self.to_le_bytes());
            }

            fn read(bytes: &[u8]) -> Self {
                Self::from_le_bytes(bytes.try_into().expect("an element has its type's size"))
            }
        }
    )*)*};
}

natives! {
    Int: i8 i16 i32 i64;
    Unsigned: u8 u16 u32 u64;
    Float: f32 f64;
}

/// Numbers of one type, with a shape, in row-major order. One of no dimensions is a scalar.
///
/// ```
/// use tessir::run::Array;
///
/// let array = Array::from_slice(&[2, 2], &[1, 2, 3, -4])?;
/// assert_eq!(array.to_string(), "[[1, 2],\n [3, -4]]");
/// let mut file = Vec::new();
/// array.write_npy(&mut file)?;
/// assert_eq!(Array::read_npy(&file[..])?, array);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Array {
    element: ElementType,
    shape: Vec<usize>,
    bytes: Vec<u8>,
}

impl Array {
    /// The array that has these bytes, which must be as many as its shape needs. Each element has its
    /// least byte first.
    pub fn new(element: ElementType, shape: &[usize], mut bytes: Vec<u8>) -> Result<Self> {
        if !element.exists() {
            return Err(fault(format_args!("an array cannot hold {element}")));
        }
        if byte_count(element, shape) != Some(bytes.len()) {
            let count = bytes.len();
            return Err(fault(format_args!(
                "{count} bytes are not an array of {element} of shape {shape:?}"
            )));
        }
        if element == ElementType::Bool {
            for byte in &mut bytes {
                *byte = (*byte).min(1);
            }
        }
        Ok(Self { element, shape: shape.to_vec(), bytes })
    }

    /// The array that has these numbers, which must be as many as its shape needs.
    pub fn from_slice<T: Native>(shape: &[usize], numbers: &[T]) -> Result<Self> {
        let mut bytes = Vec::with_capacity(size_of_val(numbers));
        for number in numbers {
            number.append_to(&mut bytes);
        }
        Self::new(T::TYPE, shape, bytes)
    }

    /// The numbers, if they are of this type.
    pub fn to_vec<T: Native>(&self) -> Option<Vec<T>> {
        (self.element == T::TYPE).then(|| self.elements().map(T::read).collect())
    }

    /// The type of the elements.
    pub fn element_type(&self) -> ElementType {
        self.element
    }

    /// The size of each dimension.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// The bytes of the elements.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The bytes of each element.
    pub(super) fn elements(&self) -> impl Iterator<Item = &[u8]> {
        self.bytes.chunks_exact(self.element.size())
    }

    fn write_element(&self, bytes: &[u8], f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (bits, spare) = (bits_of(bytes), 128 - 8 * bytes.len());
        match (self.element, self.element.float_kind()) {
            (_, Some(FloatKind::F64)) => write!(f, "{:?}", f64::from_bits(bits as u64)),
            (_, Some(kind)) => write!(f, "{:?}", Float::from_bits(kind, bits).to_f64() as f32),
            (ElementType::Bool, _) => write!(f, "{}", bits != 0),
            (ElementType::Int(_), _) => write!(f, "{}", (bits as i128) << spare >> spare),
            _ => write!(f, "{bits}"),
        }
    }
}

/// The number that has at most 16 bytes, least first.
pub(super) fn bits_of(bytes: &[u8]) -> u128 {
    let mut padded = [0; 16];
    padded[..bytes.len()].copy_from_slice(bytes);
    u128::from_le_bytes(padded)
}

/// How many bytes an array has, unless that, or what it would have without its empty dimensions, is
/// too many to count.
pub(super) fn byte_count(element: ElementType, shape: &[usize]) -> Option<usize> {
    let size = isize::try_from(element.size()).ok()?;
    let most = shape
        .iter()
        .try_fold(size, |bytes, &size| bytes.checked_mul(size.max(1).try_into().ok()?))?;
    Some(if shape.contains(&0) { 0 } else { most as usize })
}

/// Nested lists, with a line for each row.
impl fmt::Display for Array {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rank = self.shape.len();
        if self.bytes.is_empty() {
            return f.write_str("[]");
        }
        // How many lists start at an element, which is also how many have just ended.
        let lists_at = |position: usize| {
            let lengths = self.shape.iter().rev().scan(1, |length, size| {
                *length *= size;
                Some(*length)
            });
            lengths.take_while(|&length| position.is_multiple_of(length)).count()
        };
        for (position, bytes) in self.elements().enumerate() {
            match lists_at(position) {
                0 if position > 0 => f.write_str(", ")?,
                lists if position > 0 => write!(
                    f,
                    "{:]<lists$},\n{:indent$}{:[<lists$}",
                    "",
                    "",
                    "",
                    indent = rank - lists
                )?,
                _ => write!(f, "{:[<rank$}", "")?,
            }
            self.write_element(bytes, f)?;
        }
        write!(f, "{:]<rank$}", "")
    }
}
