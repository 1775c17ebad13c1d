// RUN: --canonicalize

func.func @bit_identities(%x: i8, %v: vector<2xi8>) -> (i8, vector<2xi8>, i8, vector<2xi8>, i8, i8, i8, vector<2xi8>, i8) {
  %0 = spirv.BitwiseAnd %x, %x : i8
  %c1 = spirv.Constant dense<0> : vector<2xi8>
  %1 = spirv.BitwiseAnd %v, %c1 : vector<2xi8>
  %c2 = spirv.Constant -1 : i8
  %2 = spirv.BitwiseAnd %c2, %x : i8
  %3 = spirv.BitwiseOr %v, %v : vector<2xi8>
  %c3 = spirv.Constant 0 : i8
  %4 = spirv.BitwiseOr %x, %c3 : i8
  %c4 = spirv.Constant -1 : i8
  %5 = spirv.BitwiseOr %x, %c4 : i8
  %c5 = spirv.Constant 0 : i8
  %6 = spirv.BitwiseXor %x, %c5 : i8
  %7 = spirv.BitwiseXor %v, %v : vector<2xi8>
  %flipped = spirv.Not %x : i8
  %8 = spirv.Not %flipped : i8
  return %0, %1, %2, %3, %4, %5, %6, %7, %8 : i8, vector<2xi8>, i8, vector<2xi8>, i8, i8, i8, vector<2xi8>, i8
}

func.func @bit_constants() -> (i8, vector<2xi8>, i8, vector<2xi8>) {
  %c1 = spirv.Constant 12 : i8
  %c2 = spirv.Constant 10 : i8
  %0 = spirv.BitwiseAnd %c1, %c2 : i8
  %c3 = spirv.Constant dense<[12, 1]> : vector<2xi8>
  %c4 = spirv.Constant dense<10> : vector<2xi8>
  %1 = spirv.BitwiseOr %c3, %c4 : vector<2xi8>
  %c5 = spirv.Constant 12 : i8
  %c6 = spirv.Constant 10 : i8
  %2 = spirv.BitwiseXor %c5, %c6 : i8
  %c7 = spirv.Constant dense<[0, 5]> : vector<2xi8>
  %3 = spirv.Not %c7 : vector<2xi8>
  return %0, %1, %2, %3 : i8, vector<2xi8>, i8, vector<2xi8>
}

func.func @masks(%x: i8) -> (i32, i32) {
  %wide = spirv.UConvert %x : i8 to i32
  %c1 = spirv.Constant 511 : i32
  %0 = spirv.BitwiseAnd %wide, %c1 : i32
  %c2 = spirv.Constant 127 : i32
  %1 = spirv.BitwiseAnd %wide, %c2 : i32
  return %0, %1 : i32, i32
}

func.func @shifts(%x: i8, %v: vector<2xi8>) -> (i8, vector<2xi8>, i8, i8, vector<2xi8>, i8, i8, i8) {
  %c1 = spirv.Constant 0 : i32
  %0 = spirv.ShiftLeftLogical %x, %c1 : i8, i32
  %c2 = spirv.Constant dense<0> : vector<2xi8>
  %1 = spirv.ShiftRightArithmetic %v, %c2 : vector<2xi8>, vector<2xi8>
  %c3 = spirv.Constant 0 : i8
  %2 = spirv.ShiftRightLogical %x, %c3 : i8, i8
  %c4 = spirv.Constant 65 : i8
  %c5 = spirv.Constant 1 : i8
  %3 = spirv.ShiftLeftLogical %c4, %c5 : i8, i8
  %c6 = spirv.Constant dense<-128> : vector<2xi8>
  %c7 = spirv.Constant dense<[7, 1]> : vector<2xi8>
  %4 = spirv.ShiftRightArithmetic %c6, %c7 : vector<2xi8>, vector<2xi8>
  %c8 = spirv.Constant -128 : i8
  %c9 = spirv.Constant 7 : i8
  %5 = spirv.ShiftRightLogical %c8, %c9 : i8, i8
  %c10 = spirv.Constant 1 : i8
  %c11 = spirv.Constant 8 : i8
  %6 = spirv.ShiftLeftLogical %c10, %c11 : i8, i8
  %c12 = spirv.Constant 1 : i8
  %c13 = spirv.Constant -1 : i8
  %7 = spirv.ShiftRightArithmetic %c12, %c13 : i8, i8
  return %0, %1, %2, %3, %4, %5, %6, %7 : i8, vector<2xi8>, i8, i8, vector<2xi8>, i8, i8, i8
}

func.func @compared_with_itself(%x: i8) -> (i1, i1, i1, i1, i1, i1, i1, i1, i1, i1) {
  %0 = spirv.IEqual %x, %x : i8
  %1 = spirv.INotEqual %x, %x : i8
  %2 = spirv.SLessThan %x, %x : i8
  %3 = spirv.SLessThanEqual %x, %x : i8
  %4 = spirv.SGreaterThan %x, %x : i8
  %5 = spirv.SGreaterThanEqual %x, %x : i8
  %6 = spirv.ULessThan %x, %x : i8
  %7 = spirv.ULessThanEqual %x, %x : i8
  %8 = spirv.UGreaterThan %x, %x : i8
  %9 = spirv.UGreaterThanEqual %x, %x : i8
  return %0, %1, %2, %3, %4, %5, %6, %7, %8, %9 : i1, i1, i1, i1, i1, i1, i1, i1, i1, i1
}

func.func @compared_constants() -> (vector<3xi1>, vector<3xi1>, vector<3xi1>, vector<3xi1>, vector<3xi1>, vector<3xi1>, vector<3xi1>, vector<3xi1>, vector<3xi1>, vector<3xi1>) {
  %c1 = spirv.Constant dense<[-1, 1, 2]> : vector<3xi8>
  %c2 = spirv.Constant dense<1> : vector<3xi8>
  %0 = spirv.IEqual %c1, %c2 : vector<3xi8>
  %c3 = spirv.Constant dense<[-1, 1, 2]> : vector<3xi8>
  %c4 = spirv.Constant dense<1> : vector<3xi8>
  %1 = spirv.INotEqual %c3, %c4 : vector<3xi8>
  %c5 = spirv.Constant dense<[-1, 1, 2]> : vector<3xi8>
  %c6 = spirv.Constant dense<1> : vector<3xi8>
  %2 = spirv.SLessThan %c5, %c6 : vector<3xi8>
  %c7 = spirv.Constant dense<[-1, 1, 2]> : vector<3xi8>
  %c8 = spirv.Constant dense<1> : vector<3xi8>
  %3 = spirv.SLessThanEqual %c7, %c8 : vector<3xi8>
  %c9 = spirv.Constant dense<[-1, 1, 2]> : vector<3xi8>
  %c10 = spirv.Constant dense<1> : vector<3xi8>
  %4 = spirv.SGreaterThan %c9, %c10 : vector<3xi8>
  %c11 = spirv.Constant dense<[-1, 1, 2]> : vector<3xi8>
  %c12 = spirv.Constant dense<1> : vector<3xi8>
  %5 = spirv.SGreaterThanEqual %c11, %c12 : vector<3xi8>
  %c13 = spirv.Constant dense<[-1, 1, 2]> : vector<3xi8>
  %c14 = spirv.Constant dense<1> : vector<3xi8>
  %6 = spirv.ULessThan %c13, %c14 : vector<3xi8>
  %c15 = spirv.Constant dense<[-1, 1, 2]> : vector<3xi8>
  %c16 = spirv.Constant dense<1> : vector<3xi8>
  %7 = spirv.ULessThanEqual %c15, %c16 : vector<3xi8>
  %c17 = spirv.Constant dense<[-1, 1, 2]> : vector<3xi8>
  %c18 = spirv.Constant dense<1> : vector<3xi8>
  %8 = spirv.UGreaterThan %c17, %c18 : vector<3xi8>
  %c19 = spirv.Constant dense<[-1, 1, 2]> : vector<3xi8>
  %c20 = spirv.Constant dense<1> : vector<3xi8>
  %9 = spirv.UGreaterThanEqual %c19, %c20 : vector<3xi8>
  return %0, %1, %2, %3, %4, %5, %6, %7, %8, %9 : vector<3xi1>, vector<3xi1>, vector<3xi1>, vector<3xi1>, vector<3xi1>, vector<3xi1>, vector<3xi1>, vector<3xi1>, vector<3xi1>, vector<3xi1>
}

func.func @booleans(%b: i1, %v: vector<2xi1>) -> (i1, vector<2xi1>) {
  %c1 = spirv.Constant true
  %0 = spirv.LogicalAnd %b, %c1 : i1
  %c2 = spirv.Constant dense<false> : vector<2xi1>
  %1 = spirv.LogicalAnd %v, %c2 : vector<2xi1>
  return %0, %1 : i1, vector<2xi1>
}

func.func @disjunctions(%b: i1, %v: vector<2xi1>) -> (vector<2xi1>, i1) {
  %c1 = spirv.Constant dense<true> : vector<2xi1>
  %0 = spirv.LogicalOr %c1, %v : vector<2xi1>
  %c2 = spirv.Constant false
  %1 = spirv.LogicalOr %b, %c2 : i1
  return %0, %1 : vector<2xi1>, i1
}

func.func @boolean_equality(%b: i1, %v: vector<2xi1>) -> (i1, vector<2xi1>, i1, vector<2xi1>, vector<2xi1>, vector<2xi1>, i1) {
  %0 = spirv.LogicalEqual %b, %b : i1
  %1 = spirv.LogicalNotEqual %v, %v : vector<2xi1>
  %c1 = spirv.Constant false
  %2 = spirv.LogicalNotEqual %b, %c1 : i1
  %c2 = spirv.Constant dense<[true, false]> : vector<2xi1>
  %c3 = spirv.Constant dense<false> : vector<2xi1>
  %3 = spirv.LogicalEqual %c2, %c3 : vector<2xi1>
  %c4 = spirv.Constant dense<[true, false]> : vector<2xi1>
  %c5 = spirv.Constant dense<true> : vector<2xi1>
  %4 = spirv.LogicalNotEqual %c4, %c5 : vector<2xi1>
  %c6 = spirv.Constant dense<[true, false]> : vector<2xi1>
  %5 = spirv.LogicalNot %c6 : vector<2xi1>
  %not = spirv.LogicalNot %b : i1
  %6 = spirv.LogicalNot %not : i1
  return %0, %1, %2, %3, %4, %5, %6 : i1, vector<2xi1>, i1, vector<2xi1>, vector<2xi1>, vector<2xi1>, i1
}

func.func @negated_comparisons(%x: i8, %y: i8, %a: i1, %b: i1) -> (i1, i1, i1, i1, i1) {
  %test0 = spirv.IEqual %x, %y : i8
  %0 = spirv.LogicalNot %test0 : i1
  %test1 = spirv.INotEqual %y, %x : i8
  %1 = spirv.LogicalNot %test1 : i1
  %test2 = spirv.LogicalEqual %a, %b : i1
  %2 = spirv.LogicalNot %test2 : i1
  %test3 = spirv.LogicalNotEqual %b, %a : i1
  %3 = spirv.LogicalNot %test3 : i1
  %test4 = spirv.SLessThan %x, %y : i8
  %4 = spirv.LogicalNot %test4 : i1
  return %0, %1, %2, %3, %4 : i1, i1, i1, i1, i1
}

func.func @selections(%c: i1, %x: vector<2xi8>, %y: vector<2xi8>) -> (vector<2xi8>, vector<2xi8>, vector<2xi8>, vector<2xi8>, vector<2xi8>) {
  %0 = spirv.Select %c, %x, %x : i1, vector<2xi8>
  %c1 = spirv.Constant true
  %1 = spirv.Select %c1, %x, %y : i1, vector<2xi8>
  %c2 = spirv.Constant dense<false> : vector<2xi1>
  %2 = spirv.Select %c2, %x, %y : vector<2xi1>, vector<2xi8>
  %c3 = spirv.Constant dense<[false, true]> : vector<2xi1>
  %c4 = spirv.Constant dense<[1, 2]> : vector<2xi8>
  %c5 = spirv.Constant dense<9> : vector<2xi8>
  %3 = spirv.Select %c3, %c4, %c5 : vector<2xi1>, vector<2xi8>
  %c6 = spirv.Constant dense<[false, true]> : vector<2xi1>
  %4 = spirv.Select %c6, %x, %y : vector<2xi1>, vector<2xi8>
  return %0, %1, %2, %3, %4 : vector<2xi8>, vector<2xi8>, vector<2xi8>, vector<2xi8>, vector<2xi8>
}
