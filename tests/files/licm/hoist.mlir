// RUN: --loop-invariant-code-motion

func.func @each_as_far_as_it_can(%n: index, %m: memref<index>) {
  scf.for %i = %n to %n step %n {
    scf.for %j = %n to %n step %n {
      %both = arith.muli %n, %n : index
      %chained = arith.addi %both, %n : index
      %one = arith.addi %chained, %i : index
      %none = arith.addi %one, %j : index
      memref.store %none, %m[] : memref<index>
    }
  }
  return
}

func.func @effects_and_traps_stay(%n: index, %m: memref<index>) {
  %three = arith.constant 3 : index
  scf.for %i = %n to %n step %n {
    %loaded = memref.load %m[] : memref<index>
    %new = memref.alloc() : memref<index>
    %may_trap = arith.divui %n, %n : index
    %safe = arith.divui %n, %three : index
    vector.print %n : index
  }
  return
}

func.func @whole_regions(%c: i1, %n: index) {
  %0 = scf.while (%x = %n) : (index) -> index {
    %invariant = scf.if %c -> index {
      %1 = arith.addi %n, %n : index
      scf.yield %1 : index
    } else {
      scf.yield %n : index
    }
    scf.condition(%c) %invariant : index
  } do {
  ^body(%y: index):
    %varying = scf.if %c -> index {
      scf.yield %y : index
    } else {
      scf.yield %n : index
    }
    scf.yield %varying : index
  }
  return
}

func.func @only_a_loop_that_must_end(%n: index) {
  %one = arith.constant 1 : index
  scf.for %i = %n to %n step %n {
    scf.for %j = %n to %n step %n {
    }
    scf.for %j = %n to %n step %one {
    }
  }
  return
}
