// ROUNDTRIP

spirv.func @choose(%arg0: i1, %arg1: i32) -> i32 "None" {
  %0 = spirv.mlir.selection control(DontFlatten) -> i32 {
    spirv.BranchConditional %arg0 [9, 1], ^bb1, ^bb2(%arg1 : i32)
  ^bb1:  // pred: ^bb0
    %cst1_i32 = spirv.Constant 1 : i32
    spirv.Branch ^bb2(%cst1_i32 : i32)
  ^bb2(%1: i32):  // 2 preds: ^bb0, ^bb1
    spirv.mlir.merge %1 : i32
  }
  spirv.ReturnValue %0 : i32
}

spirv.func @switch(%arg0: i8, %arg1: f32) "None" {
  spirv.mlir.selection {
    spirv.Switch %arg0 : i8, [
      default: ^bb2,
      255: ^bb1(%arg1 : f32),
      7: ^bb3
    ]
  ^bb1(%0: f32):  // pred: ^bb0
    spirv.Branch ^bb3
  ^bb2:  // pred: ^bb0
    spirv.Switch %arg0 : i8, [
      default: ^bb3]
  ^bb3:  // 3 preds: ^bb0, ^bb1, ^bb2
    spirv.mlir.merge
  }
  spirv.Return
}

spirv.func @repeat(%arg0: i1) "None" {
  spirv.mlir.loop control(Unroll) {
    spirv.Branch ^bb1
  ^bb1:  // 2 preds: ^bb0, ^bb2
    spirv.BranchConditional %arg0, ^bb2, ^bb3
  ^bb2:  // pred: ^bb1
    spirv.Branch ^bb1
  ^bb3:  // pred: ^bb1
    spirv.mlir.merge
  }
  spirv.mlir.loop {
  }
  spirv.Return
}
