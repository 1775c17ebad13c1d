// RUN: --split-input-file --convert-math-to-spirv

module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader, Int64], [SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>>} {
  func.func @floats(%x: f32, %y: f32) {
    %0 = math.absf %x : f32
    %1 = math.ceil %x : f32
    %2 = math.floor %x : f32
    %3 = math.roundeven %x : f32
    %4 = math.round %x : f32
    %5 = math.rsqrt %x : f32
    %6 = math.sqrt %x : f32
    %7 = math.acos %x : f32
    %8 = math.acosh %x : f32
    %9 = math.asin %x : f32
    %10 = math.asinh %x : f32
    %11 = math.atan %x : f32
    %12 = math.atanh %x : f32
    %13 = math.cos %x : f32
    %14 = math.cosh %x : f32
    %15 = math.exp %x : f32
    %16 = math.log %x : f32
    %17 = math.sin %x : f32
    %18 = math.sinh %x : f32
    %19 = math.tan %x : f32
    %20 = math.tanh %x : f32
    %21 = math.expm1 %x : f32
    %22 = math.log1p %x : f32
    %23 = math.log2 %x : f32
    %24 = math.log10 %x : f32
    %25 = math.isinf %x : f32
    %26 = math.isnan %x : f32
    %27 = math.isfinite %x : f32
    %28 = math.erf %x : f32
    %29 = math.exp2 %x : f32
    %30 = math.copysign %x, %y : f32
    %31 = math.powf %x, %y : f32
    %32 = math.atan2 %x, %y : f32
    %33 = math.fma %x, %y, %x : f32
    return
  }

  func.func @integers(%n: i32, %v: vector<2xi32>, %wide: i64) {
    %0 = math.absi %n : i32
    %1 = math.ctlz %v : vector<2xi32>
    %2 = math.ctlz %wide : i64
    %3 = math.ctpop %n : i32
    return
  }

  func.func @vectors(%v: vector<2xf32>, %m: vector<2x2xf32>) {
    %0 = math.copysign %v, %v : vector<2xf32>
    %1 = math.sin %m : vector<2x2xf32>
    return
  }
}

// -----

module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Kernel, Int64], [SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>>} {
  func.func @floats(%x: f32, %y: f32) {
    %0 = math.absf %x : f32
    %1 = math.ceil %x : f32
    %2 = math.floor %x : f32
    %3 = math.roundeven %x : f32
    %4 = math.round %x : f32
    %5 = math.rsqrt %x : f32
    %6 = math.sqrt %x : f32
    %7 = math.acos %x : f32
    %8 = math.acosh %x : f32
    %9 = math.asin %x : f32
    %10 = math.asinh %x : f32
    %11 = math.atan %x : f32
    %12 = math.atanh %x : f32
    %13 = math.cos %x : f32
    %14 = math.cosh %x : f32
    %15 = math.exp %x : f32
    %16 = math.log %x : f32
    %17 = math.sin %x : f32
    %18 = math.sinh %x : f32
    %19 = math.tan %x : f32
    %20 = math.tanh %x : f32
    %21 = math.expm1 %x : f32
    %22 = math.log1p %x : f32
    %23 = math.log2 %x : f32
    %24 = math.log10 %x : f32
    %25 = math.isinf %x : f32
    %26 = math.isnan %x : f32
    %27 = math.isfinite %x : f32
    %28 = math.erf %x : f32
    %29 = math.exp2 %x : f32
    %30 = math.copysign %x, %y : f32
    %31 = math.powf %x, %y : f32
    %32 = math.atan2 %x, %y : f32
    %33 = math.fma %x, %y, %x : f32
    return
  }

  func.func @integers(%n: i32, %v: vector<2xi32>, %wide: i64) {
    %0 = math.absi %n : i32
    %1 = math.ctlz %v : vector<2xi32>
    %2 = math.ctlz %wide : i64
    %3 = math.ctpop %n : i32
    return
  }
}
