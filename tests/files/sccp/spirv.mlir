// RUN: --sccp
// DIFFERS: MLIR does not know which way SPIR-V's branches go.

spirv.module Logical GLSL450 {
  // The value could only change in the case that it rules out.
  spirv.func @stays_one(%c: i1, %x: i32) -> i32 "None" {
    %one = spirv.Constant 1 : i32
    spirv.Branch ^header(%one : i32)
  ^header(%i: i32):
    %loop = spirv.mlir.loop_header <None>
    spirv.BranchConditional %c, ^body, ^end
  ^body:
    %switch = spirv.mlir.selection_header <None>
    spirv.Switch %i : i32, [default: ^change, 1: ^join(%i : i32)]
  ^change:
    spirv.Branch ^join(%x : i32)
  ^join(%next: i32):
    spirv.mlir.merge_block %switch
    spirv.Branch ^latch
  ^latch:
    spirv.mlir.continue_block %loop
    spirv.Branch ^header(%next : i32)
  ^end:
    spirv.mlir.merge_block %loop
    spirv.ReturnValue %i : i32
  }
}
