// RUN: --sccp --allow-unregistered-dialect

func.func @constant_round_a_loop(%c: i1) -> (i32, i32) {
  %one = arith.constant 1 : i32
  cf.br ^loop(%one, %one : i32, i32)
^loop(%same: i32, %count: i32):
  %square = arith.muli %same, %same : i32
  %next = arith.addi %count, %one : i32
  cf.cond_br %c, ^loop(%square, %next : i32, i32), ^exit
^exit:
  return %square, %next : i32, i32
}

func.func @edge_never_taken(%a: i32) -> i32 {
  %two = arith.constant 2 : i32
  %four = arith.addi %two, %two : i32
  cf.switch %four : i32, [default: ^join(%a : i32), 4: ^known]
^known:
  cf.br ^join(%two : i32)
^join(%x: i32):
  return %x : i32
}

func.func @regions(%n: index, %a: i32) -> (i32, i32) {
  %one = arith.constant 1 : i32
  %0:2 = scf.for %i = %n to %n step %n iter_args(%x = %one, %y = %one) -> (i32, i32) {
    %is_one = arith.cmpi eq, %x, %one : i32
    %1 = scf.if %is_one -> i32 {
      scf.yield %x : i32
    } else {
      scf.yield %a : i32
    }
    vector.print %i : index
    scf.yield %1, %a : i32, i32
  }
  return %0#0, %0#1 : i32, i32
}

func.func @unknown_ops() -> i32 {
  %one = arith.constant 1 : i32
  "user.region"() ({
  ^entry(%x: i32):
    %two = arith.addi %one, %one : i32
    "user.use"(%x, %two) : (i32, i32) -> ()
  }) : () -> ()
  "user.jump"(%one)[^next] : (i32) -> ()
^next(%y: i32):
  return %y : i32
}

func.func @one_poison_for_all_dialects(%a: i32) -> (i32, i32) {
  %poison = ub.poison : i32
  %0 = arith.addi %a, %poison : i32
  return %0, %poison : i32, i32
}
