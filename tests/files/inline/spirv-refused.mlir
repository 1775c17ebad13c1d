// RUN: --pass-pipeline='builtin.module(spirv.module(inline{default-pipeline=}))'
// DIFFERS: MLIR inlines all of these.

spirv.module Logical GLSL450 {
  spirv.func @marked() "DontInline" {
    spirv.Return
  }
  spirv.func @two_blocks() "None" {
    spirv.Branch ^next
  ^next:
    spirv.Return
  }
  spirv.func @initializes() "None" {
    %zero = spirv.Constant 0 : i32
    %0 = spirv.Variable init(%zero) : !spirv.ptr<i32, Function>
    spirv.Return
  }
  spirv.func @caller(%c: i1) "None" {
    spirv.FunctionCall @marked() : () -> ()
    spirv.mlir.selection {
      spirv.FunctionCall @two_blocks() : () -> ()
      spirv.BranchConditional %c, ^then, ^merge
    ^then:
      spirv.FunctionCall @initializes() : () -> ()
      spirv.Branch ^merge
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }
}
