// RUN: --lower-to-spirv=optimize=false --split-input-file

// DIFFERS: MLIR has no such pass.
gpu.module @m {
  gpu.func @barrier(%in: memref<2xi32>, %out: memref<2xi32>) kernel attributes {known_block_size = array<i32: 2, 1, 1>} {
    %i = gpu.thread_id x
    %x = memref.load %in[%i] : memref<2xi32>
    memref.store %x, %out[%i] : memref<2xi32>
    gpu.barrier
    gpu.return
  }

  gpu.func @ticket(%count: memref<i32>, %out: memref<i32>) kernel attributes {known_block_size = array<i32: 2, 1, 1>} {
    %one = arith.constant 1 : i32
    %old = memref.atomic_rmw addi %one, %count[] : (i32, memref<i32>) -> i32
    memref.store %old, %out[] : memref<i32>
    gpu.return
  }

  gpu.func @exchange(%out: memref<f32>) kernel attributes {known_block_size = array<i32: 2, 1, 1>} {
    %one = arith.constant 1.0 : f32
    %old = memref.atomic_rmw assign %one, %out[] : (f32, memref<f32>) -> f32
    gpu.return
  }
}

// -----

// DIFFERS: MLIR has no such pass.
gpu.module @m [#spirv.target_env<#spirv.vce<v1.3, [Kernel, Addresses, Int8, Groups, GroupNonUniformArithmetic], []>, #spirv.resource_limits<>>] {
  gpu.func @opencl(%flag: i1, %data: memref<?x?xf32>) kernel {
    %i = gpu.thread_id x
    %x = memref.load %data[%i, %i] : memref<?x?xf32>
    %square = arith.mulf %x, %x : f32
    %chosen = arith.select %flag, %x, %square : f32
    %sum = gpu.all_reduce add %chosen {} : (f32) -> f32
    memref.store %sum, %data[%i, %i] : memref<?x?xf32>
    gpu.return
  }
}
