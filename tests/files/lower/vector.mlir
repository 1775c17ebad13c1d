// RUN: --split-input-file --convert-vector-to-spirv

module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], [SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>>} {
  func.func @construct(%x: f32, %one: vector<1xf32>, %pair: vector<2xf32>, %three: vector<3xf32>, %v: vector<4xf32>, %i: index) {
    %0 = vector.broadcast %x : f32 to vector<3xf32>
    %1 = vector.broadcast %one : vector<1xf32> to vector<2xf32>
    %2 = vector.from_elements %x, %x : vector<2xf32>
    %3 = vector.step : vector<2xindex>
    %parts:3 = vector.to_elements %three : vector<3xf32>
    %5 = vector.from_elements %parts#2, %parts#0 : vector<2xf32>
    return
  }

  func.func @positions(%x: f32, %one: vector<1xf32>, %pair: vector<2xf32>, %three: vector<3xf32>, %v: vector<4xf32>, %i: index) {
    %0 = vector.extract %v[2] : f32 from vector<4xf32>
    %1 = vector.extract %v[%i] : f32 from vector<4xf32>
    %2 = vector.extract %one[%i] : f32 from vector<1xf32>
    %3 = vector.extract %v[-1] : f32 from vector<4xf32>
    %4 = vector.insert %x, %v [1] : f32 into vector<4xf32>
    %5 = vector.insert %x, %three [%i] : f32 into vector<3xf32>
    return
  }

  func.func @orders(%x: f32, %one: vector<1xf32>, %pair: vector<2xf32>, %three: vector<3xf32>, %v: vector<4xf32>, %i: index) {
    %0 = vector.shuffle %pair, %v [5, -1, 0] : vector<2xf32>, vector<4xf32>
    %1 = vector.shuffle %one, %v [3, 0] : vector<1xf32>, vector<4xf32>
    %2 = vector.interleave %pair, %pair : vector<2xf32> -> vector<4xf32>
    %halves:2 = vector.deinterleave %v : vector<4xf32> -> vector<2xf32>
    %4 = vector.extract_strided_slice %v {offsets = [1], sizes = [3], strides = [1]} : vector<4xf32> to vector<3xf32>
    %5 = vector.insert_strided_slice %pair, %three {offsets = [1], strides = [1]} : vector<2xf32> into vector<3xf32>
    %6 = vector.insert_strided_slice %one, %v {offsets = [3], strides = [1]} : vector<1xf32> into vector<4xf32>
    return
  }

  func.func @casts(%x: f32, %one: vector<1xf32>, %pair: vector<2xf32>, %three: vector<3xf32>, %v: vector<4xf32>, %i: index) {
    %0 = vector.shape_cast %one : vector<1xf32> to vector<f32>
    %1 = vector.shape_cast %v : vector<4xf32> to vector<2x2xf32>
    %2 = vector.bitcast %pair : vector<2xf32> to vector<2xi32>
    %3 = vector.fma %v, %v, %v : vector<4xf32>
    return
  }

  func.func @memory(%m: memref<4x8xf32, #spirv.storage_class<StorageBuffer>>, %i: index) {
    %0 = vector.load %m[%i, %i] {alignment = 8} : memref<4x8xf32, #spirv.storage_class<StorageBuffer>>, vector<2xf32>
    vector.store %0, %m[%i, %i] : memref<4x8xf32, #spirv.storage_class<StorageBuffer>>, vector<2xf32>
    return
  }

  func.func @floats(%v: vector<2xf32>, %x: f32) {
    %product = arith.mulf %v, %v : vector<2xf32>
    %1 = vector.reduction <add>, %product : vector<2xf32> into f32
    %2 = vector.reduction <add>, %v, %x : vector<2xf32> into f32
    %3 = vector.reduction <mul>, %v, %x : vector<2xf32> into f32
    %4 = vector.reduction <minnumf>, %v, %x : vector<2xf32> into f32
    %5 = vector.reduction <maximumf>, %v, %x : vector<2xf32> into f32
    return
  }

  func.func @integers(%v: vector<2xi32>) {
    %0 = vector.reduction <add>, %v : vector<2xi32> into i32
    %1 = vector.reduction <mul>, %v : vector<2xi32> into i32
    %2 = vector.reduction <minui>, %v : vector<2xi32> into i32
    %3 = vector.reduction <maxui>, %v : vector<2xi32> into i32
    %4 = vector.reduction <minsi>, %v : vector<2xi32> into i32
    %5 = vector.reduction <maxsi>, %v : vector<2xi32> into i32
    %6 = vector.reduction <xor>, %v : vector<2xi32> into i32
    return
  }
}

// -----

module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Kernel], [SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>>} {
  func.func @floats(%v: vector<2xf32>, %x: f32) {
    %product = arith.mulf %v, %v : vector<2xf32>
    %1 = vector.reduction <add>, %product : vector<2xf32> into f32
    %2 = vector.reduction <add>, %v, %x : vector<2xf32> into f32
    %3 = vector.reduction <mul>, %v, %x : vector<2xf32> into f32
    %4 = vector.reduction <minnumf>, %v, %x : vector<2xf32> into f32
    %5 = vector.reduction <maximumf>, %v, %x : vector<2xf32> into f32
    return
  }

  func.func @integers(%v: vector<2xi32>) {
    %0 = vector.reduction <add>, %v : vector<2xi32> into i32
    %1 = vector.reduction <mul>, %v : vector<2xi32> into i32
    %2 = vector.reduction <minui>, %v : vector<2xi32> into i32
    %3 = vector.reduction <maxui>, %v : vector<2xi32> into i32
    %4 = vector.reduction <minsi>, %v : vector<2xi32> into i32
    %5 = vector.reduction <maxsi>, %v : vector<2xi32> into i32
    %6 = vector.reduction <xor>, %v : vector<2xi32> into i32
    return
  }
}
