// Int64Atomics, => Int64,: OpAtomicIAdd of 64 bits needs capability Int64Atomics
// , Workgroup> => , Private>: cannot be used in storage class Private
// <Device> => <QueueFamily>: with scope QueueFamily needs capability VulkanMemoryModel
// <Acquire> => <Acquire|OutputMemory>: with OutputMemory needs capability VulkanMemoryModel
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Int64Atomics, Linkage], []> {
  spirv.func @f(%p: !spirv.ptr<i64, Workgroup>, %x: i64) "None" {
    %0 = spirv.AtomicIAdd <Device> <Acquire> %p, %x : !spirv.ptr<i64, Workgroup>
    spirv.Return
  }
}

// -----

// Logical Vulkan => Logical GLSL450: must be Vulkan in a module with capability VulkanMemoryModel
// <Workgroup> => <Device>: with scope Device needs capability VulkanMemoryModelDeviceScope
// <Workgroup> => <Invocation>: with scope Invocation cannot have a memory order
// |WorkgroupMemory =>: needs both a memory order and a kind of memory, or neither
// Release| => Acquire|: with MakeAvailable needs Release or AcquireRelease
// MakeAvailable => MakeVisible: with MakeVisible needs Acquire or AcquireRelease
// MakeAvailable => Volatile: cannot be Volatile
// Release|WorkgroupMemory|MakeAvailable => None: needs a memory order
// Release|WorkgroupMemory|MakeAvailable => SequentiallyConsistent|WorkgroupMemory: cannot be SequentiallyConsistent
// {flat} => {coherent}: Coherent cannot be used with the Vulkan memory model
spirv.module Logical Vulkan requires #spirv.vce<v1.5, [Shader, VulkanMemoryModel, Linkage], []> {
  spirv.GlobalVariable @v {flat} : !spirv.ptr<i32, Input>
  spirv.func @f() "None" {
    spirv.MemoryBarrier <Workgroup>, <Release|WorkgroupMemory|MakeAvailable>
    spirv.Return
  }
}

// -----

// Subgroup, MatrixA => Device, MatrixA: needs scope Subgroup or Workgroup
// Private => Workgroup: that holds a cooperative matrix must be in storage class Function or Private
// xf32 => xbf16: of bf16 needs capability BFloat16CooperativeMatrixKHR
spirv.module Logical Vulkan requires #spirv.vce<v1.6,
    [Shader, VulkanMemoryModel, CooperativeMatrixKHR, BFloat16TypeKHR, Linkage], [SPV_KHR_cooperative_matrix, SPV_KHR_bfloat16]> {
  spirv.GlobalVariable @m : !spirv.ptr<!spirv.coopmatrix<8x8xf32, Subgroup, MatrixA>, Private>
}
