// ROUNDTRIP
// DIFFERS: MLIR does not have these ops.

spirv.mlir.global @origin = OpConstantNull() : !spirv.struct<(f32, f32)>
spirv.func @marked(%arg0: i1) "None" {
  spirv.Branch ^bb1
^bb1:  // 2 preds: ^bb0, ^bb4
  %0 = spirv.mlir.loop_header <Unroll>
  spirv.BranchConditional %arg0, ^bb2, ^bb5
^bb2:  // pred: ^bb1
  %1 = spirv.mlir.selection_header <None>
  spirv.BranchConditional %arg0, ^bb4, ^bb3
^bb3:  // pred: ^bb2
  spirv.mlir.merge_block %1
  spirv.Branch ^bb4
^bb4:  // 2 preds: ^bb2, ^bb3
  spirv.mlir.continue_block %0
  spirv.Branch ^bb1
^bb5:  // pred: ^bb1
  spirv.mlir.merge_block %0
  spirv.Return
}

// A kernel's merge information is a hint, and need not be structured.
spirv.module Physical64 OpenCL requires #spirv.vce<v1.0, [Kernel, Addresses, Linkage], []> {
  spirv.func @kernel(%arg0: i1) "None" {
    spirv.Branch ^bb1
  ^bb1:  // 3 preds: ^bb0, ^bb1, ^bb2
    %0 = spirv.mlir.loop_header <Unroll>
    spirv.BranchConditional %arg0, ^bb1, ^bb2
  ^bb2:  // pred: ^bb1
    spirv.Branch ^bb1
  }
}
