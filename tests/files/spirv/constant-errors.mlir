// RUN: --split-input-file --verify-diagnostics

spirv.func @f() "None" {
  // expected-error@below {{'spirv.Constant' op cannot have attribute: "text" : i32}}
  %0 = spirv.Constant "text" : i32
  spirv.Return
}

// -----

spirv.func @f() "None" {
  // expected-error@below {{'spirv.Constant' op result #0 must be void or boo}}
  %0 = spirv.Constant 1 : i7
  spirv.Return
}

// -----

spirv.func @f() "None" {
  // expected-error@below {{'spirv.Constant' op must have spirv.array result type for array value}}
  %0 = spirv.Constant [1 : i32] : i32
  spirv.Return
}

// -----

spirv.func @f() "None" {
  // expected-error@below {{'spirv.Constant' op result type ('f32') does not match value type ('i32')}}
  %0 = spirv.Constant [1 : i32] : !spirv.array<1 x f32>
  spirv.Return
}

// -----

spirv.func @f() "None" {
  // expected-error@below {{'spirv.Constant' op result or element type ('vector<2xi32>') does not match value type ('tensor<2xi32>'), must be the same or spirv.array}}
  %0 = spirv.Constant dense<1> : tensor<2xi32> : vector<2xi32>
  spirv.Return
}

// -----

spirv.func @f() "None" {
  // expected-error@below {{'spirv.Constant' op only support nested array result type}}
  %0 = spirv.Constant dense<1> : tensor<2xi32> : !spirv.array<1 x vector<2xi32>>
  spirv.Return
}

// -----

spirv.func @f() "None" {
  // expected-error@below {{'spirv.Constant' op result element type ('i64') does not match value element type ('i32')}}
  %0 = spirv.Constant dense<1> : tensor<2xi32> : !spirv.array<2 x i64>
  spirv.Return
}

// -----

spirv.func @f() "None" {
  // expected-error@below {{'spirv.Constant' op result number of elements (3) does not match value number of elements (2)}}
  %0 = spirv.Constant dense<1> : tensor<2xi32> : !spirv.array<3 x i32>
  spirv.Return
}

// -----

spirv.func @f() "None" {
  // expected-error@below {{'spirv.Constant' op expected a splat dense attribute for cooperative matrix constant, but found dense<[[1.000000e+00, 2.000000e+00]]> : !spirv.coopmatrix<1x2xf32, Subgroup, MatrixA>}}
  %0 = spirv.Constant dense<[[1.0, 2.0]]> : !spirv.coopmatrix<1x2xf32, Subgroup, MatrixA>
  spirv.Return
}

// -----

spirv.func @f() "None" {
  // expected-error@below {{'spirv.Constant' op result type ('i32') does not match value type ('i64')}}
  %0 = "spirv.Constant"() {value = 1 : i64} : () -> i32
  spirv.Return
}

// -----

spirv.func @f() "None" {
  // expected-error@below {{unknown value attribute type}}
  %0 = spirv.EXT.ConstantCompositeReplicate [unit] : vector<2xf32>
  spirv.Return
}

// -----

spirv.func @f() "None" {
  // expected-error@below {{expected value attribute type 'vector<2xf32>' or 'f32', but got: 'i32'}}
  %0 = spirv.EXT.ConstantCompositeReplicate [1 : i32] : !spirv.array<2 x vector<2xf32>>
  spirv.Return
}

// -----

spirv.module Logical GLSL450 {
  // expected-error@below {{'spirv.SpecConstant' op SpecId cannot be negative}}
  spirv.SpecConstant @a spec_id(-1) = 1 : i32
}

// -----

spirv.module Logical GLSL450 {
  // expected-error@below {{'spirv.SpecConstant' op default value bitwidth disallowed}}
  spirv.SpecConstant @a = 1 : i7
}

// -----

spirv.module Logical GLSL450 {
  // expected-error@below {{'spirv.SpecConstant' op default value can only be a bool, integer, or float scalar}}
  spirv.SpecConstant @a = "text"
}

// -----

spirv.module Logical GLSL450 {
  spirv.SpecConstant @a = 1 : i32
  // expected-error@below {{result type must be a composite type, but provided 'i32'}}
  spirv.SpecConstantComposite @b (@a) : i32
}

// -----

spirv.module Logical GLSL450 {
  spirv.SpecConstant @a = 1 : i32
  // expected-error@below {{has incorrect number of operands: expected 2, but provided 1}}
  spirv.SpecConstantComposite @b (@a) : vector<2xi32>
}

// -----

spirv.module Logical GLSL450 {
  spirv.SpecConstant @a = 1 : i32
  // expected-error@below {{unsupported composite type  '!spirv.coopmatrix<4x4xf32, Subgroup, MatrixA>'}}
  spirv.SpecConstantComposite @b (@a) : !spirv.coopmatrix<4x4xf32, Subgroup, MatrixA>
}

// -----

spirv.module Logical GLSL450 {
  spirv.SpecConstant @a = 1 : i32
  // expected-error@below {{has incorrect types of operands: expected 'f32', but provided 'i32'}}
  spirv.SpecConstantComposite @b (@a, @a) : !spirv.struct<(f32, i32)>
}

// -----

spirv.module Logical GLSL450 {
  spirv.SpecConstant @a = 1 : i32
  // expected-error@below {{result type must be a composite type, but provided 'i32'}}
  spirv.EXT.SpecConstantCompositeReplicate @b (@a) : i32
}

// -----

spirv.module Logical GLSL450 {
  spirv.SpecConstant @a = 1 : i32
  // expected-error@below {{splat spec constant reference defining constituent not found}}
  spirv.EXT.SpecConstantCompositeReplicate @b (@missing) : vector<2xi32>
}

// -----

spirv.module Logical GLSL450 {
  spirv.SpecConstant @a = 1 : i32
  // expected-error@below {{constituent has incorrect type: expected 'f32', but provided 'i32'}}
  spirv.EXT.SpecConstantCompositeReplicate @b (@a) : vector<2xf32>
}

// -----

spirv.func @f() "None" {
  // expected-error@below {{'spirv.mlir.referenceof' op expected spirv.SpecConstant or spirv.SpecConstantComposite symbol}}
  %0 = spirv.mlir.referenceof @f : i32
  spirv.Return
}

// -----

spirv.SpecConstant @a = true
spirv.func @f() "None" {
  // expected-error@below {{'spirv.mlir.referenceof' op result type mismatch with the referenced specialization constant's type}}
  %0 = spirv.mlir.referenceof @a : i32
  spirv.Return
}

// -----

spirv.func @f() "None" {
  // expected-error@below {{'spirv.SpecConstantOperation' op invalid enclosed op}}
  %0 = spirv.SpecConstantOperation wraps "spirv.Undef"() : () -> i32
  spirv.Return
}

// -----

spirv.func @f(%x: i32) "None" {
  // expected-error@below {{'spirv.SpecConstantOperation' op expected exactly 2 nested ops}}
  %0 = "spirv.SpecConstantOperation"() ({
    spirv.mlir.yield %x : i32
  }) : () -> i32
  spirv.Return
}

// -----

spirv.func @f(%x: i32) "None" {
  // expected-error@below {{'spirv.mlir.yield' op expects parent op 'spirv.SpecConstantOperation'}}
  spirv.mlir.yield %x : i32
}
