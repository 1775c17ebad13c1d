// RUN: --split-input-file --convert-gpu-to-spirv --verify-diagnostics

// DIFFERS: MLIR words the remark differently.
gpu.module @m {
  // expected-error@+2 {{failed to legalize operation 'gpu.func'}}
  // expected-remark@+1 {{which gives the workgroup size}}
  gpu.func @k() kernel { gpu.return }
}

// -----

// expected-error@+2 {{failed to legalize operation 'gpu.module'}}
// expected-remark@+1 {{cannot deduce memory model}}
gpu.module @m [#spirv.target_env<#spirv.vce<v1.0, [Int8], []>, #spirv.resource_limits<>>] {}

// -----

// DIFFERS: MLIR lowers only kernels, and gives no cause.
gpu.module @m [#spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>] {
  gpu.func @k(%i: index) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    // expected-error@+2 {{failed to legalize operation 'memref.alloca'}}
    // expected-note@+1 {{has a dynamic shape}}
    %0 = memref.alloca(%i) : memref<?xf32, 3>
    gpu.return
  }
}

// -----

// DIFFERS: MLIR lowers only kernels, and gives no cause.
gpu.module @m [#spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>] {
  gpu.func @k() kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    // expected-error@+2 {{failed to legalize operation 'memref.alloc'}}
    // expected-note@+1 {{only workgroup memory}}
    %0 = memref.alloc() : memref<4xf32>
    gpu.return
  }
}

// -----

// DIFFERS: MLIR lowers only kernels, and gives no cause.
gpu.module @m [#spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>] {
  gpu.func @k(%m: memref<?x?xf32>, %i: index) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    // expected-error@+2 {{failed to legalize operation 'memref.load'}}
    // expected-note@+1 {{dynamic shape or layout}}
    %0 = memref.load %m[%i, %i] : memref<?x?xf32>
    gpu.return
  }
}

// -----

// DIFFERS: MLIR lowers only kernels, and gives no cause.
gpu.module @m [#spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>] {
  gpu.func @k(%m: memref<?xi8>, %i: index) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    // expected-error@+2 {{failed to legalize operation 'memref.dim'}}
    // expected-note@+1 {{known only in words}}
    %0 = memref.dim %m, %i : memref<?xi8>
    gpu.return
  }
}

// -----

// DIFFERS: MLIR lowers only kernels, and gives no cause.
gpu.module @m [#spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>] {
  gpu.func @k(%m: memref<f16>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    // expected-error@+2 {{failed to legalize operation 'memref.load'}}
    // expected-note@+1 {{needs the capability StorageBuffer16BitAccess}}
    %0 = memref.load %m[] : memref<f16>
    gpu.return
  }
}

// -----

// DIFFERS: MLIR lowers only kernels, and gives no cause.
gpu.module @m [#spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>] {
  gpu.func @k(%m: memref<f32>, %x: f32) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    // expected-error@+2 {{failed to legalize operation 'memref.atomic_rmw'}}
    // expected-note@+1 {{AtomicFloat32AddEXT}}
    %0 = memref.atomic_rmw addf %x, %m[] : (f32, memref<f32>) -> f32
    gpu.return
  }
}

// -----

// DIFFERS: MLIR lowers only kernels, and gives no cause.
gpu.module @m [#spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>] {
  gpu.func @k(%m: memref<f32>, %x: f32) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    // expected-error@+2 {{failed to legalize operation 'memref.atomic_rmw'}}
    // expected-note@+1 {{only add or exchange a float}}
    %0 = memref.atomic_rmw mulf %x, %m[] : (f32, memref<f32>) -> f32
    gpu.return
  }
}

// -----

// DIFFERS: MLIR lowers only kernels, and gives no cause.
gpu.module @m [#spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>] {
  gpu.func @k(%m: memref<f32>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    // expected-error@+2 {{failed to legalize operation 'memref.memory_space_cast'}}
    // expected-note@+1 {{needs the capability Kernel}}
    %0 = memref.memory_space_cast %m : memref<f32> to memref<f32, 3>
    gpu.return
  }
}

// -----

// DIFFERS: MLIR lowers only kernels, and gives no cause.
gpu.module @m [#spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>] {
  gpu.func @k() kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    // expected-error@+2 {{failed to legalize operation 'gpu.printf'}}
    // expected-note@+1 {{needs the capability Kernel}}
    gpu.printf "a"
    gpu.return
  }
}

// -----

// DIFFERS: MLIR lowers only kernels, and gives no cause.
gpu.module @m [#spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>] {
  gpu.func @k(%x: i32) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    // expected-error@+2 {{failed to legalize operation 'gpu.shuffle'}}
    // expected-note@+1 {{the subgroup size of 32}}
    %0:2 = gpu.shuffle xor %x, %x, %x : i32
    gpu.return
  }
}

// -----

// DIFFERS: MLIR lowers only kernels, and gives no cause.
gpu.module @m [#spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>] {
  gpu.func @k(%x: i32) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    // expected-error@+2 {{failed to legalize operation 'gpu.rotate'}}
    // expected-note@+1 {{more than the subgroup size}}
    %0:2 = gpu.rotate %x, 1, 64 : i32
    gpu.return
  }
}

// -----

// DIFFERS: MLIR lowers only kernels, and gives no cause.
gpu.module @m [#spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>] {
  gpu.func @k(%x: i32) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    // expected-error@+2 {{failed to legalize operation 'gpu.subgroup_reduce'}}
    // expected-note@+1 {{needs the capability GroupNonUniformArithmetic}}
    %0 = gpu.subgroup_reduce add %x : (i32) -> i32
    gpu.return
  }
}

// -----

// DIFFERS: MLIR lowers only kernels, and gives no cause.
gpu.module @m [#spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>] {
  gpu.func @k(%x: i32) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    // expected-error@+2 {{failed to legalize operation 'gpu.subgroup_reduce'}}
    // expected-note@+1 {{must be adjacent}}
    %0 = gpu.subgroup_reduce add %x cluster(size = 2, stride = 2) : (i32) -> i32
    gpu.return
  }
}

// -----

// DIFFERS: MLIR lowers only kernels, and gives no cause.
gpu.module @m [#spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>] {
  gpu.func @k(%x: i32) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    cf.br ^later
  ^later:
    // expected-error@+2 {{failed to legalize operation 'gpu.all_reduce'}}
    // expected-note@+1 {{mark it 'uniform'}}
    %0 = gpu.all_reduce and %x {} : (i32) -> i32
    gpu.return
  }
}
