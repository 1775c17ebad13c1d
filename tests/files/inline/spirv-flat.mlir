// RUN: --pass-pipeline='builtin.module(spirv.module(inline{default-pipeline=}))' --split-input-file

// A return breaks from a switch around the copy. One in a loop first breaks from that, to a block
// that is passed the values which are used after the loop. A pointer is computed again instead.
// DIFFERS: MLIR does not have the markers.
spirv.module Logical GLSL450 {
  spirv.func @find(%table: !spirv.ptr<!spirv.array<4 x i32>, Function>, %x: i32) -> i32 "None" attributes {sym_visibility = "private"} {
    spirv.Branch ^header(%x : i32)
  ^header(%i: i32):
    %loop = spirv.mlir.loop_header <None>
    spirv.Branch ^body
  ^body:
    %found = spirv.IEqual %i, %x : i32
    %if = spirv.mlir.selection_header <None>
    spirv.BranchConditional %found, ^leave, ^next
  ^leave:
    spirv.ReturnValue %i : i32
  ^next:
    spirv.mlir.merge_block %if
    %j = spirv.IAdd %i, %x : i32
    %place = spirv.AccessChain %table[%j] : !spirv.ptr<!spirv.array<4 x i32>, Function>, i32 -> !spirv.ptr<i32, Function>
    spirv.Branch ^latch
  ^latch:
    spirv.mlir.continue_block %loop
    spirv.BranchConditional %found, ^header(%j : i32), ^end
  ^end:
    spirv.mlir.merge_block %loop
    %0 = spirv.Load "Function" %place : i32
    spirv.ReturnValue %0 : i32
  }
  spirv.func @caller(%table: !spirv.ptr<!spirv.array<4 x i32>, Function>, %x: i32) -> i32 "None" {
    %0 = spirv.FunctionCall @find(%table, %x) : (!spirv.ptr<!spirv.array<4 x i32>, Function>, i32) -> i32
    spirv.ReturnValue %0 : i32
  }
}

// -----

// A loop of one block gets a header and a continue target of their own. Nothing in the copy is
// unreachable, which a continue construct could not hold.
// DIFFERS: MLIR does not have the markers.
spirv.module Logical GLSL450 {
  spirv.func @assume(%c: i1) "None" attributes {sym_visibility = "private"} {
    %if = spirv.mlir.selection_header <None>
    spirv.BranchConditional %c, ^end, ^never
  ^never:
    spirv.Unreachable
  ^end:
    spirv.mlir.merge_block %if
    spirv.Return
  }
  spirv.func @caller(%c: i1) "None" {
    spirv.Branch ^header
  ^header:
    %loop = spirv.mlir.loop_header <None>
    spirv.mlir.continue_block %loop
    spirv.FunctionCall @assume(%c) : (i1) -> ()
    spirv.BranchConditional %c, ^header, ^end
  ^end:
    spirv.mlir.merge_block %loop
    spirv.Return
  }
}

// -----

// In a region, a body of several blocks becomes one op.
// DIFFERS: MLIR splits the block.
spirv.module Physical64 OpenCL {
  spirv.func @pick(%c: i1, %a: i32, %b: i32) -> i32 "None" attributes {sym_visibility = "private"} {
    spirv.BranchConditional %c, ^first, ^second
  ^first:
    spirv.ReturnValue %a : i32
  ^second:
    spirv.ReturnValue %b : i32
  }
  spirv.func @caller(%c: i1, %a: i32, %b: i32) -> i32 "None" {
    %0 = spirv.mlir.selection -> i32 {
      spirv.BranchConditional %c, ^then, ^end(%a : i32)
    ^then:
      %1 = spirv.FunctionCall @pick(%c, %a, %b) : (i1, i32, i32) -> i32
      spirv.Branch ^end(%1 : i32)
    ^end(%2: i32):
      spirv.mlir.merge %2 : i32
    }
    spirv.ReturnValue %0 : i32
  }
}
