// RUN: --memref-free-dead-buffers
// DIFFERS: MLIR has no such pass

// A buffer lives as long as its views, and one that is returned is not freed.
func.func @main(%x: memref<8xf32>) -> memref<4xf32> {
  %first = memref.alloc() : memref<8xf32>
  memref.copy %x, %first : memref<8xf32> to memref<8xf32>
  %half = memref.subview %first[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  %second = memref.alloc() : memref<4xf32>
  memref.copy %half, %second : memref<4xf32, strided<[1]>> to memref<4xf32>
  %result = memref.alloc() : memref<4xf32>
  memref.copy %second, %result : memref<4xf32> to memref<4xf32>
  return %result : memref<4xf32>
}
