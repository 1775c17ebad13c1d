// RUN: --canonicalize=test-convergence --allow-unregistered-dialect --split-input-file

// DIFFERS: MLIR gives one copy the else value.
// Both copies of the if's result are its then value while the loop goes on.
func.func @if_forwarded_twice(%a: i32, %b: i32) -> i32 {
  %r:2 = scf.while (%x = %a) : (i32) -> (i32, i32) {
    %go = "t.test"(%x) : (i32) -> i1
    %y = scf.if %go -> i32 {
      %z = "t.guarded"() : () -> i32
      scf.yield %z : i32
    } else {
      scf.yield %b : i32
    }
    scf.condition(%go) %y, %y : i32, i32
  } do {
  ^bb0(%p: i32, %q: i32):
    %next = "t.step"(%p, %q) : (i32, i32) -> i32
    scf.yield %next : i32
  }
  return %r#1 : i32
}

// -----

// DIFFERS: MLIR uses the value where it is not defined.
// The then value is defined in `before`, and has to be passed on.
func.func @if_yields_earlier_value(%a: i32) -> i32 {
  %r = scf.while (%x = %a) : (i32) -> i32 {
    %go, %early = "t.test"(%x) : (i32) -> (i1, i32)
    %y:2 = scf.if %go -> (i32, i32) {
      "t.guarded"() : () -> ()
      scf.yield %early, %x : i32, i32
    } else {
      scf.yield %x, %x : i32, i32
    }
    scf.condition(%go) %y#0 : i32
  } do {
  ^bb0(%p: i32):
    %next = "t.step"(%p) : (i32) -> i32
    scf.yield %next : i32
  }
  return %r : i32
}

// -----

// DIFFERS: MLIR erases the first loop.
// An unsigned step of 200 is positive, and the distance of 200 does not fit a signed byte.
func.func @large_steps_and_distances() {
  %zero = arith.constant 0 : i8
  %low = arith.constant -100 : i8
  %high = arith.constant 100 : i8
  %large = arith.constant 200 : i8
  scf.for unsigned %i = %zero to %high step %large : i8 {
    "t.once"(%i) : (i8) -> ()
  }
  scf.for %i = %low to %high step %high : i8 {
    "t.twice"(%i) : (i8) -> ()
  }
  return
}

// -----

// DIFFERS: MLIR merges the two, and so always branches on poison.
func.func @poison_behind_a_guard(%c: i1) {
  %poison = ub.poison : i1
  scf.if %c {
    scf.if %poison {
      "t.a"() : () -> ()
    }
  }
  return
}

// -----

// DIFFERS: MLIR has no such mapping attribute.
func.func @mapped_loop_stays(%n: index) {
  scf.forall (%i, %j) in (1, %n) {
    "t.thread"(%i, %j) : (index, index) -> ()
  } {mapping = [#t.x, #t.y]}
  return
}

// -----

// DIFFERS: MLIR leaves a null operand.
// The module is a graph region, where an op can use its own result.
%own = scf.execute_region -> i32 {
  scf.yield %own : i32
}
"t.use"(%own) : (i32) -> ()
