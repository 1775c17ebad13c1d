// RUN: --canonicalize=test-convergence

func.func private @callee(i32) -> i32

func.func @known_callee(%a: i32, %g: (i32) -> i32) -> i32 {
  %f = constant @callee : (i32) -> i32
  %b = call_indirect %f(%a) : (i32) -> i32
  %c = call_indirect %g(%b) : (i32) -> i32
  return %c : i32
}

func.func @casts(%a: i32) -> (i32, i32, i8) {
  %same = builtin.unrealized_conversion_cast %a : i32 to i32
  %parts:2 = builtin.unrealized_conversion_cast %a : i32 to i16, i16
  %back = builtin.unrealized_conversion_cast %parts#0, %parts#1 : i16, i16 to i32
  %other = builtin.unrealized_conversion_cast %parts#0, %parts#1 : i16, i16 to i8
  return %same, %back, %other : i32, i32, i8
}
