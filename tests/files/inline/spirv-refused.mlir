// RUN: --pass-pipeline='builtin.module(spirv.module(inline{default-pipeline=}))'
// DIFFERS: MLIR inlines a function that says not to, and drops the decoration of a call.

spirv.module Logical GLSL450 {
  spirv.func @marked() "DontInline" {
    spirv.Return
  }
  spirv.func @same(%x: i32) -> i32 "None" {
    spirv.ReturnValue %x : i32
  }
  spirv.func @caller(%x: i32) -> i32 "None" {
    spirv.FunctionCall @marked() : () -> ()
    %0 = spirv.FunctionCall @same(%x) {non_uniform} : (i32) -> i32
    spirv.ReturnValue %0 : i32
  }
}
