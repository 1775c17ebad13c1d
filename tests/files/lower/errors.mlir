// RUN: --convert-arith-to-spirv --split-input-file --verify-diagnostics

// DIFFERS: MLIR gives no cause.
func.func @capability_of_type(%a: i64) {
  // expected-error @+2 {{failed to legalize operation 'arith.muli'}}
  // expected-note @+1 {{type 'i64' has no conversion: it needs the capability Int64}}
  %0 = arith.muli %a, %a : i64
  return
}

// -----

// DIFFERS: MLIR gives no cause.
func.func @capability_of_op(%a: vector<8xi32>) {
  // expected-error @+2 {{failed to legalize operation 'arith.muli'}}
  // expected-note @+1 {{'spirv.IMul' needs the capability Vector16}}
  %0 = arith.muli %a, %a : vector<8xi32>
  return
}

// -----

// DIFFERS: MLIR gives no cause.
func.func @large_index() {
  // expected-error @+2 {{failed to legalize operation 'arith.constant'}}
  // expected-note @+1 {{the value does not fit in an index of 32 bits}}
  %0 = arith.constant 4294967296 : index
  return
}

// -----

// DIFFERS: MLIR makes invalid IR.
func.func @tensors(%a: tensor<4xf32>) {
  // expected-error @+2 {{failed to legalize operation 'arith.addf'}}
  // expected-note @+1 {{SPIR-V does not compute with whole arrays}}
  %0 = arith.addf %a, %a : tensor<4xf32>
  return
}

// -----

// DIFFERS: MLIR gives no cause.
func.func @small_floats(%a: f8E5M2) {
  // expected-error @+2 {{failed to legalize operation 'arith.addf'}}
  // expected-note @+1 {{SPIR-V does not compute with 8-bit floats}}
  %0 = arith.addf %a, %a : f8E5M2
  return
}

// -----

// DIFFERS: MLIR drops the rounding mode.
func.func @emulated_rounding(%a: f32) {
  // expected-error @+2 {{failed to legalize operation 'arith.truncf'}}
  // expected-note @+1 {{an emulated float rounds only to nearest}}
  %0 = arith.truncf %a upward : f32 to f16
  return
}

// -----

// DIFFERS: MLIR also prints the op to standard error.
func.func @emulated_unsigned_division(%a: i8, %b: i8) {
  // expected-error @+2 {{bitwidth emulation is not implemented yet on unsigned op}}
  // expected-error @+1 {{failed to legalize operation 'arith.remui'}}
  %0 = arith.remui %a, %b : i8
  return
}

// -----

func.func @missing_resource() {
  // expected-error @+2 {{could not find resource blob}}
  // expected-error @+1 {{failed to legalize operation 'arith.constant'}}
  %0 = arith.constant dense_resource<absent> : vector<2xi32>
  return
}
