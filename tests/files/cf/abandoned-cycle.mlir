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
