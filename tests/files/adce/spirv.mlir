// RUN: --adce
// DIFFERS: MLIR does not have this pass.

spirv.module Logical GLSL450 {
  // The loop goes with its markers, and with the selection and the break in it.
  spirv.func @dead_loop(%c: i1, %x: i32) "None" {
    spirv.Branch ^header(%x : i32)
  ^header(%i: i32):
    %loop = spirv.mlir.loop_header <None>
    spirv.Branch ^body
  ^body:
    %if = spirv.mlir.selection_header <None>
    spirv.BranchConditional %c, ^break, ^rest
  ^break:
    spirv.Branch ^end
  ^rest:
    spirv.mlir.merge_block %if
    spirv.Branch ^latch
  ^latch:
    spirv.mlir.continue_block %loop
    %next = spirv.IAdd %i, %x : i32
    spirv.Branch ^header(%next : i32)
  ^end:
    spirv.mlir.merge_block %loop
    spirv.Return
  }

  // In a loop that stores, a selection that continues stays, and an empty one goes.
  spirv.func @live_loop(%c: i1, %d: i1, %x: i32, %out: !spirv.ptr<i32, Private>) "None" {
    spirv.Branch ^header
  ^header:
    %loop = spirv.mlir.loop_header <None>
    spirv.BranchConditional %c, ^body, ^end
  ^body:
    %skip = spirv.mlir.selection_header <None>
    spirv.BranchConditional %d, ^continue, ^rest
  ^continue:
    spirv.Branch ^latch
  ^rest:
    spirv.mlir.merge_block %skip
    %empty = spirv.mlir.selection_header <None>
    spirv.BranchConditional %d, ^then, ^store(%x : i32)
  ^then:
    %square = spirv.IMul %x, %x : i32
    spirv.Branch ^store(%square : i32)
  ^store(%unused: i32):
    spirv.mlir.merge_block %empty
    spirv.Store "Private" %out, %x : i32
    spirv.Branch ^latch
  ^latch:
    spirv.mlir.continue_block %loop
    spirv.Branch ^header
  ^end:
    spirv.mlir.merge_block %loop
    spirv.Return
  }

  spirv.func @discards(%c: i1) "None" {
    %if = spirv.mlir.selection_header <None>
    spirv.BranchConditional %c, ^kill, ^end
  ^kill:
    spirv.Kill
  ^end:
    spirv.mlir.merge_block %if
    spirv.Return
  }
}
