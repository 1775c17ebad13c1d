// RUN: --convert-scf-to-cf --allow-unregistered-dialect --split-input-file --verify-diagnostics

// DIFFERS: MLIR cuts the flag of a switch to 32 bits, and knows the llvm dialect.
func.func @switches(%n: index, %a: i32, %b: i32) -> i32 {
  scf.index_switch %n
  case 4294967297 {
    "t.wide"() : () -> ()
    scf.yield
  }
  default {
  }
  %r = scf.index_switch %n -> i32
  case -1 {
    scf.yield %a : i32
  }
  default {
    scf.yield %b : i32
  }
  return %r : i32
}

func.func @annotated(%n: index) {
  scf.for %i = %n to %n step %n {
  } {llvm.loop_annotation = #llvm.loop_annotation<mustProgress = true>}
  return
}

// -----

func.func @shared_tensor(%t: tensor<4xf32>) {
  // expected-error @below {{failed to legalize operation 'scf.forall'}}
  %r = scf.forall (%i) in (4) shared_outs(%o = %t) -> tensor<4xf32> {
  }
  return
}
