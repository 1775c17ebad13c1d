// RUN: --canonicalize

func.func @same_operands(%x: i32, %v: vector<2xi32>) -> (i1, i1, vector<2xi1>) {
  %0 = arith.cmpi sle, %x, %x : i32
  %1 = arith.cmpi ult, %x, %x : i32
  %2 = arith.cmpi eq, %v, %v : vector<2xi32>
  return %0, %1, %2 : i1, i1, vector<2xi1>
}

func.func @constants(%x: i8) -> (i1, i1, vector<2xi1>, i1) {
  %0 = arith.constant -1 : i8
  %1 = arith.constant 1 : i8
  %2 = arith.cmpi slt, %0, %1 : i8
  %3 = arith.cmpi ult, %0, %1 : i8
  %4 = arith.constant dense<[1, 5]> : vector<2xi8>
  %5 = arith.constant dense<3> : vector<2xi8>
  %6 = arith.cmpi sge, %4, %5 : vector<2xi8>
  %7 = arith.constant 5 : i8
  %8 = arith.cmpi ult, %7, %x : i8
  return %2, %3, %6, %8 : i1, i1, vector<2xi1>, i1
}

func.func @bits(%b: i1) -> (i1, i1, i1, i1) {
  %0 = arith.constant false
  %1 = arith.cmpi ne, %b, %0 : i1
  %2 = arith.constant true
  %3 = arith.cmpi eq, %b, %2 : i1
  %4 = arith.extsi %b : i1 to i8
  %5 = arith.constant 0 : i8
  %6 = arith.cmpi ne, %4, %5 : i8
  %7 = arith.extui %b : i1 to i8
  %8 = arith.cmpi ne, %7, %5 : i8
  return %1, %3, %6, %8 : i1, i1, i1, i1
}

func.func @extensions(%x: i8, %y: i8) -> (i1, i1, i1) {
  %0 = arith.extsi %x : i8 to i32
  %1 = arith.extsi %y : i8 to i32
  %2 = arith.cmpi eq, %0, %1 : i32
  %3 = arith.extui %x : i8 to i32
  %4 = arith.extui %y : i8 to i32
  %5 = arith.cmpi ne, %3, %4 : i32
  %6 = arith.cmpi slt, %3, %4 : i32
  return %2, %5, %6 : i1, i1, i1
}

func.func @negation(%x: i8, %y: i8) -> (i1, i1) {
  %0 = arith.cmpi slt, %x, %y : i8
  %1 = arith.constant true
  %2 = arith.xori %0, %1 : i1
  %3 = arith.cmpi ule, %x, %y : i8
  %4 = arith.xori %3, %1 : i1
  return %2, %4 : i1, i1
}

func.func @floats(%x: f32) -> (i1, i1, i1, i1, i1) {
  %0 = arith.constant 1.0 : f32
  %1 = arith.constant 2.0 : f32
  %2 = arith.cmpf olt, %0, %1 : f32
  %3 = arith.constant 0.0 : f32
  %4 = arith.constant -0.0 : f32
  %5 = arith.cmpf oeq, %3, %4 : f32
  %6 = arith.constant 0x7FC00000 : f32
  %7 = arith.cmpf ult, %x, %6 : f32
  %8 = arith.cmpf one, %6, %x : f32
  %9 = arith.cmpf oeq, %x, %x : f32
  return %2, %5, %7, %8, %9 : i1, i1, i1, i1, i1
}

func.func @converted_integers(%x: i8) -> (i1, i1, i1, i1, i1, i1) {
  %0 = arith.sitofp %x : i8 to f32
  %1 = arith.constant 4.5 : f32
  %2 = arith.cmpf olt, %0, %1 : f32
  %3 = arith.constant -4.5 : f32
  %4 = arith.cmpf uge, %0, %3 : f32
  %5 = arith.uitofp %x : i8 to f32
  %6 = arith.constant 200.0 : f32
  %7 = arith.cmpf oeq, %5, %6 : f32
  %8 = arith.constant 0.5 : f32
  %9 = arith.cmpf one, %0, %8 : f32
  %10 = arith.constant 127.5 : f32
  %11 = arith.cmpf ogt, %0, %10 : f32
  %12 = arith.constant -0.5 : f32
  %13 = arith.cmpf ogt, %5, %12 : f32
  return %2, %4, %7, %9, %11, %13 : i1, i1, i1, i1, i1, i1
}

func.func @rounded_integers(%x: i32) -> (i1, i1, i1) {
  %0 = arith.sitofp %x : i32 to f32
  %1 = arith.constant 16777216.0 : f32
  %2 = arith.cmpf oeq, %0, %1 : f32
  %3 = arith.constant 0x7F800000 : f32
  %4 = arith.cmpf olt, %0, %3 : f32
  %5 = arith.sitofp %x : i32 to f16
  %6 = arith.constant 0x7C00 : f16
  %7 = arith.cmpf olt, %5, %6 : f16
  return %2, %4, %7 : i1, i1, i1
}

func.func @known_choice(%x: i32, %y: i32, %b: i1) -> (i32, i32, i32, i32, i32, i32, i32) {
  %0 = arith.select %b, %x, %x : i32
  %1 = arith.constant true
  %2 = arith.select %1, %x, %y : i32
  %3 = arith.constant false
  %4 = arith.select %3, %x, %y : i32
  %5 = ub.poison : i32
  %6 = arith.select %b, %5, %y : i32
  %7 = arith.select %b, %x, %5 : i32
  %8 = arith.cmpi eq, %x, %y : i32
  %9 = arith.select %8, %x, %y : i32
  %10 = arith.cmpi ne, %y, %x : i32
  %11 = arith.select %10, %x, %y : i32
  return %0, %2, %4, %6, %7, %9, %11 : i32, i32, i32, i32, i32, i32, i32
}

func.func @choice_of_bits(%b: i1) -> (i1, i1, i8, i8, index) {
  %0 = arith.constant true
  %1 = arith.constant false
  %2 = arith.select %b, %0, %1 : i1
  %3 = arith.select %b, %1, %0 : i1
  %4 = arith.constant 1 : i8
  %5 = arith.constant 0 : i8
  %6 = arith.select %b, %4, %5 : i8
  %7 = arith.select %b, %5, %4 : i8
  %8 = arith.constant 1 : index
  %9 = arith.constant 0 : index
  %10 = arith.select %b, %8, %9 : index
  return %2, %3, %6, %7, %10 : i1, i1, i8, i8, index
}

func.func @choice_by_element() -> (vector<2xi8>) {
  %0 = arith.constant dense<[true, false]> : vector<2xi1>
  %1 = arith.constant dense<[1, 2]> : vector<2xi8>
  %2 = arith.constant dense<[3, 4]> : vector<2xi8>
  %3 = arith.select %0, %1, %2 : vector<2xi1>, vector<2xi8>
  return %3 : vector<2xi8>
}

func.func @repeated_and_negated_tests(%x: i32, %y: i32, %z: i32, %b: i1) -> (i32, i32, i32) {
  %0 = arith.select %b, %x, %y : i32
  %1 = arith.select %b, %0, %z : i32
  %2 = arith.select %b, %y, %z : i32
  %3 = arith.select %b, %x, %2 : i32
  %4 = arith.constant true
  %5 = arith.xori %b, %4 : i1
  %6 = arith.select %5, %x, %y : i32
  return %1, %3, %6 : i32, i32, i32
}
