// RUN: --convert-index-to-spirv=use-64bit-index --convert-ub-to-spirv
// DIFFERS: The signed divisions that round are right for the least index.

module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Shader, Int64], []>, #spirv.resource_limits<>>} {
func.func @ops(%a: index, %b: index, %flag: i1, %word: i32) {
  %0 = index.add %a, %b
  %1 = index.rems %0, %b
  %2 = index.maxu %1, %b
  %3 = index.shrs %2, %b
  %4 = index.ceildivs %3, %b
  %5 = index.ceildivu %4, %b
  %6 = index.floordivs %5, %b
  %7 = index.cmp sge(%6, %a)
  %8 = index.casts %flag : i1 to index
  %9 = index.castu %word : i32 to index
  %10 = index.sizeof
  %11 = index.constant -7
  %12 = index.bool.constant true
  %13 = ub.poison : vector<2xi16>
  return
^dead:
  ub.unreachable
}
}
