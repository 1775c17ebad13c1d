// RUN: --split-input-file --verify-diagnostics

// DIFFERS: MLIR has no regular form.
func.func @fnegate(%arg0: i32) {
  // expected-error@below {{needs a scalar or vector or cooperative matrix of IEEE floats as operand #0}}
  %0 = spirv.OpFNegate(%arg0) : (i32) -> f32
  return
}

// -----

// DIFFERS: MLIR has no regular form.
func.func @iadd(%arg0: i32, %arg1: si16) {
  // expected-error@below {{needs operand #1 to have components as many and as wide as those of its result}}
  %0 = spirv.OpIAdd(%arg0, %arg1) : (i32, si16) -> i32
  return
}

// -----

// DIFFERS: MLIR has no regular form.
func.func @udiv(%arg0: si32) {
  // expected-error@below {{integers without a sign as its result}}
  %0 = spirv.OpUDiv(%arg0, %arg0) : (si32, si32) -> si32
  return
}

// -----

// DIFFERS: MLIR has no regular form.
func.func @slessthan(%arg0: vector<2xi32>, %arg1: vector<2xsi32>) {
  // expected-error@below {{needs operand #0 to have as many components as its result}}
  %0 = spirv.OpSLessThan(%arg0, %arg1) : (vector<2xi32>, vector<2xsi32>) -> i1
  return
}

// -----

// DIFFERS: MLIR has no regular form.
func.func @bitcast(%arg0: i16) {
  // expected-error@below {{cannot cast 16 bits to 32}}
  %0 = spirv.OpBitcast(%arg0) : (i16) -> f32
  return
}

// -----

// DIFFERS: MLIR has no regular form.
func.func @sconvert(%arg0: i32) {
  // expected-error@below {{needs a result of another width}}
  %0 = spirv.OpSConvert(%arg0) : (i32) -> si32
  return
}

// -----

// DIFFERS: MLIR has no regular form.
func.func @load(%arg0: !spirv.ptr<f32, Function>) {
  // expected-error@below {{needs its result to have the type that is pointed to by operand #0}}
  %0 = spirv.OpLoad(%arg0) : (!spirv.ptr<f32, Function>) -> i32
  return
}

// -----

// DIFFERS: MLIR has no regular form.
func.func @accesschain(%arg0: !spirv.ptr<vector<2xf32>, Function>, %arg1: i32) {
  // expected-error@below {{needs a result in the storage class of its base}}
  %0 = spirv.OpAccessChain(%arg0, %arg1) : (!spirv.ptr<vector<2xf32>, Function>, i32) -> !spirv.ptr<f32, Private>
  return
}

// -----

// DIFFERS: MLIR has no regular form.
func.func @arraylength(%arg0: !spirv.ptr<!spirv.struct<(f32)>, StorageBuffer>) {
  // expected-error@below {{which must be a runtime array}}
  %0 = spirv.OpArrayLength(%arg0, 0) : (!spirv.ptr<!spirv.struct<(f32)>, StorageBuffer>) -> i32
  return
}

// -----

// DIFFERS: MLIR has no regular form.
func.func @compositeextract(%arg0: vector<2xf32>) {
  // expected-error@below {{has the index 2, which is out of bounds}}
  %0 = spirv.OpCompositeExtract(%arg0, 2) : (vector<2xf32>) -> f32
  return
}

// -----

// DIFFERS: MLIR has no regular form.
func.func @compositeconstruct(%arg0: vector<2xf32>, %arg1: f32) {
  // expected-error@below {{needs 4 constituents, but has 3}}
  %0 = spirv.OpCompositeConstruct(%arg0, %arg1) : (vector<2xf32>, f32) -> vector<4xf32>
  return
}

// -----

// DIFFERS: MLIR has no regular form.
func.func @vectorshuffle(%arg0: vector<2xf32>) {
  // expected-error@below {{has the component 4, which is out of bounds}}
  %0 = spirv.OpVectorShuffle(%arg0, %arg0, 0, 4) : (vector<2xf32>, vector<2xf32>) -> vector<2xf32>
  return
}

// -----

// DIFFERS: MLIR has no regular form.
func.func @copyobject(%arg0: i32) {
  // expected-error@below {{needs operand #0 to have the type of its result}}
  %0 = spirv.OpCopyObject(%arg0) : (i32) -> si32
  return
}

// -----

// DIFFERS: MLIR has no regular form.
func.func @matrixtimesvector(%arg0: !spirv.matrix<3 x vector<2xf32>>, %arg1: vector<2xf32>) {
  // expected-error@below {{needs operands whose inner sizes are the same}}
  %0 = spirv.OpMatrixTimesVector(%arg0, %arg1) : (!spirv.matrix<3 x vector<2xf32>>, vector<2xf32>) -> vector<2xf32>
  return
}

// -----

// DIFFERS: MLIR has no regular form.
func.func @dpdx(%arg0: i32) {
  // expected-error@below {{IEEE floats as its result}}
  %0 = spirv.OpDPdx(%arg0) : (i32) -> i32
  return
}

// -----

// DIFFERS: MLIR has no regular form.
func.func @gl_determinant(%arg0: !spirv.matrix<3 x vector<2xf32>>) {
  // expected-error@below {{needs a square matrix}}
  %0 = spirv.OpGL.Determinant(%arg0) : (!spirv.matrix<3 x vector<2xf32>>) -> f32
  return
}

// -----

// DIFFERS: MLIR has no regular form.
func.func @gl_modfstruct(%arg0: f32) {
  // expected-error@below {{needs a second member of its operand's type}}
  %0 = spirv.OpGL.ModfStruct(%arg0) : (f32) -> !spirv.struct<(f32, i32)>
  return
}

// -----

// DIFFERS: MLIR has no regular form.
func.func @gl_packunorm2x16(%arg0: vector<4xf32>) {
  // expected-error@below {{needs a vector of 2 32-bit IEEE floats as operand #0}}
  %0 = spirv.OpGL.PackUnorm2x16(%arg0) : (vector<4xf32>) -> i32
  return
}

// -----

// DIFFERS: MLIR has no regular form.
func.func @cl_popcount(%arg0: f32) {
  // expected-error@below {{needs operand #0 to have the type of its result}}
  %0 = spirv.OpCL.popcount(%arg0) : (f32) -> i32
  return
}

// -----

// DIFFERS: MLIR has no regular form.
func.func @imagegather(%arg0: !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, %arg1: f32, %arg2: i32) {
  // expected-error@below {{needs a coordinate of 2 components}}
  %0 = spirv.OpImageGather(%arg0, %arg1, %arg2) : (!spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, f32, i32) -> vector<4xf32>
  return
}

// -----

// DIFFERS: MLIR has no regular form.
func.func @imagesampledrefexplicitlod(%arg0: !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, %arg1: vector<2xf32>, %arg2: f32, %arg3: i32) {
  // expected-error@below {{needs a scalar of IEEE floats as Lod}}
  %0 = spirv.OpImageSampleDrefExplicitLod(%arg0, %arg1, %arg2, Lod, %arg3) : (!spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, vector<2xf32>, f32, i32) -> f32
  return
}

// -----

// DIFFERS: MLIR has no regular form.
func.func @imagesparsefetch(%arg0: !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>, %arg1: vector<2xi32>) {
  // expected-error@below {{needs a texel of the image's element type}}
  %0 = spirv.OpImageSparseFetch(%arg0, %arg1) : (!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>, vector<2xi32>) -> !spirv.struct<(i32, vector<4xi32>)>
  return
}

// -----

// DIFFERS: MLIR has no regular form.
func.func @atomicfmaxext(%arg0: !spirv.ptr<f32, Workgroup>, %arg1: f16) {
  // expected-error@below {{needs operand #3 to have the type of its result}}
  %0 = spirv.OpAtomicFMaxEXT(%arg0, 1 : i32, 0 : i32, %arg1) : (!spirv.ptr<f32, Workgroup>, f16) -> f32
  return
}

// -----

// DIFFERS: MLIR has no regular form.
func.func @groupnonuniforminverseballot(%arg0: i32) {
  // expected-error@below {{needs a vector of 4 32-bit integers without a sign as operand #1}}
  %0 = spirv.OpGroupNonUniformInverseBallot(3 : i32, %arg0) : (i32) -> i1
  return
}

// -----

// DIFFERS: MLIR has no regular form.
// MLIR's spelling keeps MLIR's rules, also next to the regular form.
func.func @own_spelling(%a: i32, %b: si32) {
  %0 = spirv.OpIAdd(%a, %b) : (i32, si32) -> i32
  // expected-error@below {{failed to verify that all of {operand1, operand2, result} have same type}}
  %1 = "spirv.IAdd"(%a, %b) : (i32, si32) -> i32
  return
}

// -----

// DIFFERS: MLIR has no regular form.
func.func @member_of_another_type(%p: !spirv.ptr<!spirv.struct<(f32, i32)>, Function>) {
  %one = spirv.Constant 1 : i32
  // expected-error@below {{invalid result type}}
  %0 = spirv.OpAccessChain(%p, %one) : (!spirv.ptr<!spirv.struct<(f32, i32)>, Function>, i32) -> !spirv.ptr<f32, Function>
  return
}
