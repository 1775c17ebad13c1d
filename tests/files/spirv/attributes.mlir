// ROUNDTRIP

func.func private @vce() attributes {user.value = #spirv.vce<v1.5, [Shader, Int8], [SPV_KHR_8bit_storage]>}
func.func private @empty_vce() attributes {user.value = #spirv.vce<v1.0, [], []>}
func.func private @limits() attributes {user.value = #spirv.resource_limits<max_compute_shared_memory_size = 65536, max_compute_workgroup_invocations = 1024, max_compute_workgroup_size = [1024, 1024, 64], subgroup_size = 64, min_subgroup_size = 32, max_subgroup_size = 64>}
func.func private @khr() attributes {user.value = #spirv.resource_limits<cooperative_matrix_properties_khr = [#spirv.coop_matrix_props_khr<m_size = 16, n_size = 8, k_size = 4, a_type = f16, b_type = f16, c_type = f32, result_type = f32, acc_sat = true, scope = <Subgroup>>]>}
func.func private @nv() attributes {user.value = #spirv.resource_limits<cooperative_matrix_properties_nv = [#spirv.coop_matrix_props_nv<m_size = 16, n_size = 8, k_size = 4, a_type = f16, b_type = f16, c_type = f32, result_type = f32, scope = <Subgroup>>]>}
func.func private @linkage() attributes {user.value = #spirv.linkage_attributes<linkage_name = "f", linkage_type = <Export>>}
func.func private @load() attributes {user.value = #spirv.cache_control_load_intel<cache_level = 1, load_cache_control = Streaming>}
func.func private @store() attributes {user.value = #spirv.cache_control_store_intel<cache_level = 0, store_cache_control = WriteBack>}
func.func private @target() attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.5, [Shader, Int8], [SPV_KHR_8bit_storage]>, #spirv.resource_limits<>>}
func.func private @api() attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.5, [Shader, Int8], [SPV_KHR_8bit_storage]>, api=WebGPU, #spirv.resource_limits<>>}
func.func private @vendor() attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.5, [Shader, Int8], [SPV_KHR_8bit_storage]>, Intel, #spirv.resource_limits<>>}
func.func private @device() attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.5, [Shader, Int8], [SPV_KHR_8bit_storage]>, api=Vulkan, ARM:IntegratedGPU:42, #spirv.resource_limits<>>}
func.func private @kernel() attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 8, 1], subgroup_size = 16, target_width = 32>}
func.func private @arguments(f32 {spirv.interface_var_abi = #spirv.interface_var_abi<(1, 2), Uniform>}, !spirv.ptr<f32, Uniform> {spirv.decoration = #spirv.decoration<Restrict>, spirv.interface_var_abi = #spirv.interface_var_abi<(1, 3)>})
