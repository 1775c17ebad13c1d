// RUN: --one-shot-bufferize="must-infer-memory-space" --verify-diagnostics
// DIFFERS: MLIR adds a second error

func.func @f(%i: index) -> f32 {
  // expected-error@+1 {{could not infer memory space}}
  %0 = bufferization.alloc_tensor() : tensor<4xf32>
  %1 = tensor.extract %0[%i] : tensor<4xf32>
  return %1 : f32
}
