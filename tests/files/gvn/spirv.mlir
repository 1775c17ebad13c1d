// RUN: --gvn
// DIFFERS: MLIR does not have this pass.

!buffer = !spirv.ptr<!spirv.struct<(f32 [0]), Block>, StorageBuffer>
!coherent = !spirv.ptr<!spirv.struct<(f32 [0, Coherent]), Block>, StorageBuffer>
!uniform = !spirv.ptr<!spirv.struct<(f32 [0]), Block>, Uniform>
!element = !spirv.ptr<f32, StorageBuffer>
!shared = !spirv.ptr<f32, Workgroup>

spirv.module Logical GLSL450 {
  spirv.GlobalVariable @a bind(0, 0) : !buffer
  spirv.GlobalVariable @b bind(0, 1) : !buffer
  spirv.GlobalVariable @member bind(0, 2) : !coherent
  spirv.GlobalVariable @variable bind(0, 3) {coherent} : !buffer
  spirv.GlobalVariable @uniform bind(0, 4) : !uniform
  spirv.GlobalVariable @shared : !shared

  // A store to a workgroup's variable changes no buffer, but one to another buffer may.
  spirv.func @aliases() "None" {
    %zero = spirv.Constant 0 : i32
    %a = spirv.mlir.addressof @a : !buffer
    %b = spirv.mlir.addressof @b : !buffer
    %shared = spirv.mlir.addressof @shared : !shared
    %p = spirv.AccessChain %a[%zero] : !buffer, i32 -> !element
    %q = spirv.AccessChain %b[%zero] : !buffer, i32 -> !element
    %first = spirv.Load "StorageBuffer" %p : f32
    spirv.Store "Workgroup" %shared, %first : f32
    %same = spirv.Load "StorageBuffer" %p : f32
    spirv.Store "StorageBuffer" %q, %same : f32
    %kept = spirv.Load "StorageBuffer" %p : f32
    spirv.Return
  }

  // A barrier changes all but a uniform buffer, and lets others see the store before it.
  spirv.func @barrier() "None" {
    %zero = spirv.Constant 0 : i32
    %uniform = spirv.mlir.addressof @uniform : !uniform
    %shared = spirv.mlir.addressof @shared : !shared
    %p = spirv.AccessChain %uniform[%zero] : !uniform, i32 -> !spirv.ptr<f32, Uniform>
    %first = spirv.Load "Uniform" %p : f32
    spirv.Store "Workgroup" %shared, %first : f32
    spirv.ControlBarrier <Workgroup>, <Workgroup>, <AcquireRelease|WorkgroupMemory>
    %same = spirv.Load "Uniform" %p : f32
    %kept = spirv.Load "Workgroup" %shared : f32
    spirv.Store "Workgroup" %shared, %same : f32
    spirv.Return
  }

  spirv.func @coherent(%x: f32) "None" {
    %zero = spirv.Constant 0 : i32
    %member = spirv.mlir.addressof @member : !coherent
    %variable = spirv.mlir.addressof @variable : !buffer
    %p = spirv.AccessChain %member[%zero] : !coherent, i32 -> !element
    %q = spirv.AccessChain %variable[%zero] : !buffer, i32 -> !element
    spirv.Store "StorageBuffer" %p, %x : f32
    %0 = spirv.Load "StorageBuffer" %p : f32
    %1 = spirv.Load "StorageBuffer" %q : f32
    %2 = spirv.Load "StorageBuffer" %q : f32
    spirv.Return
  }

  // Fewer invocations take part in the second block. A precise sum is no other sum.
  spirv.func @convergent(%c: i1, %x: f32) "None" {
    %all = spirv.OpDPdx(%x) : (f32) -> f32
    %same = spirv.OpDPdx(%x) : (f32) -> f32
    %loose = spirv.FAdd %all, %same : f32
    %if = spirv.mlir.selection_header <None>
    spirv.BranchConditional %c, ^then, ^end
  ^then:
    %some = spirv.OpDPdx(%x) : (f32) -> f32
    %precise = spirv.FAdd %all, %same {no_contraction} : f32
    spirv.Branch ^end
  ^end:
    spirv.mlir.merge_block %if
    spirv.Return
  }
}
