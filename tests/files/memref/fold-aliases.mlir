// RUN: --fold-memref-alias-ops --split-input-file --mlir-print-local-scope

func.func @scalars(%m: memref<6x8xf32>, %i: index, %j: index) {
  %0 = memref.subview %m[%i, 2] [1, 3] [1, 2] : memref<6x8xf32> to memref<3xf32, strided<[2], offset: ?>>
  %1 = memref.collapse_shape %m [[0, 1]] : memref<6x8xf32> into memref<48xf32>
  %2 = memref.expand_shape %m [[0], [1, 2]] output_shape [6, 2, 4] : memref<6x8xf32> into memref<6x2x4xf32>
  %3 = memref.load %0[%j] : memref<3xf32, strided<[2], offset: ?>>
  memref.store %3, %1[%j] : memref<48xf32>
  memref.store %3, %2[%i, %j, %i] : memref<6x2x4xf32>
  return
}

// -----

func.func @vectors(%m: memref<6x8xf32>, %i: index, %x: f32) {
  %column = memref.subview %m[0, %i] [6, 1] [1, 1] : memref<6x8xf32> to memref<6xf32, strided<[8], offset: ?>>
  %row = memref.subview %m[%i, 0] [1, 8] [1, 1] : memref<6x8xf32> to memref<8xf32, strided<[1], offset: ?>>
  %0 = vector.transfer_read %column[%i], %x {in_bounds = [true]} : memref<6xf32, strided<[8], offset: ?>>, vector<2xf32>
  vector.store %0, %row[%i] : memref<8xf32, strided<[1], offset: ?>>, vector<2xf32>
  // The view ends sooner than its source.
  vector.transfer_write %0, %column[%i] : vector<2xf32>, memref<6xf32, strided<[8], offset: ?>>
  return
}

// -----

// DIFFERS: MLIR reads consecutive rows of the source, and does not merge subviews with strides.
func.func @every_other_row(%m: memref<8x4xf32>, %i: index) -> (vector<2x4xf32>, memref<2x4xf32, strided<[16, 1]>>) {
  %0 = memref.subview %m[0, 0] [4, 4] [2, 1] : memref<8x4xf32> to memref<4x4xf32, strided<[8, 1]>>
  %1 = vector.load %0[%i, %i] : memref<4x4xf32, strided<[8, 1]>>, vector<2x4xf32>
  %2 = memref.subview %0[0, 0] [2, 4] [2, 1] : memref<4x4xf32, strided<[8, 1]>> to memref<2x4xf32, strided<[16, 1]>>
  return %1, %2 : vector<2x4xf32>, memref<2x4xf32, strided<[16, 1]>>
}
