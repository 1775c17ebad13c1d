// RUN: --spirv-merge-blocks
// DIFFERS: MLIR does not have this pass.

spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
  spirv.func @loop_with_break(%n: i32, %c: i1) -> i32 "None" {
    %1 = spirv.Constant 1 : i32
    spirv.Branch ^header(%1 : i32)
  ^header(%i: i32):
    %loop = spirv.mlir.loop_header <None>
    spirv.Branch ^test
  ^test:
    %more = spirv.ULessThan %i, %n : i32
    spirv.BranchConditional %more, ^body, ^end
  ^body:
    %if = spirv.mlir.selection_header <None>
    spirv.BranchConditional %c, ^break, ^rest
  ^break:
    spirv.Branch ^end
  ^rest:
    spirv.mlir.merge_block %if
    spirv.Branch ^next
  ^next:
    spirv.mlir.continue_block %loop
    %j = spirv.IAdd %i, %1 : i32
    spirv.Branch ^header(%j : i32)
  ^end:
    spirv.mlir.merge_block %loop
    spirv.ReturnValue %i : i32
  }
  spirv.func @loop_that_runs_once(%c: i1, %p: !spirv.ptr<i1, Function>) "None" {
    %false = spirv.Constant false
    spirv.Branch ^header
  ^header:
    %loop = spirv.mlir.loop_header <None>
    spirv.BranchConditional %c, ^body, ^end
  ^body:
    spirv.Store "Function" %p, %c : i1
    spirv.Branch ^next
  ^next:
    spirv.mlir.continue_block %loop
    spirv.BranchConditional %false, ^header, ^end
  ^end:
    spirv.mlir.merge_block %loop
    spirv.Return
  }
  spirv.func @both_arms_return(%c: i1, %x: i32, %y: i32) -> i32 "None" {
    %if = spirv.mlir.selection_header <None>
    spirv.BranchConditional %c, ^then, ^else
  ^then:
    spirv.ReturnValue %x : i32
  ^else:
    spirv.ReturnValue %y : i32
  ^end:
    spirv.mlir.merge_block %if
    spirv.Unreachable
  }
}
