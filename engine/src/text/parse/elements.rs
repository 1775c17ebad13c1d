//! Dense and sparse elements.
//!
//! The type of elements comes after them, so they are read as [`Literal`]s first, and checked and
//! packed once it is known.

use std::borrow::Cow;

use super::numbers::{Literal, LiteralKind};
use super::{Parser, Position};
use crate::attributes::Attr;
use crate::attributes::packed::{Layout, Packed, Scalar, pack, pack_float};
use crate::depth::MAX_WIDE_BYTES;
use crate::diagnostic::Result;
use crate::number::{FloatKind, Int};
use crate::text::hex;
use crate::types::{Shape, Signedness, Type, TypeKind, list_of};

/// Elements whose type is not known yet.
#[derive(Default)]
struct Elements<'a> {
    /// Where errors about the whole point.
    at: Position,
    /// What the brackets say. A value without brackets stands for any shape.
    shape: Shape,
    /// Each part of a complex element is a literal of its own.
    literals: Vec<Literal>,
    /// A string without brackets. If the elements turn out to be numbers, it is their bytes.
    string: Option<(Position, Cow<'a, [u8]>)>,
}

impl<'a> Parser<'a> {
    /// Reads `dense<...> : type`.
    pub(super) fn dense_elements(&mut self, ty: Option<Type>) -> Result<Attr> {
        let literals = std::mem::take(&mut self.literals);
        let mut elements = Elements { at: self.position(), literals, ..Elements::default() };
        self.open_attr("dense")?;
        if !self.at(">") {
            self.elements(&mut elements, true)?;
        }
        self.expect(">")?;
        let ty = self.elements_type(elements.at, ty)?;
        let attr = self.typed_elements(&elements, ty);
        elements.literals.clear();
        self.literals = elements.literals;
        attr
    }

    /// Reads `sparse<indices, values> : type`.
    pub(super) fn sparse_elements(&mut self, ty: Option<Type>) -> Result<Attr> {
        let (cx, start) = (self.cx, self.position());
        self.advance("sparse".len());
        self.expect_or("<", "Expected '<' after 'sparse'")?;
        let (mut indices, mut values) = (Elements::default(), Elements::default());
        let empty = self.at(">");
        if !empty {
            indices.at = self.position();
            self.elements(&mut indices, false)?;
            self.expect(",")?;
            values.at = self.position();
            self.elements(&mut values, true)?;
        }
        self.expect(">")?;
        let ty = self.elements_type(start, ty)?;
        let rank = ty.shape(cx).map_or(0, <[i64]>::len) as i64;
        let part = |elements: &Elements<'_>, implied: &[i64], element| {
            let shape = if elements.shape.is_empty() { implied } else { &elements.shape };
            let ty = Type::new(cx, TypeKind::Tensor { shape, element, encoding: None });
            self.typed_elements(elements, ty)
        };
        let count = indices.shape.first().copied().unwrap_or(i64::from(!empty));
        let indices = part(&indices, &[count, rank], Type::I64)?;
        let values = part(&values, &[count], ty.element_or_self(cx))?;
        Attr::sparse(cx, ty, indices, values).map_err(|message| self.error_at(start, message))
    }

    fn elements_type(&mut self, at: Position, given: Option<Type>) -> Result<Type> {
        let ty = given.map_or_else(|| self.colon_type(), Ok)?;
        match ty.element_count(self.cx) {
            Some(_) => Ok(ty),
            None if ty.as_shaped(self.cx).is_some() => {
                Err(self.error_at(at, "elements literal type must have static shape"))
            }
            None => Err(self.error_at(at, "elements literal must be a shaped type")),
        }
    }

    fn elements(&mut self, elements: &mut Elements<'a>, allow_hex: bool) -> Result {
        if allow_hex && self.at("\"") {
            elements.string = Some((self.position(), self.string()?));
        } else if self.at("[") {
            elements.shape = self.element_list(&mut elements.literals)?;
            elements.shape.reverse();
        } else {
            self.element(&mut elements.literals)?;
        }
        Ok(())
    }

    /// Reads `[...]`, and returns its shape with the innermost dimension first.
    fn element_list(&mut self, literals: &mut Vec<Literal>) -> Result<Shape> {
        let (mut shape, mut length) = (Shape::new(), 0);
        self.bracketed("[]", "", |parser| {
            let consistent = if parser.at("[") {
                let inner = parser.nested(|parser| parser.element_list(literals))?;
                std::mem::replace(&mut shape, inner) == shape
            } else {
                if shape.is_empty() {
                    length += parser.run_of_numbers(literals) as i64;
                }
                parser.element(literals)?;
                shape.is_empty()
            };
            if !consistent && length > 0 {
                let message =
                    "tensor literal is invalid; ranks are not consistent between elements";
                return Err(parser.error(message));
            }
            length += 1;
            Ok(())
        })?;
        shape.push(length);
        Ok(shape)
    }

    fn element(&mut self, literals: &mut Vec<Literal>) -> Result {
        let negative = self.eat("-");
        match self.optional_number(negative) {
            Some(number) => literals.push(number),
            None if negative => {
                return Err(self.error("expected integer or floating point literal"));
            }
            None if self.at("(") => self.nested(|parser| parser.complex_element(literals))?,
            None => literals.push(self.word_element()?),
        }
        Ok(())
    }

    fn complex_element(&mut self, literals: &mut Vec<Literal>) -> Result {
        self.advance(1);
        self.element(literals)?;
        self.expect_or(",", "expected ',' between complex elements")?;
        self.element(literals)?;
        self.expect_or(")", "expected ')' after complex elements")
    }

    fn word_element(&mut self) -> Result<Literal> {
        let at = self.position();
        let (kind, value) = match self.optional_bool() {
            Some(value) => (LiteralKind::Bool, value.into()),
            None if self.optional_string()?.is_some() => (LiteralKind::String, 0),
            None => return Err(self.error("expected element literal of primitive type")),
        };
        Ok(Literal { at, kind, negative: false, value })
    }

    fn typed_elements(&self, elements: &Elements<'_>, ty: Type) -> Result<Attr> {
        let cx = self.cx;
        let layout = Layout::of(cx, ty.element_or_self(cx));
        match (&elements.string, layout) {
            (Some((at, text)), Some(_)) => {
                let not_hex = "expected string containing hex digits starting with `0x`";
                let raw = hex::decode(text).ok_or_else(|| self.error_at(*at, not_hex))?;
                Attr::dense_raw(cx, ty, &raw).ok_or_else(|| {
                    let message = "elements hex data size is invalid for provided type";
                    self.error_at(elements.at, format_args!("{message}: '{}'", ty.display(cx)))
                })
            }
            (Some((_, text)), None) => Ok(Attr::splat(cx, ty, Attr::string(cx, text))),
            (None, _) => {
                let checked = self.check_shape(elements, ty, layout.is_some_and(|l| l.complex));
                checked.map_err(|message| self.error_at(elements.at, message))?;
                match layout {
                    Some(layout) => self.number_elements(elements, ty, layout.scalar),
                    None => self.string_elements(elements, ty),
                }
            }
        }
    }

    /// Checks that there are literals for one element of `ty`, or for all of them.
    fn check_shape(&self, elements: &Elements<'_>, ty: Type, complex: bool) -> Result<(), String> {
        let (cx, found, splat) =
            (self.cx, elements.literals.len() as u64, elements.shape.is_empty());
        let (shape, count) = (ty.shape(cx).unwrap_or_default(), ty.element_count(cx).unwrap_or(0));
        if !splat && *elements.shape != *shape {
            let (inferred, shape) = (list_of(&elements.shape), list_of(shape));
            return Err(format!(
                "inferred shape of elements literal ([{inferred}]) does not match type ([{shape}])"
            ));
        }
        if found == 0 && count != 0 {
            let ty = ty.display(cx);
            return Err(format!("parsed zero elements, but type ('{ty}') expected at least 1"));
        }
        let parts = 1 + u64::from(complex);
        let (expected, of) =
            if splat { (parts, ty.element_or_self(cx)) } else { (count.saturating_mul(parts), ty) };
        if found == expected || found == count.saturating_mul(parts) {
            return Ok(());
        }
        let of = of.display(cx);
        Err(format!("parsed {found} elements, but type ('{of}') expected {expected} elements"))
    }

    fn number_elements(&self, elements: &Elements<'_>, ty: Type, scalar: Scalar) -> Result<Attr> {
        let size = scalar.size().saturating_mul(elements.literals.len());
        self.check_packed_size(elements.at, scalar, size)?;
        let mut data = Packed::from_elem(0, size);
        for (&literal, bytes) in elements.literals.iter().zip(data.chunks_exact_mut(scalar.size()))
        {
            match scalar.float {
                // The same code twice, once specialized to the most common format.
                Some(FloatKind::F32) => {
                    pack_float(self.float_value(literal, FloatKind::F32)?, bytes)
                }
                Some(kind) => pack_float(self.float_value(literal, kind)?, bytes),
                None => pack(self.integer_element(literal, scalar)?.words(), bytes),
            }
        }
        Ok(Attr::dense_packed(self.cx, ty, &data))
    }

    /// Checks that `size` bytes of these numbers are not too many.
    pub(super) fn check_packed_size(&self, at: Position, scalar: Scalar, size: usize) -> Result {
        if size > MAX_WIDE_BYTES && scalar.is_wide() {
            let message = format_args!("elements take more than {MAX_WIDE_BYTES} bytes");
            return Err(self.error_at(at, message));
        }
        Ok(())
    }

    fn integer_element(&self, literal: Literal, scalar: Scalar) -> Result<Int> {
        let mistake = match literal.kind {
            _ if literal.negative && scalar.signedness == Signedness::Unsigned => {
                "expected unsigned integer elements, but parsed negative value"
            }
            LiteralKind::Float => "expected integer elements, but parsed floating-point",
            LiteralKind::Bool if !scalar.is_bool() => {
                "expected i1 type for 'true' or 'false' values"
            }
            _ => match self.integer_value(literal, scalar) {
                Some(value) => return Ok(value),
                None => "integer constant out of range for type",
            },
        };
        Err(self.error_at(literal.at, mistake))
    }

    fn string_elements(&self, elements: &Elements<'_>, ty: Type) -> Result<Attr> {
        let string = |literal: &Literal| match literal.kind {
            LiteralKind::String => {
                Ok(Attr::string(self.cx, self.scan_string(literal.at.0 as usize)?.0))
            }
            _ => {
                let found = String::from_utf8_lossy(self.spelling(*literal));
                Err(self.error_at(elements.at, format_args!("expected string token, got {found}")))
            }
        };
        let strings = elements.literals.iter().map(string).collect::<Result<Vec<_>>>()?;
        Ok(Attr::dense(self.cx, ty, &strings))
    }
}
