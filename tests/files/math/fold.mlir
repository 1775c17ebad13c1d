// RUN: --canonicalize

func.func @trigonometry() -> (f32, f32, f32, f32, f32, f32, f32) {
  %0 = arith.constant 0.5 : f32
  %1 = math.sin %0 : f32
  %2 = math.cos %0 : f32
  %3 = math.tan %0 : f32
  %4 = math.asin %0 : f32
  %5 = math.acos %0 : f32
  %6 = math.atan %0 : f32
  %7 = arith.constant 2.0 : f32
  %8 = math.atan2 %0, %7 : f32
  return %1, %2, %3, %4, %5, %6, %8 : f32, f32, f32, f32, f32, f32, f32
}

func.func @hyperbolic() -> (f64, f64, f64, f64, f64, f64, f64, f64) {
  %0 = arith.constant 0.5 : f64
  %1 = math.sinh %0 : f64
  %2 = math.cosh %0 : f64
  %3 = math.tanh %0 : f64
  %4 = math.asinh %0 : f64
  %5 = arith.constant 2.0 : f64
  %6 = math.acosh %5 : f64
  %7 = math.atanh %0 : f64
  %8 = math.erf %0 : f64
  %9 = math.erfc %0 : f64
  return %1, %2, %3, %4, %6, %7, %8, %9 : f64, f64, f64, f64, f64, f64, f64, f64
}

func.func @powers() -> (f32, f32, f32, f32, f32, f32, f32, f32, f32) {
  %0 = arith.constant 0.5 : f32
  %1 = math.exp %0 : f32
  %2 = arith.constant 3.0 : f32
  %3 = math.exp2 %2 : f32
  %4 = math.expm1 %0 : f32
  %5 = math.log %0 : f32
  %6 = arith.constant 32.0 : f32
  %7 = math.log2 %6 : f32
  %8 = arith.constant 100.0 : f32
  %9 = math.log10 %8 : f32
  %10 = math.log1p %0 : f32
  %11 = arith.constant 2.0 : f32
  %12 = math.sqrt %11 : f32
  %13 = arith.constant 10.0 : f32
  %14 = math.powf %11, %13 : f32
  return %1, %3, %4, %5, %7, %9, %10, %12, %14 : f32, f32, f32, f32, f32, f32, f32, f32, f32
}

func.func @left_alone() -> (f32, f32, f32, f16) {
  %0 = arith.constant -1.0 : f32
  %1 = math.log %0 : f32
  %2 = math.sqrt %0 : f32
  %3 = arith.constant -2.0 : f32
  %4 = math.log1p %3 : f32
  %5 = arith.constant 1.0 : f16
  %6 = math.sin %5 : f16
  return %1, %2, %4, %6 : f32, f32, f32, f16
}

func.func @rounding() -> (vector<2xf32>, vector<2xf32>, vector<2xf32>, vector<2xf32>, vector<2xf32>) {
  %0 = arith.constant dense<[2.5, -2.5]> : vector<2xf32>
  %1 = math.ceil %0 : vector<2xf32>
  %2 = math.floor %0 : vector<2xf32>
  %3 = math.round %0 : vector<2xf32>
  %4 = arith.constant dense<[2.5, -3.5]> : vector<2xf32>
  %5 = math.roundeven %4 : vector<2xf32>
  %6 = arith.constant dense<-7.5> : vector<2xf32>
  %7 = math.trunc %6 : vector<2xf32>
  return %1, %2, %3, %5, %7 : vector<2xf32>, vector<2xf32>, vector<2xf32>, vector<2xf32>, vector<2xf32>
}

func.func @signs_and_classes() -> (f32, f32, i1, i1, i1, i1, f32) {
  %0 = arith.constant -3.0 : f32
  %1 = math.absf %0 : f32
  %2 = arith.constant 4.0 : f32
  %3 = arith.constant -0.0 : f32
  %4 = math.copysign %2, %3 : f32
  %5 = arith.constant 0x7FC00000 : f32
  %6 = math.isnan %5 : f32
  %7 = arith.constant 0xFF800000 : f32
  %8 = math.isinf %7 : f32
  %9 = math.isfinite %5 : f32
  %10 = arith.constant 0.0 : f32
  %11 = math.isnormal %10 : f32
  %12 = ub.poison : f32
  %13 = math.exp %12 : f32
  return %1, %4, %6, %8, %9, %11, %13 : f32, f32, i1, i1, i1, i1, f32
}

func.func @integers() -> (i8, i8, i8, i8, i8, i8, i8, i8, i8) {
  %0 = arith.constant -5 : i8
  %1 = math.absi %0 : i8
  %2 = arith.constant -128 : i8
  %3 = math.absi %2 : i8
  %4 = arith.constant 5 : i8
  %5 = math.ctlz %4 : i8
  %6 = arith.constant 0 : i8
  %7 = math.cttz %6 : i8
  %8 = arith.constant -2 : i8
  %9 = math.ctpop %8 : i8
  %10 = arith.constant 3 : i8
  %11 = math.ipowi %10, %4 : i8
  %12 = arith.constant -1 : i8
  %13 = arith.constant -3 : i8
  %14 = math.ipowi %12, %13 : i8
  %15 = arith.constant 2 : i8
  %16 = math.ipowi %15, %12 : i8
  %17 = math.ipowi %6, %12 : i8
  return %1, %3, %5, %7, %9, %11, %14, %16, %17 : i8, i8, i8, i8, i8, i8, i8, i8, i8
}
