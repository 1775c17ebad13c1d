// RUN: --lower-to-spirv=optimize=false --split-input-file

// DIFFERS: MLIR has no such pass.
// With no target, a call to inline and a scalar argument.
gpu.module @plain {
  func.func @fill(%out: memref<8xi32>, %value: i32) {
    %i = gpu.thread_id x
    memref.store %value, %out[%i] : memref<8xi32>
    return
  }
  gpu.func @main(%out: memref<8xi32>, %value: i32) kernel
      attributes {known_block_size = array<i32: 8, 1, 1>} {
    func.call @fill(%out, %value) : (memref<8xi32>, i32) -> ()
    gpu.return
  }
}

// -----

// DIFFERS: MLIR has no such pass.
// The version that is deduced decides what the entry point lists.
gpu.module @recent [#spirv.target_env<#spirv.vce<v1.5, [Shader, Int64], []>, #spirv.resource_limits<>>] {
  gpu.func @main(%out: memref<i64>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %big = arith.constant 5000000000 : i64
    memref.store %big, %out[] : memref<i64>
    gpu.return
  }
}

// -----

// DIFFERS: MLIR has no such pass.
// A kernel that is launched stays.
module attributes {gpu.container_module} {
  gpu.module @launched {
    gpu.func @main() kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
      gpu.return
    }
  }
  func.func @host(%n: index) {
    gpu.launch_func @launched::@main blocks in (%n, %n, %n) threads in (%n, %n, %n)
    return
  }
}

// -----

// DIFFERS: MLIR has no such pass.
gpu.module @opencl [#spirv.target_env<#spirv.vce<v1.0, [Kernel, Addresses], []>, #spirv.resource_limits<>>] {
  gpu.func @main(%data: memref<?xf32>) kernel {
    %i = gpu.global_id x
    %x = memref.load %data[%i] : memref<?xf32>
    %root = math.sqrt %x : f32
    memref.store %root, %data[%i] : memref<?xf32>
    gpu.return
  }
}
