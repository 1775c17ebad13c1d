// RUN: --convert-index-to-spirv=use-64bit-index --convert-ub-to-spirv --split-input-file

module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Shader, Int64], []>, #spirv.resource_limits<>>} {
func.func @ops(%a: index, %b: index, %word: i32) {
  %0 = index.add %a, %b
  %1 = index.rems %0, %b
  %2 = index.maxu %1, %b
  %3 = index.shrs %2, %b
  %4 = index.cmp sge(%3, %a)
  %5 = index.castu %word : i32 to index
  %6 = index.sizeof
  %7 = index.constant -7
  %8 = index.bool.constant true
  %9 = ub.poison : vector<2xi16>
  return
}
}

// -----

// DIFFERS: MLIR rounds by other ops, and gives `ceildivs` of the least index the wrong sign.
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Shader, Int64], []>, #spirv.resource_limits<>>} {
func.func @rounding(%a: index, %b: index) {
  %0 = index.ceildivs %a, %b
  %1 = index.ceildivu %0, %b
  %2 = index.floordivs %1, %b
  return
}
}

// -----

// DIFFERS: MLIR makes invalid IR.
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Shader, Int64], []>, #spirv.resource_limits<>>} {
func.func @from_boolean(%flag: i1) {
  %0 = index.casts %flag : i1 to index
  return
}
}

// -----

// DIFFERS: MLIR leaves the ops of a block that nothing reaches.
func.func @dead_block() {
  return
^dead:
  ub.unreachable
}
