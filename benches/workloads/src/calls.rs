//! Work for the passes that follow calls and symbols: private functions, some called with constants
//! and some never, behind casts that cancel.

use crate::arith::expression;
use crate::writer::Writer;

pub fn functions(writer: &mut Writer) {
    writer.fill(|writer, number| {
        for name in ["unused", "callee"] {
            writer.scope.clear();
            let (by, a) = (writer.fresh(), writer.argument());
            writer.op(format_args!(
                "func.func private @{name}{number}({a}: i32, {by}: i32) -> i32 {{"
            ));
            let square = writer.define(format_args!("arith.muli {by}, {by} : i32"));
            let scaled = writer.define(format_args!("arith.muli {a}, {square} : i32"));
            writer.scope.push(scaled);
            writer.repeat(20, expression);
            writer.op(format!("return {} : i32", writer.newest()));
            writer.line("}");
        }

        let (call, factor) = (format!("call @callee{number}"), writer.number(2..1000));
        writer.op(format_args!("func.func @entry{number}(%a: i32) -> i32 {{"));
        writer.op(format_args!("%by = arith.constant {factor} : i32"));
        writer.op(format_args!("%once = {call}(%a, %by) : (i32, i32) -> i32"));
        writer.op("%wide = builtin.unrealized_conversion_cast %once : i32 to index");
        writer.op("%back = builtin.unrealized_conversion_cast %wide : index to i32");
        writer.op(format_args!("%twice = {call}(%back, %by) : (i32, i32) -> i32"));
        writer.op("return %twice : i32");
        writer.line("}");
    });
}
