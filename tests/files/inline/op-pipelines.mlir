// RUN: --inline='op-pipelines=func.func(cse)'

func.func private @two() -> i32 {
  %0 = arith.constant 2 : i32
  return %0 : i32
}
func.func @shared_but_not_folded() -> i32 {
  %0 = call @two() : () -> i32
  %1 = call @two() : () -> i32
  %2 = arith.addi %0, %1 : i32
  return %2 : i32
}
