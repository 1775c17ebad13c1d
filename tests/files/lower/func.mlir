// RUN: --convert-func-to-spirv --split-input-file --allow-unregistered-dialect

func.func private @declared(index {user.mark}) -> i16 attributes {user.note}

func.func @caller(%i: index) -> i16 {
  %0 = call @declared(%i) : (index) -> i16
  return %0 : i16
}

func.func @two_results(%x: f32) -> (f32, f32) {
  return %x, %x : f32, f32
}

func.func private @values(i4, ui8, bf16, vector<1xf16>, vector<3xindex>, complex<f32>, tensor<2x3xi8>)
func.func private @too_wide(f64)
func.func private @odd_vector(vector<5xf32>)
func.func private @dynamic_tensor(tensor<?xf32>)
func.func private @no_storage_class(memref<4xf32>)

func.func private @buffers(
  memref<5xi8, #spirv.storage_class<StorageBuffer>>,
  memref<9xi1, #spirv.storage_class<Workgroup>>,
  memref<9xi4, #spirv.storage_class<Uniform>>,
  memref<?x2xvector<2xf32>, #spirv.storage_class<StorageBuffer>>,
  memref<3x2xf32, strided<[8, 2], offset: 1>, #spirv.storage_class<PushConstant>>,
  memref<index, #spirv.storage_class<Function>>,
  memref<4x4xf32, #spirv.storage_class<Image>>)

// -----

module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Kernel, Addresses, Int8], []>, #spirv.resource_limits<>>} {
func.func private @opencl(
  memref<5xi8, #spirv.storage_class<CrossWorkgroup>>,
  memref<?xf32, #spirv.storage_class<CrossWorkgroup>>,
  f8E4M3FN)
}
