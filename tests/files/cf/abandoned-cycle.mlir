// RUN: --canonicalize --allow-unregistered-dialect
// DIFFERS: MLIR crashes at random, in most runs.

func.func @abandoned_cycle(%a: i32) {
  %false = arith.constant false
  cf.cond_br %false, ^head(%a : i32), ^end
^latch:
  "t.latch"(%x) : (i32) -> ()
  cf.br ^head(%x : i32)
^head(%x: i32):
  "t.head"(%x) : (i32) -> ()
  cf.br ^latch
^end:
  return
}

// Merging the header into the latch would make the counter its own operand.
func.func @abandoned_counter(%a: i32) {
  %false = arith.constant false
  %one = arith.constant 1 : i32
  cf.cond_br %false, ^head(%a : i32), ^end
^head(%x: i32):
  %more = "t.test"(%x) : (i32) -> i1
  cf.cond_br %more, ^latch, ^end
^latch:
  %next = arith.subi %x, %one : i32
  cf.br ^head(%next : i32)
^end:
  return
}
