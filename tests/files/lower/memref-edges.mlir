// RUN: --split-input-file --convert-memref-to-spirv --cse

// DIFFERS: MLIR takes the wrong address for emulated elements, and lacks some atomics and allocations.
!bytes = memref<8xi8, #spirv.storage_class<StorageBuffer>>
!own = memref<8xi16, #spirv.storage_class<Private>>
!halves = memref<8xf16, #spirv.storage_class<StorageBuffer>>
!rows = memref<?x4xf32, #spirv.storage_class<StorageBuffer>>
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Shader, AtomicFloat32AddEXT], [SPV_KHR_storage_buffer_storage_class, SPV_EXT_shader_atomic_float_add]>, #spirv.resource_limits<>>} {
  func.func @packed_atomics(%m: !bytes, %i: index, %x: i8) -> (i8, i8) {
    %0 = memref.atomic_rmw andi %x, %m[%i] : (i8, !bytes) -> i8
    %1 = memref.atomic_rmw maxs %x, %m[%i] : (i8, !bytes) -> i8
    return %0, %1 : i8, i8
  }

  func.func @no_other_threads(%i: index, %x: i16) {
    %m = memref.alloca() : !own
    memref.store %x, %m[%i] : !own
    %0 = memref.atomic_rmw addi %x, %m[%i] : (i16, !own) -> i16
    return
  }

  func.func @floats(%m: !rows, %i: index, %x: f32) -> index {
    %0 = memref.atomic_rmw addf %x, %m[%i, %i] : (f32, !rows) -> f32
    %1 = memref.atomic_rmw assign %x, %m[%i, %i] : (f32, !rows) -> f32
    %2 = memref.dim %m, %i : !rows
    return %2 : index
  }

  func.func @stays(%m: !halves, %i: index) -> f16 {
    %0 = memref.load %m[%i] : !halves
    return %0 : f16
  }
}

// -----

// DIFFERS: MLIR takes the wrong address for a static offset.
!floats = memref<?xf32, #spirv.storage_class<CrossWorkgroup>>
!moved = memref<?xf32, strided<[1], offset: 5>, #spirv.storage_class<CrossWorkgroup>>
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Kernel, Addresses], []>, #spirv.resource_limits<>>} {
  func.func @offset_is_added_once(%m: !floats, %i: index) -> f32 {
    %0 = memref.reinterpret_cast %m to offset: [5], sizes: [%i], strides: [1] : !floats to !moved
    %1 = memref.load %0[%i] : !moved
    return %1 : f32
  }
}
