// RUN: --scf-forall-to-parallel

func.func @nest(%m: memref<?x?xindex>, %n: index) {
  scf.forall (%i, %j) = (1, 0) to (%n, 8) step (2, %n) {
    scf.forall (%k) in (4) {
      memref.store %k, %m[%i, %j] : memref<?x?xindex>
    } {mapping = [#gpu.thread<x>]}
  }
  return
}
