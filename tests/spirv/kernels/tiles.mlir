// Transposes each 2 by 4 tile of a buffer of tiles, through a buffer of the thread's own.
gpu.module @m {
  gpu.func @main(%in: memref<?xvector<2x4xi32>>, %out: memref<?xvector<8xi32>>) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %i = gpu.global_id x
    %tile = memref.load %in[%i] : memref<?xvector<2x4xi32>>
    %flat = memref.alloca_scope -> vector<8xi32> {
      %own = memref.alloca() : memref<2x4xi32>
      %whole = vector.type_cast %own : memref<2x4xi32> to memref<vector<2x4xi32>>
      memref.store %tile, %whole[] : memref<vector<2x4xi32>>
      %turned = memref.alloc() : memref<4x2xi32>
      affine.for %y = 0 to 2 {
        affine.for %x = 0 to 4 {
          %element = affine.load %own[%y, %x] : memref<2x4xi32>
          affine.store %element, %turned[%x, %y] : memref<4x2xi32>
        }
      }
      %all = vector.load %turned[%c0, %c0] : memref<4x2xi32>, vector<4x2xi32>
      memref.dealloc %turned : memref<4x2xi32>
      %row = vector.shape_cast %all : vector<4x2xi32> to vector<8xi32>
      memref.alloca_scope.return %row : vector<8xi32>
    }
    memref.store %flat, %out[%i] : memref<?xvector<8xi32>>
    gpu.return
  }
}
