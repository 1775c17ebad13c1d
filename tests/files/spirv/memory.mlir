// ROUNDTRIP

spirv.SpecConstant @start = 1.000000e+00 : f32
spirv.GlobalVariable @total initializer(@start) : !spirv.ptr<f32, Private>
spirv.GlobalVariable @buffer bind(0, 3) {aliased} : !spirv.ptr<!spirv.struct<(i32, !spirv.rtarray<vector<4xf32>>)>, StorageBuffer>
spirv.GlobalVariable @unbound {binding = 3 : i32} : !spirv.ptr<!spirv.struct<(i32, !spirv.rtarray<vector<4xf32>>)>, StorageBuffer>
spirv.func @chains(%arg0: i64, %arg1: !spirv.ptr<f32, CrossWorkgroup>) "None" {
  %buffer_addr = spirv.mlir.addressof @buffer : !spirv.ptr<!spirv.struct<(i32, !spirv.rtarray<vector<4xf32>>)>, StorageBuffer>
  %cst1_i32 = spirv.Constant 1 : i32
  %0 = spirv.AccessChain %buffer_addr[%cst1_i32, %arg0, %cst1_i32] : !spirv.ptr<!spirv.struct<(i32, !spirv.rtarray<vector<4xf32>>)>, StorageBuffer>, i32, i64, i32 -> !spirv.ptr<f32, StorageBuffer>
  %1 = spirv.PtrAccessChain %arg1[%arg0] : !spirv.ptr<f32, CrossWorkgroup>, i64 -> !spirv.ptr<f32, CrossWorkgroup>
  %2 = spirv.InBoundsPtrAccessChain %arg1[%arg0] : !spirv.ptr<f32, CrossWorkgroup>, i64 -> !spirv.ptr<f32, CrossWorkgroup>
  spirv.Return
}

spirv.func @accesses(%arg0: !spirv.ptr<f32, CrossWorkgroup>) "None" {
  %cst_f32 = spirv.Constant 0.000000e+00 : f32
  %0 = spirv.Variable init(%cst_f32) : !spirv.ptr<f32, Function>
  %1 = spirv.Variable {restrict_pointer} : !spirv.ptr<!spirv.ptr<f32, PhysicalStorageBuffer>, Function>
  %2 = spirv.Load "Function" %0 : f32
  %3 = spirv.Load "CrossWorkgroup" %arg0 ["Volatile|Aligned", 16] {relaxed_precision} : f32
  spirv.Store "Function" %0, %3 : f32
  spirv.Store "CrossWorkgroup" %arg0, %2 ["Nontemporal"] : f32
  spirv.CopyMemory  "Function" %0,  "CrossWorkgroup" %arg0,  : f32
  spirv.CopyMemory  "Function" %0,  "CrossWorkgroup" %arg0 ["Volatile"],  ["Aligned", 4] : f32
  spirv.Return
}
