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
