// RUN: --spirv-unify-aliased-resource --split-input-file --verify-diagnostics

// DIFFERS: MLIR makes invalid IR.
// Element 1 is components 2 and 3 of vector 0.
!wide = !spirv.ptr<!spirv.struct<(!spirv.rtarray<i64, stride=8> [0])>, StorageBuffer>
!vectors = !spirv.ptr<!spirv.struct<(!spirv.rtarray<vector<4xf32>, stride=16> [0])>, StorageBuffer>
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @wide bind(0, 0) {aliased} : !wide
  spirv.GlobalVariable @vectors bind(0, 0) {aliased} : !vectors
  spirv.func @main(%i: i32, %x: i64) "None" {
    %zero = spirv.Constant 0 : i32
    %0 = spirv.mlir.addressof @wide : !wide
    %1 = spirv.AccessChain %0[%zero, %i] : !wide, i32, i32 -> !spirv.ptr<i64, StorageBuffer>
    %2 = spirv.Load "StorageBuffer" %1 ["Volatile|Aligned", 8] : i64
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main, @wide, @vectors
}

// -----

// DIFFERS: MLIR reads the wrong bytes.
!wide = !spirv.ptr<!spirv.struct<(!spirv.rtarray<vector<4xf32>, stride=16> [0])>, StorageBuffer>
!narrow = !spirv.ptr<!spirv.struct<(!spirv.rtarray<vector<2xf32>, stride=8> [0])>, StorageBuffer>
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @wide bind(0, 0) {aliased} : !wide
  spirv.GlobalVariable @narrow bind(0, 0) {aliased} : !narrow
  spirv.func @main(%i: i32, %x: f32) "None" {
    %zero = spirv.Constant 0 : i32
    %0 = spirv.mlir.addressof @wide : !wide
    %1 = spirv.AccessChain %0[%zero, %i, %zero] : !wide, i32, i32, i32 -> !spirv.ptr<f32, StorageBuffer>
    %2 = spirv.Load "StorageBuffer" %1 : f32
    spirv.Return
  }
}

// -----

// DIFFERS: MLIR ignores the strides.
// Half of the floats are between the vectors, so both variables stay.
!floats = !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32, stride=4> [0])>, StorageBuffer>
!padded = !spirv.ptr<!spirv.struct<(!spirv.rtarray<vector<2xf32>, stride=16> [0])>, StorageBuffer>
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @floats bind(0, 0) {aliased} : !floats
  spirv.GlobalVariable @padded bind(0, 0) {aliased} : !padded
  spirv.func @main(%i: i32, %x: f32) "None" {
    %zero = spirv.Constant 0 : i32
    %0 = spirv.mlir.addressof @floats : !floats
    %1 = spirv.AccessChain %0[%zero, %i] : !floats, i32, i32 -> !spirv.ptr<f32, StorageBuffer>
    %2 = spirv.Load "StorageBuffer" %1 : f32
    spirv.Return
  }
}
