//! What the host prints. `vector.print` writes what it does in MLIR's runner.

use std::io;

use super::{Datum, Host, fault};
use crate::dialect::vector::{Print, Punctuation};
use crate::run::boundary::to_array;
use crate::{Error, Op, OpView, Result, Signedness, Type};

pub fn unwritable(error: io::Error) -> Error {
    fault(format_args!("cannot print: {error}"))
}

pub fn print(host: &mut Host<'_>, op: Op) -> Result {
    let (ir, op, mut text) = (host.ir, Print::wrap(op), String::new());
    if let Some(literal) = op.string_literal(ir).and_then(|it| it.as_bytes(ir)) {
        return host.state.output.write_all(literal).map_err(unwritable);
    }
    if let Some(source) = op.source(ir) {
        let (ty, scalar) = (source.ty(ir), source.ty(ir).element_or_self(ir));
        let is_signed = scalar != Type::I1
            && scalar.as_integer(ir).is_some_and(|it| it.1 != Signedness::Unsigned);
        let shape = ty.shape(ir).map_or(&[][..], |it| if it.is_empty() { &[1] } else { it });
        write_lanes(&mut text, host.get(source).lanes(), shape, is_signed);
    }
    text += match op.punctuation(ir) {
        Punctuation::Nothing => "",
        Punctuation::Newline => "\n",
        Punctuation::Comma => ", ",
        Punctuation::Open => "( ",
        Punctuation::Close => " )",
    };
    host.state.output.write_all(text.as_bytes()).map_err(unwritable)
}

fn write_lanes(text: &mut String, lanes: &[Datum], shape: &[i64], is_signed: bool) {
    let Some((&rows, inner)) = shape.split_first() else {
        return match &lanes[0] {
            Datum::Float(number) => text.push_str(&general(number.to_f64())),
            Datum::Int(number) => {
                let mut digits = Vec::new();
                number.write_decimal(is_signed, &mut digits);
                text.extend(digits.into_iter().map(char::from));
            }
            _ => unreachable!("a lane is a number"),
        };
    };
    for (position, row) in lanes.chunks(lanes.len() / rows as usize).enumerate() {
        *text += if position == 0 { "( " } else { ", " };
        write_lanes(text, row, inner, is_signed);
    }
    *text += " )";
}

/// C's `%g`: six significant digits, without zeros at the end.
fn general(number: f64) -> String {
    let scientific = format!("{number:.5e}");
    let Some((digits, exponent)) = scientific.split_once('e') else {
        return scientific.to_lowercase();
    };
    let trimmed = |it: &str| {
        if it.contains('.') { it.trim_end_matches('0').trim_end_matches('.') } else { it }
            .to_owned()
    };
    match exponent.parse::<i32>().unwrap_or(0) {
        exponent @ -4..6 => trimmed(&format!("{number:.*}", (5 - exponent) as usize)),
        exponent => format!("{}e{exponent:+03}", trimmed(digits)),
    }
}

/// Of the functions that a program only declares, the host has those that print a memref.
pub fn call_external(host: &mut Host<'_>, call: Op, function: Op) -> Result {
    let ir = host.ir;
    let name = function.symbol_name(ir).and_then(|it| it.as_text(ir)).unwrap_or_default();
    match call.operands(ir).to_vec()[..] {
        [buffer] if name.starts_with("printMemref") && call.results(ir).is_empty() => {
            let (value, state) = (Datum::Buffer(host.view(buffer)?), &mut *host.state);
            let array = to_array(ir, buffer.ty(ir), &value, &mut state.device)?;
            writeln!(state.output, "{array}").map_err(unwritable)
        }
        _ => Err(fault(format_args!("calls @{name}, which has no body"))),
    }
}
