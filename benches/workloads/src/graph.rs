//! A machine-learning graph in the generic form, where attributes are most of the text.

use crate::writer::Writer;

const TENSOR: &str = "tensor<1x56x56x64xf32>";

pub fn functions(writer: &mut Writer) {
    writer.fill(|writer, number| {
        let input = writer.argument();
        writer.op(format_args!("func.func @graph{number}({input}: {TENSOR}) -> {TENSOR} {{"));
        writer.repeat(200, |writer| layer(writer, number));
        writer.op(format!("return {} : {TENSOR}", writer.newest()));
        writer.line("}");
    });
}

fn layer(writer: &mut Writer, graph: usize) {
    let (input, other) = (writer.newest(), writer.recent());
    let name = format!(r#"name = "block{graph}/layer{}""#, writer.scope.len());
    let result = match writer.number(0..4) {
        0 => {
            let weights = (0..8).map(|_| weight(writer)).collect::<Vec<_>>().join(", ");
            let bias = writer.define(format_args!(
                r#""net.constant"() {{value = dense<[{weights}]> : tensor<8xf32>}} : () -> tensor<8xf32>"#
            ));
            let (stride, padding) = (writer.number(1..4), writer.pick(&["same", "valid"]));
            writer.define(format_args!(
                r#""net.conv"({input}, {bias}) {{{name}, padding = "{padding}", strides = array<i64: {stride}, {stride}>}} : ({TENSOR}, tensor<8xf32>) -> {TENSOR}"#
            ))
        }
        1 => {
            let (scale, zero) = (weight(writer), writer.number(-128..128));
            writer.define(format_args!(
                r#""net.quantize"({input}) {{{name}, range = {{scale = {scale} : f32, zero = {zero} : i32}}, signed}} : ({TENSOR}) -> {TENSOR}"#
            ))
        }
        2 => {
            let axes = writer.pick(&["[0, 1]", "[1, 2, 3]", "[3]"]);
            writer.define(format_args!(
                r#""net.normalize"({input}) {{axes = {axes}, element = f32, epsilon = 1.0e-05, {name}}} : ({TENSOR}) -> {TENSOR}"#
            ))
        }
        _ => {
            let activation = writer.pick(&["none", "relu", "gelu"]);
            writer.define(format_args!(
                r#""net.add"({input}, {other}) {{activation = "{activation}", in_place = false, {name}}} : ({TENSOR}, {TENSOR}) -> {TENSOR}"#
            ))
        }
    };
    writer.scope.push(result);
}

fn weight(writer: &mut Writer) -> String {
    format!("{:.6}", f64::from(writer.number(-1_000_000..1_000_000)) / 1e6)
}
