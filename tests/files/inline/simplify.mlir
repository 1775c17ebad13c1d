// RUN: --inline

func.func private @double(%a: i32) -> i32 {
  %0 = arith.addi %a, %a : i32
  return %0 : i32
}
func.func private @apply(%f: (i32) -> i32, %a: i32) -> i32 {
  %0 = call_indirect %f(%a) : (i32) -> i32
  return %0 : i32
}
func.func @call_becomes_direct() -> i32 {
  %f = constant @double : (i32) -> i32
  %four = arith.constant 4 : i32
  %0 = call @apply(%f, %four) : ((i32) -> i32, i32) -> i32
  return %0 : i32
}
