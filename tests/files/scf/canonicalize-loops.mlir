// RUN: --canonicalize=test-convergence --allow-unregistered-dialect

func.func @trips(%a: i8) -> i8 {
  %low = arith.constant -100 : i8
  %zero = arith.constant 0 : i8
  %high = arith.constant 100 : i8
  scf.for %i = %a to %a step %high : i8 {
    "t.equal_bounds"() : () -> ()
  }
  scf.for %i = %high to %low step %a : i8 {
    "t.backward"() : () -> ()
  }
  scf.for unsigned %i = %high to %low step %high : i8 {
    "t.once_if_unsigned"(%i) : (i8) -> ()
  }
  %r = scf.for %i = %zero to %high step %high iter_args(%x = %a) -> i8 : i8 {
    %y = "t.once"(%i, %x) : (i8, i8) -> i8
    scf.yield %y : i8
  }
  %s = scf.for %i = %low to %zero step %high iter_args(%x = %a) -> i8 : i8 {
    scf.yield %r : i8
  }
  return %s : i8
}

func.func @offset_bounds(%a: i8) {
  %two = arith.constant 2 : i8
  %exact = arith.addi %a, %two overflow<nsw> : i8
  scf.for %i = %a to %exact step %two : i8 {
    "t.once"(%i) : (i8) -> ()
  }
  scf.for unsigned %i = %a to %exact step %two : i8 {
    "t.may_wrap"(%i) : (i8) -> ()
  }
  return
}

func.func @empty_body(%n: index, %a: i32, %b: i32) -> (i32, i32) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %ten = arith.constant 10 : index
  %r = scf.for %i = %zero to %ten step %one iter_args(%x = %a) -> i32 {
    scf.yield %b : i32
  }
  %s = scf.for %i = %zero to %n step %one iter_args(%x = %a) -> i32 {
    scf.yield %b : i32
  }
  return %r, %s : i32, i32
}

func.func @carried_for_nothing(%l: index, %u: index, %a: i32, %b: i32) -> (i32, i32, i32) {
  %r:5 = scf.for %i = %l to %u step %u iter_args(%p = %a, %q = %a, %x = %b, %y = %b, %z = %a)
      -> (i32, i32, i32, i32, i32) {
    %next = "t.step"(%p, %q, %x, %y) : (i32, i32, i32, i32) -> i32
    scf.yield %q, %p, %next, %next, %next : i32, i32, i32, i32, i32
  } {tag}
  return %r#1, %r#2, %r#3 : i32, i32, i32
}

func.func @while_conditions(%limit: i32) {
  %r:2 = scf.while : () -> (i1, i32) {
    %x = "t.next"() : () -> i32
    %go = arith.cmpi slt, %x, %limit : i32
    scf.condition(%go) %go, %x : i1, i32
  } do {
  ^bb0(%went: i1, %y: i32):
    %same = arith.cmpi slt, %y, %limit : i32
    %opposite = arith.cmpi sge, %y, %limit : i32
    %other = arith.cmpi ult, %y, %limit : i32
    "t.use"(%went, %same, %opposite, %other) : (i1, i1, i1, i1) -> ()
    scf.yield
  }
  return
}

func.func @while_permutes(%a: i32, %b: f32) -> (f32, i32) {
  %r:2 = scf.while (%x = %a, %y = %b) : (i32, f32) -> (f32, i32) {
    %go = "t.test"() : () -> i1
    scf.condition(%go) %y, %x : f32, i32
  } do {
  ^bb0(%p: f32, %q: i32):
    %next:2 = "t.step"(%p, %q) : (f32, i32) -> (i32, f32)
    scf.yield %next#0, %next#1 : i32, f32
  }
  return %r#0, %r#1 : f32, i32
}

func.func @while_ends_with_if(%a: i32) -> i32 {
  %r = scf.while (%x = %a) : (i32) -> i32 {
    %go, %extra = "t.test"(%x) : (i32) -> (i1, f32)
    %y = scf.if %go -> i32 {
      %z = "t.guarded"(%extra) : (f32) -> i32
      scf.yield %z : i32
    } else {
      scf.yield %x : i32
    }
    scf.condition(%go) %y : i32
  } do {
  ^bb0(%p: i32):
    %next = "t.step"(%p) : (i32) -> i32
    scf.yield %next : i32
  }
  return %r : i32
}

func.func @parallel_trips(%n: index, %a: index) -> index {
  %zero = arith.constant 0 : index
  %two = arith.constant 2 : index
  scf.parallel (%i, %j) = (%zero, %two) to (%n, %zero) step (%two, %two) {
    "t.never"() : () -> ()
  }
  scf.parallel (%i, %j) = (%zero, %zero) to (%two, %n) step (%two, %two) {
    "t.one_loop"(%i, %j) : (index, index) -> ()
  }
  %r = scf.parallel (%i) = (%zero) to (%two) step (%two) init (%a) -> index {
    %x = "t.once"(%i) : (index) -> index
    scf.reduce(%x : index) {
    ^bb0(%p: index, %q: index):
      %difference = arith.subi %p, %q : index
      scf.reduce.return %difference : index
    }
  }
  return %r : index
}

func.func @parallel_nests(%l: index, %u: index, %s: index) {
  scf.parallel (%i) = (%l) to (%u) step (%s) {
    scf.parallel (%j) = (%s) to (%u) step (%s) {
      scf.parallel (%k) = (%j) to (%u) step (%s) {
        "t.triangular"(%i, %j, %k) : (index, index, index) -> ()
      }
    }
  }
  return
}

func.func @forall(%n: index, %t: tensor<4xf32>) -> tensor<4xf32> {
  %one = arith.constant 1 : index
  scf.forall (%i, %j) in (%n, 0) {
    "t.never"() : () -> ()
  }
  scf.forall (%i, %j) = (3, 0) to (4, %n) step (%one, 2) {
    "t.one_loop"(%i, %j) : (index, index) -> ()
  } {tag}
  scf.forall (%i) in (%one) {
    "t.once"(%i) : (index) -> ()
  }
  %r = scf.forall (%i) in (%n) shared_outs(%o = %t) -> tensor<4xf32> {
    "t.read"(%o) : (tensor<4xf32>) -> ()
  }
  return %r : tensor<4xf32>
}
