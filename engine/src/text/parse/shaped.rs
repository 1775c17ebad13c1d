//! Vector, tensor and memref types, and their dimensions.

use smallvec::SmallVec;

use super::Parser;
use crate::attributes::{Attr, AttrKind};
use crate::diagnostic::Result;
use crate::types::{DYNAMIC, Shape, Type};

impl Parser<'_> {
    /// Reads any number of dimensions, each followed by an `x`: the `2x?x` of `2x?xf32`.
    pub fn dimensions(&mut self, allow_dynamic: bool) -> Result<Shape> {
        let mut shape = Shape::new();
        while let Some(size) = self.optional_dimension(allow_dynamic)? {
            shape.push(size);
            self.dimension_separator()?;
        }
        Ok(shape)
    }

    /// Reads any number of dimensions with an `x` between them: `2x?x4`.
    pub fn separated_dimensions(&mut self, allow_dynamic: bool) -> Result<Shape> {
        let mut shape = Shape::from_iter(self.optional_dimension(allow_dynamic)?);
        while !shape.is_empty() && self.eat("x") {
            let size = self.optional_dimension(allow_dynamic)?;
            shape.push(size.ok_or_else(|| self.error("invalid dimension"))?);
        }
        Ok(shape)
    }

    /// Takes the `x` after a dimension, which need not be a word of its own.
    pub fn dimension_separator(&mut self) -> Result {
        self.expect_or("x", "expected 'x' in dimension list")
    }

    fn optional_dimension(&mut self, allow_dynamic: bool) -> Result<Option<i64>> {
        match self.peek() {
            b'?' if allow_dynamic => {
                self.advance(1);
                Ok(Some(DYNAMIC))
            }
            b'?' => Err(self.error("expected static shape")),
            _ => self.optional_size(),
        }
    }

    /// Takes a decimal integer. Here `0x1` is a zero, a separator and a one.
    fn optional_size(&mut self) -> Result<Option<i64>> {
        let (size, length) = self.peek_decimal();
        if length == 0 || self.byte(self.offset + length) == b'.' {
            return Ok(None);
        }
        let size = size.and_then(|size| i64::try_from(size).ok());
        let size = size.ok_or_else(|| self.error("invalid dimension"))?;
        self.advance(length);
        Ok(Some(size))
    }

    /// Reads dimensions, or the `*x` of a type without a rank.
    fn optional_rank(&mut self) -> Result<Option<Shape>> {
        if self.eat("*") {
            return self.dimension_separator().map(|()| None);
        }
        self.dimensions(true).map(Some)
    }

    pub(super) fn vector_type(&mut self) -> Result<Type> {
        let start = self.position();
        self.open_type("vector")?;
        let (mut shape, mut scalable) = (Shape::new(), SmallVec::<[bool; 8]>::new());
        loop {
            let bracketed = self.eat("[");
            match self.optional_size()? {
                Some(size) => shape.push(size),
                None if bracketed => return Err(self.error("invalid dimension")),
                None => break,
            }
            if bracketed {
                self.expect_or("]", "missing ']' closing scalable dimension")?;
            }
            scalable.push(bracketed);
            self.dimension_separator()?;
        }
        let element = self.ty()?;
        self.expect_or(">", "expected '>' in vector type")?;
        Type::scalable_vector(self.cx, &shape, &scalable, element)
            .map_err(|message| self.error_at(start, message))
    }

    pub(super) fn tensor_type(&mut self) -> Result<Type> {
        self.open_type("tensor")?;
        let shape = self.optional_rank()?;
        let (element_at, element) = (self.position(), self.ty()?);
        let encoding = if self.eat(",") { self.optional_attr(None)? } else { None };
        self.expect_or(">", "expected '>' in tensor type")?;
        let ty = match &shape {
            Some(shape) => Type::encoded_tensor(self.cx, shape, element, encoding),
            None => Type::unranked_tensor(self.cx, element),
        };
        let ty = ty.map_err(|message| self.error_at(element_at, message))?;
        if shape.is_none() && encoding.is_some() {
            return Err(self.error("cannot apply encoding to unranked tensor"));
        }
        Ok(ty)
    }

    pub(super) fn memref_type(&mut self) -> Result<Type> {
        let start = self.position();
        self.open_type("memref")?;
        let shape = self.optional_rank()?;
        let (element_at, element) = (self.position(), self.ty()?);
        element
            .check_memref_element(self.cx)
            .map_err(|message| self.error_at(element_at, message))?;
        let (layout, space) =
            if self.eat(">") { (None, None) } else { self.layout_and_space(shape.is_some())? };
        let ty = match &shape {
            Some(shape) => Type::memref(self.cx, shape, element, layout, space),
            None => Type::unranked_memref(self.cx, element, space),
        };
        ty.map_err(|message| self.error_at(start, message))
    }

    /// Reads from the comma after a memref's element type to its `>`.
    fn layout_and_space(&mut self, ranked: bool) -> Result<(Option<Attr>, Option<Attr>)> {
        self.expect_or(",", "expected ',' or '>' in memref type")?;
        if self.at(">") {
            return Err(self.wrong_token("expected list element"));
        }
        let (mut layout, mut space) = (None, None);
        self.list_until(">", |parser| {
            let attr = parser.attr()?;
            let kind = attr.kind(parser.cx);
            let is_layout = matches!(kind, AttrKind::AffineMap(_) | AttrKind::Strided { .. });
            let mistake = match (is_layout, space) {
                (true, _) if !ranked => "cannot have affine map for unranked memref type",
                (true, Some(_)) => "expected memory space to be last in memref type",
                (false, Some(_)) => "multiple memory spaces specified in memref type",
                (_, None) => {
                    *(if is_layout { &mut layout } else { &mut space }) = Some(attr);
                    return Ok(());
                }
            };
            Err(parser.error(mistake))
        })?;
        Ok((layout, space))
    }
}
