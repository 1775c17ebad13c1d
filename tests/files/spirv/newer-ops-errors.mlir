// RUN: --split-input-file --verify-diagnostics

// DIFFERS: MLIR 22 has none of these ops.
func.func @f(%p: !spirv.ptr<i32, Workgroup>) {
  // expected-error@below {{at most one of these four memory constraints}}
  %0 = spirv.AtomicLoad <Device> <Acquire|Release> %p : !spirv.ptr<i32, Workgroup>
  return
}

// -----

// DIFFERS: MLIR 22 has none of these ops.
func.func @f(%x: vector<4xf32>, %n: i32) {
  // expected-error@below {{operands must both be scalars or vectors}}
  %0 = spirv.CL.pown %x, %n : vector<4xf32>, i32 -> vector<4xf32>
  return
}

// -----

// DIFFERS: MLIR 22 has none of these ops.
func.func @f(%x: f32, %p: !spirv.ptr<f32, Input>) {
  // expected-error@below {{cosval must point to CrossWorkgroup}}
  %0 = spirv.CL.sincos %x, %p : f32, !spirv.ptr<f32, Input> -> f32
  return
}

// -----

// DIFFERS: MLIR 22 has none of these ops.
func.func @f(%p: !spirv.ptr<f32, Workgroup>) {
  // expected-error@below {{pointer must have the Function storage class}}
  spirv.LifetimeStart %p, 0 : !spirv.ptr<f32, Workgroup>
  return
}

// -----

// DIFFERS: MLIR 22 has none of these ops.
func.func @f(%v: vector<2xf32>) {
  // expected-error@below {{result columns count matches vector2 elements count}}
  %0 = spirv.OuterProduct %v, %v : vector<2xf32>, vector<2xf32> -> !spirv.matrix<3 x vector<2xf32>>
  return
}

// -----

// DIFFERS: MLIR 22 has none of these ops.
func.func @f(%i: !spirv.image<i32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>, %s: !spirv.sampler) {
  // expected-error@below {{wraps the image type of 'image'}}
  %0 = spirv.SampledImage %i, %s : !spirv.image<i32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>, !spirv.sampler -> !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>
  return
}

// -----

// DIFFERS: MLIR 22 has none of these ops.
func.func @f(%p: vector<4x!spirv.ptr<f32, Generic>>, %n: i32, %m: vector<2xi1>, %v: vector<4xf32>) {
  // expected-error@below {{mask must be a vector of i1 matching input shape}}
  spirv.INTEL.MaskedScatter %p, %n, %m, %v : vector<4x!spirv.ptr<f32, Generic>>, i32, vector<2xi1>, vector<4xf32>
  return
}

// -----

// DIFFERS: MLIR 22 has none of these ops.
spirv.module Logical GLSL450 {
  spirv.func @f() "None" {
    spirv.Return
  }
  // expected-error@below {{takes extra operands that are <id> operands, got: LocalSize}}
  spirv.ExecutionModeId @f "LocalSize" @f
}

// -----

// DIFFERS: MLIR 22 has none of these ops.
spirv.module Logical GLSL450 {
  spirv.func @f() "None" {
    spirv.Return
  }
  // expected-error@below {{expected 3 value operand(s), got 1}}
  spirv.ExecutionModeId @f "LocalSizeId" @f
}

// -----

// DIFFERS: MLIR 22 has none of these ops.
spirv.module Logical GLSL450 {
  spirv.func @f() "None" {
    spirv.Return
  }
  // expected-error@below {{refers to unknown symbol @missing}}
  spirv.ExecutionModeId @f "SubgroupsPerWorkgroupId" @missing
}
