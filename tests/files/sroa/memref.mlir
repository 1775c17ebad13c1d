// RUN: --sroa

// Only the element that is used is left.
func.func @split(%x: f32) -> f32 {
  %0 = arith.constant 0 : index
  %2 = arith.constant 2 : index
  %m = memref.alloca() : memref<2x3xf32>
  memref.store %x, %m[%0, %2] : memref<2x3xf32>
  %y = memref.load %m[%0, %2] : memref<2x3xf32>
  return %y : f32
}

// These stay: an unknown index, one out of bounds, a large buffer and one on the heap.
func.func @stays(%i: index, %x: f32) {
  %2 = arith.constant 2 : index
  %a = memref.alloca() : memref<2xf32>
  %b = memref.alloca() : memref<2xf32>
  %c = memref.alloca() : memref<17xf32>
  %d = memref.alloc() : memref<3xf32>
  memref.store %x, %a[%i] : memref<2xf32>
  memref.store %x, %b[%2] : memref<2xf32>
  memref.store %x, %c[%2] : memref<17xf32>
  memref.store %x, %d[%2] : memref<3xf32>
  return
}
