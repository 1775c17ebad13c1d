// RUN: --canonicalize

func.func @identities(%x: f32) -> (f32, f32, f32, f32, f32, f32) {
  %0 = arith.constant -0.0 : f32
  %1 = arith.addf %x, %0 : f32
  %2 = arith.constant 0.0 : f32
  %3 = arith.subf %x, %2 : f32
  %4 = arith.constant 1.0 : f32
  %5 = arith.mulf %x, %4 : f32
  %6 = arith.divf %x, %4 : f32
  %7 = arith.negf %x : f32
  %8 = arith.negf %7 : f32
  %9 = arith.mulf %x, %2 fastmath<nnan,nsz> : f32
  return %1, %3, %5, %6, %8, %9 : f32, f32, f32, f32, f32, f32
}

func.func @signed_zero_and_nan_matter(%x: f32) -> (f32, f32, f32, f32) {
  %0 = arith.constant 0.0 : f32
  %1 = arith.addf %x, %0 : f32
  %2 = arith.constant -0.0 : f32
  %3 = arith.subf %x, %2 : f32
  %4 = arith.mulf %x, %0 : f32
  %5 = arith.subf %x, %x : f32
  return %1, %3, %4, %5 : f32, f32, f32, f32
}

func.func @extrema(%x: f32) -> (f32, f32, f32, f32, f32, f32) {
  %0 = arith.maximumf %x, %x : f32
  %1 = arith.constant 0xFF800000 : f32
  %2 = arith.maximumf %x, %1 : f32
  %3 = arith.constant 0x7F800000 : f32
  %4 = arith.minimumf %x, %3 : f32
  %5 = arith.constant 0x7FC00000 : f32
  %6 = arith.maxnumf %x, %5 : f32
  %7 = arith.minnumf %x, %5 : f32
  %8 = arith.maxnumf %x, %1 : f32
  return %0, %2, %4, %6, %7, %8 : f32, f32, f32, f32, f32, f32
}

func.func @signs_cancel(%x: f32, %y: f32) -> (f32, f32) {
  %0 = arith.negf %x : f32
  %1 = arith.negf %y : f32
  %2 = arith.mulf %0, %1 fastmath<nnan> : f32
  %3 = arith.divf %0, %1 : f32
  return %2, %3 : f32, f32
}

func.func @constants() -> (f32, f32, f32, f32, f32, f32, f32, f32, f32) {
  %0 = arith.constant 0.1 : f32
  %1 = arith.constant 0.2 : f32
  %2 = arith.addf %0, %1 : f32
  %3 = arith.constant 1.0 : f32
  %4 = arith.constant 3.0 : f32
  %5 = arith.subf %3, %4 : f32
  %6 = arith.constant 1.5 : f32
  %7 = arith.mulf %6, %4 : f32
  %8 = arith.divf %3, %4 : f32
  %9 = arith.constant -7.0 : f32
  %10 = arith.constant 4.0 : f32
  %11 = arith.remf %9, %10 : f32
  %12 = arith.constant 0.0 : f32
  %13 = arith.negf %12 : f32
  %14 = arith.constant -0.0 : f32
  %15 = arith.minimumf %12, %14 : f32
  %16 = arith.constant 2.0 : f32
  %17 = arith.constant 0x7FC00000 : f32
  %18 = arith.maximumf %16, %17 : f32
  %19 = arith.minnumf %16, %4 : f32
  return %2, %5, %7, %8, %11, %13, %15, %18, %19 : f32, f32, f32, f32, f32, f32, f32, f32, f32
}

func.func @other_types() -> (f16, bf16, f128, f8E4M3FN) {
  %0 = arith.constant 2048.0 : f16
  %1 = arith.constant 3.0 : f16
  %2 = arith.addf %0, %1 : f16
  %3 = arith.constant 1.0 : bf16
  %4 = arith.constant 3.0 : bf16
  %5 = arith.divf %3, %4 : bf16
  %6 = arith.constant 1.0 : f128
  %7 = arith.constant 3.0 : f128
  %8 = arith.divf %6, %7 : f128
  %9 = arith.constant 3.0 : f8E4M3FN
  %10 = arith.constant 7.0 : f8E4M3FN
  %11 = arith.mulf %9, %10 : f8E4M3FN
  return %2, %5, %8, %11 : f16, bf16, f128, f8E4M3FN
}

func.func @dense(%x: vector<2xf64>) -> (vector<2xf64>, vector<2xf64>, vector<2xf64>) {
  %0 = arith.constant dense<[1.0, 2.0]> : vector<2xf64>
  %1 = arith.constant dense<0.5> : vector<2xf64>
  %2 = arith.addf %0, %1 : vector<2xf64>
  %3 = arith.constant dense<3.0> : vector<2xf64>
  %4 = arith.negf %3 : vector<2xf64>
  %5 = arith.constant dense<1.0> : vector<2xf64>
  %6 = arith.mulf %x, %5 : vector<2xf64>
  return %2, %4, %6 : vector<2xf64>, vector<2xf64>, vector<2xf64>
}
