//! Enums inside types and attributes: a bare keyword in text, and a number among the parameters.

use tessir_engine::text::{Parser, Printer};
use tessir_engine::{Enum, Param, Result};

/// Reads the keyword of a case. `unknown` words the error for any other keyword.
pub(super) fn case<E: Enum>(p: &mut Parser<'_>, unknown: fn(&str) -> String) -> Result<E> {
    let (at, keyword) = (p.position(), p.keyword()?);
    let value = E::DEF.value_of(keyword).and_then(E::from_bits);
    value.ok_or_else(|| p.error_at(at, unknown(&String::from_utf8_lossy(keyword))))
}

/// Reads a comma and the keyword of a case.
pub(super) fn next_case<E: Enum>(p: &mut Parser<'_>, unknown: fn(&str) -> String) -> Result<E> {
    p.expect(",")?;
    case(p, unknown)
}

pub(super) fn print_case<E: Enum>(p: &mut Printer<'_>, value: E) {
    p.enum_value(E::DEF, value.bits());
}

pub(super) fn print_next_case<E: Enum>(p: &mut Printer<'_>, value: E) {
    p.write(", ");
    print_case(p, value);
}

pub(super) fn enum_param(value: impl Enum) -> Param {
    Param::Int(value.bits().into())
}

pub(super) fn enum_in<E: Enum>(param: Param) -> Option<E> {
    E::from_bits(param.as_int()? as u32)
}
