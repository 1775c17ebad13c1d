//! Expressions, maps and sets to text, byte for byte as MLIR prints them.

use std::fmt;

use smallvec::{SmallVec, smallvec};

use super::AffineOp::{Add, Mul};
use super::{AffineExpr, AffineKind, AffineMap, AffineOp, IntegerSet};

/// Something that is still to be written.
#[derive(Clone, Copy)]
enum Token<'a> {
    /// An expression without parentheses around it.
    Bare(AffineExpr<'a>),
    /// An expression in parentheses, unless it is a leaf.
    Operand(AffineExpr<'a>),
    Text(&'static str),
    Number(i64),
}

use Token::{Bare, Number, Operand, Text};

/// The least number whose magnitude the parser can read.
const LEAST: i64 = -i64::MAX;

/// How to write `lhs op rhs`. Negative factors and terms are written as subtractions.
fn tokens<'a>(op: AffineOp, lhs: AffineExpr<'a>, rhs: AffineExpr<'a>) -> SmallVec<[Token<'a>; 5]> {
    let multiple = rhs.as_binary(Mul).and_then(|(x, factor)| Some((x, factor.as_constant()?)));
    match (op, rhs.as_constant(), multiple) {
        (Add, Some(c @ LEAST..0), _) => smallvec![Bare(lhs), Text(" - "), Number(-c)],
        (Add, _, Some((x, -1))) => {
            let x = if x.as_binary(Add).is_some() { Operand(x) } else { Bare(x) };
            smallvec![Bare(lhs), Text(" - "), x]
        }
        (Add, _, Some((x, c @ LEAST..-1))) => {
            smallvec![Bare(lhs), Text(" - "), Operand(x), Text(" * "), Number(-c)]
        }
        (Add, ..) => smallvec![Bare(lhs), Text(" + "), Bare(rhs)],
        (Mul, Some(-1), _) => smallvec![Text("-"), Operand(lhs)],
        _ => smallvec![Operand(lhs), Text(" "), Text(op.spelling()), Text(" "), Operand(rhs)],
    }
}

/// A part of the text of an expression.
pub(crate) enum Word {
    Text(&'static str),
    Number(i64),
    Dim(u32),
    Symbol(u32),
}

impl AffineExpr<'_> {
    /// Gives each part of the expression's text to `put`.
    pub(crate) fn spell(self, mut put: impl FnMut(Word)) {
        let mut pending: SmallVec<[Token<'_>; 16]> = smallvec![Bare(self)];
        while let Some(piece) = pending.pop() {
            match piece {
                Text(text) => put(Word::Text(text)),
                Number(value) => put(Word::Number(value)),
                Bare(expr) | Operand(expr) => match expr.kind() {
                    AffineKind::Dim(position) => put(Word::Dim(position)),
                    AffineKind::Symbol(position) => put(Word::Symbol(position)),
                    AffineKind::Constant(i64::MIN) => put(Word::Text("(-9223372036854775807 - 1)")),
                    AffineKind::Constant(value) => put(Word::Number(value)),
                    AffineKind::Binary(..) if matches!(piece, Operand(_)) => {
                        pending.extend([Text(")"), Bare(expr), Text("(")]);
                    }
                    AffineKind::Binary(op, lhs, rhs) => {
                        pending.extend(tokens(op, lhs, rhs).into_iter().rev());
                    }
                },
            }
        }
    }

    /// Appends the expression: `d0 * 2 - d1`.
    pub(crate) fn write(self, out: &mut Vec<u8>) {
        self.spell(|word| match word {
            Word::Text(text) => out.extend_from_slice(text.as_bytes()),
            Word::Number(value) => write_number("", value, out),
            Word::Dim(position) => write_number("d", position, out),
            Word::Symbol(position) => write_number("s", position, out),
        });
    }
}

impl AffineMap<'_> {
    /// Appends the map: `(d0, d1)[s0] -> (d0 * 2 - d1)`.
    pub(crate) fn write(self, out: &mut Vec<u8>) {
        write_inputs(self.dims, self.symbols, out);
        out.extend_from_slice(b" -> ");
        write_list(*b"()", self.results(), out, AffineExpr::write);
    }
}

impl IntegerSet<'_> {
    /// Appends the set: `(d0) : (d0 - 1 >= 0)`.
    pub(crate) fn write(self, out: &mut Vec<u8>) {
        write_inputs(self.dims, self.symbols, out);
        out.extend_from_slice(b" : ");
        write_list(*b"()", self.constraints(), out, |(expr, is_equality), out| {
            expr.write(out);
            out.extend_from_slice(if is_equality { b" == 0" } else { b" >= 0" });
        });
    }
}

fn write_inputs(dims: u32, symbols: u32, out: &mut Vec<u8>) {
    write_list(*b"()", 0..dims, out, |position, out| write_number("d", position, out));
    if symbols > 0 {
        write_list(*b"[]", 0..symbols, out, |position, out| write_number("s", position, out));
    }
}

fn write_list<T>(
    [open, close]: [u8; 2],
    items: impl Iterator<Item = T>,
    out: &mut Vec<u8>,
    write: impl Fn(T, &mut Vec<u8>),
) {
    out.push(open);
    for (index, item) in items.enumerate() {
        if index > 0 {
            out.extend_from_slice(b", ");
        }
        write(item, out);
    }
    out.push(close);
}

fn write_number(prefix: &str, number: impl itoa::Integer, out: &mut Vec<u8>) {
    out.extend_from_slice(prefix.as_bytes());
    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

macro_rules! format_as_written {
    ($($trait:ident for $type:ident),*) => {$(
        impl fmt::$trait for $type<'_> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let mut text = Vec::new();
                self.write(&mut text);
                f.write_str(&String::from_utf8_lossy(&text))
            }
        }
    )*};
}

format_as_written! {
    Debug for AffineExpr, Display for AffineExpr, Display for AffineMap, Display for IntegerSet
}
