// RUN: --split-input-file --convert-vector-to-spirv
// DIFFERS: MLIR takes emulated elements for 32-bit ones.

module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], [SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>>} {
  func.func @emulated(%v: vector<2xi8>, %h: vector<2xf16>, %b: vector<2xi1>, %m: memref<8xi8, #spirv.storage_class<StorageBuffer>>, %i: index) {
    %0 = vector.reduction <minsi>, %v : vector<2xi8> into i8
    %1 = vector.bitcast %h : vector<2xf16> to vector<2xi16>
    %2 = vector.reduction <add>, %b : vector<2xi1> into i1
    %3 = vector.load %m[%i] : memref<8xi8, #spirv.storage_class<StorageBuffer>>, vector<4xi8>
    return
  }
}
