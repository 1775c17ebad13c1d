// ROUNDTRIP

func.func @ops(%arg0: i32, %arg1: f32, %arg2: tensor<?xf32>) {
  %0 = math.absf %arg1 : f32
  %1 = math.acos %arg1 : f32
  %2 = math.acosh %arg1 : f32
  %3 = math.asin %arg1 : f32
  %4 = math.asinh %arg1 : f32
  %5 = math.atan %arg1 : f32
  %6 = math.atanh %arg1 : f32
  %7 = math.cbrt %arg1 : f32
  %8 = math.ceil %arg1 : f32
  %9 = math.cos %arg1 : f32
  %10 = math.cosh %arg1 : f32
  %11 = math.erf %arg1 : f32
  %12 = math.erfc %arg1 : f32
  %13 = math.exp %arg1 : f32
  %14 = math.exp2 %arg1 : f32
  %15 = math.expm1 %arg1 : f32
  %16 = math.floor %arg1 : f32
  %17 = math.log %arg1 : f32
  %18 = math.log10 %arg1 : f32
  %19 = math.log1p %arg1 : f32
  %20 = math.log2 %arg1 : f32
  %21 = math.round %arg1 : f32
  %22 = math.roundeven %arg1 : f32
  %23 = math.rsqrt %arg1 : f32
  %24 = math.sin %arg1 : f32
  %25 = math.sinh %arg1 : f32
  %26 = math.sqrt %arg1 : f32
  %27 = math.tan %arg1 : f32
  %28 = math.tanh %arg1 : f32
  %29 = math.trunc %arg1 : f32
  %sin, %cos = math.sincos %arg1 : f32
  %30 = math.atan2 %arg2, %arg2 fastmath<afn> : tensor<?xf32>
  %31 = math.copysign %arg2, %arg2 fastmath<afn> : tensor<?xf32>
  %32 = math.powf %arg2, %arg2 fastmath<afn> : tensor<?xf32>
  %33 = math.fma %arg1, %arg1, %arg1 : f32
  %34 = math.clampf %arg1 to [%arg1, %arg1] fastmath<nnan> : f32
  %35 = math.fpowi %arg1, %arg0 : f32, i32
  %36 = math.isfinite %arg2 : tensor<?xf32>
  %37 = math.isinf %arg2 : tensor<?xf32>
  %38 = math.isnan %arg2 : tensor<?xf32>
  %39 = math.isnormal %arg2 : tensor<?xf32>
  %40 = math.absi %arg0 : i32
  %41 = math.ctlz %arg0 : i32
  %42 = math.cttz %arg0 : i32
  %43 = math.ctpop %arg0 : i32
  %44 = math.ipowi %arg0, %arg0 : i32
  return
}
