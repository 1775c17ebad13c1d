// RUN: --split-input-file --verify-diagnostics

// DIFFERS: MLIR 22 does not read these spellings.
func @names_and_phrases(%x: i8) {
  // expected-error @+1 {{'spv.GLSL.Sqrt' op operand #0 must be 16/32/64-bit float or vector of}}
  %0 = spv.GLSL.Sqrt %x : i8
  return
}

// -----

// DIFFERS: MLIR 22 does not read these spellings.
func.func @phrases_in_16(%x: i8) {
  // expected-error @+1 {{'spirv.GroupNonUniformFAdd' op operand #0 must be 16/32/64-bit float or vector of}}
  %0 = spirv.GroupNonUniformFAdd "Subgroup" "Reduce" %x : i8
  return
}

// -----

// DIFFERS: MLIR 22 does not read these spellings.
func @unknown_case(%x: i8) {
  // expected-error @+1 {{custom op 'spv.GroupNonUniformIAdd' invalid group_operation attribute specification: "Sum"}}
  %0 = spv.GroupNonUniformIAdd "Subgroup" "Sum" %x : i8
  return
}

// -----

// expected-note @+1 {{prior use here}}
func.func @todays_error_wins(%x: i8, %size: i32) {
  // expected-error @+1 {{use of value '%size' expects different type than prior uses: 'i64' vs 'i32'}}
  %0 = spirv.GroupNonUniformIAdd <Subgroup> <Reduce> %x cluster_size(%size) : i8, i64 -> i8
  return
}

// -----

// DIFFERS: MLIR 22 does not read these spellings.
func @other_old_syntax(%p: !spv.ptr<i32, Workgroup>) {
  // expected-error @+1 {{expected '<'}}
  %0 = spv.AtomicIIncrement "Device" "None" %p : !spv.ptr<i32, Workgroup>
  return
}

// -----

// DIFFERS: MLIR 22 does not read these spellings.
// expected-error @+1 {{'spv.entry_point_abi' attribute must be a dictionary attribute containing one}}
func private @unknown_key() attributes {spv.entry_point_abi = {size = dense<1> : vector<3xi32>}}

// -----

// DIFFERS: MLIR 22 does not read these spellings.
// expected-error @+1 {{limits must be a dictionary attribute containing two}}
func private @limit_of_wrong_type() attributes {spv.target_env = #spv.target_env<#spv.vce<v1.0, [], []>, {subgroup_size = 1.0}>}
