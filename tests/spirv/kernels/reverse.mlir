// Reverses keys and weights through one pool of dynamic shared memory. The launch gives the sizes.
!pool = memref<?xi8, #gpu.address_space<workgroup>>
!keys = memref<?xi16, #gpu.address_space<workgroup>>
!weights = memref<?xf32, #gpu.address_space<workgroup>>
module attributes {gpu.container_module} {
  gpu.module @m {
    gpu.func @main(%keys: memref<8xi16>, %weights: memref<8xf32>) kernel {
      %c0 = arith.constant 0 : index
      %t = gpu.thread_id x
      %n = gpu.block_dim x
      %shift = affine.apply affine_map<()[n] -> (4 * n)>()[%n]
      %opposite = affine.apply affine_map<(t)[n] -> (n - 1 - t)>(%t)[%n]
      %pool = gpu.dynamic_shared_memory : !pool
      %shared_weights = memref.view %pool[%c0][%n] : !pool to !weights
      %shared_keys = memref.view %pool[%shift][%n] : !pool to !keys
      %key = memref.load %keys[%t] : memref<8xi16>
      %weight = memref.load %weights[%t] : memref<8xf32>
      memref.store %key, %shared_keys[%t] : !keys
      memref.store %weight, %shared_weights[%t] : !weights
      gpu.barrier
      %other_key = memref.load %shared_keys[%opposite] : !keys
      %other_weight = memref.load %shared_weights[%opposite] : !weights
      memref.store %other_key, %keys[%t] : memref<8xi16>
      memref.store %other_weight, %weights[%t] : memref<8xf32>
      gpu.return
    }
  }

  func.func @host(%keys: memref<8xi16>, %weights: memref<8xf32>) {
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %bytes = arith.constant 48 : i32
    gpu.launch_func @m::@main blocks in (%c1, %c1, %c1) threads in (%c8, %c1, %c1)
      dynamic_shared_memory_size %bytes args(%keys : memref<8xi16>, %weights : memref<8xf32>)
    return
  }
}
