// RUN: --lower-to-spirv
// DIFFERS: MLIR does not have this pass.

// The variable becomes a value, the branch a select, and the two products stay as they are written.
gpu.module @kernels {
  gpu.func @scale(%data: memref<64xf32>) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %id = gpu.thread_id x
    %zero = arith.constant 0.0 : f32
    %three = arith.constant 3.0 : f32
    %x = memref.load %data[%id] : memref<64xf32>
    %slot = memref.alloca() : memref<f32>
    memref.store %x, %slot[] : memref<f32>
    %is_negative = arith.cmpf olt, %x, %zero : f32
    scf.if %is_negative {
      %once = arith.mulf %x, %three : f32
      %twice = arith.mulf %once, %three : f32
      memref.store %twice, %slot[] : memref<f32>
    }
    %y = memref.load %slot[] : memref<f32>
    memref.store %y, %data[%id] : memref<64xf32>
    gpu.return
  }
}
