// RUN: --gpu-offload --gpu-merge-kernels
// DIFFERS: MLIR has no such pass

// The first two loops share a kernel.
func.func @main(%x: memref<64xi32>, %y: memref<64xi32>, %a: i32) {
  scf.forall (%i) in (64) {
    memref.store %a, %x[%i] : memref<64xi32>
  }
  scf.forall (%i) in (64) {
    memref.store %a, %y[%i] : memref<64xi32>
  }
  scf.forall (%i) in (64) {
    %twice = arith.addi %a, %a : i32
    memref.store %twice, %y[%i] : memref<64xi32>
  }
  return
}
