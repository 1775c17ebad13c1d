// RUN: --split-input-file --verify-diagnostics

func.func @f(%v: tensor<4xf32>, %m: memref<4xf32>) {
  // expected-error@+1 {{pure tensor or buffer semantics}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%v : tensor<4xf32>) outs(%m : memref<4xf32>) {
  ^bb0(%e: f32, %o: f32):
  linalg.yield %e : f32
  }
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error@+1 {{expected the number of indexing_map (1)}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%m : memref<4xf32>) outs(%m : memref<4xf32>) {
  ^bb0(%e: f32, %o: f32):
  linalg.yield %e : f32
  }
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error@+1 {{expected operand #0 rank (1) to match}}
  linalg.generic {indexing_maps = [affine_map<(i) -> ()>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%m : memref<4xf32>) outs(%m : memref<4xf32>) {
  ^bb0(%e: f32, %o: f32):
  linalg.yield %e : f32
  }
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error@+1 {{to have 2 dim(s) to match the number of loops}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel", "parallel"]} ins(%m : memref<4xf32>) outs(%m : memref<4xf32>) {
  ^bb0(%e: f32, %o: f32):
  linalg.yield %e : f32
  }
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error@+1 {{non-invertible}}
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "parallel"]} ins(%m : memref<4xf32>) outs(%m : memref<4xf32>) {
  ^bb0(%e: f32, %o: f32):
  linalg.yield %e : f32
  }
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error@+1 {{to be greater than or equal to 5, but found 4}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i+1)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%m : memref<4xf32>) outs(%m : memref<4xf32>) {
  ^bb0(%e: f32, %o: f32):
  linalg.yield %e : f32
  }
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error@+1 {{unexpected result less than 0}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i-1)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%m : memref<4xf32>) outs(%m : memref<4xf32>) {
  ^bb0(%e: f32, %o: f32):
  linalg.yield %e : f32
  }
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %v2: tensor<2xf32>) {
  // expected-error@+1 {{to be 2, but found 4}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%v2 : tensor<2xf32>) outs(%v : tensor<4xf32>) {
  ^bb0(%e: f32, %o: f32):
  linalg.yield %e : f32
  } -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error@+1 {{expected the number of tensor results (0)}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>) {
  ^bb0(%e: f32, %o: f32):
  linalg.yield %e : f32
  }
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %vi: tensor<4xi32>) {
  // expected-error@+1 {{expected type of bb argument #0}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%vi : tensor<4xi32>) outs(%v : tensor<4xf32>) {
  ^bb0(%e: f32, %o: f32):
  linalg.yield %e : f32
  } -> tensor<4xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error@+1 {{expected as many non-induction variable region arguments}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%m : memref<4xf32>) {
  ^bb0(%e: f32, %o: f32):
  linalg.yield %e : f32
  }
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error@+1 {{unexpected iterator_type (window)}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["window"]} outs(%m : memref<4xf32>) {
  ^bb0(%e: f32, %o: f32):
  linalg.yield %e : f32
  }
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%m : memref<4xf32>) {
  ^bb0(%o: f32):
  // expected-error@+1 {{expected number of yield values (0)}}
  linalg.yield
  }
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%m : memref<4xf32>) {
  ^bb0(%o: f32):
  // expected-error@+1 {{to be lower than the number of loops (1)}}
  linalg.index 1 : index
  linalg.yield %o : f32
  }
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{expected parent op with LinalgOp interface}}
  linalg.index 0 : index
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  linalg.add ins(%m : memref<4xf32>) outs(%m : memref<4xf32>)
  // expected-error@+1 {{region expects 3 args, got 2}}
  tensor.empty() : tensor<4xf32>
  return
}

// -----

func.func @f(%vi: tensor<4xi32>) {
  // expected-error@+1 {{unsupported non numeric type}}
  linalg.exp ins(%vi : tensor<4xi32>) outs(%vi : tensor<4xi32>) -> tensor<4xi32>
  return
}

// -----

func.func @f(%vb: tensor<4xi1>) {
  // expected-error@+1 {{sub with bools}}
  linalg.sub ins(%vb, %vb : tensor<4xi1>, tensor<4xi1>) outs(%vb : tensor<4xi1>) -> tensor<4xi1>
  return
}

// -----

func.func @f(%n: i32, %m: memref<4xf32>) {
  // expected-error@+1 {{expected fill value type ('i32')}}
  linalg.fill ins(%n : i32) outs(%m : memref<4xf32>)
  return
}

// -----

func.func @f(%s: tensor<f32>, %v: tensor<4xf32>) {
  // expected-error@+1 {{expected op with scalar input}}
  linalg.fill ins(%s : tensor<f32>) outs(%v : tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%b: tensor<4x4x4xf32>) {
  // expected-error@+1 {{elements attribute of shape [1]}}
  linalg.conv_1d_nwc_wcf {strides = dense<1> : tensor<2xi64>} ins(%b, %b : tensor<4x4x4xf32>, tensor<4x4x4xf32>) outs(%b : tensor<4x4x4xf32>) -> tensor<4x4x4xf32>
  return
}

// -----

func.func @f(%mm: memref<4x4xf32>) {
  // expected-error@+1 {{Unexpected dim expression}}
  linalg.matmul indexing_maps = [affine_map<(i, j, k) -> (j, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>] ins(%mm, %mm : memref<4x4xf32>, memref<4x4xf32>) outs(%mm : memref<4x4xf32>)
  return
}

// -----

func.func @f(%m: memref<4xf32>, %mm: memref<4x4xf32>) {
  // expected-error@+1 {{Invalid broadcast requested, should be (d2)}}
  linalg.matmul indexing_maps = [affine_map<(i, j, k) -> (i)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>] ins(%m, %mm : memref<4xf32>, memref<4x4xf32>) outs(%mm : memref<4x4xf32>)
  return
}

// -----

func.func @f(%b: tensor<4x4x4xf32>) {
  // expected-error@+1 {{Invalid batch dimension expression}}
  linalg.batch_matmul indexing_maps = [affine_map<(b, i, j, k) -> (i, b, k)>, affine_map<(b, i, j, k) -> (b, k, j)>, affine_map<(b, i, j, k) -> (b, i, j)>] ins(%b, %b : tensor<4x4x4xf32>, tensor<4x4x4xf32>) outs(%b : tensor<4x4x4xf32>) -> tensor<4x4x4xf32>
  return
}

// -----

func.func @f(%b: tensor<4x4x4xf32>) {
  // expected-error@+1 {{Invalid output map result dimension}}
  linalg.batch_matmul indexing_maps = [affine_map<(b, i, j, k) -> (b, i, k)>, affine_map<(b, i, j, k) -> (b, k, j)>, affine_map<(b, i, j, k) -> (b, j, i)>] ins(%b, %b : tensor<4x4x4xf32>, tensor<4x4x4xf32>) outs(%b : tensor<4x4x4xf32>) -> tensor<4x4x4xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error@+1 {{do not specify a contracting dimension}}
  linalg.contract indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> (i)>] ins(%m, %m : memref<4xf32>, memref<4xf32>) outs(%m : memref<4xf32>)
  return
}

// -----

func.func @f(%m: memref<4xf32>, %mm: memref<4x4xf32>) {
  // expected-error@+1 {{is neither a contracting dim nor}}
  linalg.contract indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i)>] ins(%mm, %m : memref<4x4xf32>, memref<4xf32>) outs(%m : memref<4xf32>)
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %v2: tensor<2xf32>) {
  // expected-error@+1 {{expected shape of input (2) to match}}
  linalg.map { math.exp } ins(%v2 : tensor<2xf32>) outs(%v : tensor<4xf32>)
  return
}

// -----

func.func @f(%s: tensor<f32>, %a: tensor<4x4xf32>) {
  // expected-error@+1 {{should be in increasing order}}
  linalg.reduce { arith.addf } ins(%a : tensor<4x4xf32>) outs(%s : tensor<f32>) dimensions = [1, 0]
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %a: tensor<4x4xf32>) {
  // expected-error@+1 {{should be in the range [0, 1]}}
  linalg.reduce { arith.addf } ins(%a : tensor<4x4xf32>) outs(%v : tensor<4xf32>) dimensions = [2]
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %r: tensor<4x8xf32>) {
  // expected-error@+1 {{init dimensions [4] doesn't match}}
  linalg.reduce { arith.addf } ins(%r : tensor<4x8xf32>) outs(%v : tensor<4xf32>) dimensions = [0]
  return
}

// -----

func.func @f(%a: tensor<4x4xf32>) {
  // expected-error@+1 {{permutation is not valid}}
  linalg.transpose ins(%a : tensor<4x4xf32>) outs(%a : tensor<4x4xf32>) permutation = [1, 1]
  return
}

// -----

func.func @f(%r: tensor<4x8xf32>) {
  // expected-error@+1 {{dim(result, 0) = 4 doesn't match}}
  linalg.transpose ins(%r : tensor<4x8xf32>) outs(%r : tensor<4x8xf32>) permutation = [1, 0]
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %a: tensor<4x4xf32>) {
  // expected-error@+1 {{dimension 0 is out of range}}
  linalg.broadcast ins(%v : tensor<4xf32>) outs(%a : tensor<4x4xf32>) dimensions = [2]
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %r: tensor<4x8xf32>) {
  // expected-error@+1 {{input dim 0 should match init dim 1}}
  linalg.broadcast ins(%v : tensor<4xf32>) outs(%r : tensor<4x8xf32>) dimensions = [0]
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error@+1 {{incorrect dimension specified}}
  linalg.softmax dimension(1) ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%k: tensor<2x3x3x2xf32>, %wf: tensor<4x4x2x2xf32>) {
  // expected-error@+1 {{the output shape is not expected}}
  linalg.winograd_filter_transform fmr(F_4_3) ins(%k : tensor<2x3x3x2xf32>) outs(%wf : tensor<4x4x2x2xf32>) -> tensor<4x4x2x2xf32>
  return
}

// -----

func.func @f(%a: tensor<4x4xf32>, %p: tensor<2x2x2x2xf32>) {
  // expected-error@+1 {{invalid zero tile factor}}
  linalg.pack %a inner_dims_pos = [0, 1] inner_tiles = [0, 2] into %p : tensor<4x4xf32> -> tensor<2x2x2x2xf32>
  return
}

// -----

func.func @f(%a: tensor<4x4xf32>, %p: tensor<2x2x2x2xf32>) {
  // expected-error@+1 {{invalid inner_dims_pos vector}}
  linalg.pack %a inner_dims_pos = [0, 0] inner_tiles = [2, 2] into %p : tensor<4x4xf32> -> tensor<2x2x2x2xf32>
  return
}

// -----

func.func @f(%a: tensor<4x4xf32>, %p: tensor<2x2x2x2xf32>) {
  // expected-error@+1 {{mismatch in inner tile sizes}}
  linalg.unpack %p inner_dims_pos = [0, 1] inner_tiles = [4, 2] into %a : tensor<2x2x2x2xf32> -> tensor<4x4xf32>
  return
}

// -----

func.func @f(%r: tensor<4x8xf32>, %p: tensor<2x2x2x2xf32>) {
  // expected-error@+1 {{expected 'tensor<2x4x2x2xf32>' for the packed domain value}}
  linalg.unpack %p inner_dims_pos = [0, 1] inner_tiles = [2, 2] into %r : tensor<2x2x2x2xf32> -> tensor<4x8xf32>
  return
}

// -----

func.func @f(%p: tensor<2x2x2x2xf32>, %g: tensor<3x4xf32>) {
  // expected-error@+1 {{Only full tiles are supported}}
  linalg.pack %g inner_dims_pos = [0, 1] inner_tiles = [2, 2] into %p : tensor<3x4xf32> -> tensor<2x2x2x2xf32>
  return
}
