// ROUNDTRIP
module {
  memref.global "private" constant @table : memref<2xf32> = dense<[1.000000e+00, 2.000000e+00]> {alignment = 16 : i64}
  memref.global @scratch : memref<4x4xi32, 3> = uninitialized
  memref.global @elsewhere : memref<f32>
  func.func @storage(%arg0: memref<?xf32>, %arg1: memref<1xi32>, %arg2: index) {
    %0 = memref.get_global @table : memref<2xf32>
    memref.copy %0, %arg0 : memref<2xf32> to memref<?xf32>
    %1 = memref.realloc %arg0(%arg2) {alignment = 8 : i64} : memref<?xf32> to memref<?xf32>
    %2 = memref.realloc %1 : memref<?xf32> to memref<4xf32>
    %assume_align = memref.assume_alignment %2, 16 : memref<4xf32>
    %3:2 = memref.distinct_objects %0, %assume_align : memref<2xf32>, memref<4xf32>
    memref.prefetch %assume_align[%arg2], read, locality<3>, data : memref<4xf32>
    memref.dma_start %0[%arg2], %assume_align[%arg2], %arg2, %arg1[%arg2] : memref<2xf32>, memref<4xf32>, memref<1xi32>
    memref.dma_start %0[%arg2], %assume_align[%arg2], %arg2, %arg1[%arg2], %arg2, %arg2 : memref<2xf32>, memref<4xf32>, memref<1xi32>
    memref.dma_wait %arg1[%arg2], %arg2 : memref<1xi32>
    %4 = memref.alloca_scope  -> (f32) {
      %5 = memref.generic_atomic_rmw %assume_align[%arg2] : memref<4xf32> {
      ^bb0(%arg3: f32):
        %6 = arith.mulf %arg3, %arg3 : f32
        memref.atomic_yield %6 : f32
      }
      memref.alloca_scope.return %5 : f32
    }
    memref.alloca_scope  {
    } {note}
    return
  }
  func.func @views(%arg0: memref<8x?x6xf32>, %arg1: memref<*xf32>, %arg2: memref<?xi8>, %arg3: memref<2xi32>, %arg4: index) {
    %subview = memref.subview %arg0[2, %arg4, 0] [3, %arg4, 3] [2, 1, 2] : memref<8x?x6xf32> to memref<3x?x3xf32, strided<[?, 6, 2], offset: ?>>
    %subview_0 = memref.subview %arg0[0, 0, 1] [1, 4, 1] [1, 1, 1] : memref<8x?x6xf32> to memref<4xf32, strided<[6], offset: 1>>
    %collapse_shape = memref.collapse_shape %arg0 [[0], [1, 2]] : memref<8x?x6xf32> into memref<8x?xf32>
    %expand_shape = memref.expand_shape %collapse_shape [[0, 1], [2, 3]] output_shape [2, 4, %arg4, 2] : memref<8x?xf32> into memref<2x4x?x2xf32>
    %expand_shape_1 = memref.expand_shape %subview_0 [[0, 1]] output_shape [2, 2] : memref<4xf32, strided<[6], offset: 1>> into memref<2x2xf32, strided<[12, 6], offset: 1>>
    %transpose = memref.transpose %expand_shape_1 (d0, d1) -> (d1, d0) : memref<2x2xf32, strided<[12, 6], offset: 1>> to memref<2x2xf32, strided<[6, 12], offset: 1>>
    %view = memref.view %arg2[%arg4][%arg4] : memref<?xi8> to memref<?x4xf32>
    %reshape = memref.reshape %arg1(%arg3) : (memref<*xf32>, memref<2xi32>) -> memref<?x?xf32>
    %0 = memref.rank %arg1 : memref<*xf32>
    %base_buffer, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %collapse_shape : memref<8x?xf32> -> memref<f32>, index, index, index, index, index
    return
  }
}
