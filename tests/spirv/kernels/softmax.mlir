// A workgroup takes a row, which helpers get as a view.
!row = memref<?xf32, strided<[1], offset: ?>>
gpu.module @m {
  func.func @own_maximum(%row: !row, %first: index, %step: index) -> f32 {
    %c0 = arith.constant 0 : index
    %least = arith.constant 0xFF800000 : f32
    %n = memref.dim %row, %c0 : !row
    %maximum = scf.for %i = %first to %n step %step iter_args(%so_far = %least) -> f32 {
      %x = memref.load %row[%i] : !row
      %next = arith.maxnumf %so_far, %x : f32
      scf.yield %next : f32
    }
    return %maximum : f32
  }

  func.func @row_of(%matrix: memref<?x?xf32>, %i: index) -> !row {
    %c1 = arith.constant 1 : index
    %n = memref.dim %matrix, %c1 : memref<?x?xf32>
    %row = memref.subview %matrix[%i, 0] [1, %n] [1, 1] : memref<?x?xf32> to !row
    return %row : !row
  }

  gpu.func @main(%data: memref<?x?xf32>) kernel attributes {known_block_size = array<i32: 24, 1, 1>} {
    %c0 = arith.constant 0 : index
    %zero = arith.constant 0.0 : f32
    %i = gpu.block_id x
    %t = gpu.thread_id x
    %step = gpu.block_dim x
    %row = func.call @row_of(%data, %i) : (memref<?x?xf32>, index) -> !row
    %n = memref.dim %row, %c0 : !row
    %own = func.call @own_maximum(%row, %t, %step) : (!row, index, index) -> f32
    %maximum = gpu.all_reduce maxnumf %own uniform {} : (f32) -> f32
    %part = scf.for %j = %t to %n step %step iter_args(%sum = %zero) -> f32 {
      %x = memref.load %row[%j] : !row
      %shifted = arith.subf %x, %maximum : f32
      %e = math.exp %shifted : f32
      memref.store %e, %row[%j] : !row
      %next = arith.addf %sum, %e : f32
      scf.yield %next : f32
    }
    %total = gpu.all_reduce add %part uniform {} : (f32) -> f32
    scf.for %j = %t to %n step %step {
      %e = memref.load %row[%j] : !row
      %p = arith.divf %e, %total : f32
      memref.store %p, %row[%j] : !row
    }
    gpu.return
  }
}
