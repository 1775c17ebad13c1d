// RUN: --spirv-specialize='set=0=7,scale=-0.5,flag:true freeze=0,scale'
// DIFFERS: MLIR does not have this pass.

spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
  spirv.SpecConstant @count spec_id(0) = 4 : i32
  spirv.SpecConstant @scale spec_id(1) = 1.0 : f32
  spirv.SpecConstant @flag spec_id(2) = false
  spirv.mlir.global @length = OpSpecConstantOp(OpIAdd, @count, 1 : i32) : i32
  spirv.func @f() -> f32 "None" {
    %list = spirv.Variable : !spirv.ptr<!spirv.type<Array(f32, @length)>, Function>
    %count = spirv.mlir.referenceof @count : i32
    %square = spirv.SpecConstantOperation wraps "spirv.IMul"(%count, %count) : (i32, i32) -> i32
    %number = spirv.ConvertUToF %square : i32 to f32
    %scale = spirv.mlir.referenceof @scale : f32
    %flag = spirv.mlir.referenceof @flag : i1
    %r = spirv.Select %flag, %number, %scale : i1, f32
    spirv.ReturnValue %r : f32
  }
}
