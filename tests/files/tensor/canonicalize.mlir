// RUN: --canonicalize

func.func @casts(%v: tensor<4xf32>) -> (tensor<4xf32>, tensor<2xf32>) {
  %0 = tensor.cast %v : tensor<4xf32> to tensor<*xf32>
  %1 = tensor.cast %0 : tensor<*xf32> to tensor<4xf32>
  %2 = tensor.cast %v : tensor<4xf32> to tensor<?xf32>
  %3 = tensor.cast %2 : tensor<?xf32> to tensor<2xf32>
  return %1, %3 : tensor<4xf32>, tensor<2xf32>
}

func.func @sizes(%i: index, %x: f32, %u: tensor<?xf32>, %a: tensor<4x4xf32>) -> (index, index, index) {
  %zero = arith.constant 0 : index
  %0 = tensor.empty(%i) : tensor<?xf32>
  %1 = tensor.dim %0, %zero : tensor<?xf32>
  %2 = tensor.rank %a : tensor<4x4xf32>
  %4 = tensor.insert %x into %u[%i] : tensor<?xf32>
  %3 = tensor.dim %4, %zero : tensor<?xf32>
  return %1, %2, %3 : index, index, index
}

func.func @constant_sizes() -> (tensor<?xf32>) {
  %four = arith.constant 4 : index
  %0 = tensor.empty(%four) : tensor<?xf32>
  return %0 : tensor<?xf32>
}

func.func @concat(%uu: tensor<?x?xf32>, %a: tensor<4x4xf32>) -> (tensor<?x?xf32>) {
  %0 = tensor.concat dim(0) %a, %uu : (tensor<4x4xf32>, tensor<?x?xf32>) -> tensor<?x?xf32>
  return %0 : tensor<?x?xf32>
}

func.func @elements(%i: index, %x: f32, %y: f32) -> (f32, f32, index) {
  %one = arith.constant 1 : index
  %table = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %0 = tensor.from_elements %x, %y : tensor<2xf32>
  %1 = tensor.extract %0[%one] : tensor<2xf32>
  %2 = tensor.extract %table[%one] : tensor<2xf32>
  %3 = tensor.generate {
  ^bb0(%e: index):
    %twice = arith.addi %e, %e : index
    tensor.yield %twice : index
  } : tensor<4xindex>
  %4 = tensor.extract %3[%i] : tensor<4xindex>
  return %1, %2, %4 : f32, f32, index
}

func.func @slices(%i: index, %j: index, %v: tensor<4xf32>, %v2: tensor<2xf32>) -> (tensor<2xf32>, tensor<4xf32>, tensor<4xf32>) {
  %0 = tensor.insert_slice %v2 into %v[%i] [2] [1] : tensor<2xf32> into tensor<4xf32>
  %1 = tensor.extract_slice %0[%i] [2] [1] : tensor<4xf32> to tensor<2xf32>
  %2 = tensor.extract_slice %v[0] [4] [1] : tensor<4xf32> to tensor<4xf32>
  %4 = tensor.extract_slice %v[%j] [2] [1] : tensor<4xf32> to tensor<2xf32>
  %3 = tensor.insert_slice %4 into %v[%j] [2] [1] : tensor<2xf32> into tensor<4xf32>
  return %1, %2, %3 : tensor<2xf32>, tensor<4xf32>, tensor<4xf32>
}

func.func @constant_slices(%v: tensor<4xf32>) -> (tensor<?xf32>, tensor<?xf32>) {
  %two = arith.constant 2 : index
  %nine = arith.constant 9 : index
  %0 = tensor.extract_slice %v[%two] [%two] [1] : tensor<4xf32> to tensor<?xf32>
  %1 = tensor.extract_slice %v[0] [%nine] [1] : tensor<4xf32> to tensor<?xf32>
  return %0, %1 : tensor<?xf32>, tensor<?xf32>
}

func.func @reshapes(%b: tensor<4x4x4xf32>) -> (tensor<4x4x4xf32>, tensor<4x16xf32>) {
  %0 = tensor.collapse_shape %b [[0, 1, 2]] : tensor<4x4x4xf32> into tensor<64xf32>
  %1 = tensor.expand_shape %0 [[0, 1, 2]] output_shape [4, 4, 4] : tensor<64xf32> into tensor<4x4x4xf32>
  %2 = tensor.expand_shape %0 [[0, 1]] output_shape [4, 16] : tensor<64xf32> into tensor<4x16xf32>
  return %1, %2 : tensor<4x4x4xf32>, tensor<4x16xf32>
}

func.func @pads(%x: f32, %v2: tensor<2xf32>, %u: tensor<?xf32>) -> (tensor<8xf32>, tensor<?xf32>) {
  %0 = tensor.pad %v2 low[1] high[1] {
  ^bb0(%e: index):
    tensor.yield %x : f32
  } : tensor<2xf32> to tensor<4xf32>
  %1 = tensor.pad %0 low[4] high[0] {
  ^bb0(%e: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<8xf32>
  %2 = tensor.pad %u low[0] high[0] {
  ^bb0(%e: index):
    tensor.yield %x : f32
  } : tensor<?xf32> to tensor<?xf32>
  return %1, %2 : tensor<8xf32>, tensor<?xf32>
}

func.func @transfers(%t: tensor<4xf32>, %i: index, %x: f32) -> tensor<?xf32> {
  %0 = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  %1 = vector.transfer_read %0[%i], %x : tensor<?xf32>, vector<2xf32>
  %2 = arith.negf %1 : vector<2xf32>
  %3 = vector.transfer_write %2, %0[%i] : vector<2xf32>, tensor<?xf32>
  return %3 : tensor<?xf32>
}
