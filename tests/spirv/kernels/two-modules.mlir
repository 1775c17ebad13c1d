// Two kernels of one name, and one of them is launched with two sizes.
module attributes {gpu.container_module} {
  gpu.module @first {
    gpu.func @main(%out: memref<8xindex>) kernel {
      %t = gpu.thread_id x
      %size = gpu.block_dim x
      memref.store %size, %out[%t] : memref<8xindex>
      gpu.return
    }
  }

  gpu.module @second {
    gpu.func @main(%out: memref<8xindex>) kernel {
      %t = gpu.thread_id x
      memref.store %t, %out[%t] : memref<8xindex>
      gpu.return
    }
  }

  func.func @host(%out: memref<8xindex>) {
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c4 = arith.constant 4 : index
    %c8 = arith.constant 8 : index
    gpu.launch_func @second::@main blocks in (%c1, %c1, %c1) threads in (%c8, %c1, %c1) args(%out : memref<8xindex>)
    gpu.launch_func @first::@main blocks in (%c1, %c1, %c1) threads in (%c4, %c1, %c1) args(%out : memref<8xindex>)
    gpu.launch_func @first::@main blocks in (%c1, %c1, %c1) threads in (%c2, %c1, %c1) args(%out : memref<8xindex>)
    return
  }
}
