// RUN: --loop-invariant-code-motion
// DIFFERS: MLIR moves nothing out of SPIR-V's loops, and does not have the markers.

spirv.module Logical GLSL450 {
  spirv.GlobalVariable @push : !spirv.ptr<!spirv.struct<(i32 [0])>, PushConstant>

  // A load of a push constant leaves both loops. A division, which may be by zero, and a load of
  // what is written stay.
  spirv.func @flat(%c: i1, %x: i32, %cell: !spirv.ptr<i32, Function>) "None" {
    %if = spirv.mlir.selection_header <None>
    spirv.BranchConditional %c, ^outer(%x : i32), ^end
  ^outer(%i: i32):
    %rows = spirv.mlir.loop_header <None>
    spirv.Branch ^inner
  ^inner:
    %columns = spirv.mlir.loop_header <None>
    spirv.mlir.continue_block %columns
    %push = spirv.mlir.addressof @push : !spirv.ptr<!spirv.struct<(i32 [0])>, PushConstant>
    %zero = spirv.Constant 0 : i32
    %member = spirv.AccessChain %push[%zero] : !spirv.ptr<!spirv.struct<(i32 [0])>, PushConstant>, i32 -> !spirv.ptr<i32, PushConstant>
    %width = spirv.Load "PushConstant" %member : i32
    %row = spirv.IMul %i, %width : i32
    %share = spirv.UDiv %row, %x : i32
    %old = spirv.Load "Function" %cell : i32
    %new = spirv.IAdd %old, %share : i32
    spirv.Store "Function" %cell, %new : i32
    spirv.BranchConditional %c, ^inner, ^rest
  ^rest:
    spirv.mlir.merge_block %columns
    spirv.Branch ^latch
  ^latch:
    spirv.mlir.continue_block %rows
    spirv.BranchConditional %c, ^outer(%new : i32), ^done
  ^done:
    spirv.mlir.merge_block %rows
    spirv.Branch ^end
  ^end:
    spirv.mlir.merge_block %if
    spirv.Return
  }

  spirv.func @region(%c: i1, %x: i32, %cell: !spirv.ptr<i32, Function>) "None" {
    spirv.mlir.loop {
      spirv.Branch ^header
    ^header:
      spirv.BranchConditional %c, ^latch, ^end
    ^latch:
      %square = spirv.IMul %x, %x : i32
      spirv.Store "Function" %cell, %square : i32
      spirv.Branch ^header
    ^end:
      spirv.mlir.merge
    }
    spirv.Return
  }
}
