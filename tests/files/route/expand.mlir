// RUN: --linalg-expand-ops
// DIFFERS: MLIR has no such pass

func.func @pad(%x: tensor<?xf32>, %border: f32) -> tensor<?xf32> {
  %0 = tensor.pad %x low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %border : f32
  } : tensor<?xf32> to tensor<?xf32>
  return %0 : tensor<?xf32>
}

func.func @splat() -> tensor<4xi32> {
  %0 = arith.constant dense<7> : tensor<4xi32>
  return %0 : tensor<4xi32>
}

func.func @softmax(%x: tensor<2x8xf32>) -> tensor<2x8xf32> {
  %0 = linalg.softmax dimension(1) ins(%x : tensor<2x8xf32>) outs(%x : tensor<2x8xf32>) -> tensor<2x8xf32>
  return %0 : tensor<2x8xf32>
}
