// RUN: --convert-gpu-to-spirv --canonicalize --cse
// DIFFERS: MLIR lowers none of this.

module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader, GroupNonUniformShuffle, GroupNonUniformArithmetic], [SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>>} {
  gpu.module @m {
    gpu.func @buffers(%m: memref<2x4xf32, #gpu.address_space<global>>, %i: index)
        workgroup(%shared: memref<f32, #gpu.address_space<workgroup>>) private(%own: memref<f32>)
        kernel attributes {known_block_size = array<i32: 2, 1, 1>} {
      %view = memref.reinterpret_cast %m to offset: [%i], sizes: [2], strides: [4]
        : memref<2x4xf32, #gpu.address_space<global>> to memref<2xf32, strided<[4], offset: ?>, #gpu.address_space<global>>
      %x = memref.load %view[%i] : memref<2xf32, strided<[4], offset: ?>, #gpu.address_space<global>>
      memref.store %x, %shared[] : memref<f32, #gpu.address_space<workgroup>>
      memref.store %x, %own[] : memref<f32>
      gpu.return
    }

    gpu.func @together(%m: memref<f32>, %x: f32) kernel attributes {known_block_size = array<i32: 2, 1, 1>} {
      %0 = gpu.all_reduce %x {
      ^bb0(%a: f32, %b: f32):
        %sum = arith.addf %a, %b : f32
        gpu.yield %sum : f32
      } : (f32) -> f32
      %1 = gpu.subgroup_reduce maximumf %0 uniform : (f32) -> f32
      %2, %valid = gpu.rotate %1, 1, 32 : f32
      memref.store %2, %m[] : memref<f32>
      gpu.return
    }
  }
}
