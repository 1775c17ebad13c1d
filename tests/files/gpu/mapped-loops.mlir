// RUN: --gpu-map-parallel-loops --convert-parallel-loops-to-gpu --split-input-file

// The fourth dimension is sequential, and a bound that varies is guarded.
// DIFFERS: MLIR leaves a mark of its own on the loop that it makes for that dimension.
func.func @guards(%m: memref<?x?xindex>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  scf.parallel (%h, %i, %j, %k) = (%c0, %c0, %c0, %c0) to (%n, %n, %n, %n) step (%c1, %c1, %c1, %c16) {
    %rest = arith.minsi %c16, %k : index
    scf.parallel (%l) = (%c0) to (%rest) step (%c1) {
      memref.store %l, %m[%i, %j] : memref<?x?xindex>
    }
  }
  return
}

// -----

// No size of a block is known before the loop.
func.func @triangle(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.parallel (%i) = (%c0) to (%n) step (%c1) {
    scf.parallel (%j) = (%c0) to (%i) step (%c1) {
    }
  }
  return
}

// -----

// DIFFERS: MLIR drops the initial value.
func.func @reduction(%m: memref<?xf32>, %init: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  scf.parallel (%i) = (%c0) to (%c16) step (%c1) {
    %sum = scf.parallel (%j) = (%c0) to (%c16) step (%c1) init (%init) -> f32 {
      scf.reduce(%init : f32) {
      ^bb0(%a: f32, %b: f32):
        %c = arith.addf %a, %b : f32
        scf.reduce.return %c : f32
      }
    }
    memref.store %sum, %m[%i] : memref<?xf32>
  }
  return
}
