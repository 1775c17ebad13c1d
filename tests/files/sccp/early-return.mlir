// RUN: --sccp
// DIFFERS: MLIR overlooks the return in the selection, and takes the result for 2.

spirv.module Logical GLSL450 {
  spirv.func @one_or_two(%c: i1) -> i32 "None" {
    %one = spirv.Constant 1 : i32
    %two = spirv.Constant 2 : i32
    spirv.mlir.selection {
      spirv.BranchConditional %c, ^then, ^merge
    ^then:
      spirv.ReturnValue %one : i32
    ^merge:
      spirv.mlir.merge
    }
    spirv.ReturnValue %two : i32
  }
  spirv.func @caller(%c: i1) -> i32 "None" {
    %0 = spirv.FunctionCall @one_or_two(%c) : (i1) -> i32
    spirv.ReturnValue %0 : i32
  }
}
