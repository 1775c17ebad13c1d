//! Unstructured control flow: chains of diamonds and loops, with block arguments.

use crate::arith::{compare, expression};
use crate::writer::Writer;

pub fn functions(writer: &mut Writer) {
    writer.fill(|writer, number| {
        let (a, b) = (writer.argument(), writer.argument());
        writer.op(format_args!("func.func @f{number}({a}: i32, {b}: i32) -> i32 {{"));
        let mut label = 0;
        writer.repeat(3500, |writer| {
            label += 1;
            let write = if writer.number(0..4) == 0 { repetition } else { diamond };
            write(writer, label);
        });
        writer.op(format!("return {} : i32", writer.newest()));
        writer.line("}");
    });
}

fn diamond(writer: &mut Writer, label: usize) {
    let condition = compare(writer);
    writer.op(format_args!("cf.cond_br {condition}, ^then{label}, ^else{label}"));
    for arm in ["then", "else"] {
        let outer = writer.scope.len();
        writer.line(format_args!("^{arm}{label}:"));
        expression(writer);
        writer.op(format!("cf.br ^join{label}({} : i32)", writer.newest()));
        writer.scope.truncate(outer);
    }
    let joined = writer.argument();
    writer.line(format_args!("^join{label}({joined}: i32):"));
}

fn repetition(writer: &mut Writer, label: usize) {
    writer.op(format!("cf.br ^loop{label}({} : i32)", writer.newest()));
    let carried = writer.argument();
    writer.line(format_args!("^loop{label}({carried}: i32):"));
    expression(writer);
    let (condition, next) = (compare(writer), writer.newest());
    writer.op(format_args!("cf.cond_br {condition}, ^loop{label}({next} : i32), ^exit{label}"));
    writer.line(format_args!("^exit{label}:"));
}
