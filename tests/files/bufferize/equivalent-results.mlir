// RUN: --drop-equivalent-buffer-results

func.func private @callee(%m: memref<4xf32>) -> (memref<?xf32>, memref<4xf32>) {
  %0 = memref.cast %m : memref<4xf32> to memref<?xf32>
  %1 = memref.alloc() : memref<4xf32>
  return %0, %1 : memref<?xf32>, memref<4xf32>
}

func.func @public_stays(%m: memref<4xf32>) -> (memref<4xf32>, memref<?xf32>, memref<4xf32>) {
  %0:2 = call @callee(%m) : (memref<4xf32>) -> (memref<?xf32>, memref<4xf32>)
  return %m, %0#0, %0#1 : memref<4xf32>, memref<?xf32>, memref<4xf32>
}
