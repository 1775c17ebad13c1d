// RUN: --convert-scf-to-spirv
// DIFFERS: MLIR forgets the initial values of a loop, and leaves the last two ops.

func.func @no_trips(%n: index, %seed: f32) -> f32 {
  %0 = scf.for %i = %n to %n step %n iter_args(%x = %seed) -> f32 {
    %next = arith.addf %x, %x : f32
    scf.yield %next : f32
  }
  return %0 : f32
}

func.func @emulated_counter(%low: i8, %high: i8, %step: i8) {
  scf.for %i = %low to %high step %step : i8 {
    %square = arith.muli %i, %i : i8
  }
  return
}

func.func @switch(%i: index, %a: i32, %b: i32) -> i32 {
  %0 = scf.index_switch %i -> i32
  case -3 { scf.yield %a : i32 }
  default { scf.yield %b : i32 }
  %1 = scf.execute_region -> i32 {
    %square = arith.muli %0, %0 : i32
    scf.yield %square : i32
  }
  return %1 : i32
}
