// RUN: --spirv-merge-blocks
// DIFFERS: MLIR does not have this pass.

// Version 1.6 forbids a conditional branch with one block as both targets.
spirv.module Logical GLSL450 requires #spirv.vce<v1.6, [Shader, Linkage], []> {
  spirv.func @f(%c: i1) "None" {
    %if = spirv.mlir.selection_header <None>
    spirv.BranchConditional %c, ^then, ^end
  ^then:
    spirv.Branch ^end
  ^end:
    spirv.mlir.merge_block %if
    spirv.Return
  }
}
