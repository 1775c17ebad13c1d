// RUN: --split-input-file --verify-diagnostics

func.func @f(%arg0: i1) {
  // expected-error @+1 {{operand #0 must be 8/16/32/64-bit integer or fixed-length vector of 8/16/32/64-bit integer values of length 2/3/4/8/16 or Cooperative Matrix of 8/16/32/64-bit integer values, but got 'i1'}}
  %0 = spirv.IAdd %arg0, %arg0 : i1
  return
}

// -----

func.func @f(%arg0: !spirv.coopmatrix<4x4xf16, Subgroup, MatrixA>) {
  // expected-error @+1 {{operand #0 must be 16/32/64-bit float or fixed-length vector of 16/32/64-bit float values of length 2/3/4/8/16, but got '!spirv.coopmatrix<4x4xf16, Subgroup, MatrixA>'}}
  %0 = spirv.FRem %arg0, %arg0 : !spirv.coopmatrix<4x4xf16, Subgroup, MatrixA>
  return
}

// -----

func.func @f(%arg0: i32, %arg1: si32) {
  // expected-error @+1 {{failed to verify that all of {operand1, operand2, result} have same type}}
  %0 = "spirv.ISub"(%arg0, %arg1) : (i32, si32) -> i32
  return
}

// -----

func.func @f(%arg0: i32) {
  // expected-error @+1 {{expected spirv.struct type with two members}}
  %0 = spirv.IAddCarry %arg0, %arg0 : i32
  return
}

// -----

func.func @f(%arg0: i8) {
  // expected-error @+1 {{number of operands and types do not match: got 1 operands and 2 types}}
  %0 = spirv.ISubBorrow %arg0 : !spirv.struct<(i8, i8)>
  return
}

// -----

func.func @f(%arg0: i8) {
  // expected-error @+1 {{expected result struct type containing two members}}
  %0 = "spirv.UMulExtended"(%arg0, %arg0) : (i8, i8) -> !spirv.struct<(i8)>
  return
}

// -----

func.func @f(%arg0: i8) {
  // expected-error @+1 {{expected all operand types and struct member types are the same}}
  %0 = "spirv.SMulExtended"(%arg0, %arg0) : (i8, i8) -> !spirv.struct<(i8, i16)>
  return
}

// -----

func.func @f(%arg0: f32) {
  // expected-error @+1 {{invalid kind of type specified: expected builtin.vector, but found 'f32'}}
  %0 = spirv.Dot %arg0, %arg0 : f32 -> f32
  return
}

// -----

func.func @f(%arg0: vector<2xf32>) {
  // expected-error @+1 {{failed to verify that all of {vector1, result} have same element type}}
  %0 = spirv.Dot %arg0, %arg0 : vector<2xf32> -> f16
  return
}

// -----

func.func @f(%arg0: vector<2xf32>, %arg1: f32) {
  // expected-error @+1 {{vector operand and result type mismatch}}
  %0 = spirv.VectorTimesScalar %arg0, %arg1 : (vector<2xf32>, f32) -> vector<3xf32>
  return
}

// -----

func.func @f(%arg0: vector<2xf32>, %arg1: f64) {
  // expected-error @+1 {{scalar operand and result element type match}}
  %0 = spirv.VectorTimesScalar %arg0, %arg1 : (vector<2xf32>, f64) -> vector<2xf32>
  return
}

// -----

func.func @f(%arg0: i32) {
  // expected-error @+1 {{requires Packed Vector Format attribute for integer vector operands}}
  %0 = spirv.UDot %arg0, %arg0 : i32 -> i32
  return
}

// -----

func.func @f(%arg0: i16) {
  // expected-error @+1 {{with specified Packed Vector Format (PackedVectorFormat4x8Bit) requires integer vector operands to be 32-bits wide}}
  %0 = spirv.UDot %arg0, %arg0, <PackedVectorFormat4x8Bit> : i16 -> i32
  return
}

// -----

func.func @f(%arg0: vector<2xi32>) {
  // expected-error @+1 {{with invalid format attribute for vector operands of type 'vector<2xi32>'}}
  %0 = spirv.SUDot %arg0, %arg0, <PackedVectorFormat4x8Bit> : vector<2xi32> -> i64
  return
}

// -----

func.func @f(%arg0: vector<2xi32>, %arg1: i8) {
  // expected-error @+1 {{result type has insufficient bit-width (8 bits) for the specified vector operand type (64 bits)}}
  %0 = spirv.UDotAccSat %arg0, %arg0, %arg1 : vector<2xi32> -> i8
  return
}

// -----

func.func @f(%arg0: !spirv.matrix<2 x vector<3xf32>>) {
  // expected-error @+1 {{input matrix rows count must be equal to output matrix columns count}}
  %0 = spirv.Transpose %arg0 : !spirv.matrix<2 x vector<3xf32>> -> !spirv.matrix<2 x vector<2xf32>>
  return
}

// -----

func.func @f(%arg0: !spirv.matrix<2 x vector<3xf32>>) {
  // expected-error @+1 {{input matrix columns count must be equal to output matrix rows count}}
  %0 = spirv.Transpose %arg0 : !spirv.matrix<2 x vector<3xf32>> -> !spirv.matrix<3 x vector<3xf32>>
  return
}

// -----

func.func @f(%arg0: !spirv.matrix<2 x vector<3xf32>>) {
  // expected-error @+1 {{input and output matrices must have the same component type}}
  %0 = spirv.Transpose %arg0 : !spirv.matrix<2 x vector<3xf32>> -> !spirv.matrix<3 x vector<2xf64>>
  return
}

// -----

func.func @f(%arg0: !spirv.matrix<2 x vector<3xf32>>, %arg1: f64) {
  // expected-error @+1 {{input matrix components' type and scaling value must have the same type}}
  %0 = spirv.MatrixTimesScalar %arg0, %arg1 : !spirv.matrix<2 x vector<3xf32>>, f64
  return
}

// -----

func.func @f(%arg0: !spirv.matrix<2 x vector<3xf32>>, %arg1: vector<2xf32>) {
  // expected-error @+1 {{failed to verify that all of {vector, result} have same element type}}
  %0 = spirv.MatrixTimesVector %arg0, %arg1 : !spirv.matrix<2 x vector<3xf32>>, vector<2xf32> -> vector<3xf64>
  return
}

// -----

func.func @f(%arg0: !spirv.matrix<2 x vector<3xf32>>, %arg1: vector<3xf32>) {
  // expected-error @+1 {{matrix columns (2) must match vector operand size (3)}}
  %0 = spirv.MatrixTimesVector %arg0, %arg1 : !spirv.matrix<2 x vector<3xf32>>, vector<3xf32> -> vector<3xf32>
  return
}

// -----

func.func @f(%arg0: !spirv.matrix<2 x vector<3xf32>>, %arg1: vector<2xf32>) {
  // expected-error @+1 {{result size (2) must match the matrix rows (3)}}
  %0 = spirv.MatrixTimesVector %arg0, %arg1 : !spirv.matrix<2 x vector<3xf32>>, vector<2xf32> -> vector<2xf32>
  return
}

// -----

func.func @f(%arg0: !spirv.matrix<2 x vector<3xf64>>, %arg1: vector<2xf32>) {
  // expected-error @+1 {{matrix and result element types must match}}
  %0 = spirv.MatrixTimesVector %arg0, %arg1 : !spirv.matrix<2 x vector<3xf64>>, vector<2xf32> -> vector<3xf32>
  return
}

// -----

func.func @f(%arg0: vector<2xf32>, %arg1: !spirv.matrix<2 x vector<3xf32>>) {
  // expected-error @+1 {{number of components in vector must equal the number of components in each column in matrix}}
  %0 = spirv.VectorTimesMatrix %arg0, %arg1 : vector<2xf32>, !spirv.matrix<2 x vector<3xf32>> -> vector<2xf32>
  return
}

// -----

func.func @f(%arg0: vector<3xf32>, %arg1: !spirv.matrix<2 x vector<3xf32>>) {
  // expected-error @+1 {{number of columns in matrix must equal the number of components in result}}
  %0 = spirv.VectorTimesMatrix %arg0, %arg1 : vector<3xf32>, !spirv.matrix<2 x vector<3xf32>> -> vector<3xf32>
  return
}

// -----

func.func @f(%arg0: vector<3xf32>, %arg1: !spirv.matrix<2 x vector<3xf64>>) {
  // expected-error @+1 {{matrix must be a matrix with the same component type as the component type in result}}
  %0 = spirv.VectorTimesMatrix %arg0, %arg1 : vector<3xf32>, !spirv.matrix<2 x vector<3xf64>> -> vector<2xf32>
  return
}

// -----

func.func @f(%arg0: !spirv.matrix<2 x vector<3xf32>>) {
  // expected-error @+1 {{left matrix columns' count must be equal to the right matrix rows' count}}
  %0 = spirv.MatrixTimesMatrix %arg0, %arg0 : !spirv.matrix<2 x vector<3xf32>>, !spirv.matrix<2 x vector<3xf32>> -> !spirv.matrix<2 x vector<3xf32>>
  return
}

// -----

func.func @f(%arg0: !spirv.matrix<2 x vector<3xf32>>, %arg1: !spirv.matrix<4 x vector<2xf32>>) {
  // expected-error @+1 {{right and result matrices must have equal columns' count}}
  %0 = spirv.MatrixTimesMatrix %arg0, %arg1 : !spirv.matrix<2 x vector<3xf32>>, !spirv.matrix<4 x vector<2xf32>> -> !spirv.matrix<3 x vector<3xf32>>
  return
}

// -----

func.func @f(%arg0: !spirv.matrix<2 x vector<3xf32>>, %arg1: !spirv.matrix<4 x vector<2xf64>>) {
  // expected-error @+1 {{right and result matrices' component type must be the same}}
  %0 = spirv.MatrixTimesMatrix %arg0, %arg1 : !spirv.matrix<2 x vector<3xf32>>, !spirv.matrix<4 x vector<2xf64>> -> !spirv.matrix<4 x vector<3xf32>>
  return
}

// -----

func.func @f(%arg0: !spirv.matrix<2 x vector<3xf64>>, %arg1: !spirv.matrix<4 x vector<2xf32>>) {
  // expected-error @+1 {{left and result matrices' component type must be the same}}
  %0 = spirv.MatrixTimesMatrix %arg0, %arg1 : !spirv.matrix<2 x vector<3xf64>>, !spirv.matrix<4 x vector<2xf32>> -> !spirv.matrix<4 x vector<3xf32>>
  return
}

// -----

func.func @f(%arg0: !spirv.matrix<2 x vector<3xf32>>, %arg1: !spirv.matrix<4 x vector<2xf32>>) {
  // expected-error @+1 {{left and result matrices must have equal rows' count}}
  %0 = spirv.MatrixTimesMatrix %arg0, %arg1 : !spirv.matrix<2 x vector<3xf32>>, !spirv.matrix<4 x vector<2xf32>> -> !spirv.matrix<4 x vector<4xf32>>
  return
}
