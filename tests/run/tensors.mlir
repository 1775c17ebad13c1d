// Packing pads the last tile, and unpacking drops that again.
// prints: [[[1, 2],
// prints:   [4, 5]],
// prints:  [[3, 9],
// prints:   [6, 9]]]
// prints: [[2, 4, 6],
// prints:  [8, 10, 12]]
func.func @main() -> (tensor<2x2x2xi32>, tensor<2x3xi32>) {
  %t = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %pad = arith.constant 9 : i32
  %e = tensor.empty() : tensor<2x2x2xi32>
  %0 = linalg.pack %t padding_value(%pad : i32) outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [2]
      into %e : tensor<2x3xi32> -> tensor<2x2x2xi32>
  %1 = arith.addi %0, %0 : tensor<2x2x2xi32>
  %2 = linalg.unpack %1 outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [2]
      into %t : tensor<2x2x2xi32> -> tensor<2x3xi32>
  return %0, %2 : tensor<2x2x2xi32>, tensor<2x3xi32>
}

// -----
// prints: [[20, 21, 22],
// prints:  [0, 1, 2]]
// prints: [[0, 1, 20],
// prints:  [1, 11, 21],
// prints:  [2, 21, 22]]
func.func @main() -> (tensor<2x3xi32>, tensor<3x3xi32>) {
  %t = tensor.generate {
  ^bb0(%i: index, %j: index):
    %0 = affine.apply affine_map<(i, j) -> (i * 10 + j)>(%i, %j)
    %1 = arith.index_cast %0 : index to i32
    tensor.yield %1 : i32
  } : tensor<3x3xi32>
  %at = arith.constant dense<[[2], [0]]> : tensor<2x1xi32>
  %rows = tensor.gather %t[%at] gather_dims([0]) : (tensor<3x3xi32>, tensor<2x1xi32>) -> tensor<2x3xi32>
  %columns = tensor.scatter %rows into %t[%at] scatter_dims([1]) unique
      : (tensor<2x3xi32>, tensor<3x3xi32>, tensor<2x1xi32>) -> tensor<3x3xi32>
  return %rows, %columns : tensor<2x3xi32>, tensor<3x3xi32>
}

// -----
// prints: [1.0, 2.5]
func.func @main() -> tensor<2xf32> {
  %t = arith.constant dense<[0x3F800000, 0x40200000]> : tensor<2xi32>
  %0 = math.absi %t : tensor<2xi32>
  %1 = tensor.bitcast %0 : tensor<2xi32> to tensor<2xf32>
  return %1 : tensor<2xf32>
}

// -----
// Winograd's steps give the convolution.
// prints: [[[[33.0],
// prints:    [31.0]],
// prints:   [[25.0],
// prints:    [32.0]]]]
func.func @main() -> tensor<1x2x2x1xf32> {
  %image = arith.constant dense<[[1.0, 2.0, 3.0, 4.0], [5.0, 6.0, 7.0, 8.0], [9.0, 1.0, 2.0, 3.0], [4.0, 5.0, 6.0, 7.0]]> : tensor<4x4xf32>
  %filter = arith.constant dense<[[1.0, 0.0, 2.0], [0.0, 3.0, 0.0], [1.0, 1.0, -1.0]]> : tensor<3x3xf32>
  %x = tensor.expand_shape %image [[0, 1], [2, 3]] output_shape [1, 4, 4, 1] : tensor<4x4xf32> into tensor<1x4x4x1xf32>
  %w = tensor.expand_shape %filter [[0, 1], [2, 3]] output_shape [1, 3, 3, 1] : tensor<3x3xf32> into tensor<1x3x3x1xf32>
  %e = tensor.empty() : tensor<4x4x1x1xf32>
  %f = tensor.empty() : tensor<4x4x1x1x1x1xf32>
  %u = linalg.winograd_filter_transform fmr(F_2_3) ins(%w : tensor<1x3x3x1xf32>) outs(%e : tensor<4x4x1x1xf32>) -> tensor<4x4x1x1xf32>
  %v = linalg.winograd_input_transform fmr(F_2_3) ins(%x : tensor<1x4x4x1xf32>) outs(%f : tensor<4x4x1x1x1x1xf32>) -> tensor<4x4x1x1x1x1xf32>
  %wide = tensor.expand_shape %u [[0], [1], [2], [3, 4, 5]] output_shape [4, 4, 1, 1, 1, 1] : tensor<4x4x1x1xf32> into tensor<4x4x1x1x1x1xf32>
  %m = arith.mulf %wide, %v : tensor<4x4x1x1x1x1xf32>
  %zeros = arith.constant dense<0.0> : tensor<1x2x2x1xf32>
  %y = linalg.winograd_output_transform fmr(F_2_3) ins(%m : tensor<4x4x1x1x1x1xf32>) outs(%zeros : tensor<1x2x2x1xf32>) -> tensor<1x2x2x1xf32>
  return %y : tensor<1x2x2x1xf32>
}

// -----
// A reduction that cannot be regrouped runs in order, and a kernel has no assertions.
// prints: 1234
func.func @main() -> tensor<i32> {
  %digits = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %zero = arith.constant dense<0> : tensor<i32>
  %ten = arith.constant 10 : i32
  %0 = linalg.reduce ins(%digits : tensor<4xi32>) outs(%zero : tensor<i32>) dimensions = [0] (%digit: i32, %all: i32) {
    %ok = arith.cmpi slt, %digit, %ten : i32
    cf.assert %ok, "not a digit"
    %1 = arith.muli %all, %ten : i32
    %2 = arith.addi %1, %digit : i32
    linalg.yield %2 : i32
  }
  return %0 : tensor<i32>
}

// -----
// Several iterations add to one element.
// prints: [10, 21, 32, 3]
func.func @main() -> tensor<4xi32> {
  %x = arith.constant dense<[1, 2, 3]> : tensor<3xi32>
  %y = arith.constant dense<[10, 1]> : tensor<2xi32>
  %zeros = arith.constant dense<0> : tensor<4xi32>
  %0 = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (i + j)>],
      iterator_types = ["reduction", "reduction"]}
      ins(%x, %y : tensor<3xi32>, tensor<2xi32>) outs(%zeros : tensor<4xi32>) {
  ^bb0(%a: i32, %b: i32, %sum: i32):
    %1 = arith.muli %a, %b : i32
    %2 = arith.addi %sum, %1 : i32
    linalg.yield %2 : i32
  } -> tensor<4xi32>
  return %0 : tensor<4xi32>
}

// -----
// A sum of no terms.
// prints: [[1.5, 1.5],
// prints:  [1.5, 1.5]]
func.func @main() -> tensor<2x2xf32> {
  %a = tensor.empty() : tensor<2x0xf32>
  %b = tensor.empty() : tensor<0x2xf32>
  %c = arith.constant dense<1.5> : tensor<2x2xf32>
  %0 = linalg.matmul ins(%a, %b : tensor<2x0xf32>, tensor<0x2xf32>) outs(%c : tensor<2x2xf32>) -> tensor<2x2xf32>
  return %0 : tensor<2x2xf32>
}
