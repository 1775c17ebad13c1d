// RUN: --lower-to-spirv=optimize=false
// DIFFERS: MLIR has no such pass.

// A uniform buffer is an array of 16-byte vectors, and push constants have no binding.
gpu.module @m {
  gpu.func @scale(%table: memref<6xf32, 4>, %factor: memref<f32, 7>, %out: memref<6xf32>) kernel
      attributes {known_block_size = array<i32: 6, 1, 1>} {
    %i = gpu.thread_id x
    %a = memref.load %table[%i] : memref<6xf32, 4>
    %b = memref.load %factor[] : memref<f32, 7>
    %c = arith.mulf %a, %b : f32
    memref.store %c, %out[%i] : memref<6xf32>
    gpu.return
  }
}
