// RUN: --canonicalize
// DIFFERS: MLIR 22 changes the result of most of these, fails on two, and folds less in the rest.

func.func @ceiling_of_minimum() -> (i8, i8) {
  %0 = arith.constant -128 : i8
  %1 = arith.constant 3 : i8
  %2 = arith.ceildivsi %0, %1 : i8
  %3 = arith.constant -3 : i8
  %4 = arith.ceildivsi %0, %3 : i8
  return %2, %4 : i8, i8
}

// Each merged constant wraps, so a flag goes.
func.func @flags_of_merged_constants(%x: i8) -> (i8, i8, i8) {
  %0 = arith.constant 100 : i8
  %1 = arith.addi %x, %0 overflow<nsw> : i8
  %2 = arith.addi %1, %0 overflow<nsw> : i8
  %3 = arith.constant 3 : i8
  %4 = arith.addi %x, %3 overflow<nsw, nuw> : i8
  %5 = arith.constant 10 : i8
  %6 = arith.subi %4, %5 overflow<nsw, nuw> : i8
  %7 = arith.constant -128 : i8
  %8 = arith.muli %x, %7 overflow<nsw> : i8
  %9 = arith.constant -1 : i8
  %10 = arith.muli %8, %9 overflow<nsw> : i8
  return %2, %6, %10 : i8, i8, i8
}

func.func @flags_of_truncations(%x: i32) -> (i8, i16) {
  %0 = arith.trunci %x : i32 to i16
  %1 = arith.trunci %0 overflow<nuw> : i16 to i8
  %2 = arith.constant 16 : i32
  %3 = arith.shrsi %x, %2 : i32
  %4 = arith.trunci %3 overflow<nsw> : i32 to i16
  return %1, %4 : i8, i16
}

// Each can lose bits on some target.
func.func @index_round_trips(%n: index, %x: i64) -> (index, index, i64) {
  %0 = arith.index_cast %n : index to i8
  %1 = arith.index_cast %0 : i8 to index
  %2 = arith.index_castui %n : index to i32
  %3 = arith.index_castui %2 : i32 to index
  %4 = arith.index_cast %x : i64 to index
  %5 = arith.index_cast %4 : index to i64
  return %1, %3, %5 : index, index, i64
}

func.func @rounding_twice(%x: i64) -> (f32) {
  %0 = arith.sitofp %x : i64 to f64
  %1 = arith.truncf %0 : f64 to f32
  return %1 : f32
}

func.func @conversion_that_can_be_nan(%x: i32) -> (i1) {
  %0 = arith.sitofp %x : i32 to f8E4M3FN
  %1 = arith.constant 2.0 : f8E4M3FN
  %2 = arith.cmpf ogt, %0, %1 : f8E4M3FN
  return %2 : i1
}

func.func @sign_of_an_index(%x: index) -> (index, index) {
  %0 = arith.constant 1 : index
  %1:2 = arith.mulsi_extended %x, %0 : index
  return %1#0, %1#1 : index, index
}

func.func @poison(%x: i8) -> (i8, i1, i1) {
  %0 = ub.poison : i8
  %1:2 = arith.addui_extended %x, %0 : i8, i1
  %2 = arith.cmpi eq, %x, %0 : i8
  return %1#0, %1#1, %2 : i8, i1, i1
}

func.func @dense_comparison() -> (vector<2xi1>) {
  %0 = arith.constant dense<[1.0, 3.0]> : vector<2xf32>
  %1 = arith.constant dense<2.0> : vector<2xf32>
  %2 = arith.cmpf olt, %0, %1 : vector<2xf32>
  return %2 : vector<2xi1>
}

func.func @dynamic_shape_has_no_constant(%x: tensor<?xi32>) -> (tensor<?xi1>) {
  %0 = arith.cmpi eq, %x, %x : tensor<?xi32>
  return %0 : tensor<?xi1>
}

func.func @order_of_a_difference(%x: index, %y: index) -> (i1, i1) {
  %0 = index.sub %x, %y
  %1 = index.constant 0
  %2 = index.cmp slt(%0, %1)
  %3 = index.cmp ult(%0, %1)
  return %2, %3 : i1, i1
}

func.func @index_ceiling_of_minimum() -> (index) {
  %0 = index.constant -9223372036854775808
  %1 = index.constant 2
  %2 = index.ceildivs %0, %1
  return %2 : index
}

func.func @math() -> (f16, f16, f32) {
  %0 = arith.constant 2.5 : f16
  %1 = math.round %0 : f16
  %2 = arith.constant -2.5 : f16
  %3 = math.trunc %2 : f16
  %4 = arith.constant 0.0 : f32
  %5 = math.atan2 %4, %4 : f32
  return %1, %3, %5 : f16, f16, f32
}
