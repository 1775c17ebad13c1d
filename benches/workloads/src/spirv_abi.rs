//! Kernels as a lowering leaves them, with something for each SPIR-V pass.

use crate::gpu::TARGET;
use crate::spirv::FLOATS;
use crate::writer::Writer;

/// `{n}` stands for the kernel's number.
const KERNEL: &str = r#"spirv.GlobalVariable @words{n} bind(1, {n}) {aliased} : !words
spirv.GlobalVariable @floats{n} bind(1, {n}) {aliased} : !floats
spirv.GlobalVariable @plain{n} bind(2, {n}) : !spirv.ptr<!spirv.struct<(i32, f32)>, Uniform>
spirv.func @kernel{n}(%x: f32 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0), StorageBuffer>}) "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [64, 1, 1]>} {
%zero = spirv.Constant 0 : i32
%words = spirv.mlir.addressof @words{n} : !words
%word = spirv.AccessChain %words[%zero, %zero] : !words, i32, i32 -> !spirv.ptr<i32, StorageBuffer>
%i = spirv.Load "StorageBuffer" %word : i32
%product = spirv.UMulExtended %i, %i : !spirv.struct<(i32, i32)>
%low = spirv.Constant 0.0 : f32
%high = spirv.Constant {limit}.0 : f32
%above = spirv.FOrdLessThan %low, %x : f32
%floored = spirv.Select %above, %x, %low : i1, f32
%below = spirv.FOrdLessThan %floored, %high : f32
%clamped = spirv.Select %below, %floored, %high : i1, f32
%ones = spirv.Constant dense<1.0> : vector<2xf32>
%half = spirv.CompositeInsert %clamped, %ones[0 : i32] : f32 into vector<2xf32>
%whole = spirv.CompositeInsert %x, %half[1 : i32] : f32 into vector<2xf32>
%floats = spirv.mlir.addressof @floats{n} : !floats
%float = spirv.AccessChain %floats[%zero, %i] : !floats, i32, i32 -> !spirv.ptr<f32, StorageBuffer>
spirv.Store "StorageBuffer" %float, %clamped : f32
spirv.Return"#;

pub fn kernels(writer: &mut Writer) {
    writer.line(FLOATS);
    writer.line(FLOATS.replace("floats", "words").replace("f32", "i32"));
    writer.op(format_args!("spirv.module Logical GLSL450 attributes {{{TARGET}}} {{"));
    writer.fill(|writer, number| {
        let limit = writer.number(1..256).to_string();
        let kernel = KERNEL.replace("{n}", &number.to_string()).replace("{limit}", &limit);
        kernel.lines().for_each(|op| writer.op(op));
        writer.line("}");
    });
    writer.line("}");
}
