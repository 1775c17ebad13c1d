// RUN: --cse --canonicalize
// DIFFERS: MLIR knows no effects of these ops.

!plain = !spirv.ptr<!spirv.struct<(i32 [0])>, StorageBuffer>
!volatile = !spirv.ptr<!spirv.struct<(i32 [0, Volatile])>, StorageBuffer>
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @plain : !plain
  spirv.GlobalVariable @members : !volatile
  spirv.GlobalVariable @whole {volatile} : !plain

  spirv.func @loads_are_shared_up_to_a_store() -> i32 "None" {
    %unused = spirv.Variable : !spirv.ptr<f32, Function>
    %zero = spirv.Constant 0 : i32
    %buffer = spirv.mlir.addressof @plain : !plain
    %p = spirv.AccessChain %buffer[%zero] : !plain, i32 -> !spirv.ptr<i32, StorageBuffer>
    %a = spirv.Load "StorageBuffer" %p : i32
    %b = spirv.Load "StorageBuffer" %p : i32
    %sum = spirv.IAdd %a, %b : i32
    spirv.Store "StorageBuffer" %p, %sum : i32
    %c = spirv.Load "StorageBuffer" %p : i32
    %dead = spirv.Load "Function" %unused : f32
    spirv.ReturnValue %c : i32
  }

  spirv.func @volatile_loads_stay(%unknown: !spirv.ptr<i32, StorageBuffer>, %own: !spirv.ptr<i32, Function>) "None" {
    %zero = spirv.Constant 0 : i32
    %members = spirv.mlir.addressof @members : !volatile
    %p = spirv.AccessChain %members[%zero] : !volatile, i32 -> !spirv.ptr<i32, StorageBuffer>
    %a = spirv.Load "StorageBuffer" %p : i32
    %whole = spirv.mlir.addressof @whole : !plain
    %q = spirv.AccessChain %whole[%zero] : !plain, i32 -> !spirv.ptr<i32, StorageBuffer>
    %b = spirv.Load "StorageBuffer" %q : i32
    %c = spirv.Load "StorageBuffer" %unknown : i32
    %d = spirv.Load "Function" %own ["Volatile"] : i32
    spirv.Return
  }
}
