// RUN: --lower-to-spirv --split-input-file --verify-diagnostics

// DIFFERS: MLIR has no such pass.
gpu.module @m {
  // expected-error @+2 {{failed to legalize operation 'gpu.func'}}
  // expected-note @+1 {{the kernel has no workgroup size}}
  gpu.func @no_size() kernel {
    gpu.return
  }
}

// -----

// DIFFERS: MLIR has no such pass.
gpu.module @m {
  // expected-error @+2 {{failed to legalize operation 'gpu.func'}}
  // expected-note @+1 {{it needs the capability Float64, which the target does not have}}
  gpu.func @doubles(%data: memref<4xf64>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }
}

// -----

// DIFFERS: MLIR has no such pass.
gpu.module @m {
  gpu.func @unstructured(%flag: i32) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c = arith.trunci %flag : i32 to i1
    // expected-error @+2 {{failed to legalize operation 'cf.cond_br'}}
    // expected-note @+1 {{a shader's branches must be structured, and these never return}}
    cf.cond_br %c, ^left, ^right
  ^left:
    cf.br ^right
  ^right:
    cf.br ^left
  }
}

// -----

// DIFFERS: MLIR has no such pass.
gpu.module @m {
  // expected-error @+1 {{'func.func' op is recursive, which SPIR-V does not allow}}
  func.func @again() {
    func.call @again() : () -> ()
    return
  }
  gpu.func @main() kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    func.call @again() : () -> ()
    gpu.return
  }
}

// -----

// DIFFERS: MLIR has no such pass.
gpu.module @m {
  // expected-error @+2 {{failed to legalize operation 'gpu.func'}}
  // expected-note @+1 {{a uniform buffer has a fixed size: use a static shape, or a storage buffer}}
  gpu.func @unsized(%table: memref<?xf32, 4>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }
}

// -----

// DIFFERS: MLIR has no such pass.
gpu.module @m {
  // expected-error @+2 {{failed to legalize operation 'gpu.func'}}
  // expected-note @+1 {{the elements of a uniform buffer are 16 bytes apart, and these take 8}}
  gpu.func @pairs(%table: memref<8xvector<2xf32>, 4>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }
}

// -----

// DIFFERS: MLIR has no such pass.
gpu.module @m {
  gpu.func @written(%table: memref<8xf32, 4>, %x: f32) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %i = gpu.global_id x
    // expected-error @+2 {{failed to legalize operation 'memref.store'}}
    // expected-note @+1 {{a uniform buffer can only be read: use a storage buffer}}
    memref.store %x, %table[%i] : memref<8xf32, 4>
    gpu.return
  }
}

// -----

// DIFFERS: MLIR has no such pass.
gpu.module @m {
  gpu.func @updated(%table: memref<8xi32, 4>, %x: i32) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %i = gpu.global_id x
    // expected-error @+2 {{failed to legalize operation 'memref.atomic_rmw'}}
    // expected-note @+1 {{a uniform buffer can only be read: use a storage buffer}}
    %0 = memref.atomic_rmw addi %x, %table[%i] : (i32, memref<8xi32, 4>) -> i32
    gpu.return
  }
}

// -----

// DIFFERS: MLIR has no such pass.
gpu.module @m {
  // expected-error @+2 {{failed to legalize operation 'gpu.func'}}
  // expected-note @+1 {{only one argument, of a static shape, can be in 'PushConstant'}}
  gpu.func @pushed_twice(%a: memref<2xf32, 7>, %b: memref<2xf32, 7>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }
}

// -----

// DIFFERS: MLIR has no such pass.
gpu.module @m {
  // expected-error @+2 {{failed to legalize operation 'gpu.func'}}
  // expected-note @+1 {{only one argument, of a static shape, can be in 'PushConstant'}}
  gpu.func @pushed_unsized(%a: memref<?xf32, 7>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }
}

// -----

// DIFFERS: MLIR has no such pass.
// expected-error @+1 {{the input has no kernel}}
func.func private @f()

// -----

// DIFFERS: MLIR has no such pass.
gpu.module @m {
  // expected-error @+2 {{too large for a 32-bit index}}
  // expected-note @+1 {{split it, or give 'use-64bit-index'}}
  gpu.func @k(%data: memref<1200000000xf32>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }
}

// -----

// DIFFERS: MLIR has no such pass.
gpu.module @m [#spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>] {
  // expected-error @+1 {{kernel 'k' has 256 threads in a workgroup, but the target's limit is 128}}
  gpu.func @k() kernel attributes {known_block_size = array<i32: 16, 16, 1>} {
    gpu.return
  }
}

// -----

// DIFFERS: MLIR has no such pass.
gpu.module @m [#spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>] {
  // expected-error @+1 {{kernel 'k' has 128 threads along z, but the target's limit is 64}}
  gpu.func @k() kernel attributes {known_block_size = array<i32: 1, 1, 128>} {
    gpu.return
  }
}

// -----

// DIFFERS: MLIR has no such pass.
gpu.module @m [#spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>] {
  // expected-error @+1 {{kernel 'k' has 16388 bytes of workgroup memory}}
  gpu.func @k() workgroup(%shared: memref<4097xf32, 3>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }
}

// -----

// DIFFERS: MLIR has no such pass.
gpu.module @m {
  // expected-error @+1 {{has no thread in a workgroup}}
  gpu.func @k() kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [0, 1, 1]>} {
    gpu.return
  }
}

// -----

// DIFFERS: MLIR has no such pass.
gpu.module @m {
  gpu.func @k(%n: index) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    // expected-error @+1 {{needs a size that is known when the kernel is compiled}}
    %own = memref.alloca(%n) : memref<?xf32>
    gpu.return
  }
}

// -----

// DIFFERS: MLIR has no such pass.
gpu.module @m {
  gpu.func @k() kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    // expected-error @+1 {{needs each launch of its kernel to have a constant 'dynamic_shared_memory_size'}}
    %pool = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
    gpu.return
  }
}

// -----

// DIFFERS: MLIR has no such pass.
gpu.module @m {
  memref.global @count : memref<i32> = dense<0>
  gpu.func @k() kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    // expected-error @+1 {{only a constant can be global to all threads}}
    %count = memref.get_global @count : memref<i32>
    gpu.return
  }
}

// -----

// DIFFERS: MLIR has no such pass.
gpu.module @m {
  gpu.func @k(%a: memref<4xf32>, %flag: i1) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %any = memref.cast %a : memref<4xf32> to memref<*xf32>
    // expected-error @+1 {{at run time, which only a strided view of a buffer can be}}
    %chosen = arith.select %flag, %any, %any : memref<*xf32>
    gpu.return
  }
}

// -----

// DIFFERS: MLIR has no such pass.
gpu.module @m {
  gpu.func @k(%bytes: memref<8xi8>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c2 = arith.constant 2 : index
    %view = memref.view %bytes[%c2][] : memref<8xi8> to memref<f32>
    // expected-error @+1 {{reaches a view whose shift is no multiple of its elements' size}}
    %x = memref.load %view[] : memref<f32>
    gpu.return
  }
}

// -----

// DIFFERS: MLIR has no such pass.
gpu.module @m {
  gpu.func @k(%bytes: memref<8xi8>, %i: index, %x: i32) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %view = memref.view %bytes[%i][] : memref<8xi8> to memref<i32>
    %byte = memref.load %bytes[%i] : memref<8xi8>
    // expected-error @+1 {{cannot be atomic, since its memory is reached as a narrower type too}}
    %old = memref.atomic_rmw addi %x, %view[] : (i32, memref<i32>) -> i32
    gpu.return
  }
}

// -----

// DIFFERS: MLIR has no such pass.
gpu.module @m {
  gpu.func @k(%a: memref<4xf32>, %i: index) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %view = memref.subview %a[%i] [1] [1] : memref<4xf32> to memref<1xf32, strided<[1], offset: ?>>
    // expected-error @+1 {{takes a view or a memref of a dynamic layout}}
    func.call @elsewhere(%view) : (memref<1xf32, strided<[1], offset: ?>>) -> ()
    gpu.return
  }
  func.func private @elsewhere(memref<1xf32, strided<[1], offset: ?>>)
}

// -----

// DIFFERS: MLIR has no such pass.
gpu.module @m {
  gpu.func @k(%x: f32) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    // expected-error @+2 {{failed to legalize operation 'gpu.subgroup_mma_constant_matrix'}}
    // expected-note @+1 {{needs the capability CooperativeMatrixKHR}}
    %all = gpu.subgroup_mma_constant_matrix %x : !gpu.mma_matrix<8x8xf32, "COp">
    gpu.return
  }
}

// -----

// DIFFERS: MLIR has no such pass.
gpu.module @m {
  gpu.func @k(%x: i32) kernel attributes {known_block_size = array<i32: 2, 1, 1>} {
    %t = gpu.thread_id x
    %c1 = arith.constant 1 : index
    scf.for %i = %c1 to %t step %c1 {
      // expected-error @+2 {{failed to legalize operation 'gpu.all_reduce'}}
      // expected-note @+1 {{every thread of the workgroup must get here}}
      %sum = gpu.all_reduce add %x {} : (i32) -> i32
    }
    gpu.return
  }
}

// -----

// DIFFERS: MLIR has no such pass.
// expected-error @+1 {{the input has no kernel}}
gpu.module @m {
}

// -----

// DIFFERS: MLIR has no such pass.
gpu.module @m {
  gpu.func @k(%bytes: memref<8xi8>, %i: index) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %view = memref.view %bytes[%i][] : memref<8xi8> to memref<i0>
    // expected-error @+1 {{reaches elements that are no numbers, or are too large}}
    %x = memref.load %view[] : memref<i0>
    gpu.return
  }
}

// -----

// DIFFERS: MLIR has no such pass.
gpu.module @m {
  gpu.func @k(%a: memref<4xf32>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %any = memref.cast %a : memref<4xf32> to memref<*xf32>
    // expected-error @+1 {{makes a view whose layout is not strided}}
    %turned = memref.cast %any : memref<*xf32> to memref<2x2xf32, affine_map<(i, j) -> (j, i)>>
    gpu.return
  }
}
