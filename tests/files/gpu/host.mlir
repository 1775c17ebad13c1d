// ROUNDTRIP: --allow-unregistered-dialect

func.func @launches(%arg0: index, %arg1: i32, %arg2: !gpu.async.token) {
  gpu.launch blocks(%arg3, %arg4, %arg5) in (%arg9 = %arg0, %arg10 = %arg0, %arg11 = %arg0) threads(%arg6, %arg7, %arg8) in (%arg12 = %arg0, %arg13 = %arg0, %arg14 = %arg0) {
    cf.br ^bb1
  ^bb1:  // pred: ^bb0
    gpu.terminator
  }
  %0 = gpu.launch async [%arg2] clusters(%arg15, %arg16, %arg17) in (%arg18 = %arg0, %arg19 = %arg0, %arg20 = %arg0) blocks(%arg3, %arg4, %arg5) in (%arg9 = %arg0, %arg10 = %arg0, %arg11 = %arg0) threads(%arg6, %arg7, %arg8) in (%arg12 = %arg0, %arg13 = %arg0, %arg14 = %arg0) dynamic_shared_memory_size %arg1 module(@m) function(@f) workgroup(%arg21 : memref<4xf32, 3>) private(%arg22 : memref<2xi8, 5>) {
    %1 = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
    "user.use"(%arg15, %arg18, %arg21, %arg22) : (index, index, memref<4xf32, 3>, memref<2xi8, 5>) -> ()
    gpu.terminator
  } {user.note}
  return
}
func.func @buffers(%arg0: index, %arg1: memref<?xf32>, %arg2: memref<*xf32>, %arg3: f32, %arg4: i32) {
  gpu.set_default_device %arg4
  gpu.host_register %arg2 : memref<*xf32>
  %0 = gpu.wait async
  %memref = gpu.alloc  (%arg0) : memref<?xf32>
  %memref_0, %asyncToken = gpu.alloc async [%0] host_shared ()[%arg0] : memref<4xf32, strided<[1], offset: ?>>
  %1 = gpu.memcpy async [%0, %asyncToken] %memref, %arg1 : memref<?xf32>, memref<?xf32>
  gpu.memset [%1] %memref, %arg3 : memref<?xf32>, f32
  gpu.dealloc  %memref : memref<?xf32>
  gpu.wait [%1]
  gpu.host_unregister %arg2 : memref<*xf32>
  return
}
gpu.binary @plain  [#gpu.object<#spirv.target_env<#spirv.vce<v1.0, [Shader], []>, #spirv.resource_limits<>>, "">]
gpu.binary @chosen <#gpu.select_object<0 : i64>> [#gpu.object<#spirv.target_env<#spirv.vce<v1.0, [Shader], []>, #spirv.resource_limits<>>, properties = {O = 3 : i64}, kernels = <[#gpu.kernel_metadata<"a", (i32) -> (), arg_attrs = [{x.y}]>, #gpu.kernel_metadata<"b", () -> (), metadata = {registers = 8 : i64}>]>, bin = "\03\02#\07">]
