// RUN: --gpu-offload --canonicalize --cse --split-input-file

// DIFFERS: MLIR has no such pass.
// Nested loops are one row of threads, and the last workgroup is not full.
func.func @flat(%m: memref<10x30xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c10 = arith.constant 10 : index
  scf.parallel (%i) = (%c0) to (%c10) step (%c1) {
    %c2 = arith.constant 2 : index
    %c30 = arith.constant 30 : index
    scf.parallel (%j) = (%c1) to (%c30) step (%c2) {
      memref.store %x, %m[%i, %j] : memref<10x30xf32>
    }
  }
  return
}

// -----

// DIFFERS: MLIR has no such pass.
// The kernel gets the host's global, and a copy of the function that it calls.
memref.global "private" @table : memref<8xf32> = dense<2.0>
func.func private @twice(%x: f32) -> f32 {
  %y = arith.addf %x, %x : f32
  return %y : f32
}
func.func @dynamic(%m: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %m, %c0 : memref<?xf32>
  scf.forall (%i) in (%n) {
    %table = memref.get_global @table : memref<8xf32>
    %x = memref.load %table[%c0] : memref<8xf32>
    %y = func.call @twice(%x) : (f32) -> f32
    memref.store %y, %m[%i] : memref<?xf32>
  }
  return
}

// -----

// DIFFERS: MLIR has no such pass.
// A workgroup shares the inner loops, and its first thread makes the other write.
func.func @team(%m: memref<4x64xf32>, %first: memref<4xf32>) {
  %c0 = arith.constant 0 : index
  %c63 = arith.constant 63 : index
  scf.forall (%row) in (4) {
    %tile = memref.alloc() : memref<64xf32, #gpu.address_space<workgroup>>
    scf.forall (%i) in (64) {
      %x = memref.load %m[%row, %i] : memref<4x64xf32>
      memref.store %x, %tile[%i] : memref<64xf32, #gpu.address_space<workgroup>>
    } {mapping = [#gpu.thread<x>]}
    %x = memref.load %tile[%c63] : memref<64xf32, #gpu.address_space<workgroup>>
    memref.store %x, %first[%row] : memref<4xf32>
  } {mapping = [#gpu.block<x>]}
  return
}

// -----

// DIFFERS: MLIR has no such pass.
// The host combines what the workgroups have reduced.
func.func @reduction(%m: memref<3xi32>, %init: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %product = scf.parallel (%i) = (%c0) to (%c3) step (%c1) init (%init) -> i32 {
    %x = memref.load %m[%i] : memref<3xi32>
    scf.reduce(%x : i32) {
    ^bb0(%a: i32, %b: i32):
      %c = arith.muli %a, %b : i32
      scf.reduce.return %c : i32
    }
  }
  return %product : i32
}

// -----

// DIFFERS: MLIR has no such pass.
// Only a host can print, so just the inner loop is a kernel.
func.func @host(%m: memref<32xindex>) {
  scf.forall (%i) in (2) {
    vector.print %i : index
    scf.forall (%j) in (32) {
      memref.store %i, %m[%j] : memref<32xindex>
    }
  }
  return
}
