// RUN: --canonicalize=region-simplify=aggressive --allow-unregistered-dialect

func.func @identical() {
  "t.choose"()[^a, ^b, ^c] : () -> ()
^a:
  "t.work"() : () -> ()
  return
^b:
  "t.work"() {differs} : () -> ()
  return
^c:
  "t.work"() : () -> ()
  return
}

func.func @differences_become_arguments(%n: i32, %a: i32, %b: i32, %c: i32) -> i32 {
  cf.switch %n : i32, [default: ^a, 1: ^b, 2: ^c]
^a:
  %x = "t.work"(%a, %a, %n) : (i32, i32, i32) -> i32
  return %x : i32
^b:
  %y = "t.work"(%b, %b, %n) : (i32, i32, i32) -> i32
  return %y : i32
^c:
  %z = "t.work"(%c, %c, %n) : (i32, i32, i32) -> i32
  return %z : i32
}

func.func @predecessor_cannot_pass_values(%a: i32, %b: i32) -> i32 {
  "t.choose"()[^a, ^b] : () -> ()
^a:
  return %a : i32
^b:
  return %b : i32
}

func.func @parallel_chains(%c: i1) {
  "t.choose"()[^a1, ^b1] : () -> ()
^a1:
  "t.first"()[^a2] : () -> ()
^a2:
  "t.second"()[^a3] : () -> ()
^a3:
  return
^b1:
  "t.first"()[^b2] : () -> ()
^b2:
  "t.second"()[^b3] : () -> ()
^b3:
  return
}

func.func @result_used_elsewhere() {
  "t.choose"()[^a, ^b] : () -> ()
^a:
  %x = "t.make"() : () -> i32
  "t.go"()[^use] : () -> ()
^use:
  "t.use"(%x)[^b] : (i32) -> ()
^b:
  %y = "t.make"() : () -> i32
  "t.go"()[^b] : () -> ()
}

func.func @argument_never_varies(%c: i1, %a: i32, %b: i32) -> (i32, i32) {
  cf.cond_br %c, ^other, ^end(%a, %a : i32, i32)
^other:
  "t.work"() : () -> ()
  cf.br ^end(%a, %b : i32, i32)
^end(%p: i32, %q: i32):
  return %p, %q : i32, i32
}
