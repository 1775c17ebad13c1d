// RUN: --canonicalize --cse --split-input-file

func.func @folded() -> i32 {
  %0 = arith.constant 21 : i32
  %1 = arith.addi %0, %0 : i32
  return %1 : i32
}

// -----

func.func @merged(%a: i32, %b: i32) -> (i32, i32) {
  %0 = arith.muli %a, %b : i32
  %1 = arith.muli %a, %b : i32
  return %0, %1 : i32, i32
}
