//! Number literals, and their values at a type.

use super::{Parser, Position};
use crate::attributes::Attr;
use crate::attributes::packed::Scalar;
use crate::diagnostic::Result;
use crate::number::{Float, FloatKind, Int, scan_decimal};
use crate::text::hex;
use crate::types::{Signedness, Type};

/// A token that stands for a value, once its type is known.
#[derive(Clone, Copy)]
pub(super) struct Literal {
    /// Where the token starts, after any minus sign.
    pub at: Position,
    pub kind: LiteralKind,
    pub negative: bool,
    /// The magnitude of an integer that is not wide, the bits of a float's magnitude as an `f64`
    /// (a NaN if it must be read again from the text), or 0 or 1.
    pub value: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LiteralKind {
    /// A `wide` integer does not fit in 64 bits, and is read again from the text.
    Integer {
        hex: bool,
        wide: bool,
    },
    Float,
    Bool,
    String,
}

impl Literal {
    /// The magnitude of an integer or a boolean, if it fits.
    pub fn magnitude(self) -> Option<u64> {
        let fits =
            matches!(self.kind, LiteralKind::Integer { wide: false, .. } | LiteralKind::Bool);
        fits.then_some(self.value)
    }

    /// The nearest `f64` to a float, if that is known.
    #[inline(always)]
    pub fn nearest_f64(self) -> Option<f64> {
        let value = f64::from_bits(self.value | u64::from(self.negative) << 63);
        (self.kind == LiteralKind::Float && !value.is_nan()).then_some(value)
    }
}

/// The most decimal digits that always fit in 64 bits.
const WORD_DIGITS: usize = 19;

/// The value, wrapped to 64 bits, and the number of the decimal digits that start `text`.
fn leading_decimal(text: &[u8]) -> (u64, usize) {
    let (mut value, mut length) = (0u64, 0);
    while let Some(digit @ 0..=9) = text.get(length).map(|byte| byte.wrapping_sub(b'0')) {
        value = value.wrapping_mul(10).wrapping_add(digit.into());
        length += 1;
    }
    (value, length)
}

fn checked_value(digits: &[u8], radix: u64) -> Option<u64> {
    let append =
        |value: u64, &digit| value.checked_mul(radix)?.checked_add(hex::value(digit).into());
    digits.iter().try_fold(0, append)
}

/// The kind, value and length of the number that starts `text` with a digit.
#[inline(always)]
pub(super) fn scan(text: &[u8]) -> (LiteralKind, u64, usize) {
    let (value, length) = leading_decimal(text);
    let integer = |hex, value: Option<u64>, length| {
        (LiteralKind::Integer { hex, wide: value.is_none() }, value.unwrap_or(0), length)
    };
    match &text[length..] {
        [b'.', ..] => {
            let (length, value) = scan_decimal(text);
            (LiteralKind::Float, value.unwrap_or(f64::NAN).to_bits(), length)
        }
        [b'x', digits @ ..] if (value, length) == (0, 1) => {
            let count = digits.iter().take_while(|digit| digit.is_ascii_hexdigit()).count();
            let length = if count == 0 { 1 } else { 2 + count };
            integer(count > 0, checked_value(&digits[..count], 16), length)
        }
        _ if length <= WORD_DIGITS => integer(false, Some(value), length),
        _ => integer(false, checked_value(&text[..length], 10), length),
    }
}

impl<'a> Parser<'a> {
    /// The value, if it fits, and the number of the decimal digits that are next.
    pub(super) fn peek_decimal(&self) -> (Option<u64>, usize) {
        match leading_decimal(self.rest()) {
            (value, length @ ..=WORD_DIGITS) => (Some(value), length),
            (_, length) => (checked_value(&self.rest()[..length], 10), length),
        }
    }

    /// The number that is next, and its length.
    fn peek_number(&self, negative: bool) -> Option<(Literal, usize)> {
        self.peek().is_ascii_digit().then(|| {
            let (kind, value, length) = scan(self.rest());
            (Literal { at: self.position(), kind, negative, value }, length)
        })
    }

    fn peek_integer(&self) -> Option<(Literal, usize)> {
        self.peek_number(false).filter(|(literal, _)| literal.kind != LiteralKind::Float)
    }

    /// Whether an integer without a sign is next.
    pub fn at_integer(&self) -> bool {
        self.peek_integer().is_some()
    }

    /// Takes a number if one is next. `negative` says whether a minus sign came before it.
    pub(super) fn optional_number(&mut self, negative: bool) -> Option<Literal> {
        let (literal, length) = self.peek_number(negative)?;
        self.advance(length);
        Some(literal)
    }

    /// Takes numbers for as long as each is followed by `, ` and another, and counts them. These
    /// are the bulk of a large constant, and their signs are too unpredictable to branch on.
    pub(super) fn run_of_numbers(&mut self, literals: &mut Vec<Literal>) -> usize {
        let (text, before) = (self.text, literals.len());
        let start_of = |offset: usize| {
            let start = offset + usize::from(*text.get(offset)? == b'-');
            text.get(start)?.is_ascii_digit().then_some(start)
        };
        let (mut offset, mut next) = (self.offset, start_of(self.offset));
        while let Some(start) = next {
            let (kind, value, length) = scan(&text[start..]);
            let after = start + length + 2;
            next = text[start + length..].starts_with(b", ").then(|| start_of(after)).flatten();
            if next.is_some() {
                let (at, negative) = (Position(start as u32), start > offset);
                literals.push(Literal { at, kind, negative, value });
                offset = after;
            }
        }
        self.offset = offset;
        literals.len() - before
    }

    /// Takes an integer without a sign if one is next.
    pub(super) fn optional_integer_literal(&mut self) -> Option<Literal> {
        let (literal, length) = self.peek_integer()?;
        self.advance(length);
        Some(literal)
    }

    /// Takes an integer without a sign if one is next, and fits in `T`.
    pub(super) fn optional_unsigned<T: TryFrom<u64>>(&mut self) -> Option<T> {
        let (literal, length) = self.peek_integer()?;
        T::try_from(literal.magnitude()?).ok().inspect(|_| self.advance(length))
    }

    /// Takes `true` or `false` if one is next.
    pub fn optional_bool(&mut self) -> Option<bool> {
        self.eat_keyword("true")
            .then_some(true)
            .or_else(|| self.eat_keyword("false").then_some(false))
    }

    /// Reads an integer that fits in `T`.
    pub fn integer<T: TryFrom<i128>>(&mut self) -> Result<T> {
        self.optional_integer()?.ok_or_else(|| self.error("expected integer value"))
    }

    /// Reads an integer if one is next, which must fit in `T`. `true` is 1 and `false` is 0.
    pub fn optional_integer<T: TryFrom<i128>>(&mut self) -> Result<Option<T>> {
        let (at, negative) = (self.position(), self.eat("-"));
        let value = match self.optional_integer_literal() {
            Some(literal) => literal.magnitude().map(i128::from),
            None if negative => return Err(self.wrong_token("expected integer value")),
            None if let Some(value) = self.optional_bool() => Some(value.into()),
            None => return Ok(None),
        };
        let value = value.and_then(|value| T::try_from(if negative { -value } else { value }).ok());
        value.map(Some).ok_or_else(|| self.error_at(at, "integer value too large"))
    }

    /// Reads a float of this format: a decimal with a point, or its bits in hexadecimal.
    pub fn float(&mut self, kind: FloatKind) -> Result<Float> {
        let negative = self.eat("-");
        let literal = self.optional_number(negative);
        self.float_value(
            literal.ok_or_else(|| self.error("expected floating point literal"))?,
            kind,
        )
    }

    /// The text of a number or a boolean.
    pub(super) fn spelling(&self, literal: Literal) -> &'a [u8] {
        let text = &self.text[literal.at.0 as usize..];
        match literal.kind {
            LiteralKind::Bool if literal.value == 0 => b"false",
            LiteralKind::Bool => b"true",
            _ => &text[..scan(text).2],
        }
    }

    /// The magnitude of an integer or a boolean, if it fits in `width` bits.
    fn unsigned_value(&self, literal: Literal, width: u32) -> Option<Int> {
        match literal.kind {
            LiteralKind::Integer { wide: true, .. } => match self.spelling(literal) {
                [b'0', b'x', digits @ ..] => Int::parse_hex(width, digits),
                digits => Int::parse_decimal(width, digits),
            },
            _ => {
                let fits = |value: &u64| u64::BITS - value.leading_zeros() <= width;
                literal.magnitude().filter(fits).map(|value| Int::new(width, value))
            }
        }
    }

    /// The value of an integer or a boolean, if it is in the range of `scalar`. A signless type
    /// takes both signed and unsigned values. As in MLIR, `-0` is in no range.
    pub(super) fn integer_value(&self, literal: Literal, scalar: Scalar) -> Option<Int> {
        let magnitude = self.unsigned_value(literal, scalar.width)?;
        if literal.negative {
            return Some(magnitude.wrapping_neg()).filter(Int::is_negative);
        }
        let signed = scalar.signedness == Signedness::Signed && literal.kind != LiteralKind::Bool;
        Some(magnitude).filter(|value| !signed || !value.is_negative())
    }

    #[inline(always)]
    pub(super) fn float_value(&self, literal: Literal, kind: FloatKind) -> Result<Float> {
        match (literal.nearest_f64(), kind) {
            (Some(value), FloatKind::F32 | FloatKind::F64) => Ok(Float::from_f64(kind, value)),
            _ => self.any_float_value(literal, kind),
        }
    }

    fn any_float_value(&self, literal: Literal, kind: FloatKind) -> Result<Float> {
        if literal.kind != LiteralKind::Float {
            return self.float_from_bits(literal, kind);
        }
        let magnitude = Float::parse(kind, self.spelling(literal)).expect("the literal is a float");
        Ok(if literal.negative { -magnitude } else { magnitude })
    }

    fn float_from_bits(&self, literal: Literal, kind: FloatKind) -> Result<Float> {
        let fail = |message| self.error_at(literal.at, message);
        match literal.kind {
            LiteralKind::Integer { hex: false, .. } => {
                let error = fail("unexpected decimal integer literal for a floating point value");
                let hint = "add a trailing dot to make the literal a float";
                Err(error.note(self.cx, self.token_range(literal.at), hint))
            }
            LiteralKind::Integer { .. } if literal.negative => {
                Err(fail("hexadecimal float literal should not have a leading minus"))
            }
            LiteralKind::Integer { .. } => {
                let bits =
                    self.unsigned_value(literal, kind.width()).and_then(|bits| bits.to_u128());
                let value = bits.map(|bits| Float::from_bits(kind, bits));
                value.ok_or_else(|| fail("hexadecimal float constant out of range for type"))
            }
            _ => Err(fail("expected floating point literal")),
        }
    }

    /// Reads an integer or float attribute.
    pub(super) fn number_attr(&mut self, ty: Option<Type>) -> Result<Attr> {
        let negative = self.eat("-");
        let Some(literal) = self.optional_number(negative) else {
            return Err(self.wrong_token("expected constant integer or floating point value"));
        };
        let is_float = literal.kind == LiteralKind::Float;
        let default = if is_float { Type::F64 } else { Type::I64 };
        let ty = self.given_or_optional_type(ty)?.unwrap_or(default);
        let mistake = match Scalar::of(self.cx, ty) {
            Some(Scalar { float: Some(kind), .. }) => {
                return Ok(Attr::float(self.cx, self.float_value(literal, kind)?));
            }
            _ if is_float => {
                return Err(self.error("floating point value not valid for specified type"));
            }
            None => "integer literal not valid for specified type",
            Some(Scalar { signedness: Signedness::Unsigned, .. }) if negative => {
                "negative integer literal not valid for unsigned integer type"
            }
            Some(scalar) => match self.integer_value(literal, scalar) {
                Some(value) => return Ok(Attr::integer(self.cx, ty, &value)),
                None => "integer constant out of range for attribute",
            },
        };
        Err(self.error_at(literal.at, mistake))
    }
}
