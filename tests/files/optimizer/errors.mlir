// RUN: --set-spec-const=count=300 --split-input-file --verify-diagnostics
// DIFFERS: MLIR does not have this pass.

// expected-error@+1 {{no specialization constant has the name 'count'}}
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
  spirv.SpecConstant @other spec_id(0) = 4 : i32
}

// -----
// DIFFERS: MLIR does not have this pass.

// expected-error@+1 {{the specialization constant with the name 'count' is a boolean, which '300' is not}}
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
  spirv.SpecConstant @count spec_id(0) = true
}

// -----
// DIFFERS: MLIR does not have this pass.

// expected-error@+1 {{is a signed integer of 8 bits, which '300' is not}}
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
  spirv.SpecConstant @count spec_id(0) = 4 : si8
}

// -----
// DIFFERS: MLIR does not have this pass.

// expected-error@+1 {{the shader optimizer found no 'spirv.module' op}}
module {}
