// ROUNDTRIP: --allow-unregistered-dialect

func.func @conditionals(%arg0: i1, %arg1: index, %arg2: i32) {
  scf.if %arg0 {
    "t.a"() : () -> ()
  } {tag}
  scf.if %arg0 {
  } else {
    "t.b"() : () -> ()
  }
  %0 = scf.if %arg0 -> (i32) {
    scf.yield %arg2 : i32
  } else {
    scf.yield %arg2 : i32
  }
  scf.index_switch %arg1 {tag} 
  case -4 {
    scf.yield
  }
  default {
  }
  %1:2 = scf.index_switch %arg1 -> i32, i1 
  case 2 {
    scf.yield %arg2, %arg0 : i32, i1
  }
  case 1 {
    scf.yield %0, %arg0 : i32, i1
  }
  default {
    scf.yield %arg2, %arg0 : i32, i1
  }
  %2 = scf.execute_region -> i32 no_inline {
    cf.br ^bb1
  ^bb1:  // pred: ^bb0
    scf.yield %arg2 : i32
  } {tag}
  return
}

func.func @loops(%arg0: i1, %arg1: index, %arg2: i32) {
  scf.for %arg3 = %arg1 to %arg1 step %arg1 {
  } {tag}
  %0:2 = scf.for unsigned %arg3 = %arg2 to %arg2 step %arg2 iter_args(%arg4 = %arg2, %arg5 = %arg0) -> (i32, i1)  : i32 {
    scf.yield %arg3, %arg5 : i32, i1
  }
  scf.while : () -> () {
    scf.condition(%arg0)
  } do {
    scf.yield
  } attributes {tag}
  %1 = scf.while (%arg3 = %arg2) : (i32) -> index {
    scf.condition(%arg0) {tag} %arg1 : index
  } do {
  ^bb0(%arg3: index):
    scf.yield %arg2 : i32
  }
  return
}

func.func @parallel(%arg0: index, %arg1: i32, %arg2: tensor<4xf32>) {
  scf.parallel (%arg3, %arg4) = (%arg0, %arg0) to (%arg0, %arg0) step (%arg0, %arg0) {
    scf.reduce 
  } {tag}
  %0:2 = scf.parallel (%arg3) = (%arg0) to (%arg0) step (%arg0) init (%arg1, %arg0) -> (i32, index) {
    scf.reduce(%arg1, %arg3 : i32, index) {
    ^bb0(%arg4: i32, %arg5: i32):
      scf.reduce.return %arg4 : i32
    }, {
    ^bb0(%arg4: index, %arg5: index):
      scf.reduce.return %arg5 : index
    }
  }
  scf.forall (%arg3, %arg4) in (4, %arg0) {
  } {tag}
  %1 = scf.forall (%arg3) = (%arg0) to (8) step (2) shared_outs(%arg4 = %arg2) -> (tensor<4xf32>) {
    scf.forall.in_parallel {
    }
  }
  return
}
