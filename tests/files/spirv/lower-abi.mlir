// RUN: --spirv-lower-abi-attrs --split-input-file --verify-diagnostics

spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Shader], []>, #spirv.resource_limits<>>} {
  spirv.GlobalVariable @id built_in("LocalInvocationIndex") : !spirv.ptr<i32, Input>
  spirv.func @kernel(
    %buffer: !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32>)>, StorageBuffer> {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0)>},
    %value: f32 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 1), Uniform>}
  ) "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 1, 1], subgroup_size = 32>} {
    %0 = spirv.mlir.addressof @id : !spirv.ptr<i32, Input>
    %1 = spirv.Load "Input" %0 : i32
    %2 = spirv.Constant 0 : i32
    %3 = spirv.AccessChain %buffer[%2, %1] : !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32>)>, StorageBuffer>, i32, i32 -> !spirv.ptr<f32, StorageBuffer>
    spirv.Store "StorageBuffer" %3, %value : f32
    spirv.Return
  }
}

// -----

// From version 1.4, an entry point lists variables of every storage class.
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.4, [Kernel, SubgroupDispatch, SignedZeroInfNanPreserve], []>, #spirv.resource_limits<>>} {
  spirv.func @kernel(%value: f32 {spirv.interface_var_abi = #spirv.interface_var_abi<(2, 3), StorageBuffer>}) "None"
      attributes {spirv.entry_point_abi = #spirv.entry_point_abi<subgroup_size = 32, target_width = 16>} {
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Shader], []>, #spirv.resource_limits<>>} {
  spirv.ARM.Graph @graph(%x: !spirv.arm.tensor<2x2xi8> {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0)>})
      -> (!spirv.arm.tensor<2x2xi8> {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 1)>}) attributes {entry_point = true} {
    spirv.ARM.GraphOutputs %x : !spirv.arm.tensor<2x2xi8>
  }
}

// -----

// expected-error@below {{missing SPIR-V target env attribute}}
spirv.module Logical GLSL450 {}

// -----

spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Shader], []>, #spirv.resource_limits<>>} {
  // expected-error@below {{failed to legalize operation 'spirv.func'}}
  spirv.func @no_storage_class(%value: f32 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0)>}) "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<>} {
    spirv.Return
  }
}
