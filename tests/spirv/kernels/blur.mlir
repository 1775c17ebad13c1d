// The sum of each pixel's 3 by 3 neighbourhood, with the edges repeated.
gpu.module @m {
  gpu.func @main(%in: memref<?x?xf32>, %out: memref<?x?xf32>) kernel attributes {known_block_size = array<i32: 4, 4, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %zero = arith.constant 0.0 : f32
    %h = memref.dim %in, %c0 : memref<?x?xf32>
    %w = memref.dim %in, %c1 : memref<?x?xf32>
    %x = gpu.global_id x
    %y = gpu.global_id y
    affine.if affine_set<(y, x)[h, w] : (h - y - 1 >= 0, w - x - 1 >= 0)>(%y, %x)[%h, %w] {
      %sum = affine.parallel (%i, %j) = (-1, -1) to (2, 2) reduce ("addf") -> f32 {
        %top = affine.max affine_map<(i)[y] -> (i + y, 0)>(%i)[%y]
        %left = affine.max affine_map<(j)[x] -> (j + x, 0)>(%j)[%x]
        %last_row = affine.apply affine_map<()[n] -> (n - 1)>()[%h]
        %last_column = affine.apply affine_map<()[n] -> (n - 1)>()[%w]
        %row = arith.minsi %top, %last_row : index
        %column = arith.minsi %left, %last_column : index
        %pixel = memref.load %in[%row, %column] : memref<?x?xf32>
        affine.yield %pixel : f32
      }
      affine.store %sum, %out[%y, %x] : memref<?x?xf32>
    }
    gpu.return
  }
}
