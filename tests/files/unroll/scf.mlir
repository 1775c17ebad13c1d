// RUN: --loop-unroll=growth=2
// DIFFERS: MLIR does not have this pass.

func.func @swaps(%x: i32, %y: i32) -> (i32, i32) {
  %lower = arith.constant -1 : i32
  %upper = arith.constant 4 : i32
  %step = arith.constant 2 : i32
  %r:2 = scf.for %i = %lower to %upper step %step iter_args(%a = %x, %b = %y) -> (i32, i32) : i32 {
    %sum = arith.addi %a, %i : i32
    scf.yield %b, %sum : i32, i32
  }
  return %r#0, %r#1 : i32, i32
}

// Without a sign, the lower bound is the greater.
func.func @never_runs(%x: i8) -> i8 {
  %lower = arith.constant -1 : i8
  %one = arith.constant 1 : i8
  %r = scf.for unsigned %i = %lower to %one step %one iter_args(%a = %x) -> i8 : i8 {
    scf.yield %i : i8
  }
  return %r : i8
}

// The first would grow too much, and the second has no constant bound.
func.func @stays(%m: memref<?xindex>, %n: index) {
  %one = arith.constant 1 : index
  %ten = arith.constant 10 : index
  scf.for %i = %one to %ten step %one {
    memref.store %i, %m[%i] : memref<?xindex>
  }
  scf.for %i = %one to %n step %one {
    memref.store %i, %m[%i] : memref<?xindex>
  }
  return
}
