// RUN: --pass-pipeline='builtin.module(spirv.module(inline{default-pipeline=}))'

spirv.module Logical GLSL450 {
  spirv.func @pick(%c: i1, %a: i32, %b: i32) -> i32 "None" attributes {sym_visibility = "private"} {
    spirv.BranchConditional %c, ^first, ^second
  ^first:
    spirv.ReturnValue %a : i32
  ^second:
    spirv.ReturnValue %b : i32
  }
  spirv.func @returns_early(%c: i1) "None" {
    spirv.mlir.selection {
      spirv.BranchConditional %c, ^then, ^merge
    ^then:
      spirv.Return
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }
  spirv.func @kills() "None" {
    spirv.Kill
  }
  spirv.func @caller(%c: i1, %a: i32, %b: i32) -> i32 "None" {
    spirv.FunctionCall @returns_early(%c) : (i1) -> ()
    spirv.FunctionCall @kills() : () -> ()
    %0 = spirv.FunctionCall @pick(%c, %a, %b) : (i1, i32, i32) -> i32
    spirv.ReturnValue %0 : i32
  }
}
