// RUN: --split-input-file --convert-memref-to-spirv --cse

!floats = memref<4x8xf32, strided<[16, 1], offset: 3>, #spirv.storage_class<StorageBuffer>>
!bytes = memref<?xi8, #spirv.storage_class<StorageBuffer>>
!flags = memref<6xi1, #spirv.storage_class<Workgroup>>
!words = memref<2xi32, #spirv.storage_class<Workgroup>>
!own = memref<2xvector<2xi32>, #spirv.storage_class<Function>>
!picture = memref<4x2xf32, affine_map<(y, x) -> (x, y)>, #spirv.storage_class<Image>>
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Shader, StorageImageExtendedFormats], [SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>>} {
  func.func @whole(%m: !floats, %i: index, %j: index) {
    %0 = memref.load %m[%i, %j] {nontemporal = true} : !floats
    memref.store %0, %m[%j, %i] {alignment = 16} : !floats
    return
  }

  func.func @packed(%m: !bytes, %i: index, %b: i1) -> i1 {
    %0 = memref.load %m[%i] : !bytes
    memref.store %0, %m[%i] : !bytes
    %flags = memref.alloc() : !flags
    memref.store %b, %flags[%i] : !flags
    %1 = memref.load %flags[%i] : !flags
    memref.dealloc %flags : !flags
    return %1 : i1
  }

  func.func @atomics(%m: !words, %i: index, %x: i32) {
    %addi = memref.atomic_rmw addi %x, %m[%i] : (i32, !words) -> i32
    %andi = memref.atomic_rmw andi %x, %m[%i] : (i32, !words) -> i32
    %ori = memref.atomic_rmw ori %x, %m[%i] : (i32, !words) -> i32
    %maxs = memref.atomic_rmw maxs %x, %m[%i] : (i32, !words) -> i32
    %maxu = memref.atomic_rmw maxu %x, %m[%i] : (i32, !words) -> i32
    %mins = memref.atomic_rmw mins %x, %m[%i] : (i32, !words) -> i32
    %minu = memref.atomic_rmw minu %x, %m[%i] : (i32, !words) -> i32
    return
  }

  func.func @stack(%i: index, %v: vector<2xi32>) {
    %0 = memref.alloca() : !own
    memref.store %v, %0[%i] : !own
    return
  }

  func.func @image(%m: !picture, %y: index, %x: index) -> f32 {
    %0 = memref.load %m[%y, %x] : !picture
    return %0 : f32
  }
}

// -----

!global = memref<?xi1, #spirv.storage_class<CrossWorkgroup>>
!local = memref<?xi1, #spirv.storage_class<Workgroup>>
!floats = memref<?xf32, #spirv.storage_class<CrossWorkgroup>>
!moved = memref<?xf32, strided<[1], offset: ?>, #spirv.storage_class<CrossWorkgroup>>
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Kernel, Addresses, GenericPointer, Int8], []>, #spirv.resource_limits<>>} {
  func.func @booleans(%m: !global, %i: index) -> !local {
    %0 = memref.load %m[%i] : !global
    memref.store %0, %m[%i] : !global
    %1 = memref.memory_space_cast %m : !global to !local
    return %1 : !local
  }

  func.func @pointers(%m: !floats, %i: index) -> (!moved, !moved, index) {
    %0 = memref.reinterpret_cast %m to offset: [%i], sizes: [%i], strides: [1] : !floats to !moved
    %1 = memref.cast %m : !floats to !moved
    %2 = memref.extract_aligned_pointer_as_index %m : !floats -> index
    return %0, %1, %2 : !moved, !moved, index
  }
}
