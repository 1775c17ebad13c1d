// RUN: --inline --split-input-file

spirv.module Logical GLSL450 {
  spirv.func @pick(%c: i1, %a: f32, %b: f32) -> f32 "None" {
    spirv.BranchConditional %c, ^first, ^second
  ^first:
    spirv.ReturnValue %a : f32
  ^second:
    spirv.ReturnValue %b : f32
  }
  spirv.func @discard() "None" {
    spirv.Kill
  }
  spirv.func @early_return(%c: i1) "None" {
    spirv.mlir.selection {
      spirv.BranchConditional %c, ^leave, ^merge
    ^leave:
      spirv.Return
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }
  spirv.func @only_the_first_is_inlined(%c: i1, %a: f32, %b: f32) -> f32 "None" {
    %0 = spirv.FunctionCall @pick(%c, %a, %b) : (i1, f32, f32) -> f32
    spirv.FunctionCall @discard() : () -> ()
    spirv.FunctionCall @early_return(%c) : (i1) -> ()
    spirv.ReturnValue %0 : f32
  }
}

// -----

// DIFFERS: MLIR keeps the initializer, which then counts once for each call of the caller.
spirv.module Logical GLSL450 {
  spirv.func @initialized() -> i32 "None" {
    %0 = spirv.Constant 0 : i32
    %1 = spirv.Variable init(%0) : !spirv.ptr<i32, Function>
    %2 = spirv.Load "Function" %1 : i32
    spirv.ReturnValue %2 : i32
  }
  spirv.func @initializes_each_time() -> i32 "None" {
    %0 = spirv.FunctionCall @initialized() : () -> i32
    spirv.ReturnValue %0 : i32
  }
}
