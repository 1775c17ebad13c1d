// RUN: --split-input-file --verify-diagnostics

func.func @f(%arg0: f64) {
  // expected-error @+1 {{operand #0 must be 16/32-bit float or fixed-length vector of 16/32-bit float values of length 2/3/4/8/16, but got 'f64'}}
  %0 = spirv.GL.Sin %arg0 : f64
  return
}

// -----

func.func @f(%arg0: i64) {
  // expected-error @+1 {{operand #0 must be Int32 or fixed-length vector of Int32 values of length 2/3/4/8/16, but got 'i64'}}
  %0 = spirv.GL.FindUMsb %arg0 : i64
  return
}

// -----

func.func @f(%arg0: vector<2xf32>) {
  // expected-error @+1 {{failed to verify that result type must match operand element type}}
  %0 = spirv.GL.Length %arg0 : vector<2xf32> -> f64
  return
}

// -----

func.func @f(%arg0: vector<2xf32>, %arg1: vector<3xf32>) {
  // expected-error @+1 {{failed to verify that all of {p0, p1} have same type}}
  %0 = spirv.GL.Distance %arg0, %arg1 : vector<2xf32>, vector<3xf32> -> f32
  return
}

// -----

func.func @f(%arg0: vector<2xf32>) {
  // expected-error @+1 {{result type must be a struct type with two memebers}}
  %0 = spirv.GL.FrexpStruct %arg0 : vector<2xf32> -> !spirv.struct<(vector<2xf32>)>
  return
}

// -----

func.func @f(%arg0: vector<2xf32>) {
  // expected-error @+1 {{member zero of the resulting struct type must be the same type as the operand}}
  %0 = spirv.GL.FrexpStruct %arg0 : vector<2xf32> -> !spirv.struct<(vector<3xf32>, vector<2xi32>)>
  return
}

// -----

func.func @f(%arg0: vector<2xf32>) {
  // expected-error @+1 {{be a scalar or vector of 32 bit integer type}}
  %0 = spirv.GL.FrexpStruct %arg0 : vector<2xf32> -> !spirv.struct<(vector<2xf32>, vector<2xf32>)>
  return
}

// -----

func.func @f(%arg0: vector<2xf32>) {
  // expected-error @+1 {{member one of the resulting struct type must have the same number of components as the operand type}}
  %0 = spirv.GL.FrexpStruct %arg0 : vector<2xf32> -> !spirv.struct<(vector<2xf32>, i32)>
  return
}

// -----

func.func @f(%arg0: vector<2xf32>, %arg1: i32) {
  // expected-error @+1 {{operands must both be scalars or vectors}}
  %0 = spirv.GL.Ldexp %arg0 : vector<2xf32>, %arg1 : i32 -> vector<2xf32>
  return
}

// -----

func.func @f(%arg0: vector<3xf32>, %arg1: vector<2xi32>) {
  // expected-error @+1 {{operands must have the same number of elements}}
  %0 = spirv.GL.Ldexp %arg0 : vector<3xf32>, %arg1 : vector<2xi32> -> vector<3xf32>
  return
}

// -----

func.func @f(%arg0: i32) {
  // expected-error @+1 {{invalid kind of type specified: expected builtin.vector, but found 'f32'}}
  %0 = spirv.GL.UnpackHalf2x16 %arg0 : i32 -> f32
  return
}

// -----

func.func @f(%arg0: f32) {
  // expected-error @+1 {{invalid kind of type specified: expected builtin.integer, but found 'f32'}}
  %0 = spirv.GL.UnpackHalf2x16 %arg0 : f32 -> f32
  return
}

// -----

func.func @f(%arg0: f32) {
  // expected-error @+1 {{operand #0 must be 8/16/32/64-bit integer or fixed-length vector of 8/16/32/64-bit integer values of length 2/3/4/8/16, but got 'f32'}}
  %0 = spirv.CL.u_min %arg0, %arg0 : f32
  return
}
