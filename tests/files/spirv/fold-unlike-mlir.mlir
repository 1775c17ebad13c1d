// RUN: --canonicalize --split-input-file

// DIFFERS: MLIR swaps the halves of the sum, crashes on the remainder, and leaves the others.
func.func @sum_with_zero(%x: i8) -> (!spirv.struct<(i8, i8)>) {
  %c1 = spirv.Constant 0 : i8
  %0 = spirv.IAddCarry %x, %c1 : !spirv.struct<(i8, i8)>
  return %0 : !spirv.struct<(i8, i8)>
}

func.func @shift_by_another_type() -> (i8, i8) {
  %c1 = spirv.Constant 3 : i8
  %c2 = spirv.Constant 2 : i64
  %0 = spirv.ShiftLeftLogical %c1, %c2 : i8, i64
  %c3 = spirv.Constant 3 : i8
  %c4 = spirv.Constant 257 : i64
  %1 = spirv.ShiftLeftLogical %c3, %c4 : i8, i64
  return %0, %1 : i8, i8
}

func.func @vectors_of_booleans() -> (vector<2xi1>, vector<2xi1>) {
  %c1 = spirv.Constant dense<[true, false]> : vector<2xi1>
  %c2 = spirv.Constant dense<[false, true]> : vector<2xi1>
  %0 = spirv.LogicalAnd %c1, %c2 : vector<2xi1>
  %c3 = spirv.Constant dense<[true, false]> : vector<2xi1>
  %c4 = spirv.Constant dense<[false, true]> : vector<2xi1>
  %1 = spirv.LogicalOr %c3, %c4 : vector<2xi1>
  return %0, %1 : vector<2xi1>, vector<2xi1>
}

func.func @remainder_by_zero(%x: i8) -> (i8) {
  %c1 = spirv.Constant 4 : i8
  %by_4 = spirv.UMod %x, %c1 : i8
  %c2 = spirv.Constant 0 : i8
  %0 = spirv.UMod %by_4, %c2 : i8
  return %0 : i8
}

// -----

func.func @mask_of_a_narrowing(%x: i32) -> (i8) {
  %narrow = spirv.UConvert %x : i32 to i8
  %c1 = spirv.Constant 15 : i8
  %0 = spirv.BitwiseAnd %narrow, %c1 : i8
  return %0 : i8
}
