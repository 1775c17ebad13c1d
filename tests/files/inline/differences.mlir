// RUN: --inline=default-pipeline= --split-input-file

// DIFFERS: MLIR keeps the dead functions.
func.func private @dead_cycle() {
  call @dead_cycle() : () -> ()
  return
}
func.func private @only_the_dead_call() attributes {no_inline} {
  return
}
func.func private @dead() {
  call @only_the_dead_call() : () -> ()
  return
}

// -----

// DIFFERS: MLIR crashes.
func.func private @never_returns() -> i32 {
  ub.unreachable
}
func.func @caller() -> i32 {
  %0 = call @never_returns() : () -> i32
  return %0 : i32
}
