// RUN: --spirv-canonicalize-gl

func.func @lower_bound_first(%x: f32, %lo: f32, %hi: f32) -> f32 {
  %above = spirv.FOrdLessThan %lo, %x : f32
  %raised = spirv.Select %above, %x, %lo : i1, f32
  %below = spirv.FOrdLessThan %raised, %hi : f32
  %kept = spirv.Select %below, %raised, %hi : i1, f32
  return %kept : f32
}

func.func @both_tests_on_input(%x: vector<2xi8>, %lo: vector<2xi8>, %hi: vector<2xi8>) -> vector<2xi8> {
  %under = spirv.SLessThanEqual %x, %lo : vector<2xi8>
  %over = spirv.SLessThanEqual %hi, %x : vector<2xi8>
  %raised = spirv.Select %under, %lo, %x : vector<2xi1>, vector<2xi8>
  %kept = spirv.Select %over, %hi, %raised : vector<2xi1>, vector<2xi8>
  return %kept : vector<2xi8>
}

func.func @inner_selection_is_used(%x: i16, %lo: i16, %hi: i16) -> (i16, i16) {
  %under = spirv.ULessThan %x, %lo : i16
  %over = spirv.ULessThan %hi, %x : i16
  %raised = spirv.Select %under, %lo, %x : i1, i16
  %kept = spirv.Select %over, %hi, %raised : i1, i16
  return %kept, %raised : i16, i16
}

func.func @mixed_signedness_is_no_clamp(%x: i16, %lo: i16, %hi: i16) -> i16 {
  %under = spirv.SLessThan %x, %lo : i16
  %over = spirv.ULessThan %hi, %x : i16
  %raised = spirv.Select %under, %lo, %x : i1, i16
  %kept = spirv.Select %over, %hi, %raised : i1, i16
  return %kept : i16
}

func.func @swapped_arms_are_no_clamp(%x: i16, %lo: i16, %hi: i16) -> i16 {
  %above = spirv.SLessThan %lo, %x : i16
  %raised = spirv.Select %above, %x, %lo : i1, i16
  %below = spirv.SLessThan %raised, %hi : i16
  %kept = spirv.Select %below, %hi, %raised : i1, i16
  return %kept : i16
}
