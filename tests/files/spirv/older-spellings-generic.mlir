// RUN: --mlir-print-op-generic
// DIFFERS: MLIR 22 reads none of these spellings.

func @kernel(%x: f32) attributes {
  spv.entry_point_abi = {local_size = dense<4> : vector<3xi32>},
  spv.target_env = #spv.target_env<#spv.vce<v1.3, [Shader], []>, {subgroup_size = 16 : i32}>
} {
  %0 = spv.GLSL.Floor %x : f32
  %1 = spv.GroupNonUniformFMin "Subgroup" "Reduce" %0 : f32
  %2 = spv.Undef : !spv.array<2 x f32>
  return
}
