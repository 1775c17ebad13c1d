// RUN: --canonicalize

func.func @integer_constants() -> (i100, i16, i2, index, index, i8, vector<2xi16>) {
  %0 = arith.constant -2 : i8
  %1 = arith.extsi %0 : i8 to i100
  %2 = arith.extui %0 : i8 to i16
  %3 = arith.trunci %0 : i8 to i2
  %4 = arith.index_cast %0 : i8 to index
  %5 = arith.index_castui %0 : i8 to index
  %6 = arith.constant 258 : index
  %7 = arith.index_cast %6 : index to i8
  %8 = arith.constant dense<[1, -1]> : vector<2xi8>
  %9 = arith.extui %8 : vector<2xi8> to vector<2xi16>
  return %1, %2, %3, %4, %5, %7, %9 : i100, i16, i2, index, index, i8, vector<2xi16>
}

func.func @extensions(%x: i8) -> (i32, i32, i32, i32) {
  %0 = arith.extsi %x : i8 to i16
  %1 = arith.extsi %0 : i16 to i32
  %2 = arith.extui %x : i8 to i16
  %3 = arith.extui %2 : i16 to i32
  %4 = arith.extsi %2 : i16 to i32
  %5 = arith.extui %0 : i16 to i32
  return %1, %3, %4, %5 : i32, i32, i32, i32
}

func.func @truncations(%x: i16) -> (i16, i8, i32, i4, i8) {
  %0 = arith.extsi %x : i16 to i64
  %1 = arith.trunci %0 : i64 to i16
  %2 = arith.extui %x : i16 to i64
  %3 = arith.trunci %2 : i64 to i8
  %4 = arith.trunci %0 : i64 to i32
  %5 = arith.trunci %x : i16 to i8
  %6 = arith.trunci %5 : i8 to i4
  %7 = arith.constant 8 : i16
  %8 = arith.shrsi %x, %7 exact : i16
  %9 = arith.trunci %8 : i16 to i8
  return %1, %3, %4, %6, %9 : i16, i8, i32, i4, i8
}

func.func @indices(%x: i16, %n: index) -> (i16, index, index, index, index) {
  %0 = arith.index_cast %x : i16 to index
  %1 = arith.index_cast %0 : index to i16
  %2 = arith.index_castui %n : index to i64
  %3 = arith.index_castui %2 : i64 to index
  %4 = arith.extsi %x : i16 to i32
  %5 = arith.index_cast %4 : i32 to index
  %6 = arith.extui %x : i16 to i32
  %7 = arith.index_castui %6 : i32 to index
  %8 = arith.index_cast %6 : i32 to index
  return %1, %3, %5, %7, %8 : i16, index, index, index, index
}

func.func @bitcasts(%x: f16) -> (f16, bf16, i16, bf16, vector<2xf16>) {
  %0 = arith.bitcast %x : f16 to f16
  %1 = arith.bitcast %x : f16 to i16
  %2 = arith.bitcast %1 : i16 to bf16
  %3 = arith.constant 1.0 : f16
  %4 = arith.bitcast %3 : f16 to i16
  %5 = arith.bitcast %3 : f16 to bf16
  %6 = arith.constant dense<[0, 15360]> : vector<2xi16>
  %7 = arith.bitcast %6 : vector<2xi16> to vector<2xf16>
  return %0, %2, %4, %5, %7 : f16, bf16, i16, bf16, vector<2xf16>
}

func.func @float_constants() -> (f64, f16, f16, i8, i8, i8, f32, f32) {
  %0 = arith.constant 0.1 : f32
  %1 = arith.extf %0 : f32 to f64
  %2 = arith.constant 0.5 : f32
  %3 = arith.truncf %2 : f32 to f16
  %4 = arith.truncf %0 : f32 to f16
  %5 = arith.constant -2.9 : f32
  %6 = arith.fptosi %5 : f32 to i8
  %7 = arith.constant 200.5 : f32
  %8 = arith.fptoui %7 : f32 to i8
  %9 = arith.fptoui %5 : f32 to i8
  %10 = arith.constant -1 : i8
  %11 = arith.sitofp %10 : i8 to f32
  %12 = arith.uitofp %10 : i8 to f32
  return %1, %3, %4, %6, %8, %9, %11, %12 : f64, f16, f16, i8, i8, i8, f32, f32
}

func.func @float_chains(%x: f32, %n: i32) -> (f32, f16, f32, f32, f32) {
  %0 = arith.extf %x : f32 to f64
  %1 = arith.truncf %0 : f64 to f32
  %2 = arith.truncf %0 : f64 to f16
  %3 = arith.sitofp %n : i32 to f64
  %4 = arith.truncf %3 : f64 to f32
  %5 = arith.truncf %x : f32 to f16
  %6 = arith.extf %5 : f16 to f32
  %7 = arith.truncf %x fastmath<contract> : f32 to bf16
  %8 = arith.extf %7 fastmath<contract> : bf16 to f32
  return %1, %2, %4, %6, %8 : f32, f16, f32, f32, f32
}
