// RUN: --convert-tensor-to-linalg

func.func @pad(%x: f32, %v: tensor<4xf32>) -> (tensor<8xf32>) {
  %0 = tensor.pad %v low[1] high[3] {
  ^bb0(%e: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<8xf32>
  return %0 : tensor<8xf32>
}
