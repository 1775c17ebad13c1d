// RUN: --pass-pipeline='builtin.module(func.func(canonicalize{max-iterations=1 test-convergence}))' --verify-diagnostics
// DIFFERS: MLIR fails without a message.

// expected-error@+1 {{canonicalization did not converge}}
func.func @needs_a_second_round(%a: i32) {
  %0 = arith.addi %a, %a : i32
  return
}
