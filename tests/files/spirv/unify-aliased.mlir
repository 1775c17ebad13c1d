// RUN: --spirv-unify-aliased-resource --split-input-file --verify-diagnostics

!floats = !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32, stride=4> [0])>, StorageBuffer>
!vectors = !spirv.ptr<!spirv.struct<(!spirv.rtarray<vector<4xf32>, stride=16> [0])>, StorageBuffer>
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @floats bind(0, 0) {aliased} : !floats
  spirv.GlobalVariable @vectors bind(0, 0) {aliased} : !vectors
  spirv.func @main(%i: i32, %x: f32) "None" {
    %zero = spirv.Constant 0 : i32
    %0 = spirv.mlir.addressof @floats : !floats
    %1 = spirv.AccessChain %0[%zero, %i] : !floats, i32, i32 -> !spirv.ptr<f32, StorageBuffer>
    %2 = spirv.Load "StorageBuffer" %1 : f32
    spirv.Store "StorageBuffer" %1, %x : f32
    spirv.Return
  }
}

// -----

!integers = !spirv.ptr<!spirv.struct<(!spirv.rtarray<i16, stride=2> [0])>, StorageBuffer>
!vectors = !spirv.ptr<!spirv.struct<(!spirv.rtarray<vector<2xf16>, stride=4> [0])>, StorageBuffer>
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @integers bind(0, 0) {aliased} : !integers
  spirv.GlobalVariable @vectors bind(0, 0) {aliased} : !vectors
  spirv.func @main(%i: i32, %x: i16) "None" {
    %zero = spirv.Constant 0 : i32
    %0 = spirv.mlir.addressof @integers : !integers
    %1 = spirv.AccessChain %0[%zero, %i] : !integers, i32, i32 -> !spirv.ptr<i16, StorageBuffer>
    %2 = spirv.Load "StorageBuffer" %1 : i16
    spirv.Store "StorageBuffer" %1, %x : i16
    spirv.Return
  }
}

// -----

!wide = !spirv.ptr<!spirv.struct<(!spirv.rtarray<f64, stride=8> [0])>, StorageBuffer>
!narrow = !spirv.ptr<!spirv.struct<(!spirv.rtarray<i16, stride=2> [0])>, StorageBuffer>
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @wide bind(0, 0) {aliased} : !wide
  spirv.GlobalVariable @narrow bind(0, 0) {aliased} : !narrow
  spirv.func @main(%i: i32, %x: f64) "None" {
    %zero = spirv.Constant 0 : i32
    %0 = spirv.mlir.addressof @wide : !wide
    %1 = spirv.AccessChain %0[%zero, %i] : !wide, i32, i32 -> !spirv.ptr<f64, StorageBuffer>
    %2 = spirv.Load "StorageBuffer" %1 : f64
    spirv.Return
  }
}

// -----

!wide = !spirv.ptr<!spirv.struct<(!spirv.rtarray<vector<4xi32>, stride=16> [0])>, StorageBuffer>
!narrow = !spirv.ptr<!spirv.struct<(!spirv.rtarray<vector<2xf32>, stride=8> [0])>, StorageBuffer>
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @wide bind(0, 0) {aliased} : !wide
  spirv.GlobalVariable @narrow bind(0, 0) {aliased} : !narrow
  spirv.func @main(%i: i32, %x: vector<4xi32>) "None" {
    %zero = spirv.Constant 0 : i32
    %0 = spirv.mlir.addressof @wide : !wide
    %1 = spirv.AccessChain %0[%zero, %i] : !wide, i32, i32 -> !spirv.ptr<vector<4xi32>, StorageBuffer>
    %2 = spirv.Load "StorageBuffer" %1 : vector<4xi32>
    spirv.Return
  }
}

// -----

// A byte is no whole number of floats, so both variables stay.
!bytes = !spirv.ptr<!spirv.struct<(!spirv.rtarray<i8, stride=1> [0])>, StorageBuffer>
!vectors = !spirv.ptr<!spirv.struct<(!spirv.rtarray<vector<2xf32>, stride=8> [0])>, StorageBuffer>
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @bytes bind(0, 0) {aliased} : !bytes
  spirv.GlobalVariable @vectors bind(0, 0) {aliased} : !vectors
  spirv.func @main(%i: i32, %x: i8) "None" {
    %zero = spirv.Constant 0 : i32
    %0 = spirv.mlir.addressof @bytes : !bytes
    %1 = spirv.AccessChain %0[%zero, %i] : !bytes, i32, i32 -> !spirv.ptr<i8, StorageBuffer>
    %2 = spirv.Load "StorageBuffer" %1 : i8
    spirv.Return
  }
}

// -----

!only = !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32, stride=4> [0])>, StorageBuffer>
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @only bind(0, 0) {aliased} : !only
  spirv.func @main(%i: i32, %x: f32) "None" {
    %zero = spirv.Constant 0 : i32
    %0 = spirv.mlir.addressof @only : !only
    %1 = spirv.AccessChain %0[%zero, %i] : !only, i32, i32 -> !spirv.ptr<f32, StorageBuffer>
    %2 = spirv.Load "StorageBuffer" %1 : f32
    spirv.Return
  }
}

// -----

!wide = !spirv.ptr<!spirv.struct<(!spirv.rtarray<i64, stride=8> [0])>, StorageBuffer>
!narrow = !spirv.ptr<!spirv.struct<(!spirv.rtarray<i32, stride=4> [0])>, StorageBuffer>
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @wide bind(0, 0) {aliased} : !wide
  spirv.GlobalVariable @narrow bind(0, 0) {aliased} : !narrow
  spirv.func @main(%i: i32, %x: i64) "None" {
    %zero = spirv.Constant 0 : i32
    %0 = spirv.mlir.addressof @wide : !wide
    %1 = spirv.AccessChain %0[%zero, %i] : !wide, i32, i32 -> !spirv.ptr<i64, StorageBuffer>
    // expected-error@below {{failed to legalize operation 'spirv.Store'}}
    spirv.Store "StorageBuffer" %1, %x : i64
    spirv.Return
  }
}
