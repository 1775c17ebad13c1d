// ROUNDTRIP
#map = affine_map<(d0, d1, d2) -> (d2, d0)>
#map1 = affine_map<(d0, d1, d2) -> (d2, d1)>
#map2 = affine_map<(d0, d1, d2) -> (d0, d1)>
#map3 = affine_map<(d0) -> (d0)>
#map4 = affine_map<(d0, d1) -> (d1)>
#map5 = affine_map<(d0, d1) -> (d0, d1)>
module {
  func.func @structured(%arg0: tensor<4x4xf32>, %arg1: memref<4x4xf32>, %arg2: tensor<4xf32>, %arg3: f32, %arg4: tensor<4x4x4xf32>, %arg5: index, %arg6: i1, %arg7: tensor<4x4x4x4xf32>, %arg8: tensor<1x1x4x4xf32>, %arg9: tensor<4x4xcomplex<f32>>, %arg10: tensor<2x2x2x2xf32>) {
    %0 = linalg.matmul {x} ins(%arg0, %arg0 : tensor<4x4xf32>, tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>) -> tensor<4x4xf32>
    %1 = linalg.matmul indexing_maps = [#map, #map1, #map2] {cast = #linalg.type_fn<cast_signed>} ins(%arg0, %arg0 : tensor<4x4xf32>, tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>) -> tensor<4x4xf32>
    %2 = linalg.contract indexing_maps = [#map, #map1, #map2] {y} ins(%arg0, %arg0 : tensor<4x4xf32>, tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>) -> tensor<4x4xf32>
    %3 = linalg.elementwise kind=#linalg.elementwise_kind<add> {x} ins(%arg0, %arg0 : tensor<4x4xf32>, tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>) -> tensor<4x4xf32>
    %mapped = linalg.map { arith.addf {fastmath = #arith.fastmath<fast>} } ins(%arg0, %arg0 : tensor<4x4xf32>, tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>) {x}
    %mapped_0 = linalg.map { math.exp } ins(%arg0 : tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>)
    %mapped_1 = linalg.map outs(%arg0 : tensor<4x4xf32>)
      (%init: f32) {
        linalg.yield %arg3 : f32
      }
    %reduced = linalg.reduce { arith.addf } ins(%arg0 : tensor<4x4xf32>) outs(%arg2 : tensor<4xf32>) dimensions = [0]  {x}
    %reduced_2 = linalg.reduce ins(%arg0 : tensor<4x4xf32>) outs(%arg2 : tensor<4xf32>) dimensions = [0] 
      (%in: f32, %init: f32) {
        %13 = arith.addf %in, %init : f32
        linalg.yield %13 : f32
      }
    %transposed = linalg.transpose ins(%arg0 : tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>) permutation = [1, 0]  {x}
    %broadcasted = linalg.broadcast ins(%arg2 : tensor<4xf32>) outs(%arg0 : tensor<4x4xf32>) dimensions = [1] 
    %4 = linalg.copy ins(%arg0 : tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>) -> tensor<4x4xf32>
    %5 = linalg.fill ins(%arg3 : f32) outs(%arg0 : tensor<4x4xf32>) -> tensor<4x4xf32>
    %6 = linalg.conv_2d_nhwc_hwcf ins(%arg7, %arg8 : tensor<4x4x4x4xf32>, tensor<1x1x4x4xf32>) outs(%arg7 : tensor<4x4x4x4xf32>) -> tensor<4x4x4x4xf32>
    %7 = linalg.batch_matmul ins(%arg4, %arg4 : tensor<4x4x4xf32>, tensor<4x4x4xf32>) outs(%arg4 : tensor<4x4x4xf32>) -> tensor<4x4x4xf32>
    %8 = linalg.batch_reduce_matmul ins(%arg4, %arg4 : tensor<4x4x4xf32>, tensor<4x4x4xf32>) outs(%arg0 : tensor<4x4xf32>) -> tensor<4x4xf32>
    %9 = linalg.generic {doc = "d", indexing_maps = [#map3], iterator_types = ["parallel"], library_call = "l"} outs(%arg2 : tensor<4xf32>) attrs =  {aa, zz} {
    ^bb0(%out: f32):
      %13 = linalg.index 0 : index
      linalg.yield %out {q} : f32
    } -> tensor<4xf32>
    %10 = linalg.softmax {x} dimension(1) ins(%arg0 : tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>) -> tensor<4x4xf32>
    %pack = linalg.pack %arg0 inner_dims_pos = [0, 1] inner_tiles = [2, 2] into %arg10 : tensor<4x4xf32> -> tensor<2x2x2x2xf32>
    %unpack = linalg.unpack %arg10 inner_dims_pos = [0, 1] inner_tiles = [2, 2] into %arg0 : tensor<2x2x2x2xf32> -> tensor<4x4xf32>
    %11 = linalg.matvec ins(%arg0, %arg2 : tensor<4x4xf32>, tensor<4xf32>) outs(%arg2 : tensor<4xf32>) -> tensor<4xf32>
    %12 = linalg.reciprocal ins(%arg2 : tensor<4xf32>) outs(%arg2 : tensor<4xf32>) -> tensor<4xf32>
    %reduced_3 = linalg.reduce { arith.addf } ins(%arg0 : tensor<4x4xf32>) outs(%arg2 : tensor<4xf32>) dimensions = [0] 
    %mapped_4 = linalg.map ins(%arg0 : tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>)
      (%in: f32, %init: f32) {
        %13 = arith.addf %in, %init : f32
        linalg.yield %13 : f32
      }
    %reduced_5:2 = linalg.reduce ins(%arg0, %arg0 : tensor<4x4xf32>, tensor<4x4xf32>) outs(%arg2, %arg2 : tensor<4xf32>, tensor<4xf32>) dimensions = [0] 
      (%in: f32, %in_6: f32, %init: f32, %init_7: f32) {
        linalg.yield %in, %in_6 : f32, f32
      }
    linalg.matmul {cast = #linalg.type_fn<cast_unsigned>} ins(%arg1, %arg1 : memref<4x4xf32>, memref<4x4xf32>) outs(%arg1 : memref<4x4xf32>)
    return
  }
  func.func @others(%arg0: index, %arg1: f32, %arg2: tensor<4xf32>, %arg3: tensor<4x4xf32>, %arg4: tensor<4xi32>, %arg5: tensor<1x6x6x2xf32>, %arg6: tensor<2x3x3x2xf32>, %arg7: tensor<4x4x2x2xf32>, %arg8: tensor<4x4x2x2x1x2xf32>, %arg9: tensor<1x4x4x2xf32>) {
    %0 = linalg.winograd_filter_transform fmr(F_2_3) ins(%arg6 : tensor<2x3x3x2xf32>) outs(%arg7 : tensor<4x4x2x2xf32>) -> tensor<4x4x2x2xf32>
    %1 = linalg.winograd_input_transform fmr(F_2_3) ins(%arg5 : tensor<1x6x6x2xf32>) outs(%arg8 : tensor<4x4x2x2x1x2xf32>) -> tensor<4x4x2x2x1x2xf32>
    %2 = linalg.winograd_output_transform fmr(F_2_3) ins(%arg8 : tensor<4x4x2x2x1x2xf32>) outs(%arg9 : tensor<1x4x4x2xf32>) -> tensor<1x4x4x2xf32>
    %3 = tensor.empty(%arg0, %arg0) : tensor<?x4x?xf32>
    %pack = linalg.pack %arg3 padding_value(%arg1 : f32) outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [%arg0] into %3 : tensor<4x4xf32> -> tensor<?x4x?xf32>
    %mapped = linalg.map { arith.addi {overflowFlags = #arith.overflow<none>} } ins(%arg4, %arg4 : tensor<4xi32>, tensor<4xi32>) outs(%arg4 : tensor<4xi32>)
    %4 = linalg.elementwise kind=#linalg.elementwise_kind<exp> indexing_maps = [#map4, #map5] ins(%arg2 : tensor<4xf32>) outs(%arg3 : tensor<4x4xf32>) -> tensor<4x4xf32>
    return
  }
}
