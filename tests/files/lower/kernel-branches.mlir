// RUN: --lower-to-spirv=optimize=false --split-input-file

// DIFFERS: MLIR has no such pass.
// Only the blocks that some threads skip are under a condition.
gpu.module @m {
  gpu.func @guarded(%data: memref<8xi32>) kernel attributes {known_block_size = array<i32: 16, 1, 1>} {
    cf.br ^start
  ^start:
    %id = gpu.thread_id x
    %size = arith.constant 8 : index
    %is_inside = arith.cmpi ult, %id, %size : index
    cf.cond_br %is_inside, ^work, ^end
  ^unreachable:
    cf.br ^work
  ^work:
    %number = arith.index_cast %id : index to i32
    memref.store %number, %data[%id] : memref<8xi32>
    cf.br ^end
  ^end:
    gpu.return
  }
}

// -----

// DIFFERS: MLIR has no such pass.
// A callee with a loop of blocks is inlined into a region that takes only one.
gpu.module @m {
  func.func @find(%data: memref<8xi32>, %wanted: i32) -> index {
    %zero = arith.constant 0 : index
    cf.br ^look(%zero : index)
  ^look(%at: index):
    %one = arith.constant 1 : index
    %next = arith.addi %at, %one : index
    %found = memref.load %data[%at] : memref<8xi32>
    %is_it = arith.cmpi eq, %found, %wanted : i32
    cf.cond_br %is_it, ^done, ^look(%next : index)
  ^done:
    return %at : index
  }
  gpu.func @search(%data: memref<8xi32>, %wanted: i32, %out: memref<index>) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    %is_odd = arith.trunci %wanted : i32 to i1
    scf.if %is_odd {
      %at = func.call @find(%data, %wanted) : (memref<8xi32>, i32) -> index
      memref.store %at, %out[] : memref<index>
    }
    gpu.return
  }
}
