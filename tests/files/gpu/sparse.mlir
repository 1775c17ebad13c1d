// ROUNDTRIP

func.func @handles(%arg0: index, %arg1: memref<?xindex>, %arg2: memref<?xf32>, %arg3: !gpu.async.token) {
  %dnTensor, %asyncToken = gpu.create_dn_tensor async [%arg3] %arg2, %arg0, %arg0 : index, index into memref<?xf32>
  %spmat = gpu.create_coo  %arg0, %arg0, %arg0, %arg1, %arg1, %arg2 : memref<?xindex>, memref<?xindex>, memref<?xf32>
  %spmat_0 = gpu.create_csr  %arg0, %arg0, %arg0, %arg1, %arg1, %arg2 : memref<?xindex>, memref<?xindex>, memref<?xf32>
  %spmat_1 = gpu.create_csc  %arg0, %arg0, %arg0, %arg1, %arg1, %arg2 : memref<?xindex>, memref<?xindex>, memref<?xf32>
  %spmat_2 = gpu.create_coo_aos  %arg0, %arg0, %arg0, %arg1, %arg2 : memref<?xindex>, memref<?xf32>
  %spmat_3 = gpu.create_bsr  %arg0, %arg0, %arg0, %arg0, %arg0, %arg1, %arg1, %arg2 : memref<?xindex>, memref<?xindex>, memref<?xf32>
  %spMat, %asyncToken_4 = gpu.create_2to4_spmat async [%asyncToken]{ PRUNE_ONLY} %arg0, %arg0, %arg2 : memref<?xf32>
  %rows, %cols, %nnz, %asyncToken_5 = gpu.spmat_get_size async [%asyncToken_4] %spMat
  gpu.set_csr_pointers  %spmat_0, %arg1, %arg1, %arg2 : memref<?xindex>, memref<?xindex>, memref<?xf32>
  gpu.destroy_sp_mat [%asyncToken_5] %spmat
  %0 = gpu.destroy_dn_tensor async %dnTensor
  return
}
func.func @products(%arg0: !gpu.sparse.spmat_handle, %arg1: !gpu.sparse.dntensor_handle, %arg2: memref<?xi8>, %arg3: !gpu.async.token) {
  %bufferSz = gpu.spmv_buffer_size  %arg0{ TRANSPOSE}, %arg1, %arg1 into f32
  gpu.spmv  %arg0, %arg1, %arg1, %arg2 : memref<?xi8> into f32
  %bufferSzs, %asyncToken = gpu.spmm_buffer_size async [%arg3] %arg0, %arg1{ CONJUGATE_TRANSPOSE}, %arg1 : index into f32
  %bufferSzs_0:3 = gpu.spmm_buffer_size  %arg0, %arg1, %arg1 : index, index, index into f16
  %0 = gpu.spmm async [%arg3] %arg0, %arg1{ TRANSPOSE}, %arg1, %arg2, %arg2 : memref<?xi8>, memref<?xi8> into f32
  %bufferSz_1 = gpu.sddmm_buffer_size  %arg1, %arg1, %arg0 into f32
  gpu.sddmm  %arg1{ TRANSPOSE}, %arg1, %arg0, %arg2 : memref<?xi8> into f32
  %desc, %asyncToken_2 = gpu.spgemm_create_descr async
  %bufferSzNew = gpu.spgemm_work_estimation_or_compute [%asyncToken_2]{ COMPUTE} %arg0, %arg0, %arg0, %desc, %bufferSz, %arg2 : f32 into memref<?xi8>
  gpu.spgemm_copy  %arg0, %arg0, %arg0, %desc : f32
  gpu.spgemm_destroy_descr  %desc
  return
}
