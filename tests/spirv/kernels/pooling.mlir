// The maximum of each 2 by 2 window.
gpu.module @m {
  gpu.func @main(%in: memref<?x8xf32>, %out: memref<?x4xf32>) kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %c0 = arith.constant 0 : index
    %least = arith.constant 0xFF800000 : f32
    %rows = memref.dim %out, %c0 : memref<?x4xf32>
    %windows = memref.expand_shape %in [[0, 1], [2, 3]] output_shape [%rows, 2, 4, 2]
      : memref<?x8xf32> into memref<?x2x4x2xf32>
    %flat = memref.collapse_shape %out [[0, 1]] : memref<?x4xf32> into memref<?xf32>
    %y = gpu.block_id x
    %x = gpu.thread_id x
    %window = vector.transfer_read %windows[%y, %c0, %x, %c0], %least
      {in_bounds = [true, true], permutation_map = affine_map<(y, i, x, j) -> (i, j)>}
      : memref<?x2x4x2xf32>, vector<2x2xf32>
    %maximum = vector.multi_reduction <maximumf>, %window, %least [0, 1] : vector<2x2xf32> to f32
    %at = gpu.global_id x
    memref.store %maximum, %flat[%at] : memref<?xf32>
    gpu.return
  }
}
