// The sum, the maximum, the minimum and the sum of squares of some floats, and their count in a half.
gpu.module @m {
  gpu.func @main(%data: memref<?xf32>, %out: memref<4xf32>, %count: memref<2xf16>) kernel
      attributes {known_block_size = array<i32: 8, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %one = arith.constant 1.0 : f16
    %i = gpu.global_id x
    %n = memref.dim %data, %c0 : memref<?xf32>
    %is_inside = arith.cmpi ult, %i, %n : index
    scf.if %is_inside {
      %x = memref.load %data[%i] : memref<?xf32>
      %0 = memref.atomic_rmw addf %x, %out[%c0] : (f32, memref<4xf32>) -> f32
      %1 = memref.atomic_rmw maximumf %x, %out[%c1] : (f32, memref<4xf32>) -> f32
      %2 = memref.atomic_rmw minnumf %x, %out[%c2] : (f32, memref<4xf32>) -> f32
      %3 = memref.generic_atomic_rmw %out[%c3] : memref<4xf32> {
      ^bb0(%old: f32):
        %new = math.fma %x, %x, %old : f32
        memref.atomic_yield %new : f32
      }
      %4 = memref.atomic_rmw addf %one, %count[%c1] : (f16, memref<2xf16>) -> f16
    }
    gpu.return
  }
}
