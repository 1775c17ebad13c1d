// RUN: --canonicalize=test-convergence --allow-unregistered-dialect

func.func @subviews(%m: memref<8x8xf32>, %i: index) -> index {
  %two = arith.constant 2 : index
  %nine = arith.constant 9 : index
  %zero = arith.constant 0 : index
  %cast = memref.cast %m : memref<8x8xf32> to memref<?x?xf32>
  %row = memref.subview %cast[%two, 0] [1, %i] [1, %two] : memref<?x?xf32> to memref<?xf32, strided<[?], offset: ?>>
  %whole = memref.subview %m[0, 0] [8, 8] [1, 1] : memref<8x8xf32> to memref<8x8xf32, strided<[8, 1]>>
  %beyond = memref.subview %m[0, 0] [%nine, 8] [1, 1] : memref<8x8xf32> to memref<?x8xf32, strided<[8, 1]>>
  "user.use"(%row, %whole, %beyond) : (memref<?xf32, strided<[?], offset: ?>>, memref<8x8xf32, strided<[8, 1]>>, memref<?x8xf32, strided<[8, 1]>>) -> ()
  %size = memref.dim %row, %zero : memref<?xf32, strided<[?], offset: ?>>
  return %size : index
}

func.func @reshapes(%m: memref<2x3x4xf32>, %v: memref<?xf32>, %n: index) {
  %0 = memref.collapse_shape %m [[0, 1], [2]] : memref<2x3x4xf32> into memref<6x4xf32>
  %1 = memref.collapse_shape %0 [[0, 1]] : memref<6x4xf32> into memref<24xf32>
  %2 = memref.expand_shape %1 [[0, 1]] output_shape [2, 12] : memref<24xf32> into memref<2x12xf32>
  %3 = memref.expand_shape %1 [[0, 1]] output_shape [3, 8] : memref<24xf32> into memref<3x8xf32>
  %4 = memref.expand_shape %v [[0, 1, 2]] output_shape [2, %n, 4] : memref<?xf32> into memref<2x?x4xf32>
  %5 = memref.collapse_shape %4 [[0], [1, 2]] : memref<2x?x4xf32> into memref<2x?xf32>
  "user.use"(%2, %3, %5) : (memref<2x12xf32>, memref<3x8xf32>, memref<2x?xf32>) -> ()
  return
}

func.func @layouts(%m: memref<4x?xf32>, %bytes: memref<64xi8>) -> (index, index) {
  %two = arith.constant 2 : index
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %m : memref<4x?xf32> -> memref<f32>, index, index, index, index, index
  %0 = memref.reinterpret_cast %base to offset: [0], sizes: [4, %sizes#1], strides: [%strides#0, 1] : memref<f32> to memref<4x?xf32>
  %1 = memref.transpose %0 (i, j) -> (j, i) : memref<4x?xf32> to memref<?x4xf32, strided<[1, ?]>>
  %2 = memref.transpose %1 (i, j) -> (j, i) : memref<?x4xf32, strided<[1, ?]>> to memref<4x?xf32, strided<[?, 1]>>
  %3 = memref.view %bytes[%two][%two] : memref<64xi8> to memref<?xi16>
  "user.use"(%2, %3) : (memref<4x?xf32, strided<[?, 1]>>, memref<?xi16>) -> ()
  %rank = memref.rank %m : memref<4x?xf32>
  return %strides#1, %rank : index, index
}

func.func @storage(%a: memref<4xf32>, %b: memref<?xf32>, %shape: memref<2xi32>, %i: index) -> index {
  %0 = memref.cast %a : memref<4xf32> to memref<?xf32>
  memref.copy %0, %b : memref<?xf32> to memref<?xf32>
  memref.copy %b, %b : memref<?xf32> to memref<?xf32>
  memref.prefetch %0[%i], read, locality<0>, data : memref<?xf32>
  %1 = memref.reshape %b(%shape) : (memref<?xf32>, memref<2xi32>) -> memref<?x?xf32>
  %2 = memref.dim %1, %i : memref<?x?xf32>
  "user.region"() ({
    memref.alloca_scope {
      %3 = memref.alloca() : memref<f32>
      "user.use"(%3) : (memref<f32>) -> ()
    }
    "user.end"() : () -> ()
  }) : () -> ()
  return %2 : index
}
