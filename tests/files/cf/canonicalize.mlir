// RUN: --canonicalize=test-convergence --allow-unregistered-dialect

func.func @assertions() {
  %true = arith.constant true
  %false = arith.constant false
  cf.assert %true, "holds"
  cf.assert %false, "fails"
  return
}

func.func @chain_in_reverse_order(%a: i32) -> i32 {
  cf.br ^first(%a : i32)
^last(%r: i32):
  return %r : i32
^second(%q: i32):
  %y = "t.second"(%q) : (i32) -> i32
  cf.br ^last(%y : i32)
^first(%p: i32):
  %x = "t.first"(%p) : (i32) -> i32
  cf.br ^second(%x : i32)
}

func.func @passing_through(%c: i1, %a: i32, %b: i32) -> (i32, i32) {
  "t.choose"()[^left, ^right, ^other] : () -> ()
^left:
  "t.left"() : () -> ()
  cf.br ^swap(%a, %b : i32, i32)
^right:
  cf.cond_br %c weights([1, 9]), ^swap(%b, %a : i32, i32), ^other
^other:
  "t.other"() : () -> ()
  cf.br ^repeat(%a : i32)
^swap(%p: i32, %q: i32):
  cf.br ^repeat(%q : i32)
^repeat(%r: i32):
  cf.br ^end(%r, %r : i32, i32)
^end(%s: i32, %t: i32):
  return %s, %t : i32, i32
}

func.func @empty_cycle(%c: i1) {
  cf.cond_br %c, ^a, ^b
^a:
  cf.br ^b
^b:
  cf.br ^a
}

func.func @constant_condition(%a: i32, %b: i32) -> i32 {
  %false = arith.constant false
  cf.cond_br %false, ^end(%a : i32), ^other
^other:
  "t.other"() : () -> ()
  cf.br ^end(%b : i32)
^end(%r: i32):
  return %r : i32
}

func.func @equal_successors(%c: i1, %a: i32, %b: i32) -> (i32, i32) {
  cf.cond_br %c, ^end(%a, %a : i32, i32), ^end(%a, %b : i32, i32)
^end(%p: i32, %q: i32):
  return %p, %q : i32, i32
}

func.func @equal_successors_with_another_way_in(%c: i1, %d: i1, %a: i32, %b: i32) -> i32 {
  cf.cond_br %c, ^end(%a : i32), ^inner
^inner:
  cf.cond_br %d, ^end(%a : i32), ^end(%b : i32)
^end(%r: i32):
  return %r : i32
}

func.func @known_condition(%c: i1) {
  cf.cond_br %c, ^yes, ^no
^yes:
  "t.yes"(%c) : (i1) -> ()
  cf.cond_br %c, ^end, ^never
^no:
  "t.no"(%c) : (i1) -> ()
  cf.br ^end
^never:
  "t.never"() : () -> ()
  cf.br ^end
^end:
  "t.end"(%c) : (i1) -> ()
  return
}

func.func @unreachable_successor(%c: i1) {
  cf.cond_br %c, ^never, ^end
^never:
  ub.unreachable
^end:
  return
}

func.func @cases_like_the_default(%n: i32, %a: i32, %b: i32) -> i32 {
  cf.switch %n : i32, [default: ^next, 1: ^next]
^next:
  cf.switch %n : i32, [default: ^end(%a : i32), 1: ^end(%a : i32), 2: ^end(%b : i32)]
^end(%r: i32):
  return %r : i32
}

func.func @constant_flag(%a: i32, %b: i32) -> i32 {
  %two = arith.constant 2 : i32
  cf.switch %two : i32, [default: ^next(%a : i32), 2: ^next(%b : i32)]
^next(%p: i32):
  cf.switch %two : i32, [default: ^end(%p : i32), 3: ^end(%a : i32)]
^end(%r: i32):
  return %r : i32
}

func.func @empty_cases(%n: i32, %a: i32, %b: i32) -> i32 {
  cf.switch %n : i32, [default: ^one, 1: ^two(%b : i32)]
^one:
  cf.br ^end(%a : i32)
^two(%p: i32):
  cf.br ^end(%p : i32)
^end(%r: i32):
  return %r : i32
}

func.func @switch_after_switch(%n: i32, %a: i32, %b: i32) -> i32 {
  cf.switch %n : i32, [default: ^other, 1: ^one]
^one:
  "t.one"() : () -> ()
  cf.switch %n : i32, [default: ^end(%a : i32), 1: ^end(%b : i32)]
^other:
  cf.switch %n : i32, [default: ^end(%a : i32), 1: ^end(%b : i32), 2: ^end(%n : i32)]
^end(%r: i32):
  return %r : i32
}

func.func @long_successor(%c: i1, %a: i32) -> i32 {
  cf.br ^short(%a : i32)
^short(%p: i32):
  %v = "t.short"(%p) : (i32) -> i32
  cf.br ^long(%v : i32)
^long(%v0: i32):
  %v1 = "t.long"(%v0) : (i32) -> i32
  %v2 = "t.long"(%v1) : (i32) -> i32
  %v3 = "t.long"(%v2) : (i32) -> i32
  %v4 = "t.long"(%v3) : (i32) -> i32
  %v5 = "t.long"(%v4) : (i32) -> i32
  %v6 = "t.long"(%v5) : (i32) -> i32
  %v7 = "t.long"(%v6) : (i32) -> i32
  %v8 = "t.long"(%v7) : (i32) -> i32
  %v9 = "t.long"(%v8) : (i32) -> i32
  %v10 = "t.long"(%v9) : (i32) -> i32
  %v11 = "t.long"(%v10) : (i32) -> i32
  %v12 = "t.long"(%v11) : (i32) -> i32
  %v13 = "t.long"(%v12) : (i32) -> i32
  %v14 = "t.long"(%v13) : (i32) -> i32
  %v15 = "t.long"(%v14) : (i32) -> i32
  %v16 = "t.long"(%v15) : (i32) -> i32
  %v17 = "t.long"(%v16) : (i32) -> i32
  %v18 = "t.long"(%v17) : (i32) -> i32
  %v19 = "t.long"(%v18) : (i32) -> i32
  %v20 = "t.long"(%v19) : (i32) -> i32
  %v21 = "t.long"(%v20) : (i32) -> i32
  %v22 = "t.long"(%v21) : (i32) -> i32
  %v23 = "t.long"(%v22) : (i32) -> i32
  %v24 = "t.long"(%v23) : (i32) -> i32
  %v25 = "t.long"(%v24) : (i32) -> i32
  %v26 = "t.long"(%v25) : (i32) -> i32
  %v27 = "t.long"(%v26) : (i32) -> i32
  %v28 = "t.long"(%v27) : (i32) -> i32
  %v29 = "t.long"(%v28) : (i32) -> i32
  %v30 = "t.long"(%v29) : (i32) -> i32
  %v31 = "t.long"(%v30) : (i32) -> i32
  %v32 = "t.long"(%v31) : (i32) -> i32
  %v33 = "t.long"(%v32) : (i32) -> i32
  %v34 = "t.long"(%v33) : (i32) -> i32
  %v35 = "t.long"(%v34) : (i32) -> i32
  %v36 = "t.long"(%v35) : (i32) -> i32
  %v37 = "t.long"(%v36) : (i32) -> i32
  %v38 = "t.long"(%v37) : (i32) -> i32
  cf.cond_br %c, ^short(%v38 : i32), ^end
^end:
  return %p : i32
}
