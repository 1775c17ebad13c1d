// RUN: --split-input-file --verify-diagnostics
// DIFFERS: MLIR has these ops and types.

func.func @f() {
  // expected-error@+1 {{'gpu.wait' is not supported; the supported gpu ops are: all_reduce, barrier,}}
  gpu.wait
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error@+1 {{'memref.copy' is not supported}}
  memref.copy %m, %m : memref<4xf32> to memref<4xf32>
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{'vector.vscale' is not supported}}
  %0 = "vector.vscale"() : () -> index
  return
}

// -----

// expected-error@+1 {{'!gpu.mma_matrix' is not supported}}
func.func private @f(!gpu.mma_matrix<16x16xf16, "AOp">)
