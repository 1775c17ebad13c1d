// RUN: --lower-affine

func.func @arithmetic(%i: index, %n: index) -> (index, index, index, index, index) {
  %0 = affine.apply affine_map<(d0)[s0] -> (d0 floordiv s0 + d0 mod 3)>(%i)[%n]
  %1 = affine.max affine_map<(d0) -> (d0 ceildiv 4, d0 * 2)>(%i)
  %2:3 = affine.delinearize_index %i into (%n, 4) : index, index, index
  %3 = affine.linearize_index disjoint [%2#2, %i, %n] by (4, %n, 8) : index
  return %0, %1, %2#0, %2#1, %3 : index, index, index, index, index
}

func.func @control(%m: memref<8x8xf32>, %n: index, %x: f32) -> (f32, f32) {
  %0 = affine.for %i = 1 to min affine_map<()[s0] -> (s0, 8)>()[%n] step 2 iter_args(%a = %x) -> f32 {
    %1 = affine.if affine_set<(d0)[s0] : (d0 - 2 >= 0, d0 - s0 == 0)>(%i)[%n] -> f32 {
      %2 = affine.load %m[%i - 1, 0] : memref<8x8xf32>
      affine.yield %2 : f32
    } else {
      affine.store %a, %m[%i, %i] : memref<8x8xf32>
      affine.yield %a : f32
    }
    affine.yield %1 : f32
  }
  %3 = affine.parallel (%i, %j) = (0, 0) to (8, symbol(%n)) step (1, 4) reduce ("maximumf") -> f32 {
    %4 = affine.vector_load %m[%i, %j] : memref<8x8xf32>, vector<4xf32>
    affine.vector_store %4, %m[%j, 4] : memref<8x8xf32>, vector<4xf32>
    affine.yield %x : f32
  }
  return %0, %3 : f32, f32
}

func.func @transfers(%m: memref<8xf32>, %tag: memref<1xi32>, %n: index) {
  affine.prefetch %m[%n + 1], write, locality<2>, data : memref<8xf32>
  affine.dma_start %m[%n], %m[4], %tag[0], %n, %n, %n : memref<8xf32>, memref<8xf32>, memref<1xi32>
  affine.dma_wait %tag[0], %n : memref<1xi32>
  return
}
