// RUN: --split-input-file --verify-diagnostics --allow-unregistered-dialect

func.func @f(%c: i1, %a: i32) {
  // expected-error @below {{must have an else block if defining values}}
  %r = scf.if %c -> i32 {
    scf.yield %a : i32
  }
  return
}

// -----

func.func @f(%c: i1, %a: i32) {
  // expected-error @below {{from Operation scf.yield to parent: region branch point has 1 operands, but region successor needs 0 inputs}}
  scf.if %c {
    // expected-note @below {{region branch point}}
    scf.yield %a : i32
  }
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @below {{region #0 ('thenRegion') failed to verify constraint}}
  "scf.if"(%c) ({}, {}) : (i1) -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{expects parent op to be one of}}
  scf.yield
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{has duplicate case value: 3}}
  scf.index_switch %n
  case 3 { scf.yield }
  case 3 { scf.yield }
  default {}
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{has 0 case regions but 2 case values}}
  "scf.index_switch"(%n) <{cases = array<i64: 1, 2>}> ({ scf.yield }) : (index) -> ()
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{expected region to end with scf.yield, but got t.end}}
  scf.index_switch %n
  case 3 { "t.end"() : () -> () }
  default {}
  return
}

// -----

func.func @f(%a: i32, %n: index) {
  // expected-error @below {{expected each region to return 0 values, but case region #0 returns 1}}
  scf.index_switch %n
  // expected-note @below {{see yield operation here}}
  case 3 { scf.yield %a : i32 }
  default {}
  return
}

// -----

func.func @f(%n: index, %x: f32) {
  // expected-error @below {{expected result #0 of each region to be 'i32'}}
  %r = scf.index_switch %n -> i32
  // expected-note @below {{default region returns 'f32' here}}
  default { scf.yield %x : f32 }
  return
}

// -----

func.func @f() {
  // expected-error @below {{region needs to have at least one block}}
  scf.execute_region {}
  return
}

// -----

func.func @f() {
  // expected-error @below {{region cannot have any arguments}}
  scf.execute_region {
^entry(%p: i1):
    scf.yield
  }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{expected 'to'}}
  scf.for %i = %n until %n step %n {}
  return
}

// -----

func.func @f(%a: i32, %n: index) {
  // expected-error @below {{mismatch in number of loop-carried values and defined values}}
  scf.for %i = %n to %n step %n iter_args(%p = %a) -> () {}
  return
}

// -----

func.func @f(%a: i32, %n: index) {
  // expected-error @below {{all of {lowerBound, upperBound, step} have same type}}
  "scf.for"(%n, %n, %a) ({}) : (index, index, i32) -> ()
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{expected induction variable to be same type as bounds and step}}
  "scf.for"(%n, %n, %n) ({
^entry(%i: i32):
    scf.yield
  }) : (index, index, index) -> ()
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{different number of inits and region iter_args: 0 != 1}}
  "scf.for"(%n, %n, %n) ({
^entry(%i: index, %p: i32):
    scf.yield
  }) : (index, index, index) -> ()
  return
}

// -----

func.func @f(%a: i32, %n: index) {
  // expected-error @below {{different number of region iter_args and yielded values: 1 != 2}}
  %r = scf.for %i = %n to %n step %n iter_args(%p = %a) -> i32 {
    scf.yield %a, %a : i32, i32
  }
  return
}

// -----

func.func @f(%a: i32, %n: index, %x: f32) {
  // expected-error @below {{0-th region iter_arg and 0-th yielded value have different type: 'i32' != 'f32'}}
  %r = scf.for %i = %n to %n step %n iter_args(%p = %a) -> i32 {
    scf.yield %x : f32
  }
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{expected as many input types as operands (expected 1 got 0)}}
  scf.while (%p = %a) : () -> () {} do {}
  return
}

// -----

func.func @f() {
  // expected-error @below {{expects the 'before' region to terminate with 'scf.condition'}}
  scf.while : () -> () {
    // expected-note @below {{terminator here}}
    scf.yield
  } do {
    scf.yield
  }
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @below {{expects the 'after' region to terminate with 'scf.yield'}}
  scf.while : () -> () {
    scf.condition(%c)
  } do {
    // expected-note @below {{terminator here}}
    scf.condition(%c)
  }
  return
}

// -----

func.func @f(%c: i1, %a: i32, %x: f32) {
  // expected-error @below {{to Region #0: successor operand type #0 'f32' should match successor input type #0 'i32'}}
  scf.while (%p = %a) : (i32) -> () {
    scf.condition(%c)
  } do {
    // expected-note @below {{region branch point}}
    scf.yield %x : f32
  }
  return
}

// -----

func.func @f(%c: i1, %a: i32) {
  // expected-error @below {{from parent to Region #0: region branch point has 1 operands}}
  // expected-note @below {{region branch point}}
  "scf.while"(%a) ({
    scf.condition(%c)
  }, {
    scf.yield
  }) : (i32) -> ()
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{expected 2 operands}}
  scf.parallel (%i, %j) = (%n) to (%n) step (%n) {}
  return
}

// -----

func.func @f() {
  // expected-error @below {{needs at least one tuple element}}
  scf.parallel () = () to () step () {}
  return
}

// -----

func.func @f(%n: index) {
  %back = arith.constant -1 : index
  // expected-error @below {{constant step operand must be positive}}
  scf.parallel (%i) = (%n) to (%n) step (%back) {}
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{expects the same number of induction variables: 0 as bound and step values: 1}}
  "scf.parallel"(%n, %n, %n) <{operandSegmentSizes = array<i32: 1, 1, 1, 0>}> ({
    scf.reduce
  }) : (index, index, index) -> ()
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{expects arguments for the induction variable to be of index type}}
  "scf.parallel"(%n, %n, %n) <{operandSegmentSizes = array<i32: 1, 1, 1, 0>}> ({
^entry(%i: i32):
    scf.reduce
  }) : (index, index, index) -> ()
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{expects body to terminate with 'scf.reduce'}}
  scf.parallel (%i) = (%n) to (%n) step (%n) {
    // expected-note @below {{terminator here}}
    scf.yield
  }
  return
}

// -----

func.func @f(%a: i32, %n: index) {
  // expected-error @below {{expects number of results: 1 to be the same as number of reductions: 0}}
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%a) -> i32 {}
  return
}

// -----

func.func @f(%a: i32, %n: index, %x: f32) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%a) -> i32 {
    // expected-error @below {{expects type of 0-th reduction operand: 'f32' to be the same as the 0-th result type: 'i32'}}
    scf.reduce(%x : f32) {}
  }
  return
}

// -----

func.func @f(%a: i32, %n: index) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%a) -> i32 {
    // expected-error @below {{expected two block arguments with type 'i32' in the 0-th reduction region}}
    scf.reduce(%a : i32) {
    ^entry(%p: i32):
      scf.reduce.return %p : i32
    }
  }
  return
}

// -----

func.func @f(%a: i32, %n: index) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%a) -> i32 {
    // expected-error @below {{reduction bodies must be terminated with an 'scf.reduce.return' op}}
    scf.reduce(%a : i32) {
    ^entry(%p: i32, %q: i32):
      "t.end"() : () -> ()
    }
  }
  return
}

// -----

func.func @f(%a: i32, %n: index, %x: f32) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%a) -> i32 {
    scf.reduce(%a : i32) {
    ^entry(%p: i32, %q: i32):
      // expected-error @below {{must have type 'i32' (the type of the reduction inputs)}}
      scf.reduce.return %x : f32
    }
  }
  return
}

// -----

func.func @f() {
  // expected-error @below {{expected 1 upper bound values, got 2}}
  scf.forall (%i) in (2, 3) {}
  return
}

// -----

func.func @f() {
  // expected-error @below {{Device Mapping array attribute}}
  scf.forall (%i) in (2) {} {mapping = [1]}
  return
}

// -----

func.func @f() {
  scf.forall (%i) in (2) {
    // expected-error @below {{expected only ParallelCombiningOpInterface ops}}
    scf.forall.in_parallel {
      %sum = arith.addi %i, %i : index
    }
  }
  return
}

// -----

func.func @f() {
  // expected-error @below {{region expects 1 arguments}}
  "scf.forall"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0>, staticLowerBound = array<i64: 0>, staticUpperBound = array<i64: 4>, staticStep = array<i64: 1>}> ({
^entry(%i: index, %j: index):
    scf.forall.in_parallel {}
  }) : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{expects 0-th block argument to be an index}}
  "scf.forall"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0>, staticLowerBound = array<i64: 0>, staticUpperBound = array<i64: 4>, staticStep = array<i64: 1>}> ({
^entry(%i: i32):
    scf.forall.in_parallel {}
  }) : () -> ()
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{expected 0 dynamic upper bound values}}
  "scf.forall"(%n) <{operandSegmentSizes = array<i32: 0, 1, 0, 0>, staticLowerBound = array<i64: 0>, staticUpperBound = array<i64: 4>, staticStep = array<i64: 1>}> ({
^entry(%i: index):
    scf.forall.in_parallel {}
  }) : (index) -> ()
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @below {{type mismatch between 0-th output and corresponding block argument}}
  "scf.forall"(%t) <{operandSegmentSizes = array<i32: 0, 0, 0, 1>, staticLowerBound = array<i64: 0>, staticUpperBound = array<i64: 4>, staticStep = array<i64: 1>}> ({
^entry(%i: index, %o: f32):
    scf.forall.in_parallel {}
  }) : (tensor<4xf32>) -> tensor<4xf32>
  return
}
