// Copies the odd numbers, in any order, and counts them. Threads past the end return early.
gpu.module @m {
  gpu.func @main(%in: memref<?xi32>, %out: memref<?xi32>, %count: memref<i32>) kernel
      attributes {known_block_size = array<i32: 16, 1, 1>} {
    %c0 = arith.constant 0 : index
    %one = arith.constant 1 : i32
    %i = gpu.global_id x
    %n = memref.dim %in, %c0 : memref<?xi32>
    %is_inside = arith.cmpi ult, %i, %n : index
    cf.cond_br %is_inside, ^test, ^done
  ^test:
    %x = memref.load %in[%i] : memref<?xi32>
    %is_odd = arith.trunci %x : i32 to i1
    cf.cond_br %is_odd, ^keep, ^done
  ^keep:
    %slot = memref.atomic_rmw addi %one, %count[] : (i32, memref<i32>) -> i32
    %at = arith.index_cast %slot : i32 to index
    %rest = memref.subview %out[%at] [1] [1] : memref<?xi32> to memref<1xi32, strided<[1], offset: ?>>
    memref.store %x, %rest[%c0] : memref<1xi32, strided<[1], offset: ?>>
    gpu.return
  ^done:
    gpu.return
  }
}
