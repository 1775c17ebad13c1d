// RUN: --spirv-propagate-copies --spirv-simplify
// DIFFERS: MLIR does not have this pass.

!list = !spirv.array<2 x f32, stride=16>
!block = !spirv.struct<(!list [0]), Block>
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
  spirv.GlobalVariable @uniforms bind(0, 0) : !spirv.ptr<!block, Uniform>
  spirv.GlobalVariable @buffer bind(0, 1) : !spirv.ptr<!block, StorageBuffer>
  spirv.func @of_uniforms(%i: i32) -> f32 "None" {
    %0 = spirv.Constant 0 : i32
    %copy = spirv.Variable : !spirv.ptr<!list, Function>
    %block = spirv.mlir.addressof @uniforms : !spirv.ptr<!block, Uniform>
    %list = spirv.AccessChain %block[%0] : !spirv.ptr<!block, Uniform>, i32 -> !spirv.ptr<!list, Uniform>
    %all = spirv.Load "Uniform" %list : !list
    spirv.Store "Function" %copy, %all : !list
    %at = spirv.AccessChain %copy[%i] : !spirv.ptr<!list, Function>, i32 -> !spirv.ptr<f32, Function>
    %x = spirv.Load "Function" %at : f32
    spirv.ReturnValue %x : f32
  }
  spirv.func @of_a_buffer(%i: i32) -> f32 "None" {
    %0 = spirv.Constant 0 : i32
    %copy = spirv.Variable : !spirv.ptr<!list, Function>
    %block = spirv.mlir.addressof @buffer : !spirv.ptr<!block, StorageBuffer>
    %list = spirv.AccessChain %block[%0] : !spirv.ptr<!block, StorageBuffer>, i32 -> !spirv.ptr<!list, StorageBuffer>
    %all = spirv.Load "StorageBuffer" %list : !list
    spirv.Store "Function" %copy, %all : !list
    %at = spirv.AccessChain %copy[%i] : !spirv.ptr<!list, Function>, i32 -> !spirv.ptr<f32, Function>
    %x = spirv.Load "Function" %at : f32
    spirv.ReturnValue %x : f32
  }
  spirv.func @of_what_changes(%i: i32) -> f32 "None" {
    %0 = spirv.Constant 0 : i32
    %copy = spirv.Variable : !spirv.ptr<!list, Function>
    %block = spirv.mlir.addressof @buffer : !spirv.ptr<!block, StorageBuffer>
    %list = spirv.AccessChain %block[%0] : !spirv.ptr<!block, StorageBuffer>, i32 -> !spirv.ptr<!list, StorageBuffer>
    %all = spirv.Load "StorageBuffer" %list : !list
    spirv.Store "Function" %copy, %all : !list
    %other = spirv.Constant [1.0 : f32, 2.0 : f32] : !list
    spirv.Store "StorageBuffer" %list, %other : !list
    %at = spirv.AccessChain %copy[%i] : !spirv.ptr<!list, Function>, i32 -> !spirv.ptr<f32, Function>
    %x = spirv.Load "Function" %at : f32
    spirv.ReturnValue %x : f32
  }
  spirv.func @of_a_constant(%i: i32) -> f32 "None" {
    %table = spirv.Constant [1.0 : f32, 2.0 : f32] : !list
    %p = spirv.Variable : !spirv.ptr<!list, Function>
    %q = spirv.Variable : !spirv.ptr<!list, Function>
    spirv.Store "Function" %p, %table : !list
    spirv.Store "Function" %q, %table : !list
    %at = spirv.AccessChain %q[%i] : !spirv.ptr<!list, Function>, i32 -> !spirv.ptr<f32, Function>
    %x = spirv.Load "Function" %at : f32
    spirv.ReturnValue %x : f32
  }
}
