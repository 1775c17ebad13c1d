// RUN: --split-input-file --verify-diagnostics

// DIFFERS: MLIR fails without a message.
// expected-error@below {{struct 'a' is also defined with a different body}}
func.func private @f(!spirv.struct<a, (f32)>, !spirv.struct<a, (i32)>)

// -----

// DIFFERS: MLIR truncates the length.
// expected-error@below {{integer value too large}}
func.func private @f(!spirv.array<4294967297 x f32>)

// -----

// DIFFERS: MLIR reports this, and goes on without the field.
// expected-error@below {{unknown client API: Glide}}
module attributes {user.value = #spirv.target_env<#spirv.vce<v1.0, [], []>, api=Glide, #spirv.resource_limits<>>} {}

// -----

// DIFFERS: MLIR reports this, and goes on without the field.
// expected-error@below {{unknown vendor: Acme}}
module attributes {user.value = #spirv.target_env<#spirv.vce<v1.0, [], []>, Acme, #spirv.resource_limits<>>} {}

// -----

// DIFFERS: MLIR reports this, and goes on without the field.
// expected-error@below {{unknown device type: Toaster}}
module attributes {user.value = #spirv.target_env<#spirv.vce<v1.0, [], []>, AMD:Toaster, #spirv.resource_limits<>>} {}

// -----

// DIFFERS: MLIR refuses this for another reason.
spirv.func @f() "None" {
  // expected-error@below {{'spirv.Constant' op result number of elements (2) does not match value number of elements (1)}}
  %0 = spirv.Constant [1.0 : f32] : !spirv.struct<(f32, i32)>
  spirv.Return
}

// -----

// DIFFERS: MLIR crashes.
spirv.module Logical GLSL450 {
  spirv.SpecConstant @a = 1 : i32
  // expected-error@below {{constituent is not a spec constant}}
  spirv.SpecConstantComposite @b (@a, @missing) : vector<2xi32>
}

// -----

// DIFFERS: MLIR refuses this for another reason.
spirv.module Logical GLSL450 {
  spirv.SpecConstant @a = 1 : i32
  // expected-error@below {{constituent has incorrect type: expected 'i32', but provided 'vector<2xi32>'}}
  spirv.EXT.SpecConstantCompositeReplicate @b (@b) : vector<2xi32>
}

// -----

// DIFFERS: MLIR accepts this.
spirv.module Logical GLSL450 {
  spirv.SpecConstant @a = 1 : i32
  // expected-error@below {{constituent has incorrect type: expected 'f32', but provided 'i32'}}
  spirv.EXT.SpecConstantCompositeReplicate @b (@a) : !spirv.struct<(i32, f32)>
}

// -----

// DIFFERS: MLIR crashes.
spirv.func @f(%x: i32) "None" {
  // expected-error@below {{'spirv.SpecConstantOperation' op invalid operand, must be defined by a constant operation}}
  %0 = spirv.SpecConstantOperation wraps "spirv.Not"(%x) : (i32) -> i32
  spirv.Return
}

// -----

// DIFFERS: MLIR accepts this.
spirv.func @f() "None" {
  %0 = spirv.Constant 1 : i32
  // expected-error@below {{'spirv.SpecConstantOperation' op must yield the result of the enclosed op, and have its type}}
  %1 = "spirv.SpecConstantOperation"() ({
    %2 = spirv.Not %0 : i32
    spirv.mlir.yield %0 : i32
  }) : () -> i32
  spirv.Return
}

// -----

// DIFFERS: MLIR refuses this for another reason.
spirv.func @f() "None" {
  // expected-error@below {{custom op 'spirv.SpecConstantOperation' expected the wrapped op to have a result}}
  spirv.SpecConstantOperation wraps "spirv.Return"() : () -> ()
  spirv.Return
}

// -----

// DIFFERS: MLIR accepts this.
spirv.func @f() "None" {
  %0 = spirv.Constant true
  // expected-error@below {{'spirv.Variable' op initializer type mismatch: expected 'f32', but provided 'i1'}}
  %1 = "spirv.Variable"(%0) {storage_class = #spirv.storage_class<Function>} : (i1) -> !spirv.ptr<f32, Function>
  spirv.Return
}

// -----

// DIFFERS: MLIR accepts this.
spirv.func @f(%c: i1) "None" {
  // expected-error@below {{'spirv.mlir.selection' op result types must match the operand types of 'spirv.mlir.merge'}}
  %0 = spirv.mlir.selection -> i32 {
    spirv.Branch ^merge
^merge:
    spirv.mlir.merge
  }
  spirv.Return
}
