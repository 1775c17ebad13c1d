// RUN: --canonicalize
// DIFFERS: MLIR lets the second case of a value take over, and cuts case values to 64 bits

func.func @first_case_counts(%n: i32, %a: i32, %b: i32) -> i32 {
  cf.switch %n : i32, [default: ^end(%a : i32), 1: ^end(%a : i32), 1: ^end(%b : i32)]
^end(%r: i32):
  return %r : i32
}

func.func @wide(%n: i128, %a: i32, %b: i32) -> i32 {
  cf.switch %n : i128, [default: ^end(%a : i32), -1: ^end(%b : i32)]
^end(%r: i32):
  return %r : i32
}
