// RUN: --one-shot-bufferize="bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map"
// DIFFERS: MLIR computes sizes again, and makes an index_cast of a whole buffer

func.func @elements(%t: tensor<?xf32>, %u: tensor<*xf32>, %i: index) -> (tensor<?xf32>, index) {
  %c0 = arith.constant 0 : index
  %size = tensor.dim %t, %c0 : tensor<?xf32>
  %rank = tensor.rank %u : tensor<*xf32>
  %x = tensor.extract %t[%rank] : tensor<?xf32>
  %0 = tensor.insert %x into %t[%i] : tensor<?xf32>
  return %0, %size : tensor<?xf32>, index
}

func.func @equal_constants_share_a_global() -> (tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) {
  %0 = arith.constant dense<[1, 2]> : tensor<2xi32>
  %1 = arith.constant dense<[1, 2]> : tensor<2xi32>
  %2 = arith.constant dense_resource<weights> : tensor<2xi32>
  return %0, %1, %2 : tensor<2xi32>, tensor<2xi32>, tensor<2xi32>
}

func.func @made(%x: index, %n: index) -> (tensor<2x1xindex>, tensor<?xindex>, tensor<?xi32>) {
  %unused = tensor.empty() : tensor<4xf32>
  %0 = tensor.from_elements %x, %n : tensor<2x1xindex>
  %1 = tensor.splat %x[%n] : tensor<?xindex>
  %2 = tensor.generate %n {
  ^bb0(%i: index):
    tensor.yield %i : index
  } : tensor<?xindex>
  %3 = arith.index_cast %2 : tensor<?xindex> to tensor<?xi32>
  return %0, %1, %3 : tensor<2x1xindex>, tensor<?xindex>, tensor<?xi32>
}

func.func @joined(%t: tensor<?xf32>, %u: tensor<3xf32>, %x: f32) -> tensor<?xf32> {
  %0 = tensor.pad %t low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<?xf32> to tensor<?xf32>
  %1 = tensor.concat dim(0) %0, %u : (tensor<?xf32>, tensor<3xf32>) -> tensor<?xf32>
  return %1 : tensor<?xf32>
}

func.func @views(%t: tensor<12xf32>, %shape: tensor<2xindex>) -> tensor<?x?xf32> {
  %0 = tensor.expand_shape %t [[0, 1]] output_shape [3, 4] : tensor<12xf32> into tensor<3x4xf32>
  %1 = tensor.collapse_shape %0 [[0, 1]] : tensor<3x4xf32> into tensor<12xf32>
  %2 = tensor.cast %1 : tensor<12xf32> to tensor<?xf32>
  %3 = tensor.reshape %2(%shape) : (tensor<?xf32>, tensor<2xindex>) -> tensor<?x?xf32>
  return %3 : tensor<?x?xf32>
}

func.func @rows_with_gaps_are_copied_to_collapse(%t: tensor<4x4xf32>) -> tensor<4xf32> {
  %0 = tensor.extract_slice %t[1, 1] [2, 2] [1, 1] : tensor<4x4xf32> to tensor<2x2xf32>
  %1 = tensor.collapse_shape %0 [[0, 1]] : tensor<2x2xf32> into tensor<4xf32>
  return %1 : tensor<4xf32>
}

func.func @selected(%c: i1, %t: tensor<2xf32>, %u: tensor<4xf32>, %i: index) -> f32 {
  %0 = tensor.extract_slice %u[1] [2] [1] : tensor<4xf32> to tensor<2xf32>
  %1 = arith.select %c, %t, %0 : tensor<2xf32>
  %2 = tensor.extract %1[%i] : tensor<2xf32>
  return %2 : f32
}

func.func @vectors(%t: tensor<8xf32>, %i: index, %x: f32, %mask: vector<4xi1>, %at: vector<4xi32>) -> tensor<8xf32> {
  %0 = vector.transfer_read %t[%i], %x : tensor<8xf32>, vector<4xf32>
  %1 = vector.gather %t[%i] [%at], %mask, %0 : tensor<8xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  %2 = vector.mask %mask { vector.transfer_write %1, %t[%i] : vector<4xf32>, tensor<8xf32> } : vector<4xi1> -> tensor<8xf32>
  %3 = vector.scatter %2[%i] [%at], %mask, %0 : tensor<8xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> -> tensor<8xf32>
  return %3 : tensor<8xf32>
}

func.func @structured(%a: tensor<2x3xf32>, %b: tensor<3x2xf32>, %x: f32) -> tensor<2x2xf32> {
  %0 = tensor.empty() : tensor<2x2xf32>
  %1 = linalg.fill ins(%x : f32) outs(%0 : tensor<2x2xf32>) -> tensor<2x2xf32>
  %2 = linalg.matmul ins(%a, %b : tensor<2x3xf32>, tensor<3x2xf32>) outs(%1 : tensor<2x2xf32>) -> tensor<2x2xf32>
  %3 = linalg.softmax dimension(1) ins(%2 : tensor<2x2xf32>) outs(%0 : tensor<2x2xf32>) -> tensor<2x2xf32>
  return %3 : tensor<2x2xf32>
}

func.func @boundaries(%in: memref<4xf32>, %out: memref<4xf32>) -> memref<4xf32> {
  %0 = bufferization.to_tensor %in restrict : memref<4xf32> to tensor<4xf32>
  %1 = bufferization.alloc_tensor() copy(%0) {memory_space = 1} : tensor<4xf32>
  bufferization.materialize_in_destination %1 in writable %out : (tensor<4xf32>, memref<4xf32>) -> ()
  bufferization.dealloc_tensor %1 : tensor<4xf32>
  %2 = bufferization.to_buffer %0 : tensor<4xf32> to memref<4xf32>
  return %2 : memref<4xf32>
}

func.func @several_results(%t: tensor<2x3xf32>, %sums: tensor<2xf32>, %products: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>) {
  %0:2 = linalg.reduce ins(%t, %t : tensor<2x3xf32>, tensor<2x3xf32>) outs(%sums, %products : tensor<2xf32>, tensor<2xf32>) dimensions = [1]
    (%x: f32, %y: f32, %sum: f32, %product: f32) {
      %1 = arith.addf %x, %sum : f32
      %2 = arith.mulf %y, %product : f32
      linalg.yield %1, %2 : f32, f32
    }
  return %0#1, %0#0 : tensor<2xf32>, tensor<2xf32>
}
