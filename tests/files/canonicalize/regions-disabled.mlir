// RUN: --canonicalize=region-simplify=disabled

func.func @dead_argument_stays(%c: i1, %a: i32) {
  cf.br ^loop(%a : i32)
^loop(%unused: i32):
  vector.print %c : i1
  cf.cond_br %c, ^loop(%unused : i32), ^exit
^exit:
  return
^unreachable:
  %0 = arith.addi %0, %a : i32
  cf.br ^loop(%0 : i32)
}
