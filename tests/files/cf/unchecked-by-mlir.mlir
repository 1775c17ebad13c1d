// RUN: --split-input-file --verify-diagnostics --allow-unregistered-dialect
// DIFFERS: MLIR does not check the number of segments

func.func @f(%a: i32) {
  // expected-error @below {{'case_operand_segments' attribute must have 1 elements, but got 0}}
  "cf.switch"(%a)[^b, ^b] <{case_operand_segments = array<i32>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
^b:
  return
}
