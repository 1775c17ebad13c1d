// RUN: --split-input-file --verify-diagnostics

// DIFFERS: MLIR has this op.
func.func @f() {
  // expected-error@+1 {{'gpu.wait' is not supported; the supported gpu ops are: all_reduce, barrier,}}
  gpu.wait
  return
}

// -----

// DIFFERS: MLIR has this op.
func.func @f(%m: memref<4xf32>) {
  // expected-error@+1 {{'memref.copy' is not supported}}
  memref.copy %m, %m : memref<4xf32> to memref<4xf32>
  return
}

// -----

// DIFFERS: MLIR has this op.
func.func @f() {
  // expected-error@+1 {{'vector.vscale' is not supported}}
  %0 = "vector.vscale"() : () -> index
  return
}

// -----

// DIFFERS: MLIR has this type.
// expected-error@+1 {{'!gpu.mma_matrix' is not supported}}
func.func private @f(!gpu.mma_matrix<16x16xf16, "AOp">)
