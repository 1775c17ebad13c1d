// RUN: --memref-expand

func.func @f(%m: memref<?xf32>, %shape: memref<3xindex>) -> memref<2x?x4xf32> {
  %0 = memref.reshape %m(%shape) : (memref<?xf32>, memref<3xindex>) -> memref<2x?x4xf32>
  return %0 : memref<2x?x4xf32>
}
