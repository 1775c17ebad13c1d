// RUN: --split-input-file --convert-gpu-to-spirv

module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.4, [Shader, GroupNonUniformShuffle, GroupNonUniformShuffleRelative, GroupNonUniformRotateKHR], [SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>>} {
  gpu.module @shaders {
    gpu.func @ids(%m: memref<4xf32>, %scale: f32) kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 2, 1]>} {
      %0 = gpu.thread_id x
      %1 = gpu.global_id y
      %2 = gpu.block_id z
      %3 = gpu.grid_dim x
      %4 = gpu.block_dim y
      %5 = gpu.lane_id
      %6 = gpu.subgroup_id : index
      %7 = gpu.num_subgroups : index
      %8 = gpu.subgroup_size : index
      gpu.barrier
      gpu.return
    }

    gpu.func @lanes(%x: i32 {spirv.interface_var_abi = #spirv.interface_var_abi<(1, 2), Uniform>}) kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 2, 1]>} {
      %width = arith.constant 32 : i32
      %xor:2 = gpu.shuffle xor %x, %x, %width : i32
      %up:2 = gpu.shuffle up %x, %x, %width : i32
      %down:2 = gpu.shuffle down %x, %x, %width : i32
      %idx:2 = gpu.shuffle idx %x, %x, %width : i32
      %all:2 = gpu.rotate %x, 1, 32 : i32
      %some:2 = gpu.rotate %x, 1, 4 : i32
      gpu.return
    }
  }
}

// -----

gpu.module @kernels [#spirv.target_env<#spirv.vce<v1.3, [Kernel, Addresses, Int8, Groups, GroupNonUniformArithmetic, GroupNonUniformClustered], []>, #spirv.resource_limits<>>] {
  gpu.func @reductions(%m: memref<4xf32>, %n: i32, %x: f32) kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<>} {
    %0 = gpu.block_dim x
    %1 = gpu.all_reduce add %n uniform {} : (i32) -> i32
    %2 = gpu.all_reduce mul %x {} : (f32) -> f32
    %3 = gpu.subgroup_reduce maxnumf %x uniform : (f32) -> f32
    %4 = gpu.subgroup_reduce minui %n cluster(size = 4) : (i32) -> i32
    gpu.printf "%d", %n : i32
    gpu.return
  }
}
