// ROUNDTRIP: --mlir-print-local-scope

func.func @products(%arg0: vector<2x3xf32>, %arg1: vector<3x4xf32>, %arg2: vector<2x4xf32>, %arg3: vector<2xf32>, %arg4: vector<[4]xf32>, %arg5: f32, %arg6: vector<4xi8>, %arg7: i32) {
  %0 = vector.contract {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d2)>, affine_map<(d0, d1, d2) -> (d2, d1)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"], kind = #vector.kind<add>} %arg0, %arg1, %arg2 {note} : vector<2x3xf32>, vector<3x4xf32> into vector<2x4xf32>
  %1 = vector.contract {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> ()>], iterator_types = ["reduction"], kind = #vector.kind<maxsi>} %arg6, %arg6, %arg7 : vector<4xi8>, vector<4xi8> into i32
  %2 = vector.outerproduct %arg3, %arg4 : vector<2xf32>, vector<[4]xf32>
  %3 = vector.outerproduct %arg3, %arg4, %2 {kind = #vector.kind<add>, note} : vector<2xf32>, vector<[4]xf32>
  %4 = vector.outerproduct %arg3, %arg5, %arg3 {kind = #vector.kind<minimumf>} : vector<2xf32>, f32
  return
}

func.func @reductions(%arg0: vector<2x3xi32>, %arg1: vector<2xi32>, %arg2: i32, %arg3: vector<i32>) {
  %0 = vector.multi_reduction <xor>, %arg0, %arg1 [1] : vector<2x3xi32> to vector<2xi32>
  %1 = vector.multi_reduction <add>, %arg0, %arg2 {note} [0, 1] : vector<2x3xi32> to i32
  %dest, %accumulated_value = vector.scan <mul>, %arg0, %arg1 {inclusive = false, reduction_dim = 1 : i64} : vector<2x3xi32>, vector<2xi32>
  %dest_0, %accumulated_value_1 = vector.scan <add>, %arg1, %arg3 {inclusive = true, reduction_dim = 0 : i64} : vector<2xi32>, vector<i32>
  %2 = vector.transpose %arg0, [1, 0] : vector<2x3xi32> to vector<3x2xi32>
  %3 = vector.transpose %arg3, [] : vector<i32> to vector<i32>
  return
}

func.func @transfers(%arg0: memref<?x8xf32>, %arg1: tensor<?xf32>, %arg2: memref<f32>, %arg3: memref<?xvector<2xf32>>, %arg4: index, %arg5: f32, %arg6: vector<2xf32>, %arg7: vector<4x2xi1>, %arg8: vector<1xi1>) {
  %0 = vector.transfer_read %arg0[%arg4, %arg4], %arg5 : memref<?x8xf32>, vector<4xf32>
  %1 = vector.transfer_read %arg0[%arg4, %arg4], %arg5, %arg7 {in_bounds = [true, false], permutation_map = affine_map<(d0, d1) -> (d1, d0)>} : memref<?x8xf32>, vector<2x4xf32>
  %2 = vector.transfer_read %arg1[%arg4], %arg5, %arg8 {permutation_map = affine_map<(d0) -> (0)>} : tensor<?xf32>, vector<[4]xf32>
  %3 = vector.transfer_read %arg2[], %arg5 : memref<f32>, vector<f32>
  %4 = vector.transfer_read %arg3[%arg4], %arg6 {note} : memref<?xvector<2xf32>>, vector<3x2xf32>
  vector.transfer_write %1, %arg0[%arg4, %arg4], %arg7 {permutation_map = affine_map<(d0, d1) -> (d1, d0)>} : vector<2x4xf32>, memref<?x8xf32>
  %5 = vector.transfer_write %0, %arg1[%arg4] {in_bounds = [true]} : vector<4xf32>, tensor<?xf32>
  return
}

func.func @masked_memory(%arg0: memref<?xf32>, %arg1: tensor<?xf32>, %arg2: index, %arg3: vector<4xi1>, %arg4: vector<4xf32>, %arg5: vector<4xi16>) {
  %0 = vector.maskedload %arg0[%arg2], %arg3, %arg4 {alignment = 8 : i64} : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.maskedstore %arg0[%arg2], %arg3, %arg4 {alignment = 4 : i64} : memref<?xf32>, vector<4xi1>, vector<4xf32>
  %1 = vector.gather %arg1[%arg2] [%arg5], %arg3, %arg4 : tensor<?xf32>, vector<4xi16>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.scatter %arg0[%arg2] [%arg5], %arg3, %arg4 : memref<?xf32>, vector<4xi16>, vector<4xi1>, vector<4xf32>
  %2 = vector.scatter %arg1[%arg2] [%arg5], %arg3, %arg4 : tensor<?xf32>, vector<4xi16>, vector<4xi1>, vector<4xf32> -> tensor<?xf32>
  %3 = vector.expandload %arg0[%arg2], %arg3, %arg4 : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.compressstore %arg0[%arg2], %arg3, %arg4 : memref<?xf32>, vector<4xi1>, vector<4xf32>
  return
}

func.func @masks(%arg0: memref<?xf32>, %arg1: index, %arg2: f32, %arg3: vector<4xf32>) {
  %0 = vector.constant_mask [1, 8] : vector<2x[8]xi1>
  %1 = vector.constant_mask [1] : vector<i1>
  %2 = vector.create_mask %arg1 : vector<4xi1>
  %3 = vector.mask %2, %arg3 { vector.transfer_read %arg0[%arg1], %arg2 : memref<?xf32>, vector<4xf32> } {note} : vector<4xi1> -> vector<4xf32>
  vector.mask %2 { vector.transfer_write %arg3, %arg0[%arg1] : vector<4xf32>, memref<?xf32> } : vector<4xi1>
  %4 = vector.mask %2 { vector.reduction <add>, %arg3 : vector<4xf32> into f32 } : vector<4xi1> -> f32
  %5 = vector.mask %2 { vector.yield %arg3 : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  vector.mask %2 { vector.yield } : vector<4xi1>
  return
}

func.func @scalable(%arg0: vector<[8]xi8>, %arg1: memref<2x3xi8>) {
  %vscale = vector.vscale
  %c4 = arith.constant 4 : index
  %c4_vscale = arith.muli %vscale, %c4 : index
  %0 = vector.scalable.extract %arg0[4] : vector<4xi8> from vector<[8]xi8>
  %1 = vector.scalable.insert %0, %arg0[8] : vector<4xi8> into vector<[8]xi8>
  %2 = vector.type_cast %arg1 : memref<2x3xi8> to memref<vector<2x3xi8>>
  return
}
