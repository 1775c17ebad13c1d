// RUN: --mem2reg --split-input-file --allow-unregistered-dialect

// Two paths meet, and one goes round.
func.func @counts(%c: i1, %x: i32, %y: i32) -> i32 {
  %cell = memref.alloca() : memref<i32>
  memref.store %x, %cell[] : memref<i32>
  cf.br ^header
^header:
  %old = memref.load %cell[] : memref<i32>
  cf.cond_br %c, ^add, ^latch
^add:
  %new = arith.addi %old, %y : i32
  memref.store %new, %cell[] : memref<i32>
  cf.br ^latch
^latch:
  cf.cond_br %c, ^header, ^end
^end:
  %last = memref.load %cell[] : memref<i32>
  return %last : i32
}

// -----

// A buffer stays if it has several elements, is passed on, or is stored.
func.func @stays(%i: index, %x: i32, %home: memref<memref<i32>>) -> i32 {
  %pair = memref.alloca() : memref<2xi32>
  %passed = memref.alloca() : memref<i32>
  %stored = memref.alloca() : memref<i32>
  memref.store %x, %pair[%i] : memref<2xi32>
  memref.store %x, %passed[] : memref<i32>
  "user.take"(%passed) : (memref<i32>) -> ()
  memref.store %stored, %home[] : memref<memref<i32>>
  %y = memref.load %passed[] : memref<i32>
  return %y : i32
}

// -----

// An unknown branch cannot pass a value, and an unknown op may run its region at any time.
func.func @unknown(%x: i32, %y: i32) -> i32 {
  %joined = memref.alloca() : memref<i32>
  %captured = memref.alloca() : memref<i32>
  memref.store %x, %joined[] : memref<i32>
  memref.store %x, %captured[] : memref<i32>
  "user.later"() ({
    %z = memref.load %captured[] : memref<i32>
    "user.take"(%z) : (i32) -> ()
  }) : () -> ()
  "user.choose"()[^store, ^end] : () -> ()
^store:
  memref.store %y, %joined[] : memref<i32>
  cf.br ^end
^end:
  %r = memref.load %joined[] : memref<i32>
  return %r : i32
}

// -----

// No argument is made that nothing reads.
func.func @pruned(%c: i1, %x: i32, %y: i32) -> i32 {
  %cell = memref.alloca() : memref<i32>
  memref.store %x, %cell[] : memref<i32>
  cf.cond_br %c, ^store, ^end
^store:
  memref.store %y, %cell[] : memref<i32>
  cf.br ^end
^end:
  memref.store %y, %cell[] : memref<i32>
  %r = memref.load %cell[] : memref<i32>
  return %r : i32
}

// -----

// Code that never runs reads and passes an undefined value.
func.func @unreachable(%i: i32, %x: i32, %y: i32) -> i32 {
  %cell = memref.alloca() : memref<i32>
  memref.store %x, %cell[] : memref<i32>
  cf.switch %i : i32, [default: ^end, 1: ^store, 2: ^end]
^store:
  memref.store %y, %cell[] : memref<i32>
  cf.br ^end
^dead:
  %z = memref.load %cell[] : memref<i32>
  "user.take"(%z) : (i32) -> ()
  memref.store %z, %cell[] : memref<i32>
  cf.br ^end
^end:
  %r = memref.load %cell[] : memref<i32>
  return %r : i32
}
