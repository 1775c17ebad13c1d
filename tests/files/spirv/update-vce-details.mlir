// RUN: --spirv-update-vce --split-input-file --verify-diagnostics

// DIFFERS: MLIR leaves this requirement out.
// A built-in, with the version of its capability.
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.5, [Shader, GroupNonUniform], []>, #spirv.resource_limits<>>} {
  spirv.GlobalVariable @size built_in("SubgroupSize") : !spirv.ptr<i32, Input>
}

// -----

// DIFFERS: MLIR leaves this requirement out.
// Linkage.
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.0, [Shader, Linkage], []>, #spirv.resource_limits<>>} {
  spirv.func @f() "None" attributes {linkage_attributes = #spirv.linkage_attributes<linkage_name = "f", linkage_type = <Import>>}
}

// -----

// DIFFERS: MLIR leaves this requirement out.
// The width of an atomic.
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.0, [Shader, Int64Atomics], []>, #spirv.resource_limits<>>} {
  spirv.func @f(%p: !spirv.ptr<i64, Workgroup>) "None" {
    %0 = spirv.AtomicIIncrement <Workgroup> <None> %p : !spirv.ptr<i64, Workgroup>
    spirv.Return
  }
}

// -----

// DIFFERS: MLIR leaves this requirement out.
// The extension of a capability.
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.3, [Shader, GroupUniformArithmeticKHR, GroupNonUniformBallot], [SPV_KHR_uniform_group_instructions]>, #spirv.resource_limits<>>} {
  spirv.func @f(%x: i32) "None" {
    %0 = spirv.KHR.GroupIMul <Workgroup> <Reduce> %x : i32
    spirv.Return
  }
}

// -----

// DIFFERS: MLIR reports an error.
// An extension stands in for a version that the target lacks.
spirv.module Logical Vulkan attributes {spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.3, [VulkanMemoryModel], [SPV_KHR_vulkan_memory_model]>, #spirv.resource_limits<>>} {
}

// -----

// DIFFERS: MLIR accepts this.
// The target lacks the extension of a capability.
// expected-error@below {{Capability 'GroupUniformArithmeticKHR' requires at least one extension in [SPV_KHR_uniform_group_instructions]}}
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.3, [Shader, GroupUniformArithmeticKHR, GroupNonUniformBallot], []>, #spirv.resource_limits<>>} {
  spirv.func @f(%x: i32) "None" {
    %0 = spirv.KHR.GroupIMul <Workgroup> <Reduce> %x : i32
    spirv.Return
  }
}

// -----

// DIFFERS: MLIR has none of the forms that are made from the grammar.
// Ops and types that are made from the grammar.
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.4, [DerivativeControl, RayQueryKHR, Float64, MinLod, Int64], [SPV_KHR_ray_query]>, #spirv.resource_limits<>>} {
  spirv.func @f(%x: f32, %at: vector<2xf32>, %query: !spirv.type<RayQueryKHR>, %p: !spirv.type<Pointer(Private, f64) {array_stride = 8 : i32}>,
                %image: !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>) "None" {
    %0 = spirv.OpDPdxFine(%x) : (f32) -> f32
    %1 = spirv.OpImageSampleImplicitLod(%image, %at, MinLod, %x)
      : (!spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, vector<2xf32>, f32) -> vector<4xf32>
    spirv.Return
  }
}
