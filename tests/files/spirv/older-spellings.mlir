// RUN: --split-input-file --canonicalize

// DIFFERS: MLIR 22 does not read these spellings.
// Ops that a pass makes are spelled like the rest.
func @prefixes(%x: f32, %p: !spv.ptr<f32, Function> {spv.interface_var_abi = #spv.interface_var_abi<(2, 3)>}) -> i1 {
  %0 = spv.GLSL.Floor %x : f32
  %1 = "spv.OCL.erf"(%0) : (f32) -> f32
  spv.Store "Function" %p, %1 : f32
  %2 = spv.ConvertFToS %x : f32 to i32
  %3 = spv.ConvertFToS %1 : f32 to i32
  %4 = spv.IEqual %2, %3 : i32
  %5 = spv.LogicalNot %4 : i1
  return %5 : i1
}

// -----

// DIFFERS: MLIR 22 does not read these spellings.
func @groups_in_14(%x: f32, %c: i1) {
  %size = spv.Constant 2 : i32
  %0 = spv.GroupNonUniformBallot "Subgroup" %c : vector<4xi32>
  %1 = spv.GroupNonUniformElect Workgroup : i1
  %2 = spv.GroupNonUniformFMul "Subgroup" "ClusteredReduce" %x cluster_size(%size) {tag} : f32
  return
}

// -----

// DIFFERS: MLIR 22 does not read these spellings.
// The oldest spelling in a piece decides how all of it is printed.
func.func @groups_in_16(%x: i32) {
  %narrow = spirv.Constant 2 : i8
  %0 = spirv.GroupNonUniformElect <Subgroup> : i1
  %1 = spirv.GroupNonUniformSMin "Subgroup" "InclusiveScan" %x : i32
  %2 = spirv.GroupNonUniformUMax <Subgroup> <Reduce> %x : i32 -> i32
  %3 = spirv.GroupNonUniformIMul <Subgroup> <ClusteredReduce> %x cluster_size(%narrow) : i32, i8 -> i32
  return
}

// -----

func.func @each_piece_stands_alone(%x: i32) {
  %0 = spirv.GroupNonUniformUMax <Subgroup> <Reduce> %x : i32 -> i32
  return
}

// -----

// DIFFERS: MLIR 22 does not read these spellings.
func private @dictionaries() attributes {
  spv.entry_point_abi = {local_size = dense<[8, 4, 2]> : vector<3xi32>},
  spv.target_env = #spv.target_env<#spv.vce<v1.3, [Shader], []>, Intel, {
    subgroup_size = 16 : i32,
    max_compute_workgroup_invocations = 512 : i32,
    cooperative_matrix_properties_nv = [{
      m_size = 16 : i32, n_size = 8 : i32, k_size = 4 : i32, scope = 2 : i32,
      a_type = f16, b_type = f16, c_type = f32, result_type = f32
    }]
  }>
}

func private @no_dictionary_says_this() attributes {
  spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 4, 2], subgroup_size = 8>,
  spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [], []>, #spirv.resource_limits<min_subgroup_size = 8>>
}
