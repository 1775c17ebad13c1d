// RUN: --split-input-file --verify-diagnostics

func.func @f(%arg0: f32) {
  // expected-error @+1 {{operand #0 must be 8/16/32/64-bit integer or fixed-length vector of 8/16/32/64-bit integer values of length 2/3/4/8/16, but got 'f32'}}
  %0 = spirv.BitwiseXor %arg0, %arg0 : f32
  return
}

// -----

func.func @f(%arg0: i32, %arg1: vector<2xi32>) {
  // expected-error @+1 {{requires the same shape for all operands and results}}
  %0 = spirv.ShiftLeftLogical %arg0, %arg1 : i32, vector<2xi32>
  return
}

// -----

func.func @f(%arg0: i32, %arg1: i8) {
  // expected-error @+1 {{failed to verify that all of {operand1, result} have same type}}
  %0 = "spirv.ShiftRightLogical"(%arg0, %arg1) : (i32, i8) -> i8
  return
}

// -----

func.func @f(%arg0: i32, %arg1: f32) {
  // expected-error @+1 {{invalid kind of type specified: expected builtin.integer, but found 'f32'}}
  %0 = spirv.BitFieldSExtract %arg0, %arg1, %arg0 : i32, f32, i32
  return
}

// -----

func.func @f(%arg0: f32) {
  // expected-error @+1 {{'operand1' must be 8/16/32/64-bit integer or fixed-length vector of 8/16/32/64-bit integer values of length 2/3/4/8/16, but got 'f32'}}
  %0 = spirv.SLessThan %arg0, %arg0 : f32
  return
}

// -----

func.func @f(%arg0: i32, %arg1: i8) {
  // expected-error @+1 {{requires all operands to have the same type}}
  %0 = "spirv.IEqual"(%arg0, %arg1) : (i32, i8) -> i1
  return
}

// -----

func.func @f(%arg0: vector<2xf32>) {
  // expected-error @+1 {{failed to verify that type of result to correspond to the `i1` equivalent of the operand}}
  %0 = "spirv.IsNan"(%arg0) : (vector<2xf32>) -> i1
  return
}

// -----

func.func @f(%arg0: vector<2xi1>, %arg1: f32) {
  // expected-error @+1 {{result expected to be of vector type when condition is of vector type}}
  %0 = spirv.Select %arg0, %arg1, %arg1 : vector<2xi1>, f32
  return
}

// -----

func.func @f(%arg0: vector<2xi1>, %arg1: vector<3xf32>) {
  // expected-error @+1 {{result should have the same number of elements as the condition when condition is of vector type}}
  %0 = spirv.Select %arg0, %arg1, %arg1 : vector<2xi1>, vector<3xf32>
  return
}
