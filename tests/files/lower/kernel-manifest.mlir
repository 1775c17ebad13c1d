// RUN: --lower-to-spirv --emit-manifest

// DIFFERS: MLIR has no such pass.
gpu.module @m {
  gpu.func @"sizes \"quoted\""(%in: memref<?x2xi8, strided<[?, 1], offset: ?>>, %out: memref<?xi8>, %flags: memref<2xi32, 7>)
      workgroup(%shared: memref<5xvector<3xf32>, 3>) kernel attributes {known_block_size = array<i32: 8, 2, 1>} {
    %i = gpu.global_id x
    %byte = memref.load %in[%i, %i] : memref<?x2xi8, strided<[?, 1], offset: ?>>
    memref.store %byte, %out[%i] : memref<?xi8>
    gpu.return
  }

  // The length gives the size, and no one asks for the other.
  gpu.func @lengths(%rows: memref<?x3xf32, strided<[4, 1]>>, %unused: memref<?x?xf32>, %count: memref<index>) kernel
      attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [1, 1, 1], subgroup_size = 8>} {
    %c0 = arith.constant 0 : index
    %size = memref.dim %rows, %c0 : memref<?x3xf32, strided<[4, 1]>>
    memref.store %size, %count[] : memref<index>
    gpu.return
  }
}
