// RUN: --canonicalize

func.func @add_and_subtract(%x: i32, %y: i32) -> (i32, i32, i32, i32, i32, i32, i32) {
  %0 = arith.constant 0 : i32
  %1 = arith.addi %x, %0 : i32
  %2 = arith.subi %x, %y : i32
  %3 = arith.addi %2, %y : i32
  %4 = arith.addi %y, %2 : i32
  %5 = arith.subi %x, %x : i32
  %6 = arith.subi %x, %0 : i32
  %7 = arith.addi %x, %y : i32
  %8 = arith.subi %7, %y : i32
  %9 = arith.subi %7, %x : i32
  return %1, %3, %4, %5, %6, %8, %9 : i32, i32, i32, i32, i32, i32, i32
}

func.func @negated_terms(%x: i32, %y: i32) -> (i32, i32, i32) {
  %0 = arith.constant -1 : i32
  %1 = arith.muli %y, %0 : i32
  %2 = arith.addi %x, %1 : i32
  %3 = arith.muli %x, %0 : i32
  %4 = arith.addi %3, %y : i32
  %5 = arith.subi %x, %y overflow<nsw, nuw> : i32
  %6 = arith.subi %5, %x overflow<nsw> : i32
  return %2, %4, %6 : i32, i32, i32
}

func.func @offsets_then_add(%x: i32) -> (i32, i32, i32) {
  %0 = arith.constant 3 : i32
  %1 = arith.addi %x, %0 overflow<nsw, nuw> : i32
  %2 = arith.constant 10 : i32
  %3 = arith.addi %1, %2 overflow<nsw, nuw> : i32
  %4 = arith.subi %x, %0 : i32
  %5 = arith.addi %4, %2 : i32
  %6 = arith.subi %0, %x : i32
  %7 = arith.addi %6, %2 : i32
  return %3, %5, %7 : i32, i32, i32
}

func.func @offsets_then_subtract(%x: i32) -> (i32, i32, i32) {
  %0 = arith.constant 3 : i32
  %1 = arith.addi %x, %0 : i32
  %2 = arith.constant 10 : i32
  %3 = arith.subi %1, %2 : i32
  %4 = arith.subi %x, %0 overflow<nuw> : i32
  %5 = arith.subi %4, %2 overflow<nsw, nuw> : i32
  %6 = arith.subi %0, %x : i32
  %7 = arith.subi %6, %2 : i32
  return %3, %5, %7 : i32, i32, i32
}

func.func @offsets_subtracted(%x: i32) -> (i32, i32, i32) {
  %0 = arith.constant 3 : i32
  %1 = arith.addi %x, %0 : i32
  %2 = arith.constant 10 : i32
  %3 = arith.subi %2, %1 : i32
  %4 = arith.subi %x, %0 : i32
  %5 = arith.subi %2, %4 : i32
  %6 = arith.subi %0, %x : i32
  %7 = arith.subi %2, %6 : i32
  return %3, %5, %7 : i32, i32, i32
}

func.func @multiply(%x: i32) -> (i32, i32, i32) {
  %0 = arith.constant 0 : i32
  %1 = arith.muli %x, %0 : i32
  %2 = arith.constant 1 : i32
  %3 = arith.muli %2, %x : i32
  %4 = arith.constant 3 : i32
  %5 = arith.muli %x, %4 overflow<nsw> : i32
  %6 = arith.constant 5 : i32
  %7 = arith.muli %5, %6 overflow<nsw> : i32
  return %1, %3, %7 : i32, i32, i32
}

func.func @divide(%x: i32) -> (i32, i32, i32, i32, i32, i32, i32) {
  %0 = arith.constant 1 : i32
  %1 = arith.divui %x, %0 : i32
  %2 = arith.divsi %x, %0 : i32
  %3 = arith.ceildivui %x, %0 : i32
  %4 = arith.ceildivsi %x, %0 : i32
  %5 = arith.floordivsi %x, %0 : i32
  %6 = arith.remui %x, %0 : i32
  %7 = arith.remsi %x, %0 : i32
  return %1, %2, %3, %4, %5, %6, %7 : i32, i32, i32, i32, i32, i32, i32
}

func.func @cancel_factors(%x: i32, %y: i32) -> (i32, i32, i32) {
  %0 = arith.muli %x, %y overflow<nuw> : i32
  %1 = arith.divui %0, %y : i32
  %2 = arith.muli %x, %y overflow<nsw> : i32
  %3 = arith.divsi %2, %x : i32
  %4 = arith.divsi %0, %x : i32
  return %1, %3, %4 : i32, i32, i32
}

func.func @constants() -> (i8, i8, i8, i8, i8, i8, i8, i8, i8, i8) {
  %0 = arith.constant 100 : i8
  %1 = arith.addi %0, %0 : i8
  %2 = arith.constant 3 : i8
  %3 = arith.constant 5 : i8
  %4 = arith.subi %2, %3 : i8
  %5 = arith.constant 20 : i8
  %6 = arith.muli %5, %5 : i8
  %7 = arith.constant -7 : i8
  %8 = arith.constant 2 : i8
  %9 = arith.divui %7, %8 : i8
  %10 = arith.divsi %7, %8 : i8
  %11 = arith.constant 7 : i8
  %12 = arith.ceildivui %11, %8 : i8
  %13 = arith.ceildivsi %7, %8 : i8
  %14 = arith.floordivsi %7, %8 : i8
  %15 = arith.remui %7, %8 : i8
  %16 = arith.remsi %7, %8 : i8
  return %1, %4, %6, %9, %10, %12, %13, %14, %15, %16 : i8, i8, i8, i8, i8, i8, i8, i8, i8, i8
}

func.func @undefined_is_left() -> (i8, i8, i8, i8, i8) {
  %0 = arith.constant 5 : i8
  %1 = arith.constant 0 : i8
  %2 = arith.divui %0, %1 : i8
  %3 = arith.constant -128 : i8
  %4 = arith.constant -1 : i8
  %5 = arith.divsi %3, %4 : i8
  %6 = arith.remsi %0, %1 : i8
  %7 = arith.constant 8 : i8
  %8 = arith.shli %0, %7 : i8
  %9 = arith.shrsi %0, %4 : i8
  return %2, %5, %6, %8, %9 : i8, i8, i8, i8, i8
}

func.func @wide() -> (i200, i200) {
  %0 = arith.constant 1267650600228229401496703205377 : i200
  %1 = arith.constant 1267650600228229401496703205375 : i200
  %2 = arith.muli %0, %1 : i200
  %3 = arith.constant -1 : i200
  %4 = arith.constant 130 : i200
  %5 = arith.shrui %3, %4 : i200
  return %2, %5 : i200, i200
}

func.func @dense(%x: vector<3xi8>) -> (vector<3xi8>, vector<3xi8>, vector<3xi8>, vector<3xi8>, vector<3xi8>) {
  %0 = arith.constant dense<[1, 2, 3]> : vector<3xi8>
  %1 = arith.constant dense<[10, 20, 127]> : vector<3xi8>
  %2 = arith.addi %0, %1 : vector<3xi8>
  %3 = arith.constant dense<5> : vector<3xi8>
  %4 = arith.muli %0, %3 : vector<3xi8>
  %5 = arith.constant dense<6> : vector<3xi8>
  %6 = arith.constant dense<3> : vector<3xi8>
  %7 = arith.xori %5, %6 : vector<3xi8>
  %8 = arith.constant dense<[4, 5, 6]> : vector<3xi8>
  %9 = arith.constant dense<[2, 0, 2]> : vector<3xi8>
  %10 = arith.divui %8, %9 : vector<3xi8>
  %11 = arith.constant dense<0> : vector<3xi8>
  %12 = arith.addi %x, %11 : vector<3xi8>
  return %2, %4, %7, %10, %12 : vector<3xi8>, vector<3xi8>, vector<3xi8>, vector<3xi8>, vector<3xi8>
}

func.func @splat_is_not_expanded() -> (tensor<1000000x1000000xi32>) {
  %0 = arith.constant dense<6> : tensor<1000000x1000000xi32>
  %1 = arith.constant dense<7> : tensor<1000000x1000000xi32>
  %2 = arith.muli %0, %1 : tensor<1000000x1000000xi32>
  return %2 : tensor<1000000x1000000xi32>
}

func.func @dynamic_shape_has_no_constant(%x: tensor<?xi32>) -> (tensor<?xi32>) {
  %0 = arith.subi %x, %x : tensor<?xi32>
  return %0 : tensor<?xi32>
}

func.func @logic(%x: i32, %y: i32) -> (i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32) {
  %0 = arith.constant 0 : i32
  %1 = arith.andi %x, %0 : i32
  %2 = arith.constant -1 : i32
  %3 = arith.andi %x, %2 : i32
  %4 = arith.andi %x, %x : i32
  %5 = arith.xori %x, %2 : i32
  %6 = arith.andi %x, %5 : i32
  %7 = arith.andi %x, %y : i32
  %8 = arith.andi %y, %7 : i32
  %9 = arith.ori %x, %0 : i32
  %10 = arith.ori %x, %2 : i32
  %11 = arith.ori %5, %x : i32
  %12 = arith.xori %x, %0 : i32
  %13 = arith.xori %x, %x : i32
  %14 = arith.xori %x, %y : i32
  %15 = arith.xori %14, %x : i32
  return %1, %3, %4, %6, %8, %9, %10, %11, %12, %13, %15 : i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32
}

func.func @logic_of_extensions(%x: i8, %y: i8) -> (i32, i32, i32) {
  %0 = arith.extsi %x : i8 to i32
  %1 = arith.extsi %y : i8 to i32
  %2 = arith.andi %0, %1 : i32
  %3 = arith.extui %x : i8 to i32
  %4 = arith.extui %y : i8 to i32
  %5 = arith.ori %3, %4 : i32
  %6 = arith.xori %3, %1 : i32
  return %2, %5, %6 : i32, i32, i32
}

func.func @shifts(%x: i8) -> (i8, i8, i8, i8, i8, i8) {
  %0 = arith.constant 0 : i8
  %1 = arith.shli %x, %0 : i8
  %2 = arith.shrui %x, %0 : i8
  %3 = arith.shrsi %x, %0 : i8
  %4 = arith.constant 3 : i8
  %5 = arith.constant 7 : i8
  %6 = arith.shli %4, %5 : i8
  %7 = arith.constant -8 : i8
  %8 = arith.constant 2 : i8
  %9 = arith.shrui %7, %8 : i8
  %10 = arith.shrsi %7, %8 : i8
  return %1, %2, %3, %6, %9, %10 : i8, i8, i8, i8, i8, i8
}

func.func @extrema(%x: i8) -> (i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8) {
  %0 = arith.maxsi %x, %x : i8
  %1 = arith.constant 127 : i8
  %2 = arith.maxsi %x, %1 : i8
  %3 = arith.constant -128 : i8
  %4 = arith.maxsi %x, %3 : i8
  %5 = arith.minsi %x, %1 : i8
  %6 = arith.minsi %x, %3 : i8
  %7 = arith.constant -1 : i8
  %8 = arith.maxui %x, %7 : i8
  %9 = arith.constant 0 : i8
  %10 = arith.maxui %x, %9 : i8
  %11 = arith.minui %x, %7 : i8
  %12 = arith.minui %x, %9 : i8
  %13 = arith.constant -3 : i8
  %14 = arith.constant 2 : i8
  %15 = arith.maxsi %13, %14 : i8
  %16 = arith.maxui %13, %14 : i8
  return %0, %2, %4, %5, %6, %8, %10, %11, %12, %15, %16 : i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8
}

func.func @extended_add(%x: i8, %y: i8) -> (i8, i1, i8, i1, i8) {
  %0 = arith.constant 0 : i8
  %1:2 = arith.addui_extended %x, %0 : i8, i1
  %2 = arith.constant 200 : i8
  %3 = arith.constant 100 : i8
  %4:2 = arith.addui_extended %2, %3 : i8, i1
  %5:2 = arith.addui_extended %x, %y : i8, i1
  return %1#0, %1#1, %4#0, %4#1, %5#0 : i8, i1, i8, i1, i8
}

func.func @extended_multiply(%x: i8, %y: i8) -> (i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8) {
  %0 = arith.constant 0 : i8
  %1:2 = arith.mului_extended %x, %0 : i8
  %2 = arith.constant 1 : i8
  %3:2 = arith.mului_extended %x, %2 : i8
  %4:2 = arith.mulsi_extended %x, %2 : i8
  %5 = arith.constant -100 : i8
  %6 = arith.constant 3 : i8
  %7:2 = arith.mulsi_extended %5, %6 : i8
  %8:2 = arith.mului_extended %5, %6 : i8
  %9:2 = arith.mulsi_extended %x, %y : i8
  return %1#0, %1#1, %3#0, %3#1, %4#0, %4#1, %7#0, %7#1, %8#0, %8#1, %9#0 : i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8
}

func.func @poison(%x: i32) -> (i32, i32, i32, i64) {
  %0 = ub.poison : i32
  %1 = arith.addi %x, %0 : i32
  %2 = arith.divsi %0, %x : i32
  %3 = arith.constant 0 : i32
  %4 = arith.muli %0, %3 : i32
  %5 = arith.extsi %0 : i32 to i64
  return %1, %2, %4, %5 : i32, i32, i32, i64
}
