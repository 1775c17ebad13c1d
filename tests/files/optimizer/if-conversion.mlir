// RUN: --spirv-if-conversion
// DIFFERS: MLIR does not have this pass.

spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
  spirv.func @scalar(%c: i1, %x: i32, %y: i32) -> i32 "None" {
    %if = spirv.mlir.selection_header <None>
    spirv.BranchConditional %c, ^then, ^end(%x : i32)
  ^then:
    %z = spirv.IAdd %x, %y : i32
    spirv.Branch ^end(%z : i32)
  ^end(%r: i32):
    spirv.mlir.merge_block %if
    spirv.ReturnValue %r : i32
  }
  spirv.func @vector_before_1_4(%c: i1, %x: vector<2xf32>, %y: vector<2xf32>) -> vector<2xf32> "None" {
    %if = spirv.mlir.selection_header <None>
    spirv.BranchConditional %c, ^then, ^end(%x : vector<2xf32>)
  ^then:
    %z = spirv.FAdd %x, %y : vector<2xf32>
    spirv.Branch ^end(%z : vector<2xf32>)
  ^end(%r: vector<2xf32>):
    spirv.mlir.merge_block %if
    spirv.ReturnValue %r : vector<2xf32>
  }
  spirv.func @hinted(%c: i1, %x: i32, %y: i32) -> i32 "None" {
    %if = spirv.mlir.selection_header <DontFlatten>
    spirv.BranchConditional %c, ^then, ^end(%x : i32)
  ^then:
    %z = spirv.IAdd %x, %y : i32
    spirv.Branch ^end(%z : i32)
  ^end(%r: i32):
    spirv.mlir.merge_block %if
    spirv.ReturnValue %r : i32
  }
  spirv.func @may_divide_by_zero(%c: i1, %x: i32, %y: i32) -> i32 "None" {
    %if = spirv.mlir.selection_header <None>
    spirv.BranchConditional %c, ^then, ^end(%x : i32)
  ^then:
    %z = spirv.UDiv %x, %y : i32
    spirv.Branch ^end(%z : i32)
  ^end(%r: i32):
    spirv.mlir.merge_block %if
    spirv.ReturnValue %r : i32
  }
  spirv.func @convergent(%c: i1, %x: f32, %y: f32) -> f32 "None" {
    %if = spirv.mlir.selection_header <None>
    spirv.BranchConditional %c, ^then, ^end(%x : f32)
  ^then:
    %z = spirv.OpDPdx(%y) : (f32) -> f32
    spirv.Branch ^end(%z : f32)
  ^end(%r: f32):
    spirv.mlir.merge_block %if
    spirv.ReturnValue %r : f32
  }
}
