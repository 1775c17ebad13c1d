// RUN: --sccp

func.func private @always_three(%a: i32, %b: i32) -> (i32, i32) {
  %0 = arith.addi %a, %a : i32
  return %0, %b : i32, i32
}

func.func private @address_taken(%a: i32) -> i32 {
  return %a : i32
}

func.func @public(%a: i32) -> (i32, i32) {
  %seven = arith.constant 7 : i32
  return %a, %seven : i32, i32
}

func.func private @recursive(%c: i1, %a: i32) -> i32 {
  %0 = scf.if %c -> i32 {
    %1 = func.call @recursive(%c, %a) : (i1, i32) -> i32
    scf.yield %1 : i32
  } else {
    scf.yield %a : i32
  }
  return %0 : i32
}

func.func private @external(i32) -> i32

func.func @main(%c: i1) -> (i32, i32, i32, i32, i32, i32, i32, (i32) -> i32) {
  %three = arith.constant 3 : i32
  %0:2 = call @always_three(%three, %three) : (i32, i32) -> (i32, i32)
  %1:2 = call @always_three(%three, %0#0) : (i32, i32) -> (i32, i32)
  %2 = call @address_taken(%three) : (i32) -> i32
  %3:2 = call @public(%three) : (i32) -> (i32, i32)
  %4 = call @recursive(%c, %three) : (i1, i32) -> i32
  %5 = call @external(%three) : (i32) -> i32
  %f = constant @address_taken : (i32) -> i32
  return %1#0, %1#1, %2, %3#0, %3#1, %4, %5, %f : i32, i32, i32, i32, i32, i32, i32, (i32) -> i32
}
