// RUN: --lower-to-spirv="optimize=false target=vulkan1.2+FMAKHR+AtomicFloat32AddEXT+GroupNonUniformBallot+SPV_KHR_non_semantic_info relaxed-atomics source-lines"

// DIFFERS: MLIR has no such pass.
gpu.module @m [#spirv.target_env<#spirv.vce<v1.0, [Kernel, Addresses], []>, #spirv.resource_limits<>>] {
  gpu.func @main(%sum: memref<f32>, %x: f32) kernel attributes {known_block_size = array<i32: 256, 1, 1>} {
    %old = memref.atomic_rmw addf %x, %sum[] : (f32, memref<f32>) -> f32 loc("range.py":3:1 to 4:2)
    %fused = math.fma %old, %x, %x : f32 loc(callsite("callee.py":1:1 at "caller.py":2:2))
    %first = gpu.subgroup_broadcast %fused, first_active_lane : f32 loc("range.py":5:1)
    gpu.printf "%f", %first : f32 loc("range.py":6:1)
    gpu.return loc("range.py":7:1)
  } loc("range.py":1:1)
}
