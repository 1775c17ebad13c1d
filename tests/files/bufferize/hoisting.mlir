// RUN: --buffer-hoisting --buffer-loop-hoisting
// DIFFERS: MLIR hoists a buffer that each trip frees

func.func @out_of_a_branch(%c: i1, %m: memref<?xf32>, %n: index) -> memref<?xf32> {
  %0 = scf.if %c -> memref<?xf32> {
    %outlives = memref.alloc(%n) : memref<?xf32>
    %local = memref.alloc(%n) : memref<?xf32>
    memref.copy %local, %outlives : memref<?xf32> to memref<?xf32>
    scf.yield %outlives : memref<?xf32>
  } else {
    %size = arith.addi %n, %n : index
    %needs_its_size = memref.alloc(%size) : memref<?xf32>
    scf.yield %needs_its_size : memref<?xf32>
  }
  return %0 : memref<?xf32>
}

func.func @out_of_a_block(%c: i1, %m: memref<2xf32>) -> memref<2xf32> {
  cf.cond_br %c, ^new, ^end(%m : memref<2xf32>)
^new:
  %0 = memref.alloc() : memref<2xf32>
  cf.br ^end(%0 : memref<2xf32>)
^end(%1: memref<2xf32>):
  return %1 : memref<2xf32>
}

func.func @out_of_loops(%m: memref<2xf32>, %n: index) {
  %0 = scf.for %i = %n to %n step %n iter_args(%last = %m) -> memref<2xf32> {
    %carried = memref.alloc() : memref<2xf32>
    %freed = memref.alloc() : memref<3xf32>
    memref.dealloc %freed : memref<3xf32>
    scf.for %j = %n to %n step %n {
      %fixed = memref.alloca() : memref<4xf32>
      %varying = memref.alloc(%i) : memref<?xf32>
    }
    scf.forall (%j) in (4) {
      %one_for_each_thread = memref.alloc() : memref<5xf32>
    }
    scf.yield %carried : memref<2xf32>
  }
  return
}
