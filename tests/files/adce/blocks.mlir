// RUN: --adce --allow-unregistered-dialect
// DIFFERS: MLIR does not have this pass.

// The loop computes nothing that is returned.
func.func @dead_loop(%n: i32) -> i32 {
  cf.br ^header(%n : i32)
^header(%i: i32):
  %next = arith.addi %i, %n : i32
  %more = arith.cmpi slt, %next, %n : i32
  cf.cond_br %more, ^header(%next : i32), ^end
^end:
  return %n : i32
}

// The first branch decides an argument, and the second only a store that nothing reads.
func.func @branches(%c: i1, %d: i1, %i: index, %x: i32, %y: i32) -> i32 {
  %unread = memref.alloca() : memref<8xi32>
  cf.cond_br %c, ^join(%x, %y : i32, i32), ^join(%y, %x : i32, i32)
^join(%used: i32, %unused: i32):
  cf.cond_br %d, ^store, ^end
^store:
  memref.store %unused, %unread[%i] : memref<8xi32>
  cf.br ^end
^end:
  return %used : i32
}

func.func @endless(%c: i1) {
  cf.cond_br %c, ^spin, ^end
^spin:
  cf.br ^spin
^end:
  return
}

// A buffer that an unknown op gets is read. One that only a dead region reads is not.
func.func @regions(%c: i1, %x: i32) {
  %passed = memref.alloca() : memref<i32>
  %unread = memref.alloca() : memref<i32>
  scf.if %c {
    memref.store %x, %passed[] : memref<i32>
    memref.store %x, %unread[] : memref<i32>
  }
  scf.if %c {
    %y = memref.load %unread[] : memref<i32>
    memref.store %y, %unread[] : memref<i32>
  }
  "user.take"(%passed) : (memref<i32>) -> ()
  return
}

// The sum goes round for nothing. The product is needed only by the next trip.
func.func @carried(%n: index, %c: i1, %x: i32, %out: memref<i32>) {
  %r:2 = scf.for %i = %n to %n step %n iter_args(%sum = %x, %product = %x) -> (i32, i32) {
    %next:2 = scf.if %c -> (i32, i32) {
      %0 = arith.addi %sum, %x : i32
      %1 = arith.muli %product, %x : i32
      scf.yield %0, %1 : i32, i32
    } else {
      scf.yield %sum, %product : i32, i32
    }
    memref.store %product, %out[] : memref<i32>
    scf.yield %next#0, %next#1 : i32, i32
  }
  return
}
