// RUN: --one-shot-bufferize="bufferize-function-boundaries use-encoding-for-memory-space"
// DIFFERS: MLIR leaves a dead cast

func.func @f(%t: tensor<4xf32, 1>) -> tensor<4xf32, 3> {
  %0 = tensor.empty() : tensor<4xf32, 3>
  %1 = linalg.copy ins(%t : tensor<4xf32, 1>) outs(%0 : tensor<4xf32, 3>) -> tensor<4xf32, 3>
  return %1 : tensor<4xf32, 3>
}
