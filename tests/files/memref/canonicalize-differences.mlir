// RUN: --canonicalize=test-convergence
// DIFFERS: MLIR merges the casts into an invalid one, and drops the attribute.

func.func @contradicting_casts(%m: memref<4xf32>) -> memref<5xf32> {
  %0 = memref.cast %m : memref<4xf32> to memref<?xf32>
  %1 = memref.cast %0 : memref<?xf32> to memref<5xf32>
  return %1 : memref<5xf32>
}

func.func @keeps_attributes() -> memref<?xf32> {
  %two = arith.constant 2 : index
  %0 = memref.alloc(%two) {user.pool = 1} : memref<?xf32>
  return %0 : memref<?xf32>
}

func.func @negative_size(%m: memref<4xf32>) -> memref<?xf32> {
  %n = arith.constant -4 : index
  %0 = memref.reinterpret_cast %m to offset: [0], sizes: [%n], strides: [1] : memref<4xf32> to memref<?xf32>
  return %0 : memref<?xf32>
}
