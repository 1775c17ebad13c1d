// RUN: --one-shot-bufferize="bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map"
// DIFFERS: MLIR copies a slice to itself, and loses what is off the diagonal

func.func @old_value_is_read(%t: tensor<4xf32>, %x: f32, %i: index) -> (tensor<4xf32>, f32) {
  %0 = tensor.insert %x into %t[%i] : tensor<4xf32>
  %1 = tensor.extract %t[%i] : tensor<4xf32>
  return %0, %1 : tensor<4xf32>, f32
}

func.func @overwritten_needs_no_copy(%t: tensor<4xf32>, %x: f32) -> (tensor<4xf32>, tensor<4xf32>) {
  %0 = linalg.fill ins(%x : f32) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  return %0, %t : tensor<4xf32>, tensor<4xf32>
}

func.func @read_only(%t: tensor<2xf32> {bufferization.writable = false}, %x: f32, %i: index) -> (tensor<2xf32>, tensor<2xf32>) {
  %constant = arith.constant dense<1.0> : tensor<2xf32>
  %0 = tensor.insert %x into %t[%i] : tensor<2xf32>
  %1 = tensor.insert %x into %constant[%i] : tensor<2xf32>
  return %0, %1 : tensor<2xf32>, tensor<2xf32>
}

func.func @elementwise_in_place(%t: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %0 = linalg.exp ins(%t : tensor<4x4xf32>) outs(%t : tensor<4x4xf32>) -> tensor<4x4xf32>
  return %0 : tensor<4x4xf32>
}

func.func @transposed_is_not(%t: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %0 = linalg.transpose ins(%t : tensor<4x4xf32>) outs(%t : tensor<4x4xf32>) permutation = [1, 0]
  return %0 : tensor<4x4xf32>
}

func.func @slice_is_updated_where_it_is(%t: tensor<8xf32>, %x: f32, %i: index) -> tensor<8xf32> {
  %0 = tensor.extract_slice %t[%i] [2] [1] : tensor<8xf32> to tensor<2xf32>
  %1 = linalg.fill ins(%x : f32) outs(%0 : tensor<2xf32>) -> tensor<2xf32>
  %2 = tensor.insert_slice %1 into %t[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
  return %2 : tensor<8xf32>
}

func.func @slice_moves_over_itself(%t: tensor<8xf32>) -> tensor<8xf32> {
  %0 = tensor.extract_slice %t[0] [4] [1] : tensor<8xf32> to tensor<4xf32>
  %1 = tensor.insert_slice %0 into %t[1] [4] [1] : tensor<4xf32> into tensor<8xf32>
  return %1 : tensor<8xf32>
}

func.func @only_the_slice_is_saved(%t: tensor<800xf32>, %x: f32, %i: index) -> (tensor<800xf32>, f32) {
  %0 = tensor.extract_slice %t[%i] [2] [1] : tensor<800xf32> to tensor<2xf32>
  %1 = tensor.insert %x into %t[%i] : tensor<800xf32>
  %2 = tensor.extract %0[%i] : tensor<2xf32>
  return %1, %2 : tensor<800xf32>, f32
}

func.func @diagonal_keeps_the_rest(%t: tensor<4x4xf32>, %x: f32) -> (tensor<4x4xf32>, tensor<4x4xf32>) {
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i, i)>], iterator_types = ["parallel"]} outs(%t : tensor<4x4xf32>) {
  ^bb0(%old: f32):
    linalg.yield %x : f32
  } -> tensor<4x4xf32>
  return %0, %t : tensor<4x4xf32>, tensor<4x4xf32>
}
