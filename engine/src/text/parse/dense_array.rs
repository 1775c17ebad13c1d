//! Dense arrays: `array<i32: 1, 2>`.

use super::numbers::Literal;
use super::{Parser, Position};
use crate::attributes::packed::{Packed, Scalar, pack, pack_float};
use crate::attributes::{Attr, AttrKind};
use crate::diagnostic::Result;
use crate::number::Int;
use crate::types::Type;

impl Parser<'_> {
    /// Reads `array<type: ...>`.
    pub(super) fn dense_array(&mut self) -> Result<Attr> {
        self.open_attr("array")?;
        let at = self.position();
        let element = self.ty().map_err(|error| {
            error.and(self.error_at(at, "expected an integer or floating point type"))
        })?;
        let (scalar, mut data) = (self.array_element_type(at, element)?, Packed::new());
        if !self.eat(">") {
            self.expect_or(":", "expected ':' after dense array type")?;
            self.comma_separated(|parser| parser.array_element(scalar, &mut data))?;
            self.expect_or(">", "expected '>' to close an array attribute")?;
        }
        Ok(Attr::new(self.cx, AttrKind::DenseArray { element, data: &data }))
    }

    /// Reads a dense array of `element` in the short form that ops use: `[1, 2]`.
    pub fn dense_array_body(&mut self, element: Type) -> Result<Attr> {
        let (scalar, mut data) =
            (self.array_element_type(self.position(), element)?, Packed::new());
        self.bracketed("[]", "", |parser| match scalar.float {
            None if !scalar.is_bool() && !parser.at("-") && !parser.at_integer() => {
                Err(parser.error("expected integer value"))
            }
            _ => parser.array_element(scalar, &mut data),
        })?;
        Ok(Attr::new(self.cx, AttrKind::DenseArray { element, data: &data }))
    }

    fn array_element_type(&self, at: Position, element: Type) -> Result<Scalar> {
        match Scalar::of(self.cx, element) {
            Some(scalar) if scalar.is_bool() || scalar.width % 8 == 0 => Ok(scalar),
            Some(_) => Err(self.error_at(at, "element type bitwidth must be a multiple of 8")),
            None => {
                let found = element.display(self.cx);
                Err(self
                    .error_at(at, format_args!("expected integer or float type, got: '{found}'")))
            }
        }
    }

    fn array_element(&mut self, scalar: Scalar, data: &mut Packed) -> Result {
        match scalar.float {
            Some(kind) => pack_float(self.float(kind)?, scalar.append(data)),
            None => pack(self.array_integer(scalar)?.words(), scalar.append(data)),
        }
        self.check_packed_size(self.position(), scalar, data.len())
    }

    fn array_integer(&mut self, scalar: Scalar) -> Result<Int> {
        let (negative, at) = (self.eat("-"), self.position());
        match (self.optional_integer_literal(), scalar.is_bool()) {
            (Some(_), true) => Err(self.error("expected 'true' or 'false' values for i1 type")),
            (Some(literal), false) => {
                let value = self.integer_value(Literal { negative, ..literal }, scalar);
                value.ok_or_else(|| self.error("integer constant out of range"))
            }
            (None, is_bool) => match self.optional_bool() {
                Some(value) if is_bool => Ok(Int::from_bool(value)),
                Some(_) => Err(self.error_at(at, "expected i1 type for 'true' or 'false' values")),
                None => Err(self.error("expected integer literal")),
            },
        }
    }
}
