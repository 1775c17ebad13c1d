//! What programs mean, in Rust's own arithmetic. Integers have at most 64 bits, so that 128 hold
//! every exact result.

mod control;
mod floats;
mod instruction;
mod integers;

use tessir::{Ir, Type};

pub use control::Machine;
pub use instruction::Instruction;

/// The bits of a number, or `None` for poison.
pub type Datum = Option<u128>;

/// The program did something that has no meaning.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Undefined;

/// How the bits of a number are read.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Scalar {
    pub width: u32,
    pub is_float: bool,
}

impl Scalar {
    pub fn of(ty: Type, ir: &Ir, index_width: u32) -> Self {
        let width = if ty == Type::INDEX { index_width } else { ty.width(ir).unwrap() };
        Self { width, is_float: ty.is_float(ir) }
    }

    pub fn wrap(self, value: i128) -> u128 {
        value as u128 & ((1 << self.width) - 1)
    }

    pub fn signed(self, bits: u128) -> i128 {
        (bits as i128) << (128 - self.width) >> (128 - self.width)
    }

    fn fits_signed(self, value: i128) -> bool {
        self.signed(self.wrap(value)) == value
    }

    fn fits_unsigned(self, value: i128) -> bool {
        self.wrap(value) as i128 == value
    }

    fn float(self, bits: u128) -> f64 {
        if self.width == 32 {
            f32::from_bits(bits as u32).into()
        } else {
            f64::from_bits(bits as u64)
        }
    }

    pub fn round(self, value: f64) -> u128 {
        if self.width == 32 { (value as f32).to_bits().into() } else { value.to_bits().into() }
    }

    /// Whether a program that gave `before` may give `after`. All NaNs count as one.
    pub fn refines(
        self,
        before: Result<Datum, Undefined>,
        after: Result<Datum, Undefined>,
    ) -> bool {
        let is_nan = |bits| self.is_float && self.float(bits).is_nan();
        match (before, after) {
            (Err(Undefined), _) | (Ok(None), Ok(_)) => true,
            (Ok(Some(a)), Ok(Some(b))) => a == b || is_nan(a) && is_nan(b),
            _ => false,
        }
    }
}
