// RUN: --gpu-fuse-tensors
// DIFFERS: MLIR has no such pass

// Moving elements is free, so each use reads through the transpose.
func.func @moved_twice(%x: tensor<4x8xf32>, %out: tensor<8x4xf32>) -> (tensor<8x4xf32>, tensor<8x4xf32>) {
  %0 = linalg.transpose ins(%x : tensor<4x8xf32>) outs(%out : tensor<8x4xf32>) permutation = [1, 0]
  %1 = linalg.exp ins(%0 : tensor<8x4xf32>) outs(%out : tensor<8x4xf32>) -> tensor<8x4xf32>
  %2 = linalg.abs ins(%0 : tensor<8x4xf32>) outs(%out : tensor<8x4xf32>) -> tensor<8x4xf32>
  return %1, %2 : tensor<8x4xf32>, tensor<8x4xf32>
}

// A product reads each element many times, so its factor is computed first.
func.func @costly_factor(%x: tensor<8x8xf32>, %sum: tensor<8x8xf32>) -> tensor<8x8xf32> {
  %0 = linalg.exp ins(%x : tensor<8x8xf32>) outs(%x : tensor<8x8xf32>) -> tensor<8x8xf32>
  %1 = linalg.matmul ins(%0, %x : tensor<8x8xf32>, tensor<8x8xf32>) outs(%sum : tensor<8x8xf32>) -> tensor<8x8xf32>
  return %1 : tensor<8x8xf32>
}
