// RUN: --gvn --allow-unregistered-dialect
// DIFFERS: MLIR does not have this pass.

// Another element of one buffer is another place, but another argument may be the same buffer.
func.func @forward(%a: memref<4xi32>, %b: memref<4xi32>, %x: i32, %y: i32) -> (i32, i32) {
  %0 = arith.constant 0 : index
  %1 = arith.constant 1 : index
  memref.store %x, %a[%0] : memref<4xi32>
  memref.store %y, %a[%1] : memref<4xi32>
  %forwarded = memref.load %a[%0] : memref<4xi32>
  memref.store %y, %b[%1] : memref<4xi32>
  %kept = memref.load %a[%0] : memref<4xi32>
  return %forwarded, %kept : i32, i32
}

// The first store is overwritten, and the last stores what is there.
func.func @dead_stores(%a: memref<4xi32>, %i: index, %x: i32, %y: i32) {
  memref.store %x, %a[%i] : memref<4xi32>
  memref.store %y, %a[%i] : memref<4xi32>
  "user.anything"() : () -> ()
  %old = memref.load %a[%i] : memref<4xi32>
  memref.store %old, %a[%i] : memref<4xi32>
  return
}

// An unknown op on one path changes the argument, but not a buffer that only this function has.
func.func @paths(%c: i1, %a: memref<4xi32>, %i: index) -> (i32, i32) {
  %own = memref.alloca() : memref<4xi32>
  %x = memref.load %a[%i] : memref<4xi32>
  memref.store %x, %own[%i] : memref<4xi32>
  cf.cond_br %c, ^then, ^end
^then:
  %same = memref.load %a[%i] : memref<4xi32>
  "user.take"(%same) : (i32) -> ()
  cf.br ^end
^end:
  %kept = memref.load %a[%i] : memref<4xi32>
  %forwarded = memref.load %own[%i] : memref<4xi32>
  return %kept, %forwarded : i32, i32
}

// A later trip sees the store of an earlier one.
func.func @loop(%a: memref<4xi32>, %i: index, %x: i32) {
  memref.store %x, %a[%i] : memref<4xi32>
  scf.for %j = %i to %i step %i {
    %old = memref.load %a[%i] : memref<4xi32>
    %new = arith.addi %old, %x : i32
    memref.store %new, %a[%i] : memref<4xi32>
  }
  return
}

// An argument goes if it gets one value, one value or poison, or what another gets.
func.func @arguments(%c: i1, %x: i32, %y: i32) -> (i32, i32, i32, i32) {
  %poison = ub.poison : i32
  %sum = arith.addi %x, %y : i32
  cf.cond_br %c, ^then, ^end(%sum, %poison, %x, %x : i32, i32, i32, i32)
^then:
  %again = arith.addi %y, %x : i32
  cf.br ^end(%again, %x, %y, %y : i32, i32, i32, i32)
^end(%0: i32, %1: i32, %2: i32, %3: i32):
  return %0, %1, %2, %3 : i32, i32, i32, i32
}

// What the last trip has loaded or stored is loaded again after the loop.
func.func @after_loop(%c: i1, %a: memref<i32>, %i: index) -> (i32, i32) {
  %own = memref.alloca() : memref<4xi32>
  cf.br ^loop
^loop:
  %x = memref.load %a[] : memref<i32>
  memref.store %x, %own[%i] : memref<4xi32>
  cf.cond_br %c, ^loop, ^end
^end:
  %y = memref.load %a[] : memref<i32>
  %z = memref.load %own[%i] : memref<4xi32>
  return %y, %z : i32, i32
}
