// RUN: --loop-unroll=growth=0
// DIFFERS: MLIR does not have this pass.

spirv.module Logical GLSL450 {
  // The counter is used after the loop.
  spirv.func @doubles(%c: i1, %out: !spirv.ptr<i32, Private>) -> i32 "None" {
    %one = spirv.Constant 1 : i32
    %bound = spirv.Constant 4 : i32
    spirv.Branch ^header(%one : i32)
  ^header(%i: i32):
    %loop = spirv.mlir.loop_header <None>
    %more = spirv.SLessThan %i, %bound : i32
    spirv.BranchConditional %more, ^body, ^end
  ^body:
    spirv.Store "Private" %out, %i : i32
    spirv.Branch ^latch
  ^latch:
    spirv.mlir.continue_block %loop
    %next = spirv.IAdd %i, %i : i32
    spirv.Branch ^header(%next : i32)
  ^end:
    spirv.mlir.merge_block %loop
    spirv.ReturnValue %i : i32
  }

  // With a break, the counter comes from whichever trip is the last.
  spirv.func @breaks(%c: i1, %out: !spirv.ptr<i32, Private>) -> i32 "None" {
    %one = spirv.Constant 1 : i32
    %bound = spirv.Constant 2 : i32
    spirv.Branch ^header(%one : i32)
  ^header(%i: i32):
    %loop = spirv.mlir.loop_header <Unroll>
    %more = spirv.SLessThan %i, %bound : i32
    spirv.BranchConditional %more, ^body, ^end
  ^body:
    spirv.BranchConditional %c, ^end, ^rest
  ^rest:
    spirv.Store "Private" %out, %i : i32
    spirv.Branch ^latch
  ^latch:
    spirv.mlir.continue_block %loop
    %next = spirv.IAdd %i, %i : i32
    spirv.Branch ^header(%next : i32)
  ^end:
    spirv.mlir.merge_block %loop
    spirv.ReturnValue %i : i32
  }

  // A continue becomes a break from a loop around its trip.
  spirv.func @continues(%c: i1, %out: !spirv.ptr<i32, Private>) -> i32 "None" {
    %one = spirv.Constant 1 : i32
    %bound = spirv.Constant 2 : i32
    spirv.Branch ^header(%one : i32)
  ^header(%i: i32):
    %loop = spirv.mlir.loop_header <Unroll>
    %more = spirv.SLessThan %i, %bound : i32
    spirv.BranchConditional %more, ^body, ^end
  ^body:
    spirv.BranchConditional %c, ^latch, ^rest
  ^rest:
    spirv.Store "Private" %out, %i : i32
    spirv.Branch ^latch
  ^latch:
    spirv.mlir.continue_block %loop
    %next = spirv.IAdd %i, %i : i32
    spirv.Branch ^header(%next : i32)
  ^end:
    spirv.mlir.merge_block %loop
    spirv.ReturnValue %i : i32
  }

  // This asks to stay.
  spirv.func @refuses(%c: i1, %out: !spirv.ptr<i32, Private>) -> i32 "None" {
    %one = spirv.Constant 1 : i32
    %bound = spirv.Constant 4 : i32
    spirv.Branch ^header(%one : i32)
  ^header(%i: i32):
    %loop = spirv.mlir.loop_header <DontUnroll>
    %more = spirv.SLessThan %i, %bound : i32
    spirv.BranchConditional %more, ^body, ^end
  ^body:
    spirv.Store "Private" %out, %i : i32
    spirv.Branch ^latch
  ^latch:
    spirv.mlir.continue_block %loop
    %next = spirv.IAdd %i, %i : i32
    spirv.Branch ^header(%next : i32)
  ^end:
    spirv.mlir.merge_block %loop
    spirv.ReturnValue %i : i32
  }

  // Thirty trips would be more code.
  spirv.func @grows(%c: i1, %out: !spirv.ptr<i32, Private>) -> i32 "None" {
    %one = spirv.Constant 1 : i32
    %bound = spirv.Constant 1073741824 : i32
    spirv.Branch ^header(%one : i32)
  ^header(%i: i32):
    %loop = spirv.mlir.loop_header <None>
    %more = spirv.SLessThan %i, %bound : i32
    spirv.BranchConditional %more, ^body, ^end
  ^body:
    spirv.Store "Private" %out, %i : i32
    spirv.Branch ^latch
  ^latch:
    spirv.mlir.continue_block %loop
    %next = spirv.IAdd %i, %i : i32
    spirv.Branch ^header(%next : i32)
  ^end:
    spirv.mlir.merge_block %loop
    spirv.ReturnValue %i : i32
  }

  // The counter wraps round to zero, and the loop never ends.
  spirv.func @wraps(%c: i1, %out: !spirv.ptr<i32, Private>) -> i32 "None" {
    %one = spirv.Constant 1 : i32
    %bound = spirv.Constant 2147483647 : i32
    spirv.Branch ^header(%one : i32)
  ^header(%i: i32):
    %loop = spirv.mlir.loop_header <Unroll>
    %more = spirv.SLessThan %i, %bound : i32
    spirv.BranchConditional %more, ^body, ^end
  ^body:
    spirv.Store "Private" %out, %i : i32
    spirv.Branch ^latch
  ^latch:
    spirv.mlir.continue_block %loop
    %next = spirv.IAdd %i, %i : i32
    spirv.Branch ^header(%next : i32)
  ^end:
    spirv.mlir.merge_block %loop
    spirv.ReturnValue %i : i32
  }

  // A loop of one block, which tests last, and whose merge block is the header of the next.
  spirv.func @in_a_row(%out: !spirv.ptr<i32, Private>) "None" {
    %one = spirv.Constant 1 : i32
    %three = spirv.Constant 3 : i32
    spirv.Branch ^first(%one : i32)
  ^first(%i: i32):
    %a = spirv.mlir.loop_header <Unroll>
    spirv.mlir.continue_block %a
    %next = spirv.IAdd %i, %one : i32
    %more = spirv.SLessThan %next, %three : i32
    spirv.BranchConditional %more, ^first(%next : i32), ^second(%one : i32)
  ^second(%j: i32):
    spirv.mlir.merge_block %a
    %b = spirv.mlir.loop_header <Unroll>
    spirv.mlir.continue_block %b
    spirv.Store "Private" %out, %next : i32
    %done = spirv.IEqual %j, %three : i32
    spirv.BranchConditional %done, ^end, ^second(%three : i32)
  ^end:
    spirv.mlir.merge_block %b
    spirv.Return
  }
}
