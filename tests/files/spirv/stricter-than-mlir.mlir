// RUN: --split-input-file --verify-diagnostics

// DIFFERS: MLIR accepts this.
func.func @f(%arg0: f32, %arg1: f16) {
  // expected-error @+1 {{requires the same type for all operands and results}}
  %0 = "spirv.GL.FClamp"(%arg0, %arg0, %arg1) : (f32, f32, f16) -> f32
  return
}

// -----

// DIFFERS: MLIR accepts this.
func.func @f(%arg0: i32) {
  // expected-error @+1 {{all of {value, result} have same type}}
  %0 = spirv.GroupNonUniformIAdd <Subgroup> <Reduce> %arg0 : i32 -> i8
  return
}

// -----

// DIFFERS: MLIR accepts this.
func.func @f(%arg0: !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, %arg1: vector<2xf32>) {
  // expected-error @+1 {{MinLod operand requires 1 argument}}
  %0 = spirv.ImageSampleImplicitLod %arg0, %arg1 ["MinLod"] : !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, vector<2xf32> -> vector<4xf32>
  return
}

// -----

// DIFFERS: MLIR refuses this for another reason.
func.func @f(%arg0: !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, %arg1: vector<2xf32>) {
  // expected-error @+1 {{Offset must be of integer type}}
  %0 = spirv.ImageSampleImplicitLod %arg0, %arg1 ["Offset"], %arg1 : !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, vector<2xf32>, vector<2xf32> -> vector<4xf32>
  return
}

// -----

// DIFFERS: MLIR refuses this for another reason.
func.func @f(%arg0: !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>, %arg1: vector<2xi32>, %arg2: f32) {
  // expected-error @+1 {{for fetch operations, Lod must be an integer type scalar}}
  %0 = spirv.ImageFetch %arg0, %arg1 ["Lod"], %arg2 : !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>, vector<2xi32>, f32 -> vector<4xf32>
  return
}

// -----

// DIFFERS: MLIR refuses this for another reason.
func.func @f(%arg0: !spirv.image<f32, Dim2D, NoDepth, NonArrayed, MultiSampled, NeedSampler, Unknown>, %arg1: vector<2xi32>, %arg2: i32) {
  // expected-error @+1 {{Lod must only be used with an image type that has a MS operand of 0}}
  %0 = spirv.ImageFetch %arg0, %arg1 ["Lod"], %arg2 : !spirv.image<f32, Dim2D, NoDepth, NonArrayed, MultiSampled, NeedSampler, Unknown>, vector<2xi32>, i32 -> vector<4xf32>
  return
}

// -----

// DIFFERS: MLIR refuses this for another reason.
func.func @f(%arg0: i32) {
  // expected-error @+1 {{expected a storage class}}
  spirv.INTEL.SubgroupBlockWrite %later, %arg0 : i32
  return
}
