// RUN: --spirv-lower-abi-attrs --split-input-file --verify-diagnostics

// DIFFERS: MLIR reuses a taken name, and misses the variables of callees.
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Shader], []>, #spirv.resource_limits<>>} {
  spirv.GlobalVariable @kernel_arg_0 built_in("LocalInvocationIndex") : !spirv.ptr<i32, Input>
  spirv.func @callee() "None" {
    %0 = spirv.mlir.addressof @kernel_arg_0 : !spirv.ptr<i32, Input>
    spirv.Return
  }
  spirv.func @kernel(%value: f32 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0), Uniform>}) "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<>} {
    spirv.FunctionCall @callee() : () -> ()
    spirv.Return
  }
}

// -----

// DIFFERS: MLIR fails with only a remark.
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [], []>, #spirv.resource_limits<>>} {
  // expected-error@below {{could not select execution model}}
  spirv.func @kernel() "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<>} {
    spirv.Return
  }
}
