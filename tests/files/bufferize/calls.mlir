// RUN: --one-shot-bufferize=bufferize-function-boundaries
// DIFFERS: MLIR leaves a dead cast and the functions of a nested module, and copies before a recursive call

func.func private @reads(tensor<4xf32> {bufferization.access = "read"})
func.func private @may_write(tensor<4xf32>)

func.func @set(%t: tensor<4xf32>, %x: f32, %i: index) -> tensor<4xf32> {
  %0 = tensor.insert %x into %t[%i] : tensor<4xf32>
  return %0 : tensor<4xf32>
}

func.func @caller(%t: tensor<4xf32>, %x: f32, %i: index) -> tensor<4xf32> {
  call @reads(%t) : (tensor<4xf32>) -> ()
  call @may_write(%t) : (tensor<4xf32>) -> ()
  %0 = call @set(%t, %x, %i) : (tensor<4xf32>, f32, index) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

func.func @result_has_its_own_layout(%t: tensor<8xf32> {bufferization.buffer_layout = affine_map<(i) -> (i)>}) -> tensor<2xf32> {
  %0 = tensor.extract_slice %t[1] [2] [3] : tensor<8xf32> to tensor<2xf32>
  return %0 : tensor<2xf32>
}

func.func @recursive(%t: tensor<4xf32>, %c: i1) -> tensor<4xf32> {
  %0 = scf.if %c -> tensor<4xf32> {
    %1 = func.call @recursive(%t, %c) : (tensor<4xf32>, i1) -> tensor<4xf32>
    scf.yield %1 : tensor<4xf32>
  } else {
    %1 = arith.constant dense<0.0> : tensor<4xf32>
    scf.yield %1 : tensor<4xf32>
  }
  return %0 : tensor<4xf32>
}

module @nested {
  func.func @has_its_own_globals() -> tensor<4xf32> {
    %0 = arith.constant dense<0.0> : tensor<4xf32>
    return %0 : tensor<4xf32>
  }
}
