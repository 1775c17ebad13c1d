// RUN: --split-input-file --verify-diagnostics

// expected-error@below {{'spirv.ARM.Graph' op there should be at least one result}}
spirv.ARM.Graph @g()

// -----

// expected-error@below {{'spirv.ARM.Graph' op type of argument #0 must be a TensorArmType, but got 'f32'}}
spirv.ARM.Graph @g(f32) -> !spirv.arm.tensor<2xf32>

// -----

// expected-error@below {{'spirv.ARM.Graph' op type of result #0 must be a TensorArmType, but got 'f32'}}
spirv.ARM.Graph @g() -> f32

// -----

// expected-error@below {{'spirv.ARM.Graph' op entry block must have 1 arguments to match graph signature}}
spirv.ARM.Graph @g(!spirv.arm.tensor<2xf32>) -> !spirv.arm.tensor<2xf32> {
  spirv.Kill
}

// -----

// expected-error@below {{'spirv.ARM.Graph' op type of entry block argument #0('f32') must match the type of the corresponding argument in graph signature('!spirv.arm.tensor<2xf32>')}}
spirv.ARM.Graph @g(!spirv.arm.tensor<2xf32>) -> !spirv.arm.tensor<2xf32> {
^entry(%x: f32):
  spirv.Kill
}

// -----

spirv.ARM.Graph @g(%x: !spirv.arm.tensor<2xf32>) -> !spirv.arm.tensor<2xf32> {
  // expected-error@below {{'spirv.ARM.GraphOutputs' op is returning 2 value(s) but enclosing spirv.ARM.Graph requires 1 result(s)}}
  spirv.ARM.GraphOutputs %x, %x : !spirv.arm.tensor<2xf32>, !spirv.arm.tensor<2xf32>
}

// -----

spirv.ARM.Graph @g(%x: !spirv.arm.tensor<2xf32>) -> !spirv.arm.tensor<3xf32> {
  // expected-error@below {{type of return operand 0 ('!spirv.arm.tensor<2xf32>') doesn't match graph result type ('!spirv.arm.tensor<3xf32>')}}
  spirv.ARM.GraphOutputs %x : !spirv.arm.tensor<2xf32>
}

// -----

spirv.func @f() "None" {
  // expected-error@below {{'spirv.ARM.GraphConstant' op failed to verify that op must appear in a spirv.ARM.Graph op's block}}
  %0 = spirv.ARM.GraphConstant {graph_constant_id = 0 : i32} : !spirv.arm.tensor<2xf32>
  spirv.Return
}
