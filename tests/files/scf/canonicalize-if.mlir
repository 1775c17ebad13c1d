// RUN: --canonicalize=test-convergence --allow-unregistered-dialect

func.func @negated(%c: i1) {
  %true = arith.constant true
  %not = arith.xori %c, %true : i1
  scf.if %not {
    "t.a"() : () -> ()
  } else {
    "t.b"() : () -> ()
  }
  return
}

func.func @neighbours(%c: i1) -> (i32, i32) {
  %r = scf.if %c -> i32 {
    %a = "t.a"() : () -> i32
    scf.yield %a : i32
  } else {
    %b = "t.b"() : () -> i32
    scf.yield %b : i32
  }
  %s = scf.if %c -> i32 {
    %x = "t.x"(%r) : (i32) -> i32
    scf.yield %x : i32
  } else {
    scf.yield %r : i32
  }
  return %r, %s : i32, i32
}

func.func @opposite_neighbours(%c: i1) {
  %true = arith.constant true
  %not = arith.xori %c, %true : i1
  scf.if %c {
    "t.a"() : () -> ()
  }
  scf.if %not {
    "t.b"() : () -> ()
  }
  "t.between"() : () -> ()
  scf.if %not {
    "t.c"() : () -> ()
  }
  scf.if %c {
    "t.d"() : () -> ()
  }
  return
}

func.func @nested(%c: i1, %d: i1, %a: i32, %b: i32) -> (i32, i32) {
  %r:2 = scf.if %c -> (i32, i32) {
    %s = scf.if %d -> i32 {
      %x = "t.x"() : () -> i32
      scf.yield %x : i32
    } else {
      scf.yield %a : i32
    }
    scf.yield %s, %a : i32, i32
  } else {
    scf.yield %a, %b : i32, i32
  }
  return %r#0, %r#1 : i32, i32
}

func.func @nested_without_else(%c: i1, %d: i1, %a: i32, %b: i32) -> i32 {
  %r = scf.if %c -> i32 {
    scf.if %d {
      "t.x"() : () -> ()
    }
    scf.yield %a : i32
  } else {
    scf.yield %b : i32
  }
  return %r : i32
}

func.func @nested_with_other_defaults(%c: i1, %d: i1, %a: i32, %b: i32) -> i32 {
  %r = scf.if %c -> i32 {
    %s = scf.if %d -> i32 {
      %x = "t.x"() : () -> i32
      scf.yield %x : i32
    } else {
      scf.yield %a : i32
    }
    scf.yield %s : i32
  } else {
    scf.yield %b : i32
  }
  return %r : i32
}

func.func @known_condition(%c: i1) {
  scf.if %c {
    "t.a"(%c) : (i1) -> ()
  } else {
    "t.outer"() ({
      "t.b"(%c) : (i1) -> ()
    }) : () -> ()
  }
  "t.after"(%c) : (i1) -> ()
  return
}

func.func @selects(%c: i1, %a: i32, %b: i32) -> (i32, i32, i32) {
  %r:3 = scf.if %c -> (i32, i32, i32) {
    %x = "t.x"() : () -> i32
    scf.yield %a, %x, %a : i32, i32, i32
  } else {
    scf.yield %b, %a, %a : i32, i32, i32
  }
  return %r#0, %r#1, %r#2 : i32, i32, i32
}

func.func @constant_conditions(%a: i32) -> i32 {
  %false = arith.constant false
  scf.if %false {
    "t.never"() : () -> ()
  }
  "t.between"() : () -> ()
  %r = scf.if %false -> i32 {
    scf.yield %a : i32
  } else {
    %x = "t.x"() : () -> i32
    scf.yield %x : i32
  }
  return %r : i32
}

func.func @yields_condition(%c: i1, %a: i32) -> (i1, i1) {
  %r:2 = scf.if %c -> (i1, i1) {
    %true = arith.cmpi eq, %a, %a : i32
    %false = arith.cmpi ne, %a, %a : i32
    "t.a"() : () -> ()
    scf.yield %true, %false : i1, i1
  } else {
    %true = arith.cmpi eq, %a, %a : i32
    %false = arith.cmpi ne, %a, %a : i32
    scf.yield %false, %true : i1, i1
  }
  return %r#0, %r#1 : i1, i1
}

func.func @unused_results_and_empty_else(%c: i1, %a: i32) {
  %r = scf.if %c -> i32 {
    %x = "t.x"() : () -> i32
    scf.yield %x : i32
  } else {
    scf.yield %a : i32
  } {tag}
  return
}

func.func @switches(%n: index, %a: i32) -> (i32, i32, i32) {
  %five = arith.constant 5 : index
  %r = scf.index_switch %five -> i32
  case 5 {
    %x = "t.five"() : () -> i32
    scf.yield %x : i32
  }
  default {
    scf.yield %a : i32
  }
  %s:3 = scf.index_switch %n -> i32, i32, i32
  case 1 {
    %x = "t.one"() : () -> i32
    scf.yield %x, %a, %x : i32, i32, i32
  }
  default {
    scf.yield %r, %a, %r : i32, i32, i32
  }
  return %s#0, %s#1, %s#2 : i32, i32, i32
}

func.func @regions(%c: i1, %a: i32) -> i32 {
  %r = scf.execute_region -> i32 {
    %x = "t.single"() : () -> i32
    scf.yield %x : i32
  }
  %s = scf.execute_region -> i32 {
    cf.cond_br %c, ^early, ^late
  ^early:
    scf.yield %r : i32
  ^late:
    %x = "t.late"() : () -> i32
    scf.yield %x : i32
  }
  %t:2 = scf.execute_region -> (i32, i32) no_inline {
    %x = "t.kept"(%s) : (i32) -> i32
    scf.yield %a, %x : i32, i32
  }
  %u = scf.execute_region -> i32 {
    "t.choose"()[^early, ^late] : () -> ()
  ^early:
    scf.yield %t#0 : i32
  ^late:
    scf.yield %t#1 : i32
  }
  return %u : i32
}

func.func @long_run(%c: i1, %v0: i32) -> i32 {
  %v1 = scf.if %c -> i32 {
    %x = "t.step"(%v0) : (i32) -> i32
    scf.yield %x : i32
  } else {
    scf.yield %v0 : i32
  }
  %v2 = scf.if %c -> i32 {
    %x = "t.step"(%v1) : (i32) -> i32
    scf.yield %x : i32
  } else {
    scf.yield %v1 : i32
  }
  %v3 = scf.if %c -> i32 {
    %x = "t.step"(%v2) : (i32) -> i32
    scf.yield %x : i32
  } else {
    scf.yield %v2 : i32
  }
  %v4 = scf.if %c -> i32 {
    %x = "t.step"(%v3) : (i32) -> i32
    scf.yield %x : i32
  } else {
    scf.yield %v3 : i32
  }
  %v5 = scf.if %c -> i32 {
    %x = "t.step"(%v4) : (i32) -> i32
    scf.yield %x : i32
  } else {
    scf.yield %v4 : i32
  }
  %v6 = scf.if %c -> i32 {
    %x = "t.step"(%v5) : (i32) -> i32
    scf.yield %x : i32
  } else {
    scf.yield %v5 : i32
  }
  %v7 = scf.if %c -> i32 {
    %x = "t.step"(%v6) : (i32) -> i32
    scf.yield %x : i32
  } else {
    scf.yield %v6 : i32
  }
  %v8 = scf.if %c -> i32 {
    %x = "t.step"(%v7) : (i32) -> i32
    scf.yield %x : i32
  } else {
    scf.yield %v7 : i32
  }
  return %v8 : i32
}
