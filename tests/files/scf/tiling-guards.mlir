// RUN: '--scf-parallel-loop-tiling=parallel-loop-tile-sizes=4,3 no-min-max-bounds'

// DIFFERS: MLIR multiplies by the step twice, and so skips iterations.
func.func @tiles(%m: memref<?x?xf32>, %n: index, %x: f32) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c16 = arith.constant 16 : index
  scf.parallel (%i, %j) = (%c0, %c2) to (%c16, %n) step (%c2, %c2) {
    memref.store %x, %m[%i, %j] : memref<?x?xf32>
  }
  return
}
