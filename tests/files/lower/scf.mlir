// RUN: --convert-scf-to-spirv

func.func @branches(%c: i1, %a: index, %b: index) -> index {
  %0 = scf.if %c -> index {
    %sum = index.add %a, %b
    scf.yield %sum : index
  } else {
    scf.yield %b : index
  }
  return %0 : index
}

func.func @doubling(%start: i32, %limit: i32) -> i32 {
  %0 = scf.while (%x = %start) : (i32) -> i32 {
    %more = arith.cmpi slt, %x, %limit : i32
    scf.condition(%more) %x : i32
  } do {
  ^body(%y: i32):
    %twice = arith.addi %y, %y : i32
    scf.yield %twice : i32
  }
  return %0 : i32
}

func.func @counting(%n: i32, %step: i32) {
  scf.for unsigned %i = %step to %n step %step : i32 {
    %square = arith.muli %i, %i : i32
  }
  return
}
