// Adds the sum of each row to its total. Threads share the rows, and each sums its own in pieces.
gpu.module @m {
  gpu.func @main(%in: memref<?x?xi32>, %totals: memref<?xi32>) kernel attributes {known_block_size = array<i32: 2, 2, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %rows = memref.dim %in, %c0 : memref<?x?xi32>
    %columns = memref.dim %in, %c1 : memref<?x?xi32>
    scf.forall (%i) in (%rows) {
      scf.for %j = %c0 to %columns step %c4 {
        %size = affine.min affine_map<(j)[n] -> (4, n - j)>(%j)[%columns]
        %piece = memref.subview %in[%i, %j] [1, %size] [1, 1] : memref<?x?xi32> to memref<?xi32, strided<[1], offset: ?>>
        %own = memref.alloca(%size) : memref<?xi32>
        memref.copy %piece, %own : memref<?xi32, strided<[1], offset: ?>> to memref<?xi32>
        %before = memref.load %totals[%i] : memref<?xi32>
        %total = scf.parallel (%k) = (%c0) to (%size) step (%c1) init (%before) -> i32 {
          %x = memref.load %own[%k] : memref<?xi32>
          scf.reduce(%x : i32) {
          ^bb0(%a: i32, %b: i32):
            %sum = arith.addi %a, %b : i32
            scf.reduce.return %sum : i32
          }
        }
        memref.store %total, %totals[%i] : memref<?xi32>
      }
    } {mapping = [#gpu.thread<linear_dim_0>]}
    gpu.return
  }
}
