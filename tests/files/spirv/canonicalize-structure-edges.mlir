// RUN: --canonicalize
// DIFFERS: MLIR gives wrong values or invalid IR.

// The second insert overwrites part of what the first put there.
spirv.func @overlapping_inserts(%array: !spirv.array<2 x vector<2xf32>>, %v: vector<2xf32>, %x: f32) -> vector<2xf32> "None" {
  %0 = spirv.CompositeInsert %v, %array[0 : i32] : vector<2xf32> into !spirv.array<2 x vector<2xf32>>
  %1 = spirv.CompositeInsert %x, %0[0 : i32, 1 : i32] : f32 into !spirv.array<2 x vector<2xf32>>
  %2 = spirv.CompositeExtract %1[0 : i32] : !spirv.array<2 x vector<2xf32>>
  spirv.ReturnValue %2 : vector<2xf32>
}

// This is 3.
spirv.func @element_of_nested_tensor() -> i32 "None" {
  %0 = spirv.Constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32> : !spirv.array<2 x !spirv.array<2 x i32>>
  %1 = spirv.CompositeExtract %0[1 : i32, 0 : i32] : !spirv.array<2 x !spirv.array<2 x i32>>
  spirv.ReturnValue %1 : i32
}

spirv.func @row_of_nested_tensor() -> !spirv.array<2 x i32> "None" {
  %0 = spirv.Constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32> : !spirv.array<2 x !spirv.array<2 x i32>>
  %1 = spirv.CompositeExtract %0[1 : i32] : !spirv.array<2 x !spirv.array<2 x i32>>
  spirv.ReturnValue %1 : !spirv.array<2 x i32>
}

spirv.func @wrapped_op_folds() -> i32 "None" {
  %0 = spirv.Constant dense<[5, 6]> : vector<2xi32>
  %1 = spirv.SpecConstantOperation wraps "spirv.CompositeExtract"(%0) {indices = [1 : i32]} : (vector<2xi32>) -> i32
  spirv.ReturnValue %1 : i32
}

spirv.func @unreachable_merge_and_continue(%c: i1) "None" {
  spirv.mlir.loop {
    spirv.Branch ^header
  ^header:
    spirv.BranchConditional %c, ^body, ^merge
  ^body:
    spirv.mlir.selection {
      spirv.BranchConditional %c, ^leave, ^discard
    ^leave:
      spirv.Return
    ^discard:
      spirv.Kill
    ^end:
      spirv.mlir.merge
    }
    spirv.Branch ^merge
  ^continue:
    spirv.Branch ^header
  ^merge:
    spirv.mlir.merge
  }
  spirv.Return
}
