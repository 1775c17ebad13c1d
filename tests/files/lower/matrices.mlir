// RUN: --convert-gpu-to-spirv --cse

// DIFFERS: MLIR does not say that the factors are signed, and needs constant indices.
!a = !gpu.mma_matrix<16x16xsi8, "AOp">
!b = !gpu.mma_matrix<16x16xui8, "BOp">
!c = !gpu.mma_matrix<16x16xi32, "COp">
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.6,
    [Shader, CooperativeMatrixKHR, Int8, StorageBuffer8BitAccess], [SPV_KHR_cooperative_matrix]>, #spirv.resource_limits<>>} {
  gpu.module @m {
    gpu.func @product(%in: memref<256xi8>, %out: memref<256xi32>, %x: i32, %i: index) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %c0 = arith.constant 0 : index
      %a = gpu.subgroup_mma_load_matrix %in[%c0] {leadDimension = 16 : index} : memref<256xi8> -> !a
      %b = gpu.subgroup_mma_load_matrix %in[%c0] {leadDimension = 16 : index, transpose} : memref<256xi8> -> !b
      %c = gpu.subgroup_mma_constant_matrix %x : !c
      %d = gpu.subgroup_mma_compute %a, %b, %c : !a, !b -> !c
      %e = gpu.subgroup_mma_elementwise subi %d, %c : (!c, !c) -> !c
      %first = gpu.subgroup_mma_extract_thread_local %e[%c0] : !c -> i32
      %f = gpu.subgroup_mma_insert_thread_local %first, %e[%i] : i32, !c -> !c
      gpu.subgroup_mma_store_matrix %f, %out[%c0] {leadDimension = 16 : index} : !c, memref<256xi32>
      gpu.return
    }
  }
}
