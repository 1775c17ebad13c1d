// RUN: --spirv-inline --split-input-file
// DIFFERS: MLIR does not have this pass.

spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {
  spirv.func @drop() "None" {
    spirv.Kill
  }
  spirv.func @count() -> i1 "None" {
    %true = spirv.Constant true
    %p = spirv.Variable init(%true) : !spirv.ptr<i1, Function>
    %c = spirv.Load "Function" %p : i1
    spirv.ReturnValue %c : i1
  }
  // The initializer becomes a store, and the call in the continue construct stays.
  spirv.func @main() "None" {
    spirv.Branch ^header
  ^header:
    %loop = spirv.mlir.loop_header <None>
    %c = spirv.FunctionCall @count() : () -> i1
    spirv.BranchConditional %c, ^next, ^end
  ^next:
    spirv.mlir.continue_block %loop
    spirv.FunctionCall @drop() : () -> ()
    spirv.Branch ^header
  ^end:
    spirv.mlir.merge_block %loop
    spirv.FunctionCall @drop() : () -> ()
    spirv.Return
  }
  spirv.EntryPoint "Fragment" @main
}

// -----
// DIFFERS: MLIR does not have this pass.

spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {
  // It stays, but takes a value and returns one.
  spirv.func @double(%p: !spirv.ptr<i32, Function>) "DontInline" {
    %x = spirv.Load "Function" %p : i32
    %y = spirv.IAdd %x, %x : i32
    spirv.Store "Function" %p, %y : i32
    spirv.Return
  }
  // Both may be one variable.
  spirv.func @aliased(%p: !spirv.ptr<i32, Function>, %q: !spirv.ptr<i32, Function>) -> i32 "DontInline" {
    %1 = spirv.Constant 1 : i32
    spirv.Store "Function" %p, %1 : i32
    %x = spirv.Load "Function" %q : i32
    spirv.ReturnValue %x : i32
  }
  spirv.func @main() "None" {
    %p = spirv.Variable : !spirv.ptr<i32, Function>
    %x = spirv.FunctionCall @aliased(%p, %p) : (!spirv.ptr<i32, Function>, !spirv.ptr<i32, Function>) -> i32
    spirv.FunctionCall @double(%p) : (!spirv.ptr<i32, Function>) -> ()
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
}
