// RUN: --canonicalize

func.func @poison_is_a_constant(%x: i32) -> (i32, i32, f32) {
  %0 = ub.poison : i32
  %1 = arith.addi %x, %0 : i32
  %2 = arith.muli %x, %0 : i32
  %3 = ub.poison : f32
  return %1, %2, %3 : i32, i32, f32
}
