// RUN: --convert-arith-to-spirv --split-input-file

module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Shader, Int8, Int64, Float16, Float64], [SPV_KHR_no_integer_wrap_decoration]>, #spirv.resource_limits<>>} {
func.func @integers(%a: i32, %b: i32) {
  %0 = arith.addi %a, %b overflow<nsw> : i32
  %1 = arith.subi %0, %b overflow<nuw> : i32
  %2 = arith.muli %1, %b : i32
  %3 = arith.divsi %2, %b : i32
  %4 = arith.divui %3, %b : i32
  %5 = arith.remui %4, %b : i32
  %6 = arith.andi %5, %b : i32
  %7 = arith.ori %6, %a : i32
  %8 = arith.xori %7, %b : i32
  %9 = arith.shli %8, %b overflow<nsw, nuw> : i32
  %10 = arith.shrsi %9, %b : i32
  %11 = arith.shrui %10, %b : i32
  %12 = arith.maxsi %11, %b : i32
  %13 = arith.maxui %12, %b : i32
  %14 = arith.minsi %13, %b : i32
  %15 = arith.minui %14, %b : i32
  %sum, %carry = arith.addui_extended %15, %b : i32, i1
  %16:2 = arith.mulsi_extended %sum, %b : i32
  %17:2 = arith.mului_extended %16#0, %16#1 : i32
  %18 = arith.cmpi ule, %17#0, %17#1 : i32
  %19 = arith.select %18, %a, %b : i32
  return
}

func.func @floats(%x: vector<2xf32>, %y: vector<2xf32>) {
  %0 = arith.addf %x, %y : vector<2xf32>
  %1 = arith.subf %0, %y : vector<2xf32>
  %2 = arith.mulf %1, %y : vector<2xf32>
  %3 = arith.divf %2, %y : vector<2xf32>
  %4 = arith.remf %3, %y : vector<2xf32>
  %5 = arith.negf %4 : vector<2xf32>
  %6 = arith.maximumf %5, %y : vector<2xf32>
  %7 = arith.minnumf %6, %y : vector<2xf32>
  %8 = arith.minimumf %7, %y fastmath<nnan> : vector<2xf32>
  %9 = arith.cmpf ord, %8, %x : vector<2xf32>
  %10 = arith.cmpf ugt, %8, %x : vector<2xf32>
  return
}

func.func @casts(%flag: i1, %byte: i8, %x: f64) {
  %0 = arith.extui %flag : i1 to i8
  %1 = arith.extsi %byte : i8 to i64
  %2 = arith.trunci %1 : i64 to i32
  %3 = arith.uitofp %flag : i1 to f16
  %4 = arith.sitofp %byte : i8 to f32
  %5 = arith.fptoui %x : f64 to i8
  %6 = arith.truncf %x toward_zero : f64 to f16
  %7 = arith.extf %4 : f32 to f64
  %8 = arith.bitcast %x : f64 to i64
  %9 = arith.index_castui %byte : i8 to index
  return
}

func.func @folds_first(%a: i32) -> (i32, i32) {
  %two = arith.constant 2 : i32
  %0 = arith.muli %two, %two : i32
  %1 = arith.addi %two, %a : i32
  return %0, %1 : i32, i32
}
}

// -----

func.func @emulated_constants() {
  %0 = arith.constant -3 : i8
  %1 = arith.constant 0.25 : f16
  %2 = arith.constant dense<[[1, -2], [3, -4]]> : tensor<2x2xi16>
  %3 = arith.constant dense<1.5> : vector<3xbf16>
  %4 = arith.constant dense<9> : vector<1xindex>
  %5 = arith.constant 4294967295 : index
  %6 = arith.constant dense_resource<pair> : vector<2xi32>
  return
}

{-# dialect_resources: { builtin: { pair: "0x040000000700000009000000" } } #-}

// -----

module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Kernel], []>, #spirv.resource_limits<>>} {
func.func @opencl(%a: i32, %b: i32, %x: f32, %y: f32) {
  %0 = arith.maxsi %a, %b : i32
  %1 = arith.maxnumf %x, %y : f32
  %2 = arith.minimumf %x, %y : f32
  %3 = arith.cmpf uno, %x, %y : f32
  return
}
}
