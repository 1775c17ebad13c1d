// Replaces the first element of each row with the row's sum of squares. Workgroups past the end return
// early, and the others take several rows each.
gpu.module @m {
  func.func @squares(%v: vector<2x3xi32>) -> i32 attributes {no_inline} {
    %zero = arith.constant 0 : i32
    %squares = arith.muli %v, %v : vector<2x3xi32>
    %sum = vector.multi_reduction <add>, %squares, %zero [0, 1] : vector<2x3xi32> to i32
    return %sum : i32
  }

  gpu.func @main(%data: memref<?x4x2x3xi32>) kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %c0 = arith.constant 0 : index
    %rows = memref.dim %data, %c0 : memref<?x4x2x3xi32>
    %first = gpu.block_id x
    %step = gpu.grid_dim x
    %t = gpu.thread_id x
    %is_inside = arith.cmpi ult, %first, %rows : index
    cf.cond_br %is_inside, ^work, ^done
  ^work:
    scf.for %row = %first to %rows step %step {
      %v = vector.load %data[%row, %t, %c0, %c0] : memref<?x4x2x3xi32>, vector<2x3xi32>
      %own = func.call @squares(%v) : (vector<2x3xi32>) -> i32
      %sum = gpu.all_reduce add %own {} : (i32) -> i32
      %is_first = arith.cmpi eq, %t, %c0 : index
      scf.if %is_first {
        memref.store %sum, %data[%row, %c0, %c0, %c0] : memref<?x4x2x3xi32>
      }
    }
    gpu.return
  ^done:
    gpu.return
  }
}
