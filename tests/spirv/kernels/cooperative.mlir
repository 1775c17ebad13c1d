// c = max(a * transpose(b) + c, 0) for 8 by 16 factors, with `a` in workgroup memory.
!a = !gpu.mma_matrix<8x8xf16, "AOp">
!b = !gpu.mma_matrix<8x8xf16, "BOp">
!c = !gpu.mma_matrix<8x8xf32, "COp">
!shared = memref<8x16xf16, #gpu.address_space<workgroup>>
gpu.module @m {
  gpu.func @main(%a: memref<8x16xf16>, %b: memref<8x16xf16>, %c: memref<8x8xf32>) workgroup(%shared: !shared) kernel
      attributes {known_block_size = array<i32: 8, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c8 = arith.constant 8 : index
    %c16 = arith.constant 16 : index
    %zero = arith.constant 0.0 : f32
    %t = gpu.thread_id x
    %row = vector.load %a[%t, %c0] : memref<8x16xf16>, vector<16xf16>
    vector.store %row, %shared[%t, %c0] : !shared, vector<16xf16>
    gpu.barrier
    %start = gpu.subgroup_mma_load_matrix %c[%c0, %c0] {leadDimension = 8 : index} : memref<8x8xf32> -> !c
    %product = scf.for %k = %c0 to %c16 step %c8 iter_args(%sum = %start) -> !c {
      %tile = memref.subview %b[0, %k] [8, 8] [1, 1] : memref<8x16xf16> to memref<8x8xf16, strided<[16, 1], offset: ?>>
      %left = gpu.subgroup_mma_load_matrix %shared[%c0, %k] {leadDimension = 16 : index} : !shared -> !a
      %right = gpu.subgroup_mma_load_matrix %tile[%c0, %c0] {leadDimension = 16 : index, transpose}
        : memref<8x8xf16, strided<[16, 1], offset: ?>> -> !b
      %next = gpu.subgroup_mma_compute %left, %right, %sum {b_transpose} : !a, !b -> !c
      scf.yield %next : !c
    }
    %zeros = gpu.subgroup_mma_constant_matrix %zero : !c
    %result = gpu.subgroup_mma_elementwise maxf %product, %zeros : (!c, !c) -> !c
    gpu.subgroup_mma_store_matrix %result, %c[%c0, %c0] {leadDimension = 8 : index} : !c, memref<8x8xf32>
    gpu.return
  }
}
