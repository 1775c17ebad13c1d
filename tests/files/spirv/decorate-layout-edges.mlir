// RUN: --decorate-spirv-composite-type-layout --split-input-file --verify-diagnostics

// DIFFERS: MLIR gives layouts that Vulkan does not allow, or crashes.
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @padded_elements : !spirv.ptr<!spirv.struct<(!spirv.array<2 x vector<3xf32>>, f32), Block>, StorageBuffer>
  spirv.GlobalVariable @matrix : !spirv.ptr<!spirv.struct<(!spirv.matrix<2 x vector<3xf32>>, f32)>, StorageBuffer>
  spirv.GlobalVariable @own_stride : !spirv.ptr<!spirv.struct<(!spirv.array<2 x f32, stride=16>, f32)>, StorageBuffer>
  spirv.GlobalVariable @address : !spirv.ptr<!spirv.struct<(i8, !spirv.ptr<f32, PhysicalStorageBuffer>)>, StorageBuffer>
}

// -----

// DIFFERS: MLIR crashes.
spirv.module Logical GLSL450 {
  // expected-error@+2 {{failed to decorate}}
  // expected-error@+1 {{failed to legalize operation 'spirv.GlobalVariable'}}
  spirv.GlobalVariable @own_member : !spirv.ptr<!spirv.struct<endless, (!spirv.struct<endless>)>, StorageBuffer>
}

// -----

// DIFFERS: MLIR accepts a struct of over 4 GiB.
spirv.module Logical GLSL450 {
  // expected-error@+2 {{failed to decorate}}
  // expected-error@+1 {{failed to legalize operation 'spirv.GlobalVariable'}}
  spirv.GlobalVariable @huge : !spirv.ptr<!spirv.struct<(!spirv.array<4000000000 x f32>)>, StorageBuffer>
}

// -----

// DIFFERS: MLIR makes invalid IR.
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @buffer : !spirv.ptr<!spirv.struct<(f32)>, StorageBuffer>
  spirv.func @whole_load() "None" {
    %0 = spirv.mlir.addressof @buffer : !spirv.ptr<!spirv.struct<(f32)>, StorageBuffer>
    // expected-error@+1 {{failed to legalize operation 'spirv.Load'}}
    %1 = spirv.Load "StorageBuffer" %0 : !spirv.struct<(f32)>
    spirv.Return
  }
}
