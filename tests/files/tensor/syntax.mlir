// ROUNDTRIP
module {
  func.func @ops(%arg0: index, %arg1: f32, %arg2: tensor<f32>, %arg3: tensor<4xf32>, %arg4: tensor<2xf32>, %arg5: tensor<?xf32>, %arg6: tensor<4x4xf32>, %arg7: tensor<4x4x4xf32>, %arg8: tensor<*xf32>, %arg9: tensor<3x1xindex>, %arg10: tensor<2xindex>, %arg11: tensor<3x4xf32>) {
    %cast = tensor.cast %arg3 : tensor<4xf32> to tensor<*xf32>
    %0 = tensor.bitcast %arg3 : tensor<4xf32> to tensor<4xi32>
    %concat = tensor.concat dim(0) %arg3, %arg5 {note} : (tensor<4xf32>, tensor<?xf32>) -> tensor<?xf32>
    %dim = tensor.dim %arg8, %arg0 : tensor<*xf32>
    %rank = tensor.rank %arg8 : tensor<*xf32>
    %1 = tensor.empty(%arg0) : tensor<?xf32>
    %splat = tensor.splat %arg1[%arg0] : tensor<?xf32>
    %from_elements = tensor.from_elements %arg1, %arg1 : tensor<2xf32>
    %from_elements_0 = tensor.from_elements  : tensor<0xf32>
    %generated = tensor.generate %arg0 {
    ^bb0(%arg12: index):
      tensor.yield %arg1 : f32
    } : tensor<?xf32>
    %extracted = tensor.extract %arg6[%arg0, %arg0] : tensor<4x4xf32>
    %inserted = tensor.insert %arg1 into %arg2[] : tensor<f32>
    %extracted_slice = tensor.extract_slice %arg6[%arg0, 0] [1, %arg0] [1, 2] : tensor<4x4xf32> to tensor<?xf32>
    %inserted_slice = tensor.insert_slice %arg3 into %arg6[%arg0, 0] [1, 4] [1, 1] : tensor<4xf32> into tensor<4x4xf32>
    %gather = tensor.gather %arg6[%arg9] gather_dims([0]) : (tensor<4x4xf32>, tensor<3x1xindex>) -> tensor<3x1x4xf32>
    %scatter = tensor.scatter %arg11 into %arg6[%arg9] scatter_dims([0]) unique : (tensor<3x4xf32>, tensor<4x4xf32>, tensor<3x1xindex>) -> tensor<4x4xf32>
    %expanded = tensor.expand_shape %arg5 [[0, 1]] output_shape [2, %arg0] : tensor<?xf32> into tensor<2x?xf32>
    %collapsed = tensor.collapse_shape %arg7 [[0], [1, 2]] : tensor<4x4x4xf32> into tensor<4x16xf32>
    %reshape = tensor.reshape %arg8(%arg10) : (tensor<*xf32>, tensor<2xindex>) -> tensor<?x?xf32>
    %padded = tensor.pad %arg3 nofold low[%arg0] high[1] {
    ^bb0(%arg12: index):
      tensor.yield %arg1 : f32
    } {note} : tensor<4xf32> to tensor<?xf32>
    %2 = scf.forall (%arg12) in (2) shared_outs(%arg13 = %arg3) -> (tensor<4xf32>) {
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %arg4 into %arg13[%arg12] [2] [2] : tensor<2xf32> into tensor<4xf32>
      }
    }
    return
  }
}
