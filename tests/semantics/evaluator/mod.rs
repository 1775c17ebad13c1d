//! What programs mean, in Rust's own arithmetic. Integers have at most 64 bits, so that 128 hold
//! every exact result.

mod affine;
mod control;
mod device;
mod floats;
mod instruction;
mod integers;
mod reductions;
mod structured;
mod tensors;
mod transfers;
mod vectors;
mod views;

use tessir::{Ir, Type};

pub use control::Machine;
pub use device::INDEX_WIDTH;
pub use instruction::Instruction;
pub use tensors::Elements;

/// The bits of a number, or `None` for poison.
pub type Datum = Option<u128>;

/// The program did something that has no meaning.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Undefined;

/// How the bits of a number are read.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Scalar {
    pub width: u32,
    /// How many of them follow the point of a float. An integer has none.
    pub fraction: u32,
}

impl Scalar {
    /// The type itself, or that of its elements.
    pub fn of(ty: Type, ir: &Ir, index_width: u32) -> Self {
        let ty = ty.element_or_self(ir);
        let width = if ty == Type::INDEX { index_width } else { ty.width(ir).unwrap() };
        Self { width, fraction: ty.as_float(ir).map_or(0, |kind| kind.precision() - 1) }
    }

    pub fn named(ty: &str, index_width: u32) -> Self {
        let (width, fraction) = match ty {
            "index" => (index_width, 0),
            "bf16" => (16, 7),
            "f16" => (16, 10),
            "f32" => (32, 23),
            "f64" => (64, 52),
            _ => (ty[1..].parse().unwrap(), 0),
        };
        Self { width, fraction }
    }

    pub fn is_float(self) -> bool {
        self.fraction > 0
    }

    /// How a constant with these bits is written.
    pub fn literal(self, bits: u128) -> String {
        if self.is_float() { format!("{bits:#x}") } else { self.signed(bits).to_string() }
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

    /// Whether a program that gave `before` may give `after`. All NaNs count as one.
    pub fn refines(
        self,
        before: Result<Datum, Undefined>,
        after: Result<Datum, Undefined>,
    ) -> bool {
        let is_nan = |bits| self.is_float() && self.float(bits).is_nan();
        match (before, after) {
            (Err(Undefined), _) | (Ok(None), Ok(_)) => true,
            (Ok(Some(a)), Ok(Some(b))) => a == b || is_nan(a) && is_nan(b),
            _ => false,
        }
    }
}
