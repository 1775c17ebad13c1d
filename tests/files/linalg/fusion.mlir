// RUN: --linalg-fuse-elementwise-ops --split-input-file

#id = affine_map<(i, j) -> (i, j)>
#swap = affine_map<(i, j) -> (j, i)>
func.func @transposed_chain(%x: tensor<6x4xf32>, %y: tensor<4x6xf32>) -> (tensor<4x6xf32>) {
  %s = tensor.empty() : tensor<6x4xf32>
  %t = tensor.empty() : tensor<4x6xf32>
  %0 = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}
      ins(%x : tensor<6x4xf32>) outs(%s : tensor<6x4xf32>) {
  ^bb0(%a: f32, %o: f32):
    %r = math.exp %a : f32
    linalg.yield %r : f32
  } -> tensor<6x4xf32>
  %1 = linalg.generic {indexing_maps = [#swap, #id, #id], iterator_types = ["parallel", "parallel"]}
      ins(%0, %y : tensor<6x4xf32>, tensor<4x6xf32>) outs(%t : tensor<4x6xf32>) {
  ^bb0(%a: f32, %b: f32, %o: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<4x6xf32>
  return %1 : tensor<4x6xf32>
}

// -----

#id = affine_map<(i, j) -> (i, j)>
func.func @diamond(%x: tensor<4x6xf32>) -> (tensor<4x6xf32>) {
  %t = tensor.empty() : tensor<4x6xf32>
  %0 = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}
      ins(%x : tensor<4x6xf32>) outs(%t : tensor<4x6xf32>) {
  ^bb0(%a: f32, %o: f32):
    %r = math.exp %a : f32
    linalg.yield %r : f32
  } -> tensor<4x6xf32>
  %1 = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}
      ins(%0 : tensor<4x6xf32>) outs(%t : tensor<4x6xf32>) {
  ^bb0(%a: f32, %o: f32):
    %r = math.sin %a : f32
    linalg.yield %r : f32
  } -> tensor<4x6xf32>
  %2 = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}
      ins(%0 : tensor<4x6xf32>) outs(%t : tensor<4x6xf32>) {
  ^bb0(%a: f32, %o: f32):
    %r = math.cos %a : f32
    linalg.yield %r : f32
  } -> tensor<4x6xf32>
  %3 = linalg.generic {indexing_maps = [#id, #id, #id], iterator_types = ["parallel", "parallel"]}
      ins(%1, %2 : tensor<4x6xf32>, tensor<4x6xf32>) outs(%t : tensor<4x6xf32>) {
  ^bb0(%a: f32, %b: f32, %o: f32):
    %r = arith.divf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<4x6xf32>
  return %3 : tensor<4x6xf32>
}

// -----

#id = affine_map<(i, j) -> (i, j)>
func.func @producer_with_another_use(%x: tensor<4x6xf32>) -> (tensor<4x6xf32>, tensor<4x6xf32>) {
  %t = tensor.empty() : tensor<4x6xf32>
  %0 = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}
      ins(%x : tensor<4x6xf32>) outs(%t : tensor<4x6xf32>) {
  ^bb0(%a: f32, %o: f32):
    %r = math.exp %a : f32
    linalg.yield %r : f32
  } -> tensor<4x6xf32>
  %1 = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}
      ins(%0 : tensor<4x6xf32>) outs(%t : tensor<4x6xf32>) {
  ^bb0(%a: f32, %o: f32):
    %r = math.sin %a : f32
    linalg.yield %r : f32
  } -> tensor<4x6xf32>
  return %0, %1 : tensor<4x6xf32>, tensor<4x6xf32>
}

// -----

#id = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
#line = affine_map<(i) -> (i)>
func.func @into_a_reduction_but_not_out_of_it(%x: tensor<4x6xf32>, %y: tensor<4xf32>) -> (tensor<4xf32>) {
  %t = tensor.empty() : tensor<4x6xf32>
  %v = tensor.empty() : tensor<4xf32>
  %0 = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}
      ins(%x : tensor<4x6xf32>) outs(%t : tensor<4x6xf32>) {
  ^bb0(%a: f32, %o: f32):
    %r = math.exp %a : f32
    linalg.yield %r : f32
  } -> tensor<4x6xf32>
  %1 = linalg.generic {indexing_maps = [#id, #row], iterator_types = ["parallel", "reduction"]}
      ins(%0 : tensor<4x6xf32>) outs(%y : tensor<4xf32>) {
  ^bb0(%a: f32, %o: f32):
    %r = arith.addf %a, %o : f32
    linalg.yield %r : f32
  } -> tensor<4xf32>
  %2 = linalg.generic {indexing_maps = [#line, #line], iterator_types = ["parallel"]}
      ins(%1 : tensor<4xf32>) outs(%v : tensor<4xf32>) {
  ^bb0(%a: f32, %o: f32):
    %r = math.log %a : f32
    linalg.yield %r : f32
  } -> tensor<4xf32>
  return %2 : tensor<4xf32>
}

// -----

#id = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
func.func @only_size_of_a_reduction(%x: tensor<4xf32>, %y: tensor<4xf32>) -> (tensor<4xf32>) {
  %t = tensor.empty() : tensor<4x6xf32>
  %0 = linalg.generic {indexing_maps = [#row, #id], iterator_types = ["parallel", "parallel"]}
      ins(%x : tensor<4xf32>) outs(%t : tensor<4x6xf32>) {
  ^bb0(%a: f32, %o: f32):
    %r = math.exp %a : f32
    linalg.yield %r : f32
  } -> tensor<4x6xf32>
  %1 = linalg.generic {indexing_maps = [#id, #row], iterator_types = ["parallel", "reduction"]}
      ins(%0 : tensor<4x6xf32>) outs(%y : tensor<4xf32>) {
  ^bb0(%a: f32, %o: f32):
    %r = arith.addf %a, %o : f32
    linalg.yield %r : f32
  } -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----

#id = affine_map<(i, j) -> (i, j)>
#line = affine_map<(i) -> (i)>
#even = affine_map<(i) -> (i * 2, 1)>
func.func @counters(%x: tensor<8x2xi32>) -> (tensor<4xi32>) {
  %t = tensor.empty() : tensor<8x2xi32>
  %v = tensor.empty() : tensor<4xi32>
  %0 = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}
      ins(%x : tensor<8x2xi32>) outs(%t : tensor<8x2xi32>) {
  ^bb0(%a: i32, %o: i32):
    %i = linalg.index 0 : index
    %n = arith.index_cast %i : index to i32
    %r = arith.addi %a, %n : i32
    linalg.yield %r : i32
  } -> tensor<8x2xi32>
  %1 = linalg.generic {indexing_maps = [#even, #line], iterator_types = ["parallel"]}
      ins(%0 : tensor<8x2xi32>) outs(%v : tensor<4xi32>) {
  ^bb0(%a: i32, %o: i32):
    %r = arith.muli %a, %a : i32
    linalg.yield %r : i32
  } -> tensor<4xi32>
  return %1 : tensor<4xi32>
}

// -----

#id = affine_map<(i, j) -> (i, j)>
#none = affine_map<(i, j) -> ()>
func.func @fills_and_constants(%x: tensor<4x6xf32>, %f: f32) -> (tensor<4x6xf32>) {
  %k = arith.constant 3.0 : f32
  %splat = arith.constant dense<2.0> : tensor<4x6xf32>
  %t = tensor.empty() : tensor<4x6xf32>
  %0 = linalg.fill ins(%f : f32) outs(%t : tensor<4x6xf32>) -> tensor<4x6xf32>
  %1 = linalg.generic {indexing_maps = [#id, #id, #id, #none, #id], iterator_types = ["parallel", "parallel"]}
      ins(%x, %0, %splat, %k : tensor<4x6xf32>, tensor<4x6xf32>, tensor<4x6xf32>, f32) outs(%t : tensor<4x6xf32>) {
  ^bb0(%a: f32, %b: f32, %c: f32, %d: f32, %o: f32):
    %p = math.fma %a, %b, %c : f32
    %r = arith.subf %p, %d : f32
    linalg.yield %r : f32
  } -> tensor<4x6xf32>
  return %1 : tensor<4x6xf32>
}

// -----

#id = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
func.func @unused_and_repeated(%x: tensor<4x6xf32>, %y: tensor<4x6xf32>, %z: tensor<4xf32>) -> (tensor<4x6xf32>, tensor<4x6xf32>) {
  %t = tensor.empty() : tensor<4x6xf32>
  %0:3 = linalg.generic {indexing_maps = [#id, #id, #id, #id, #row, #id], iterator_types = ["parallel", "parallel"]}
      ins(%x, %y, %x : tensor<4x6xf32>, tensor<4x6xf32>, tensor<4x6xf32>) outs(%t, %z, %t : tensor<4x6xf32>, tensor<4xf32>, tensor<4x6xf32>) attrs = {kept} {
  ^bb0(%a: f32, %b: f32, %c: f32, %o: f32, %o1: f32, %o2: f32):
    %r = arith.mulf %a, %c : f32
    %s = arith.addf %o1, %b : f32
    linalg.yield %r, %s, %r : f32, f32, f32
  } -> (tensor<4x6xf32>, tensor<4xf32>, tensor<4x6xf32>)
  return %0#0, %0#2 : tensor<4x6xf32>, tensor<4x6xf32>
}

// -----

#id = affine_map<(i, j) -> (i, j)>
func.func @overwritten_init(%x: tensor<?x?xf32>) -> (tensor<?x?xf32>) {
  %0 = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}
      ins(%x : tensor<?x?xf32>) outs(%x : tensor<?x?xf32>) {
  ^bb0(%a: f32, %o: f32):
    %r = math.exp %a : f32
    linalg.yield %r : f32
  } -> tensor<?x?xf32>
  return %0 : tensor<?x?xf32>
}

// -----

func.func @transposed_constant(%x: tensor<3x2xi1>) -> (tensor<3x2xi1>) {
  %0 = arith.constant dense<[[true, false, false], [true, true, false]]> : tensor<2x3xi1>
  %1 = linalg.transpose ins(%0 : tensor<2x3xi1>) outs(%x : tensor<3x2xi1>) permutation = [1, 0]
  return %1 : tensor<3x2xi1>
}

// -----

#id = affine_map<(i, j) -> (i, j)>
#line = affine_map<(i) -> (i)>
func.func @across_an_expansion(%x: tensor<24xf32>) -> (tensor<4x6xf32>) {
  %f = tensor.empty() : tensor<24xf32>
  %t = tensor.empty() : tensor<4x6xf32>
  %0 = linalg.generic {indexing_maps = [#line, #line], iterator_types = ["parallel"]}
      ins(%x : tensor<24xf32>) outs(%f : tensor<24xf32>) {
  ^bb0(%a: f32, %o: f32):
    %r = math.exp %a : f32
    linalg.yield %r : f32
  } -> tensor<24xf32>
  %1 = tensor.expand_shape %0 [[0, 1]] output_shape [4, 6] : tensor<24xf32> into tensor<4x6xf32>
  %2 = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}
      ins(%1 : tensor<4x6xf32>) outs(%t : tensor<4x6xf32>) {
  ^bb0(%a: f32, %o: f32):
    %r = math.sin %a : f32
    linalg.yield %r : f32
  } -> tensor<4x6xf32>
  return %2 : tensor<4x6xf32>
}

// -----

#line = affine_map<(i) -> (i)>
func.func @across_a_collapse(%x: tensor<8x2xi32>) -> (tensor<16xi32>) {
  %f = tensor.empty() : tensor<16xi32>
  %0 = tensor.collapse_shape %x [[0, 1]] : tensor<8x2xi32> into tensor<16xi32>
  %1 = linalg.generic {indexing_maps = [#line, #line], iterator_types = ["parallel"]}
      ins(%0 : tensor<16xi32>) outs(%f : tensor<16xi32>) {
  ^bb0(%a: i32, %o: i32):
    %i = linalg.index 0 : index
    %n = arith.index_cast %i : index to i32
    %r = arith.addi %a, %n : i32
    linalg.yield %r : i32
  } -> tensor<16xi32>
  return %1 : tensor<16xi32>
}

// -----

#line = affine_map<(i) -> (i)>
func.func @dynamic_collapse(%x: tensor<?x?xf32>, %y: tensor<?xf32>) -> (tensor<?xf32>) {
  %0 = tensor.collapse_shape %x [[0, 1]] : tensor<?x?xf32> into tensor<?xf32>
  %1 = linalg.generic {indexing_maps = [#line, #line], iterator_types = ["parallel"]}
      ins(%0 : tensor<?xf32>) outs(%y : tensor<?xf32>) {
  ^bb0(%a: f32, %o: f32):
    %r = arith.addf %a, %o : f32
    linalg.yield %r : f32
  } -> tensor<?xf32>
  return %1 : tensor<?xf32>
}

// -----

func.func @named_ops(%x: tensor<2x3x4xf32>, %y: tensor<4x6xf32>, %w: tensor<6x5xf32>, %z: tensor<4x5xf32>) -> (tensor<4x5xf32>) {
  %0 = tensor.collapse_shape %x [[0, 1], [2]] : tensor<2x3x4xf32> into tensor<6x4xf32>
  %1 = linalg.transpose ins(%0 : tensor<6x4xf32>) outs(%y : tensor<4x6xf32>) permutation = [1, 0]
  %2 = linalg.matmul ins(%1, %w : tensor<4x6xf32>, tensor<6x5xf32>) outs(%z : tensor<4x5xf32>) -> tensor<4x5xf32>
  return %2 : tensor<4x5xf32>
}

// -----

func.func @pad_of_a_collapse(%x: tensor<2x3x4xf32>, %f: f32) -> (tensor<6x7xf32>) {
  %0 = tensor.collapse_shape %x [[0, 1], [2]] : tensor<2x3x4xf32> into tensor<6x4xf32>
  %1 = tensor.pad %0 low[0, 1] high[0, 2] {
  ^bb0(%i: index, %j: index):
    tensor.yield %f : f32
  } : tensor<6x4xf32> to tensor<6x7xf32>
  return %1 : tensor<6x7xf32>
}

// -----

func.func @expansion_of_a_pad(%x: tensor<6x4xf32>, %f: f32) -> (tensor<2x3x7xf32>) {
  %0 = tensor.pad %x low[0, 1] high[0, 2] {
  ^bb0(%i: index, %j: index):
    tensor.yield %f : f32
  } : tensor<6x4xf32> to tensor<6x7xf32>
  %1 = tensor.expand_shape %0 [[0, 1], [2]] output_shape [2, 3, 7] : tensor<6x7xf32> into tensor<2x3x7xf32>
  return %1 : tensor<2x3x7xf32>
}

// -----

func.func @independent_reshapes(%x: tensor<2x3x4xf32>) -> (tensor<6x2x2xf32>) {
  %0 = tensor.collapse_shape %x [[0, 1], [2]] : tensor<2x3x4xf32> into tensor<6x4xf32>
  %1 = tensor.expand_shape %0 [[0], [1, 2]] output_shape [6, 2, 2] : tensor<6x4xf32> into tensor<6x2x2xf32>
  return %1 : tensor<6x2x2xf32>
}

// -----

#id = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
#line = affine_map<(i) -> (i)>
// DIFFERS: MLIR keeps the init, and so adds to it once for each column.
func.func @read_init_under_a_broadcast(%x: tensor<4xf32>, %y: tensor<4xf32>) -> (tensor<4x6xf32>) {
  %t = tensor.empty() : tensor<4x6xf32>
  %0 = linalg.generic {indexing_maps = [#line, #line], iterator_types = ["parallel"]}
      ins(%x : tensor<4xf32>) outs(%y : tensor<4xf32>) {
  ^bb0(%a: f32, %o: f32):
    %r = arith.addf %a, %o : f32
    linalg.yield %r : f32
  } -> tensor<4xf32>
  %1 = linalg.generic {indexing_maps = [#row, #id], iterator_types = ["parallel", "parallel"]}
      ins(%0 : tensor<4xf32>) outs(%t : tensor<4x6xf32>) {
  ^bb0(%a: f32, %o: f32):
    %r = math.exp %a : f32
    linalg.yield %r : f32
  } -> tensor<4x6xf32>
  return %1 : tensor<4x6xf32>
}

// -----

#line = affine_map<(i) -> (i)>
#diagonal = affine_map<(i) -> (i, i)>
// DIFFERS: MLIR loses the elements off the diagonal.
func.func @partly_overwritten_init(%x: tensor<4xf32>, %y: tensor<4x4xf32>) -> (tensor<4x4xf32>) {
  %0 = linalg.generic {indexing_maps = [#line, #diagonal], iterator_types = ["parallel"]}
      ins(%x : tensor<4xf32>) outs(%y : tensor<4x4xf32>) {
  ^bb0(%a: f32, %o: f32):
    %r = math.exp %a : f32
    linalg.yield %r : f32
  } -> tensor<4x4xf32>
  return %0 : tensor<4x4xf32>
}

// -----

#line = affine_map<(i) -> (i)>
// DIFFERS: MLIR moves the load past the store.
func.func @effects_between(%x: tensor<4xf32>, %m: memref<f32>, %f: f32) -> (tensor<4xf32>) {
  %v = tensor.empty() : tensor<4xf32>
  %0 = linalg.generic {indexing_maps = [#line, #line], iterator_types = ["parallel"]}
      ins(%x : tensor<4xf32>) outs(%v : tensor<4xf32>) {
  ^bb0(%a: f32, %o: f32):
    %b = memref.load %m[] : memref<f32>
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<4xf32>
  memref.store %f, %m[] : memref<f32>
  %1 = linalg.generic {indexing_maps = [#line, #line], iterator_types = ["parallel"]}
      ins(%0 : tensor<4xf32>) outs(%v : tensor<4xf32>) {
  ^bb0(%a: f32, %o: f32):
    %r = math.exp %a : f32
    linalg.yield %r : f32
  } -> tensor<4xf32>
  return %1 : tensor<4xf32>
}
