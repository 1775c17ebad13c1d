// ROUNDTRIP

func.func @gl_floats(%arg0: f32, %arg1: vector<3xf16>, %arg2: f32, %arg3: vector<3xf16>, %arg4: f32, %arg5: vector<3xf16>) {
  %0 = spirv.GL.Sin %arg0 : f32
  %1 = spirv.GL.Cos %arg1 : vector<3xf16>
  %2 = spirv.GL.Tan %arg0 : f32
  %3 = spirv.GL.Asin %arg1 : vector<3xf16>
  %4 = spirv.GL.Acos %arg0 : f32
  %5 = spirv.GL.Atan %arg1 : vector<3xf16>
  %6 = spirv.GL.Sinh %arg0 : f32
  %7 = spirv.GL.Cosh %arg1 : vector<3xf16>
  %8 = spirv.GL.Tanh %arg0 : f32
  %9 = spirv.GL.Asinh %arg1 : vector<3xf16>
  %10 = spirv.GL.Acosh %arg0 : f32
  %11 = spirv.GL.Atanh %arg1 : vector<3xf16>
  %12 = spirv.GL.Exp %arg0 : f32
  %13 = spirv.GL.Exp2 %arg1 : vector<3xf16>
  %14 = spirv.GL.Log %arg0 : f32
  %15 = spirv.GL.Log2 %arg1 : vector<3xf16>
  %16 = spirv.GL.FAbs %arg0 : f32
  %17 = spirv.GL.FSign %arg1 : vector<3xf16>
  %18 = spirv.GL.Ceil %arg0 : f32
  %19 = spirv.GL.Floor %arg1 : vector<3xf16>
  %20 = spirv.GL.Round %arg0 : f32
  %21 = spirv.GL.RoundEven %arg1 : vector<3xf16>
  %22 = spirv.GL.Fract %arg0 : f32
  %23 = spirv.GL.Sqrt %arg1 : vector<3xf16>
  %24 = spirv.GL.InverseSqrt %arg0 : f32
  %25 = spirv.GL.Normalize %arg1 : vector<3xf16>
  %26 = spirv.GL.Pow %arg0, %arg2 : f32
  %27 = spirv.GL.Cross %arg1, %arg3 : vector<3xf16>
  %28 = spirv.GL.FMax %arg0, %arg2 : f32
  %29 = spirv.GL.Reflect %arg1, %arg3 : vector<3xf16>
  %30 = spirv.GL.FMin %arg0, %arg2 : f32
  %31 = spirv.GL.FClamp %arg0, %arg2, %arg4 : f32
  %32 = spirv.GL.Fma %arg1, %arg3, %arg5 : vector<3xf16>
  return
}

func.func @gl_integers(%arg0: i32, %arg1: vector<2xsi8>, %arg2: i32, %arg3: vector<2xsi8>, %arg4: i32, %arg5: vector<2xsi8>) {
  %0 = spirv.GL.FindSMsb %arg0 : i32
  %1 = spirv.GL.SAbs %arg1 : vector<2xsi8>
  %2 = spirv.GL.FindUMsb %arg0 : i32
  %3 = spirv.GL.SSign %arg1 : vector<2xsi8>
  %4 = spirv.GL.FindILsb %arg0 : i32
  %5 = spirv.GL.SMax %arg0, %arg2 : i32
  %6 = spirv.GL.SMin %arg1, %arg3 : vector<2xsi8>
  %7 = spirv.GL.UMax %arg0, %arg2 : i32
  %8 = spirv.GL.UMin %arg1, %arg3 : vector<2xsi8>
  %9 = spirv.GL.SClamp %arg0, %arg2, %arg4 : i32
  %10 = spirv.GL.UClamp %arg1, %arg3, %arg5 : vector<2xsi8>
  return
}

func.func @gl_others(%arg0: f32, %arg1: vector<2xf32>, %arg2: i32, %arg3: vector<4xf32>) {
  %0 = spirv.GL.FMix %arg0 : f32, %arg0 : f32, %arg0 : f32 -> f32
  %1 = spirv.GL.Length %arg1 : vector<2xf32> -> f32
  %2 = spirv.GL.Distance %arg1, %arg1 : vector<2xf32>, vector<2xf32> -> f32
  %3 = spirv.GL.FrexpStruct %arg1 : vector<2xf32> -> !spirv.struct<(vector<2xf32>, vector<2xi32>)>
  %4 = spirv.GL.Ldexp %arg0 : f32, %arg2 : i32 -> f32
  %5 = spirv.GL.PackHalf2x16 %arg1 : vector<2xf32> -> i32
  %6 = spirv.GL.UnpackHalf2x16 %arg2 : i32 -> vector<2xf32>
  %7 = spirv.GL.PackSnorm4x8 %arg3 : vector<4xf32> -> i32
  %8 = spirv.GL.UnpackSnorm4x8 %arg2 : i32 -> vector<4xf32>
  return
}

func.func @cl_floats(%arg0: f64, %arg1: vector<2xf32>, %arg2: f64, %arg3: vector<2xf32>, %arg4: f64) {
  %0 = spirv.CL.sin %arg0 : f64
  %1 = spirv.CL.cos %arg1 : vector<2xf32>
  %2 = spirv.CL.tan %arg0 : f64
  %3 = spirv.CL.asin %arg1 : vector<2xf32>
  %4 = spirv.CL.acos %arg0 : f64
  %5 = spirv.CL.atan %arg1 : vector<2xf32>
  %6 = spirv.CL.sinh %arg0 : f64
  %7 = spirv.CL.cosh %arg1 : vector<2xf32>
  %8 = spirv.CL.tanh %arg0 : f64
  %9 = spirv.CL.asinh %arg1 : vector<2xf32>
  %10 = spirv.CL.acosh %arg0 : f64
  %11 = spirv.CL.atanh %arg1 : vector<2xf32>
  %12 = spirv.CL.exp %arg0 : f64
  %13 = spirv.CL.log %arg1 : vector<2xf32>
  %14 = spirv.CL.erf %arg0 : f64
  %15 = spirv.CL.fabs %arg1 : vector<2xf32>
  %16 = spirv.CL.ceil %arg0 : f64
  %17 = spirv.CL.floor %arg1 : vector<2xf32>
  %18 = spirv.CL.round %arg0 : f64
  %19 = spirv.CL.rint %arg1 : vector<2xf32>
  %20 = spirv.CL.sqrt %arg0 : f64
  %21 = spirv.CL.rsqrt %arg1 : vector<2xf32>
  %22 = spirv.CL.atan2 %arg0, %arg2 : f64
  %23 = spirv.CL.fmax %arg1, %arg3 : vector<2xf32>
  %24 = spirv.CL.fmin %arg0, %arg2 : f64
  %25 = spirv.CL.pow %arg1, %arg3 : vector<2xf32>
  %26 = spirv.CL.fma %arg0, %arg2, %arg4 : f64
  %27 = spirv.CL.mix %arg0, %arg2, %arg4 : f64
  return
}

func.func @cl_others(%arg0: i32, %arg1: i32, %arg2: vector<2xsi8>, %arg3: vector<2xsi8>, %arg4: !spirv.ptr<i8, UniformConstant>, %arg5: f64) {
  %0 = spirv.CL.s_abs %arg0 : i32
  %1 = spirv.CL.s_max %arg0, %arg1 : i32
  %2 = spirv.CL.s_min %arg2, %arg3 : vector<2xsi8>
  %3 = spirv.CL.u_max %arg0, %arg1 : i32
  %4 = spirv.CL.u_min %arg2, %arg3 : vector<2xsi8>
  %5 = spirv.CL.printf %arg4 : !spirv.ptr<i8, UniformConstant> -> i32
  %6 = spirv.CL.printf %arg4 %arg0, %arg5 : !spirv.ptr<i8, UniformConstant>, i32, f64 -> i32
  return
}
