// RUN: --spirv-private-to-local --spirv-eliminate-dead-globals
// DIFFERS: MLIR does not have this pass.

!to_private = !spirv.ptr<f32, Private>
spirv.module Logical GLSL450 requires #spirv.vce<v1.4, [Shader], []> {
  spirv.GlobalVariable @local : !to_private
  spirv.GlobalVariable @constant : !to_private
  spirv.GlobalVariable @sum : !to_private
  spirv.GlobalVariable @unread : !spirv.ptr<f32, Workgroup>
  // What this leaves in @sum is there at its next call.
  spirv.func @add() "None" {
    %constant = spirv.mlir.addressof @constant : !to_private
    %sum = spirv.mlir.addressof @sum : !to_private
    %a = spirv.Load "Private" %constant : f32
    %b = spirv.Load "Private" %sum : f32
    %c = spirv.FAdd %a, %b : f32
    spirv.Store "Private" %sum, %c : f32
    spirv.Return
  }
  spirv.func @main() "None" {
    %2 = spirv.Constant 2.0 : f32
    %local = spirv.mlir.addressof @local : !to_private
    %constant = spirv.mlir.addressof @constant : !to_private
    %unread = spirv.mlir.addressof @unread : !spirv.ptr<f32, Workgroup>
    spirv.Store "Private" %local, %2 : f32
    spirv.Store "Private" %constant, %2 : f32
    %x = spirv.Load "Private" %local : f32
    spirv.Store "Workgroup" %unread, %x : f32
    spirv.FunctionCall @add() : () -> ()
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main, @local, @constant, @sum, @unread
}
