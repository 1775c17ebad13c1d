// RUN: --canonicalize

func.func @identities(%x: f32, %v: tensor<4xf32>, %m: memref<4xf32>, %m0: memref<0xf32>) -> (tensor<4xf32>) {
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>) {
  ^bb0(%e: f32, %o: f32):
    linalg.yield %e : f32
  } -> tensor<4xf32>
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%m : memref<4xf32>) outs(%m : memref<4xf32>) {
  ^bb0(%e: f32, %o: f32):
    linalg.yield %e : f32
  }
  linalg.copy ins(%m : memref<4xf32>) outs(%m : memref<4xf32>)
  linalg.fill ins(%x : f32) outs(%m0 : memref<0xf32>)
  return %0 : tensor<4xf32>
}

func.func @in_place_but_no_copy(%x: f32, %m: memref<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%m : memref<4xf32>) outs(%m : memref<4xf32>) {
  ^bb0(%e: f32, %o: f32):
    linalg.yield %x : f32
  }
  return
}

func.func @static_sizes(%uu: tensor<?x?xf32>, %r: tensor<4x8xf32>) -> (tensor<?x?xf32>) {
  %0 = linalg.matmul ins(%r, %uu : tensor<4x8xf32>, tensor<?x?xf32>) outs(%uu : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %0 : tensor<?x?xf32>
}

func.func @buffer_casts(%x: f32, %m: memref<4xf32>) {
  %0 = memref.cast %m : memref<4xf32> to memref<?xf32>
  linalg.fill ins(%x : f32) outs(%0 : memref<?xf32>)
  return
}

func.func @fills(%i: index, %x: f32, %v: tensor<4xf32>) -> (f32, tensor<8xf32>, tensor<4xf32>) {
  %0 = linalg.fill ins(%x : f32) outs(%v : tensor<4xf32>) -> tensor<4xf32>
  %1 = tensor.extract %0[%i] : tensor<4xf32>
  %2 = tensor.pad %0 low[2] high[2] {
  ^bb0(%e: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<8xf32>
  %3 = linalg.copy ins(%0 : tensor<4xf32>) outs(%v : tensor<4xf32>) -> tensor<4xf32>
  return %1, %2, %3 : f32, tensor<8xf32>, tensor<4xf32>
}

func.func @transposes(%v: tensor<4xf32>, %r: tensor<4x8xf32>, %rt: tensor<8x4xf32>) -> (tensor<4x8xf32>, tensor<8x4xf32>) {
  %0 = linalg.transpose ins(%r : tensor<4x8xf32>) outs(%rt : tensor<8x4xf32>) permutation = [1, 0]
  %1 = linalg.transpose ins(%0 : tensor<8x4xf32>) outs(%r : tensor<4x8xf32>) permutation = [1, 0]
  %2 = linalg.broadcast ins(%v : tensor<4xf32>) outs(%r : tensor<4x8xf32>) dimensions = [1]
  %3 = linalg.transpose ins(%2 : tensor<4x8xf32>) outs(%rt : tensor<8x4xf32>) permutation = [1, 0]
  return %1, %3 : tensor<4x8xf32>, tensor<8x4xf32>
}

func.func @packs(%x: f32, %a: tensor<4x4xf32>, %p: tensor<2x2x2x2xf32>) -> (tensor<4x4xf32>) {
  %0 = linalg.pack %a padding_value(%x : f32) inner_dims_pos = [0, 1] inner_tiles = [2, 2] into %p : tensor<4x4xf32> -> tensor<2x2x2x2xf32>
  %2 = tensor.empty() : tensor<4x4xf32>
  %1 = linalg.unpack %0 inner_dims_pos = [0, 1] inner_tiles = [2, 2] into %2 : tensor<2x2x2x2xf32> -> tensor<4x4xf32>
  return %1 : tensor<4x4xf32>
}
