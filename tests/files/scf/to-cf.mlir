// RUN: --convert-scf-to-cf --allow-unregistered-dialect

func.func @conditionals(%c: i1, %d: i1, %a: i32, %b: i32) -> i32 {
  %true = arith.constant true
  %not = arith.xori %d, %true : i1
  %r = scf.if %not -> i32 {
    scf.if %c {
      "t.inner"() : () -> ()
    }
    scf.yield %a : i32
  } else {
    scf.yield %b : i32
  }
  %s = scf.execute_region -> i32 {
    cf.cond_br %c, ^early, ^late
  ^early:
    scf.yield %r : i32
  ^late:
    scf.yield %a : i32
  }
  return %s : i32
}

func.func @counted(%l: i32, %u: i32, %s: i32, %a: f32) -> f32 {
  %r = scf.for %i = %l to %u step %s iter_args(%x = %a) -> f32 : i32 {
    scf.for unsigned %j = %l to %i step %s : i32 {
      "t.inner"(%j) : (i32) -> ()
    }
    %y = arith.addf %x, %x : f32
    scf.yield %y : f32
  } {dropped}
  return %r : f32
}

func.func @while_loops(%a: i32) -> i32 {
  %r = scf.while (%x = %a) : (i32) -> f32 {
    %go, %y = "t.test"(%x) : (i32) -> (i1, f32)
    scf.condition(%go) %y : f32
  } do {
  ^bb0(%p: f32):
    %next = "t.step"(%p) : (f32) -> i32
    scf.yield %next : i32
  }
  %s = scf.while (%x = %a) : (i32) -> i32 {
    %go, %y = "t.do"(%x, %r) : (i32, f32) -> (i1, i32)
    scf.condition(%go) %y : i32
  } do {
  ^bb0(%p: i32):
    scf.yield %p : i32
  }
  return %s : i32
}

func.func @parallel(%l: index, %u: index, %s: index, %c: i1, %a: f32) -> f32 {
  scf.forall (%i, %j) = (1, %l) to (%u, 8) step (2, 3) {
    "t.thread"(%i, %j) : (index, index) -> ()
  }
  %r = scf.parallel (%i, %j) = (%l, %l) to (%u, %u) step (%s, %s) init (%a) -> f32 {
    %x = "t.element"(%i, %j) : (index, index) -> f32
    scf.reduce(%x : f32) {
    ^bb0(%p: f32, %q: f32):
      %chosen = scf.if %c -> f32 {
        scf.yield %p : f32
      } else {
        scf.yield %q : f32
      }
      scf.reduce.return %chosen : f32
    }
  }
  return %r : f32
}
