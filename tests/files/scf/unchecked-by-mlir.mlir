// RUN: --split-input-file --verify-diagnostics --allow-unregistered-dialect

// DIFFERS: MLIR refuses this for another reason.
func.func @f(%n: index) {
  // expected-error @below {{expected body to have an argument for the induction variable}}
  "scf.for"(%n, %n, %n) ({
    scf.yield
  }) : (index, index, index) -> ()
  return
}

// -----

// DIFFERS: MLIR accepts this.
func.func @f(%n: index) {
  // expected-error @below {{region #0 should have no arguments}}
  scf.index_switch %n default {
^entry(%p: i32):
    scf.yield
  }
  return
}

// -----

// DIFFERS: MLIR accepts this.
func.func @f(%n: index) {
  // expected-error @below {{expects as many lower and upper bounds as steps}}
  "scf.parallel"(%n, %n) <{operandSegmentSizes = array<i32: 0, 1, 1, 0>}> ({
^entry(%i: index):
    scf.reduce
  }) : (index, index) -> ()
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @below {{produces 0 results, but has only 1 outputs}}
  "scf.forall"(%t) <{operandSegmentSizes = array<i32: 0, 0, 0, 1>, staticLowerBound = array<i64: 0>, staticUpperBound = array<i64: 4>, staticStep = array<i64: 1>}> ({
^entry(%i: index, %o: tensor<4xf32>):
    scf.forall.in_parallel {}
  }) : (tensor<4xf32>) -> ()
  return
}

// -----

// DIFFERS: MLIR has no such mapping attribute.
func.func @f() {
  // expected-error @below {{mapping attribute size must match op rank}}
  scf.forall (%i) in (2) {} {mapping = [#t.x, #t.y]}
  return
}

// -----

// DIFFERS: MLIR refuses this for another reason.
func.func @operand_from_its_own_region(%c: i1) {
  // expected-error@+1 {{operand #0 is defined inside the op that uses it}}
  scf.while (%i = %inner) : (index) -> () {
    %inner = arith.addi %i, %i : index
    scf.condition(%c)
  } do {
    scf.yield %inner : index
  }
  return
}
