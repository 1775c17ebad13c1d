// RUN: --sccp
// DIFFERS: MLIR returns 0.

// `%same` folds to `%count`, which is not its operand, and is 0 only on the first trip.
func.func @fold_looks_through(%c: i1, %b: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  cf.br ^loop(%zero : i32)
^loop(%count: i32):
  %difference = arith.subi %count, %b : i32
  %same = arith.addi %difference, %b : i32
  %next = arith.addi %count, %one : i32
  cf.cond_br %c, ^loop(%next : i32), ^exit
^exit:
  return %same : i32
}
