// RUN: --inline=default-pipeline=
// DIFFERS: MLIR inlines a call whose operand is no dimension, and so makes an invalid op.

func.func @read(%m: memref<?xf32>, %dim: index, %symbol: index) -> f32 {
  %0 = affine.load %m[%dim + symbol(%symbol)] : memref<?xf32>
  return %0 : f32
}

func.func @only_valid_operands(%m: memref<?xf32>, %n: index) {
  affine.for %i = 0 to 8 {
    %square = arith.muli %i, %i : index
    %inlined = func.call @read(%m, %i, %n) : (memref<?xf32>, index, index) -> f32
    %no_dim = func.call @read(%m, %square, %n) : (memref<?xf32>, index, index) -> f32
    %no_symbol = func.call @read(%m, %n, %i) : (memref<?xf32>, index, index) -> f32
  }
  return
}
