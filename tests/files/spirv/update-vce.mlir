// RUN: --spirv-update-vce --split-input-file --verify-diagnostics

// Only what is used is kept, with what it implies.
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.5, [Geometry, Int64, Float64], [SPV_KHR_shader_clock]>, #spirv.resource_limits<>>} {
  spirv.func @f(%x: i64) "None" {
    %0 = spirv.IMul %x, %x : i64
    spirv.Return
  }
}

// -----

// Of several capabilities that would do, the first in the alphabet is taken.
spirv.module Physical64 OpenCL attributes {spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.4, [Kernel, Addresses, GroupNonUniformBallot, GroupNonUniformArithmetic], []>, #spirv.resource_limits<>>} {
  spirv.func @f(%x: f32) "None" {
    %0 = spirv.GroupNonUniformFMax <Subgroup> <InclusiveScan> %x : f32 -> f32
    spirv.Return
  }
}

// -----

// Memory needs less than values do, and a version includes extensions.
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.5, [Shader, StoragePushConstant8, StorageInputOutput16], []>, #spirv.resource_limits<>>} {
  spirv.GlobalVariable @a : !spirv.ptr<!spirv.struct<(vector<4xi8> [0])>, PushConstant>
  spirv.GlobalVariable @b : !spirv.ptr<!spirv.array<2 x f16>, Input>
}

// -----

// A struct that holds itself is visited once.
spirv.module PhysicalStorageBuffer64 GLSL450 attributes {spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.5, [PhysicalStorageBufferAddresses, Float64], []>, #spirv.resource_limits<>>} {
  spirv.GlobalVariable @list : !spirv.ptr<!spirv.struct<node, (f64, !spirv.ptr<!spirv.struct<node>, PhysicalStorageBuffer>)>, Private>
}

// -----

// Images, long vectors and matrices.
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.0, [Shader, Image1D, Vector16, StorageImageExtendedFormats], []>, #spirv.resource_limits<>>} {
  spirv.func @f(%i: !spirv.image<f32, Dim1D, NoDepth, NonArrayed, SingleSampled, NoSampler, R16f>, %v: vector<8xi32>, %m: !spirv.matrix<2 x vector<2xf32>>) "None" {
    spirv.Return
  }
}

// -----

// A dot product needs a capability for its input.
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.6, [Shader, Int64, DotProduct, DotProductInputAll, DotProductInput4x8BitPacked], []>, #spirv.resource_limits<>>} {
  spirv.func @f(%v: vector<2xi32>, %p: i32) "None" {
    %0 = spirv.SDot %v, %v : vector<2xi32> -> i64
    %1 = spirv.UDot %p, %p, <PackedVectorFormat4x8Bit> : i32 -> i32
    spirv.Return
  }
}

// -----

// Cooperative matrices and the Vulkan memory model.
spirv.module Logical Vulkan attributes {spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.6, [Shader, VulkanMemoryModel, CooperativeMatrixKHR], [SPV_KHR_cooperative_matrix]>, #spirv.resource_limits<>>} {
  spirv.func @f() "None" {
    %0 = spirv.KHR.CooperativeMatrixLength : !spirv.coopmatrix<8x8xf32, Subgroup, MatrixA>
    spirv.Return
  }
}

// -----

// A missing capability.
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.0, [Shader], []>, #spirv.resource_limits<>>} {
  spirv.func @f(%x: i32) "None" {
    // expected-error@below {{'spirv.SConvert' requires at least one capability in [Int16] but none allowed in target environment}}
    %0 = spirv.SConvert %x : i32 to i16
    spirv.Return
  }
}

// -----

// A missing extension.
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.0, [Shader], []>, #spirv.resource_limits<>>} {
  // expected-error@below {{'spirv.GlobalVariable' requires at least one extension in [SPV_KHR_storage_buffer_storage_class, SPV_KHR_variable_pointers] but none allowed in target environment}}
  spirv.GlobalVariable @b : !spirv.ptr<i32, StorageBuffer>
}

// -----

// A version that is too low.
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>} {
  spirv.func @f(%c: i1, %v: vector<2xf32>) "None" {
    // expected-error@below {{'spirv.Select' requires min version v1.4 but target environment allows up to v1.3}}
    %0 = spirv.Select %c, %v, %v : i1, vector<2xf32>
    spirv.Return
  }
}

// -----

// expected-error@below {{missing 'spirv.target_env' attribute}}
spirv.module Logical GLSL450 {
}
