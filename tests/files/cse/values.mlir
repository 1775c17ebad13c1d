// RUN: --cse --allow-unregistered-dialect

func.func @equal_ops(%a: i32, %b: i32) -> (i32, i32, i32, i32, i32) {
  %0 = arith.addi %a, %b : i32
  %swapped = arith.addi %b, %a : i32
  %flagged = arith.addi %a, %b overflow<nsw> : i32
  %1 = arith.subi %a, %b : i32
  %reversed = arith.subi %b, %a : i32
  %unused = arith.muli %a, %a : i32
  return %0, %swapped, %flagged, %1, %reversed : i32, i32, i32, i32, i32
}

func.func @dominance(%c: i1, %a: i32) -> i32 {
  %0 = arith.muli %a, %a : i32
  cf.cond_br %c, ^left, ^right
^left:
  %1 = arith.muli %a, %a : i32
  %2 = arith.addi %1, %a : i32
  return %2 : i32
^right:
  %3 = arith.addi %0, %a : i32
  return %3 : i32
}

func.func @regions(%c: i1, %a: i32) -> (i32, i32) {
  %square = arith.muli %a, %a : i32
  %0 = scf.if %c -> i32 {
    %1 = arith.addi %square, %a : i32
    scf.yield %1 : i32
  } else {
    scf.yield %a : i32
  }
  %2 = scf.if %c -> i32 {
    %1 = arith.addi %square, %a : i32
    scf.yield %1 : i32
  } else {
    scf.yield %a : i32
  }
  scf.if %c {
    %1 = arith.muli %a, %a : i32
    "user.use"(%1) : (i32) -> ()
  }
  "user.might_be_isolated"() ({
    %3 = arith.muli %a, %a : i32
    "user.use"(%3) : (i32) -> ()
  }) : () -> ()
  return %0, %2 : i32, i32
}
