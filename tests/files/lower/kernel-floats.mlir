// RUN: --lower-to-spirv=optimize=false
// DIFFERS: MLIR has no such pass.

gpu.module @floats {
  // Only the sum may be fused, and the index has 32 bits when its zeros are counted.
  gpu.func @main(%data: memref<32xf32>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %seven = arith.constant 7 : index
    %at = math.ctlz %seven : index
    %x = memref.load %data[%at] : memref<32xf32>
    %sin, %cos = math.sincos %x : f32
    %product = arith.mulf %sin, %cos : f32
    %sum = arith.addf %product, %x fastmath<contract> : f32
    memref.store %sum, %data[%at] : memref<32xf32>
    gpu.return
  }
}
