// RUN: --buffer-results-to-out-params --split-input-file --verify-diagnostics

// expected-error@+1 {{cannot create out param for result with unsupported layout}}
func.func private @f(%m: memref<4xf32, strided<[2]>>) -> memref<4xf32, strided<[2]>> {
  return %m : memref<4xf32, strided<[2]>>
}

// -----

func.func private @f(%m: memref<?xf32>) -> memref<?xf32> {
  return %m : memref<?xf32>
}

func.func @g(%m: memref<?xf32>) {
  // expected-error@+1 {{cannot create out param for dynamically shaped result}}
  %0 = call @f(%m) : (memref<?xf32>) -> memref<?xf32>
  return
}
