// RUN: --mem2reg
// DIFFERS: MLIR does not follow a buffer into regions.

// The conditional gets the `else` that it lacks, and the loop carries the value.
func.func @sum(%n: index, %c: i1, %x: i32) -> i32 {
  %cell = memref.alloca() : memref<i32>
  memref.store %x, %cell[] : memref<i32>
  scf.for %i = %n to %n step %n {
    scf.if %c {
      %old = memref.load %cell[] : memref<i32>
      %new = arith.addi %old, %x : i32
      memref.store %new, %cell[] : memref<i32>
    }
  }
  %r = memref.load %cell[] : memref<i32>
  return %r : i32
}

func.func @while(%x: i32) -> i32 {
  %cell = memref.alloca() : memref<i32>
  memref.store %x, %cell[] : memref<i32>
  scf.while : () -> () {
    %now = memref.load %cell[] : memref<i32>
    %more = arith.cmpi ne, %now, %x : i32
    scf.condition(%more)
  } do {
    %old = memref.load %cell[] : memref<i32>
    %new = arith.muli %old, %old : i32
    memref.store %new, %cell[] : memref<i32>
    scf.yield
  }
  %r = memref.load %cell[] : memref<i32>
  return %r : i32
}

func.func @affine(%x: i32) -> i32 {
  %cell = memref.alloca() : memref<i32>
  affine.for %i = 0 to 8 {
    memref.store %x, %cell[] : memref<i32>
  }
  %r = memref.load %cell[] : memref<i32>
  return %r : i32
}

// The trips of a parallel loop can read a value, but cannot carry one.
func.func @parallel(%n: index, %x: i32) -> i32 {
  %read = memref.alloca() : memref<i32>
  %written = memref.alloca() : memref<i32>
  memref.store %x, %read[] : memref<i32>
  scf.parallel (%i) = (%n) to (%n) step (%n) {
    %y = memref.load %read[] : memref<i32>
    memref.store %y, %written[] : memref<i32>
  }
  %r = memref.load %written[] : memref<i32>
  return %r : i32
}
