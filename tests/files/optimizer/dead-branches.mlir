// RUN: --spirv-eliminate-dead-branches
// DIFFERS: MLIR does not have this pass.

spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
  spirv.func @selection(%x: i32, %y: i32) -> i32 "None" {
    %true = spirv.Constant true
    %if = spirv.mlir.selection_header <None>
    spirv.BranchConditional %true, ^then, ^else
  ^then:
    spirv.Branch ^end(%x : i32)
  ^else:
    spirv.Branch ^end(%y : i32)
  ^end(%r: i32):
    spirv.mlir.merge_block %if
    spirv.ReturnValue %r : i32
  }
  // The case breaks from inside a selection, so there must still be a switch.
  spirv.func @nested_break(%c: i1, %p: !spirv.ptr<i1, Function>) "None" {
    %1 = spirv.Constant 1 : i32
    %switch = spirv.mlir.selection_header <None>
    spirv.Switch %1 : i32, [default: ^end, 1: ^case]
  ^case:
    %if = spirv.mlir.selection_header <None>
    spirv.BranchConditional %c, ^then, ^rest
  ^then:
    spirv.Store "Function" %p, %c : i1
    spirv.Branch ^end
  ^rest:
    spirv.mlir.merge_block %if
    spirv.Branch ^end
  ^end:
    spirv.mlir.merge_block %switch
    spirv.Return
  }
  // The selection moves to the choice that is left.
  spirv.func @later_choice(%c: i1, %p: !spirv.ptr<i1, Function>) "None" {
    %true = spirv.Constant true
    %if = spirv.mlir.selection_header <None>
    spirv.BranchConditional %true, ^then, ^end
  ^then:
    spirv.BranchConditional %c, ^rest, ^end
  ^rest:
    spirv.Store "Function" %p, %c : i1
    spirv.Branch ^end
  ^end:
    spirv.mlir.merge_block %if
    spirv.Return
  }
  spirv.func @endless() "None" {
    %true = spirv.Constant true
    spirv.Branch ^header
  ^header:
    %loop = spirv.mlir.loop_header <None>
    spirv.BranchConditional %true, ^next, ^end
  ^next:
    spirv.mlir.continue_block %loop
    spirv.Branch ^header
  ^end:
    spirv.mlir.merge_block %loop
    spirv.Return
  }
}
