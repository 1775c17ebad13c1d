// RUN: --expand-strided-metadata --cse --split-input-file --mlir-print-local-scope

func.func @chain(%m: memref<?x8xf32>, %i: index, %n: index) -> memref<?x2xf32, strided<[16, 8], offset: ?>> {
  %0 = memref.subview %m[%i, 3] [%n, 1] [1, 1] : memref<?x8xf32> to memref<?xf32, strided<[8], offset: ?>>
  %1 = memref.expand_shape %0 [[0, 1]] output_shape [%i, 2] : memref<?xf32, strided<[8], offset: ?>> into memref<?x2xf32, strided<[16, 8], offset: ?>>
  return %1 : memref<?x2xf32, strided<[16, 8], offset: ?>>
}

// -----

func.func @allocation(%n: index) -> (index, index) {
  %0 = memref.alloc(%n) : memref<2x?x4xf32>
  %1 = memref.collapse_shape %0 [[0], [1, 2]] : memref<2x?x4xf32> into memref<2x?xf32>
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %1 : memref<2x?xf32> -> memref<f32>, index, index, index, index, index
  %2 = memref.extract_aligned_pointer_as_index %1 : memref<2x?xf32> -> index
  return %strides#0, %2 : index, index
}

// -----

// DIFFERS: MLIR takes the stride of the last dimension, even if its size turns out to be 1.
func.func @column(%m: memref<4x?xf32, strided<[8, 1]>>) -> memref<?xf32, strided<[?]>> {
  %0 = memref.collapse_shape %m [[0, 1]] : memref<4x?xf32, strided<[8, 1]>> into memref<?xf32, strided<[?]>>
  return %0 : memref<?xf32, strided<[?]>>
}
