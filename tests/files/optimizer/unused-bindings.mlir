// RUN: --remove-unused-bindings
// DIFFERS: MLIR does not have this pass.

spirv.module Logical GLSL450 requires #spirv.vce<v1.4, [Shader], []> {
  spirv.SpecConstant @settable spec_id(0) = 4 : i32
  spirv.mlir.global @length = OpSpecConstantOp(OpIAdd, @settable, 1 : i32) : i32
  spirv.mlir.global @unused = OpSpecConstantOp(OpIAdd, @settable, 2 : i32) : i32
  spirv.GlobalVariable @input {location = 0 : i32} : !spirv.ptr<f32, Input>
  spirv.GlobalVariable @output {location = 0 : i32} : !spirv.ptr<f32, Output>
  spirv.GlobalVariable @bound bind(0, 0) : !spirv.ptr<!spirv.struct<(f32 [0]), Block>, Uniform>
  spirv.GlobalVariable @hidden : !spirv.ptr<f32, Private>
  spirv.func @uncalled() "None" {
    %hidden = spirv.mlir.addressof @hidden : !spirv.ptr<f32, Private>
    spirv.Return
  }
  spirv.func @main() "None" {
    %list = spirv.Variable : !spirv.ptr<!spirv.type<Array(f32, @length)>, Function>
    spirv.Return
  }
  spirv.EntryPoint "Vertex" @main, @input, @output, @bound, @hidden
}
