// RUN: --lower-to-spirv=optimize=false --verify-diagnostics

// DIFFERS: MLIR has no such pass.
module attributes {gpu.container_module} {
  gpu.module @m {
    gpu.func @k() kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
      gpu.return
    }
  }
  func.func @host(%c1: index) {
    %c2 = arith.constant 2 : index
    // expected-warning @+1 {{the kernel states a workgroup size of [1, 1, 1], and runs with that instead of [2, 2, 2]}}
    gpu.launch_func @m::@k blocks in (%c1, %c1, %c1) threads in (%c2, %c2, %c2)
    return
  }
}
