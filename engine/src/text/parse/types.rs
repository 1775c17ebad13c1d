//! Types, and lists of them.

use super::Parser;
use super::cursor::continues_keyword;
use crate::diagnostic::Result;
use crate::number::FloatKind;
use crate::types::{Signedness, Type, Types};

/// The signedness and the digits of the width, if `keyword` names an integer type.
pub(super) fn integer_type_parts(keyword: &[u8]) -> Option<(Signedness, &[u8])> {
    let (signedness, digits) = match keyword {
        [b'i', digits @ ..] => (Signedness::Signless, digits),
        [b's', b'i', digits @ ..] => (Signedness::Signed, digits),
        [b'u', b'i', digits @ ..] => (Signedness::Unsigned, digits),
        _ => return None,
    };
    (!digits.is_empty() && digits.iter().all(u8::is_ascii_digit)).then_some((signedness, digits))
}

impl Parser<'_> {
    /// Reads a type.
    pub fn ty(&mut self) -> Result<Type> {
        match self.common_type() {
            Some(ty) => Ok(ty),
            None => {
                self.other_type()?.ok_or_else(|| self.wrong_token("expected non-function type"))
            }
        }
    }

    /// Reads a type if one is next.
    pub fn optional_type(&mut self) -> Result<Option<Type>> {
        match self.common_type() {
            Some(ty) => Ok(Some(ty)),
            None => self.other_type(),
        }
    }

    /// Reads one or more types, separated by commas.
    pub fn types(&mut self, types: &mut Types) -> Result {
        self.comma_separated(|parser| parser.ty().map(|ty| types.push(ty)))
    }

    /// Reads any number of types in parentheses.
    pub fn parenthesized_types(&mut self, types: &mut Types) -> Result {
        self.bracketed("()", "", |parser| parser.ty().map(|ty| types.push(ty)))
    }

    /// Reads what follows the `->` of a function type: one type, or a list in parentheses.
    pub fn function_results(&mut self, types: &mut Types) -> Result {
        if self.at("(") {
            self.parenthesized_types(types)
        } else {
            self.ty().map(|ty| types.push(ty))
        }
    }

    /// Reads `: type` if a colon is next.
    pub fn optional_colon_type(&mut self) -> Result<Option<Type>> {
        if self.eat(":") { self.ty().map(Some) } else { Ok(None) }
    }

    /// Reads `: type`.
    pub fn colon_type(&mut self) -> Result<Type> {
        self.expect(":")?;
        self.ty()
    }

    /// Takes one of the few types that most of any file is made of.
    fn common_type(&mut self) -> Option<Type> {
        let (ty, length) = match self.rest() {
            [b'i', b'3', b'2', ..] => (Type::I32, 3),
            [b'f', b'3', b'2', ..] => (Type::F32, 3),
            [b'i', b'6', b'4', ..] => (Type::I64, 3),
            [b'i', b'1', ..] => (Type::I1, 2),
            [b'i', b'n', b'd', b'e', b'x', ..] => (Type::INDEX, 5),
            _ => return None,
        };
        if continues_keyword(self.byte(self.offset + length)) {
            return None;
        }
        self.advance(length);
        Some(ty)
    }

    fn other_type(&mut self) -> Result<Option<Type>> {
        let read: fn(&mut Self) -> Result<Type> = match self.peek_keyword() {
            Some(b"tensor") => Self::tensor_type,
            Some(b"vector") => Self::vector_type,
            Some(b"memref") => Self::memref_type,
            Some(b"complex") => Self::complex_type,
            Some(b"tuple") => Self::tuple_type,
            Some(keyword) => return self.scalar_type(keyword),
            None if self.at("(") => return self.nested(Self::function_type).map(Some),
            None if self.at("!") => return self.alias_or_dialect_type().map(Some),
            None => return Ok(None),
        };
        self.remembering_type(read).map(Some)
    }

    /// Takes `keyword`, which is next, if it names a type other than the common ones.
    fn scalar_type(&mut self, keyword: &[u8]) -> Result<Option<Type>> {
        let ty = match integer_type_parts(keyword) {
            Some((signedness, digits)) => Some(self.integer_type(signedness, digits)?),
            None if keyword == b"none" => Some(Type::NONE),
            None => FloatKind::from_name(keyword).map(Type::float),
        };
        Ok(ty.inspect(|_| self.advance(keyword.len())))
    }

    fn integer_type(&self, signedness: Signedness, digits: &[u8]) -> Result<Type> {
        const MAX: u32 = Type::MAX_INTEGER_WIDTH;
        let append =
            |width: u32, digit: &u8| width.checked_mul(10)?.checked_add((digit - b'0').into());
        match digits.iter().try_fold(0, append) {
            Some(width @ ..=MAX) => Ok(match signedness {
                Signedness::Signless => Type::integer(self.cx, width),
                _ => Type::integer_with(self.cx, width, signedness),
            }),
            Some(_) => Err(self.error(format_args!("integer bitwidth is limited to {MAX} bits"))),
            None => Err(self.error("invalid integer width")),
        }
    }

    fn function_type(&mut self) -> Result<Type> {
        let (mut inputs, mut results) = (Types::new(), Types::new());
        self.parenthesized_types(&mut inputs)?;
        self.expect_or("->", "expected '->' in function type")?;
        self.function_results(&mut results)?;
        Ok(Type::function(self.cx, &inputs, &results))
    }

    /// Takes `keyword`, which is next, and the `<` after it.
    pub(super) fn open_type(&mut self, keyword: &str) -> Result {
        self.advance(keyword.len());
        self.expect_or("<", format_args!("expected '<' in {keyword} type"))
    }

    fn complex_type(&mut self) -> Result<Type> {
        self.open_type("complex")?;
        let (at, element) = (self.position(), self.ty()?);
        self.expect_or(">", "expected '>' in complex type")?;
        Type::complex(self.cx, element).map_err(|message| self.error_at(at, message))
    }

    fn tuple_type(&mut self) -> Result<Type> {
        self.open_type("tuple")?;
        let mut types = Types::new();
        if !self.at(">") {
            self.types(&mut types)?;
        }
        self.expect_or(">", "expected '>' in tuple type")?;
        Ok(Type::tuple(self.cx, &types))
    }
}
