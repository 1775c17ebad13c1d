// RUN: --eliminate-empty-tensors --empty-tensor-to-alloc-tensor
// DIFFERS: MLIR computes into the slice of an insertion that may not run

func.func @filled_in_its_slice(%t: tensor<8xf32>, %x: f32, %i: index) -> tensor<8xf32> {
  %0 = tensor.empty() : tensor<2xf32>
  %1 = linalg.fill ins(%x : f32) outs(%0 : tensor<2xf32>) -> tensor<2xf32>
  %2 = tensor.insert_slice %1 into %t[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
  return %2 : tensor<8xf32>
}

func.func @filled_in_its_buffer(%m: memref<2xf32>, %x: f32) {
  %0 = tensor.empty() : tensor<2xf32>
  %1 = linalg.fill ins(%x : f32) outs(%0 : tensor<2xf32>) -> tensor<2xf32>
  bufferization.materialize_in_destination %1 in restrict writable %m : (tensor<2xf32>, memref<2xf32>) -> ()
  return
}

func.func @offset_moves_up(%t: tensor<8xf32>, %x: f32, %i: index) -> tensor<8xf32> {
  %0 = tensor.empty(%i) : tensor<?xf32>
  %1 = linalg.fill ins(%x : f32) outs(%0 : tensor<?xf32>) -> tensor<?xf32>
  %j = arith.addi %i, %i : index
  %2 = tensor.insert_slice %1 into %t[%j] [%i] [1] : tensor<?xf32> into tensor<8xf32>
  return %2 : tensor<8xf32>
}

func.func @insertion_is_guarded(%t: tensor<8xf32>, %x: f32, %i: index, %fits: i1) -> tensor<8xf32> {
  %0 = tensor.empty() : tensor<2xf32>
  %1 = linalg.fill ins(%x : f32) outs(%0 : tensor<2xf32>) -> tensor<2xf32>
  %2 = scf.if %fits -> tensor<8xf32> {
    %3 = tensor.insert_slice %1 into %t[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
    scf.yield %3 : tensor<8xf32>
  } else {
    scf.yield %t : tensor<8xf32>
  }
  return %2 : tensor<8xf32>
}
