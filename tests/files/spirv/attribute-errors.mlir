// RUN: --split-input-file --verify-diagnostics

// expected-error@below {{unknown version: v2.0}}
module attributes {user.value = #spirv.vce<v2.0, [], []>} {}

// -----

// expected-error@below {{unknown capability: Flying}}
module attributes {user.value = #spirv.vce<v1.0, [Flying], []>} {}

// -----

// expected-error@below {{unknown extension: SPV_none}}
module attributes {user.value = #spirv.vce<v1.0, [], [SPV_none]>} {}

// -----

// expected-error@below {{invalid kind of attribute specified}}
module attributes {user.value = #spirv.target_env<1, #spirv.resource_limits<>>} {}

// -----

// expected-error@below {{invalid kind of attribute specified}}
module attributes {user.value = #spirv.target_env<#spirv.vce<v1.0, [], []>, 1>} {}

// -----

// expected-error@below {{duplicate or unknown struct parameter name: width}}
module attributes {user.value = #spirv.resource_limits<width = 1>} {}

// -----

// expected-error@below {{duplicate or unknown struct parameter name: subgroup_size}}
module attributes {user.value = #spirv.resource_limits<subgroup_size = 1, subgroup_size = 2>} {}

// -----

// expected-error@below {{invalid kind of attribute specified}}
// expected-error@below {{failed to parse SPIRV_ResourceLimitsAttr parameter 'max_compute_workgroup_size' which is to be a `ArrayAttr`}}
module attributes {user.value = #spirv.resource_limits<max_compute_workgroup_size = 1>} {}

// -----

// expected-error@below {{expected integer value}}
// expected-error@below {{failed to parse SPIRV_ResourceLimitsAttr parameter 'subgroup_size' which is to be a `int`}}
module attributes {user.value = #spirv.resource_limits<subgroup_size = wide>} {}

// -----

// expected-error@below {{expected ','}}
module attributes {user.value = #spirv.linkage_attributes<linkage_name = "f">} {}

// -----

// expected-error@below {{expected valid keyword}}
// expected-error@below {{expected a parameter name in struct}}
module attributes {user.value = #spirv.linkage_attributes<>} {}

// -----

// expected-error@below {{missing descriptor set}}
module attributes {user.value = #spirv.interface_var_abi<(, 1)>} {}

// -----

// expected-error@below {{missing binding}}
module attributes {user.value = #spirv.interface_var_abi<(0, )>} {}

// -----

// expected-error@below {{unknown storage class: Heap}}
module attributes {user.value = #spirv.interface_var_abi<(0, 1), Heap>} {}

// -----

// expected-error@below {{'spirv.entry_point_abi' attribute must be an entry point ABI attribute}}
module attributes {spirv.entry_point_abi = 1} {}

// -----

// expected-error@below {{'spirv.target_env' must be a spirv::TargetEnvAttr}}
module attributes {spirv.target_env = 1} {}

// -----

// expected-error@below {{found unsupported 'spirv.other' attribute on operation}}
module attributes {spirv.other = 1} {}

// -----

// expected-error@below {{'spirv.interface_var_abi' must be a spirv::InterfaceVarABIAttr}}
func.func private @f(f32 {spirv.interface_var_abi = 1})

// -----

// expected-error@below {{'spirv.interface_var_abi' attribute cannot specify storage class when attaching to a non-scalar value}}
func.func private @f(!spirv.ptr<f32, Function> {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0), Uniform>})

// -----

// expected-error@below {{'spirv.decoration' must be a spirv::DecorationAttr}}
func.func private @f(f32 {spirv.decoration = 1})

// -----

// expected-error@below {{found unsupported 'spirv.other' attribute on region argument}}
func.func private @f(f32 {spirv.other})

// -----

// expected-error@below {{cannot attach SPIR-V attributes to region result which is not part of a spirv::GraphARMOp type}}
func.func private @f() -> (f32 {spirv.other})
