// ROUNDTRIP
module attributes {gpu.container_module} {
  gpu.module @kernels<#gpu.select_object<1 : i64>> [#spirv.target_env<#spirv.vce<v1.0, [Kernel], []>, #spirv.resource_limits<>>] attributes {note} {
    gpu.func @attributions(%arg0: f32 {user.unit}) workgroup(%arg1 : memref<4xf32, #gpu.address_space<workgroup>> {align = 16 : i64}, %arg2 : memref<4xf32, 3>) private(%arg3 : memref<1xf32, #gpu.address_space<private>>) kernel attributes {known_block_size = array<i32: 1, 2, 3>} {
      gpu.return
    }
    gpu.func @ids() -> index {
      %thread_id_x = gpu.thread_id  x upper_bound 64
      %global_id_y = gpu.global_id  y
      %block_id_z = gpu.block_id  z
      %block_dim_x = gpu.block_dim  x
      %grid_dim_y = gpu.grid_dim  y
      %cluster_id_z = gpu.cluster_id  z
      %cluster_dim_x = gpu.cluster_dim  x
      %cluster_block_id_y = gpu.cluster_block_id  y
      %cluster_dim_blocks_z = gpu.cluster_dim_blocks  z
      %0 = gpu.lane_id upper_bound 32
      %1 = gpu.subgroup_id : index
      %2 = gpu.num_subgroups upper_bound 2 : index
      %3 = gpu.subgroup_size {note} : index
      gpu.return %thread_id_x : index
    }
    gpu.func @together(%arg0: f32, %arg1: i32, %arg2: vector<2xi8>) {
      gpu.barrier
      %0 = gpu.all_reduce  maxnumf %arg0 uniform {
      } : (f32) -> f32
      %1 = gpu.all_reduce  %arg0 {
      ^bb0(%arg3: f32, %arg4: f32):
        gpu.yield %arg4 : f32
      } : (f32) -> f32
      %2 = gpu.subgroup_reduce  add %arg0 uniform cluster(size = 4, stride = 2) : (f32) -> f32
      %3 = gpu.subgroup_reduce  xor %arg2 cluster(size = 8) : (vector<2xi8>) -> vector<2xi8>
      %shuffleResult, %valid = gpu.shuffle  up %arg2, %arg1, %arg1 : vector<2xi8>
      %rotateResult, %valid_0 = gpu.rotate %arg0, 1, 4 : f32
      gpu.printf "%d\0A" {note}, %arg1 : i32
      gpu.printf "done"
      gpu.return
    }
  }
  gpu.module @empty<#gpu.select_object> {
  }
  func.func @host(%arg0: index, %arg1: i32, %arg2: f32, %arg3: !gpu.async.token) {
    gpu.launch_func  @kernels::@attributions blocks in (%arg0, %arg0, %arg0) threads in (%arg0, %arg0, %arg0)  args(%arg2 : f32)
    %0 = gpu.launch_func async [%arg3] @kernels::@attributions clusters in (%arg1, %arg1, %arg1) blocks in (%arg1, %arg1, %arg1) threads in (%arg1, %arg1, %arg1) : i32 dynamic_shared_memory_size %arg1 args(%arg2 : f32) {note}
    gpu.launch_func <%arg1 : i32> @kernels::@attributions blocks in (%arg0, %arg0, %arg0) threads in (%arg0, %arg0, %arg0)  args(%arg2 : f32)
    gpu.launch_func [%arg3, %0] @kernels::@attributions blocks in (%arg0, %arg0, %arg0) threads in (%arg0, %arg0, %arg0)  args(%arg2 : f32)
    return
  }
  func.func private @mappings() attributes {a = [#gpu.block<x>, #gpu.warpgroup<y>, #gpu.warp<z>, #gpu.thread<linear_dim_0>, #gpu.lane<linear_dim_9>, #gpu.memory_space<workgroup>, #gpu.mask<18>], b = #gpu.loop_dim_map<processor = block_x, map = (d0) -> (d0 * 2), bound = (d0) -> (d0)>}
}
