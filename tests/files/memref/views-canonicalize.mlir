// RUN: --canonicalize=test-convergence

func.func @known_sizes(%m: memref<4x?xf32>, %n: index) -> (index, index) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %new = memref.alloc(%n) : memref<2x?xf32>
  %static = memref.dim %m, %zero : memref<4x?xf32>
  %given = memref.dim %new, %one : memref<2x?xf32>
  return %static, %given : index, index
}

func.func @unknown_sizes(%m: memref<4x?xf32>, %n: index) -> (index, index) {
  %one = arith.constant 1 : index
  %any = memref.cast %m : memref<4x?xf32> to memref<?x?xf32>
  %dynamic = memref.dim %any, %one : memref<?x?xf32>
  %unknown = memref.dim %m, %n : memref<4x?xf32>
  return %dynamic, %unknown : index, index
}

func.func @spaces(%m: memref<4xf32>) -> (memref<4xf32>, memref<4xf32, 2>) {
  %one = memref.memory_space_cast %m : memref<4xf32> to memref<4xf32, 1>
  %back = memref.memory_space_cast %one : memref<4xf32, 1> to memref<4xf32>
  %two = memref.memory_space_cast %one : memref<4xf32, 1> to memref<4xf32, 2>
  return %back, %two : memref<4xf32>, memref<4xf32, 2>
}

func.func @views(%m: memref<2x4xf32>) -> (memref<2x4xf32>, memref<?xf32, strided<[?]>>) {
  %two = arith.constant 2 : index
  %flat = memref.reinterpret_cast %m to offset: [0], sizes: [8], strides: [1] : memref<2x4xf32> to memref<8xf32>
  %back = memref.reinterpret_cast %flat to offset: [0], sizes: [2, 4], strides: [4, 1] : memref<8xf32> to memref<2x4xf32>
  %any = memref.cast %m : memref<2x4xf32> to memref<*xf32>
  %even = memref.reinterpret_cast %any to offset: [0], sizes: [%two], strides: [%two] : memref<*xf32> to memref<?xf32, strided<[?]>>
  return %back, %even : memref<2x4xf32>, memref<?xf32, strided<[?]>>
}

func.func @atomic(%m: memref<4xi32>, %i: index, %x: i32) {
  %any = memref.cast %m : memref<4xi32> to memref<?xi32>
  %unused = memref.atomic_rmw addi %x, %any[%i] : (i32, memref<?xi32>) -> i32
  return
}
