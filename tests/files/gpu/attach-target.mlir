// RUN: '--spirv-attach-target=module=^ker ver=v1.3 caps=Shader,Int8 exts=SPV_KHR_8bit_storage client_api=Vulkan vendor=AMD device_type=DiscreteGPU device_id=7'

gpu.module @kernels {
}
gpu.module @kernels_too [#spirv.target_env<#spirv.vce<v1.0, [Kernel], []>, #spirv.resource_limits<>>] {
}
gpu.module @other_kernels {
}
