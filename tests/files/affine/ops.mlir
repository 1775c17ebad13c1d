// ROUNDTRIP
#map = affine_map<(d0)[s0] -> (d0 * 4 + s0 floordiv 2)>
#map1 = affine_map<() -> (1)>
#map2 = affine_map<(d0)[s0] -> (-d0 + s0, 8)>
#map3 = affine_map<()[s0] -> (s0, 0)>
#map4 = affine_map<(d0) -> (d0, 0)>
#map5 = affine_map<(d0)[s0] -> (d0 + 4, s0)>
#map6 = affine_map<(d0) -> (d0)>
#set = affine_set<(d0)[s0] : (d0 - 1 >= 0, d0 - s0 == 0)>
#set1 = affine_set<(d0) : (d0 >= 0)>
module {
  func.func @arithmetic(%arg0: index, %arg1: index) {
    %0 = affine.apply #map(%arg0)[%arg1]
    %1 = affine.apply #map1() {note}
    %2 = affine.min #map2(%arg0)[%arg1]
    %3 = affine.max #map3()[%arg1] {note}
    %4:3 = affine.delinearize_index %arg0 into (2, %arg1, 4) : index, index, index
    %5:2 = affine.delinearize_index %arg0 into (4) {note} : index, index
    %6 = affine.linearize_index [%arg0, %arg1] by (4) : index
    %7 = affine.linearize_index disjoint [%arg0, %5#1] by (%arg1, 4) {note} : index
    return
  }
  func.func @accesses(%arg0: memref<8x?xf32>, %arg1: memref<f32>, %arg2: memref<1xi32>, %arg3: index) {
    %0:2 = affine.delinearize_index %arg3 into (4) : index, index
    affine.for %arg4 = 0 to 8 {
      %1 = affine.load %arg0[%arg4, (%arg4 + symbol(%arg3)) mod 3 - 1] : memref<8x?xf32>
      affine.store %1, %arg1[] {note} : memref<f32>
      %2 = affine.vector_load %arg0[%arg4, %0#1] : memref<8x?xf32>, vector<4xf32>
      affine.vector_store %2, %arg0[-%arg4 + 7, 0] : memref<8x?xf32>, vector<4xf32>
      affine.prefetch %arg0[%arg4 ceildiv 2, 0], write, locality<2>, instr : memref<8x?xf32>
      affine.dma_start %arg0[%arg4, 0], %arg0[0, symbol(%arg3)], %arg2[0], %arg3 : memref<8x?xf32>, memref<8x?xf32>, memref<1xi32>
      affine.dma_start %arg1[], %arg0[%arg4, %arg4], %arg2[0], %arg3, %arg4, %arg3 : memref<f32>, memref<8x?xf32>, memref<1xi32>
      affine.dma_wait %arg2[0], %arg3 : memref<1xi32>
    }
    return
  }
  func.func @control(%arg0: index, %arg1: f32, %arg2: i32) {
    affine.for %arg3 = -2 to %arg0 step 3 {
      affine.for %arg4 = max #map4(%arg3) to min #map5(%arg3)[%arg0] {
        affine.if #set(%arg4)[%arg0] {
        } {note}
      } {note}
    }
    %0:2 = affine.for %arg3 = #map6(%arg0) to 4 iter_args(%arg4 = %arg1, %arg5 = %arg2) -> (f32, i32) {
      %2 = affine.if #set1(%arg3) -> f32 {
        affine.yield %arg4 : f32
      } else {
        affine.yield %arg1 : f32
      }
      affine.yield %2, %arg5 : f32, i32
    }
    %1:2 = affine.parallel (%arg3, %arg4) = (0, max(symbol(%arg0), 1)) to (min(4, %arg0), %arg0 + 1) step (2, 1) reduce ("addf", "ori") -> (f32, i32) {
      affine.yield %arg1, %arg2 : f32, i32
    }
    affine.parallel () = () to () {
    } {note}
    return
  }
}
