// ROUNDTRIP

func.func @matrices(%arg0: memref<?x32xf16>, %arg1: memref<?x8xvector<4xf32>>, %arg2: index, %arg3: f32) {
  %0 = gpu.subgroup_mma_load_matrix %arg0[%arg2, %arg2] {leadDimension = 32 : index} : memref<?x32xf16> -> !gpu.mma_matrix<16x8xf16, "AOp">
  %1 = gpu.subgroup_mma_load_matrix %arg0[%arg2, %arg2] {leadDimension = 32 : index, transpose} : memref<?x32xf16> -> !gpu.mma_matrix<8x4xf16, "BOp">
  %2 = gpu.subgroup_mma_constant_matrix %arg3 : !gpu.mma_matrix<16x4xf32, "COp">
  %3 = gpu.subgroup_mma_compute %0, %1, %2 {b_transpose} : !gpu.mma_matrix<16x8xf16, "AOp">, !gpu.mma_matrix<8x4xf16, "BOp"> -> !gpu.mma_matrix<16x4xf32, "COp">
  %4 = gpu.subgroup_mma_elementwise  maxf %2, %3 : (!gpu.mma_matrix<16x4xf32, "COp">, !gpu.mma_matrix<16x4xf32, "COp">) -> !gpu.mma_matrix<16x4xf32, "COp">
  %5 = gpu.subgroup_mma_extract_thread_local %4[%arg2] : !gpu.mma_matrix<16x4xf32, "COp"> -> f32
  %6 = gpu.subgroup_mma_insert_thread_local %5, %4[%arg2] : f32, !gpu.mma_matrix<16x4xf32, "COp"> -> !gpu.mma_matrix<16x4xf32, "COp">
  gpu.subgroup_mma_store_matrix %6, %arg1[%arg2, %arg2] {leadDimension = 8 : index} : !gpu.mma_matrix<16x4xf32, "COp">, memref<?x8xvector<4xf32>>
  return
}
func.func @lanes(%arg0: index, %arg1: i32, %arg2: vector<2xf32>) {
  %0 = gpu.subgroup_broadcast %arg2,  first_active_lane : vector<2xf32>
  %1 = gpu.subgroup_broadcast %arg0,  specific_lane %arg1 : index
  gpu.warp_execute_on_lane_0(%arg0)[32] {
  }
  %2:2 = gpu.warp_execute_on_lane_0(%arg0)[8] args(%arg2, %arg1 : vector<2xf32>, i32) -> (vector<2xf32>, i32) {
  ^bb0(%arg3: vector<16xf32>, %arg4: i32):
    gpu.yield %arg3, %arg4 : vector<16xf32>, i32
  } {note}
  return
}
