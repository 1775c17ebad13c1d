// RUN: --split-input-file --convert-math-to-spirv
// DIFFERS: MLIR ignores the width of emulated integers, and gives GLSL doubles that it does not take.

module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader, Float64], [SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>>} {
  func.func @emulated(%n: i8, %b: i1) {
    %0 = math.absi %n : i8
    %1 = math.ctlz %n : i8
    %2 = math.absi %b : i1
    return
  }

  func.func @doubles(%x: f64) {
    %0 = math.sin %x : f64
    %1 = math.powf %x, %x : f64
    %2 = math.copysign %x, %x : f64
    return
  }
}
