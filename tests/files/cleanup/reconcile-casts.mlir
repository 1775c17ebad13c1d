// RUN: --reconcile-unrealized-casts

func.func @round_trip(%a: i8) -> (i8, i16, f32) {
  %0 = builtin.unrealized_conversion_cast %a : i8 to i16
  %1:2 = builtin.unrealized_conversion_cast %0 : i16 to i1, i2
  %2 = builtin.unrealized_conversion_cast %1#0, %1#1 : i1, i2 to i8
  %3 = builtin.unrealized_conversion_cast %1#0, %1#1 : i1, i2 to i16
  %4 = builtin.unrealized_conversion_cast %2 : i8 to f32
  return %2, %3, %4 : i8, i16, f32
}

func.func @part_of_the_outputs(%a: i8) -> i8 {
  %0:2 = builtin.unrealized_conversion_cast %a : i8 to i4, i4
  %1 = builtin.unrealized_conversion_cast %0#0 : i4 to i8
  return %1 : i8
}

func.func @unused(%a: i8) {
  %0 = builtin.unrealized_conversion_cast %a : i8 to i16
  %1 = builtin.unrealized_conversion_cast %0 : i16 to i32
  return
}

// Only each other uses these.
%x = builtin.unrealized_conversion_cast %y : i8 to i16
%y = builtin.unrealized_conversion_cast %x : i16 to i8
