//! Modules that look like a front end's output: mostly integer arithmetic, with constants, repeats,
//! dead code, branches and loops.

use crate::writer::{Value, Writer};

const MAX_DEPTH: u32 = 2;

pub fn functions(writer: &mut Writer) {
    writer.fill(|writer, number| function(writer, number, 200, statement));
}

pub fn one_function(writer: &mut Writer) {
    function(writer, 0, usize::MAX, statement);
}

pub fn tiny_functions(writer: &mut Writer) {
    writer.fill(|writer, number| function(writer, number, 3, |writer, _| expression(writer)));
}

fn function(writer: &mut Writer, number: usize, ops: usize, write: fn(&mut Writer, u32)) {
    let (a, b) = (writer.argument(), writer.argument());
    writer.op(format_args!("func.func @f{number}({a}: i32, {b}: i32) -> i32 {{"));
    writer.repeat(ops, |writer| write(writer, 0));
    writer.op(format!("return {} : i32", writer.newest()));
    writer.line("}");
}

/// Writes a few ops without regions, and brings their result into scope.
pub fn expression(writer: &mut Writer) {
    let (newest, recent) = (writer.newest(), writer.recent());
    let kind = writer.pick(&["addi", "subi", "muli", "xori", "ori", "maxsi"]);
    let binary = |writer: &mut Writer, kind: &str, left: Value, right: Value| {
        writer.define(format_args!("arith.{kind} {left}, {right} : i32"))
    };
    let value = match writer.number(0..100) {
        // These could cancel to a constant, and leave all the code before them dead.
        0..42 if matches!(kind, "subi" | "xori") => binary(writer, "addi", newest, recent),
        0..42 => binary(writer, kind, newest, recent),
        42..80 => {
            let constant = constant(writer);
            binary(writer, kind, newest, constant)
        }
        80..87 => {
            let [first, again] = [(); 2].map(|()| binary(writer, "muli", newest, recent));
            binary(writer, "addi", first, again)
        }
        87..94 => {
            let condition = compare(writer);
            writer.define(format_args!("arith.select {condition}, {recent}, {newest} : i32"))
        }
        _ => {
            let _unused = binary(writer, "muli", recent, recent);
            return;
        }
    };
    writer.scope.push(value);
}

/// Writes a comparison of a recent value with a constant.
pub fn compare(writer: &mut Writer) -> Value {
    let (predicate, left) = (writer.pick(&["slt", "sgt", "ne", "ult"]), writer.recent());
    let right = constant(writer);
    writer.define(format_args!("arith.cmpi {predicate}, {left}, {right} : i32"))
}

fn constant(writer: &mut Writer) -> Value {
    let range = if writer.number(0..2) == 0 { 1..5 } else { 5..1000 };
    let value = writer.number(range);
    writer.define(format_args!("arith.constant {value} : i32"))
}

fn statement(writer: &mut Writer, depth: u32) {
    let result = match writer.number(0..100) {
        0..3 if depth < MAX_DEPTH => {
            let condition = compare(writer);
            let result = writer.define(format_args!("scf.if {condition} -> i32 {{"));
            region(writer, depth, None, "} else {");
            region(writer, depth, None, "}");
            result
        }
        3..6 if depth < MAX_DEPTH => {
            let (from, to, initial) = (writer.scope[0], writer.scope[1], writer.newest());
            let step = writer.define("arith.constant 1 : i32");
            let (index, carried) = (writer.fresh(), writer.fresh());
            let result = writer.define(format_args!(
                "scf.for {index} = {from} to {to} step {step} \
                 iter_args({carried} = {initial}) -> i32 : i32 {{"
            ));
            region(writer, depth, Some(carried), "}");
            result
        }
        _ => return expression(writer),
    };
    writer.scope.push(result);
}

fn region(writer: &mut Writer, depth: u32, argument: Option<Value>, ending: &str) {
    let outer = writer.scope.len();
    writer.scope.extend(argument);
    (0..writer.number(1..6)).for_each(|_| statement(writer, depth + 1));
    writer.op(format!("scf.yield {} : i32", writer.newest()));
    writer.line(ending);
    writer.scope.truncate(outer);
}
