// Each thread has a 4 by 8 tile of the product. The tiles at the edges are padded.
#maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>]
gpu.module @m {
  gpu.func @main(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>) kernel
      attributes {known_block_size = array<i32: 2, 2, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %zero = arith.constant 0.0 : f32
    %zeros = arith.constant dense<0.0> : vector<4x8xf32>
    %x = gpu.global_id x
    %y = gpu.global_id y
    %i = affine.apply affine_map<(y) -> (4 * y)>(%y)
    %j = affine.apply affine_map<(x) -> (8 * x)>(%x)
    %depth = memref.dim %a, %c1 : memref<?x?xf32>
    %tile = scf.for %k = %c0 to %depth step %c2 iter_args(%sum = %zeros) -> vector<4x8xf32> {
      %left = vector.transfer_read %a[%i, %k], %zero : memref<?x?xf32>, vector<4x2xf32>
      %right = vector.transfer_read %b[%k, %j], %zero : memref<?x?xf32>, vector<2x8xf32>
      %next = vector.contract {indexing_maps = #maps, iterator_types = ["parallel", "parallel", "reduction"]}
        %left, %right, %sum : vector<4x2xf32>, vector<2x8xf32> into vector<4x8xf32>
      scf.yield %next : vector<4x8xf32>
    }
    vector.transfer_write %tile, %c[%i, %j] : vector<4x8xf32>, memref<?x?xf32>
    gpu.return
  }
}
