//! A library of SPIR-V functions over one buffer, which is a valid binary.

use crate::writer::{Value, Writer};

pub const FLOATS: &str = "!floats = !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32, stride=4> [0]), Block>, StorageBuffer>";

pub fn library(writer: &mut Writer) {
    writer.line(FLOATS);
    writer.op("spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage], []> {");
    writer.op("spirv.GlobalVariable @data bind(0, 0) : !floats");
    writer.fill(|writer, number| {
        let x = writer.argument();
        let linkage = format!(r#"linkage_name = "f{number}", linkage_type = <Export>"#);
        writer.op(format_args!(
            r#"spirv.func @f{number}(%i: i32, {x}: f32) -> f32 "None" attributes {{linkage_attributes = #spirv.linkage_attributes<{linkage}>}} {{"#
        ));
        writer.op("%zero = spirv.Constant 0 : i32");
        writer.op("%data = spirv.mlir.addressof @data : !floats");
        writer.repeat(200, statement);
        writer.op(format!("spirv.ReturnValue {} : f32", writer.newest()));
        writer.line("}");
    });
    writer.line("}");
}

fn statement(writer: &mut Writer) {
    let (newest, recent) = (writer.newest(), writer.recent());
    let kind = writer.pick(&["FAdd", "FMul"]);
    let binary = |writer: &mut Writer, left: Value, right: Value| {
        writer.define(format_args!("spirv.{kind} {left}, {right} : f32"))
    };
    let value = match writer.number(0..100) {
        0..35 => binary(writer, newest, recent),
        35..50 => {
            let (value, fraction) = (writer.number(0..64), writer.pick(&[25, 5, 75]));
            let constant = writer.define(format_args!("spirv.Constant {value}.{fraction} : f32"));
            binary(writer, newest, constant)
        }
        50..62 => {
            let pointer = element(writer);
            let loaded =
                writer.define(format_args!(r#"spirv.Load "StorageBuffer" {pointer} : f32"#));
            binary(writer, newest, loaded)
        }
        62..74 => {
            let function = writer.pick(&["Sqrt", "Sin", "Exp", "Floor"]);
            writer.define(format_args!("spirv.GL.{function} {newest} : f32"))
        }
        74..82 => {
            let [first, again] = [(); 2].map(|()| binary(writer, newest, recent));
            binary(writer, first, again)
        }
        82..90 => {
            let condition = compare(writer);
            let root = writer.define(format_args!("spirv.GL.Cos {newest} : f32"));
            writer.define(format_args!("spirv.Select {condition}, {root}, {newest} : i1, f32"))
        }
        90..95 => {
            let _unused = writer.define(format_args!("spirv.FNegate {recent} : f32"));
            return;
        }
        _ => return guarded_store(writer),
    };
    writer.scope.push(value);
}

fn compare(writer: &mut Writer) -> Value {
    let (left, right) = (writer.newest(), writer.scope[0]);
    writer.define(format_args!("spirv.FOrdLessThan {left}, {right} : f32"))
}

/// Writes a pointer to an element near `%i`.
fn element(writer: &mut Writer) -> Value {
    let offset = writer.number(0..256);
    let offset = writer.define(format_args!("spirv.Constant {offset} : i32"));
    let index = writer.define(format_args!("spirv.IAdd %i, {offset} : i32"));
    writer.define(format_args!(
        "spirv.AccessChain %data[%zero, {index}] : !floats, i32, i32 -> !spirv.ptr<f32, StorageBuffer>"
    ))
}

fn guarded_store(writer: &mut Writer) {
    let (condition, pointer) = (compare(writer), element(writer));
    writer.op("spirv.mlir.selection {");
    writer.op(format_args!("spirv.BranchConditional {condition}, ^then, ^merge"));
    writer.line("^then:");
    writer.op(format!(r#"spirv.Store "StorageBuffer" {pointer}, {} : f32"#, writer.newest()));
    writer.op("spirv.Branch ^merge");
    writer.line("^merge:");
    writer.op("spirv.mlir.merge");
    writer.line("}");
}
