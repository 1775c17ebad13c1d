// RUN: --spirv-webgpu-prepare

spirv.module Logical GLSL450 {
  spirv.func @unsigned_product(%x: i32, %y: i32) -> !spirv.struct<(i32, i32)> "None" {
    %0 = spirv.UMulExtended %x, %y : !spirv.struct<(i32, i32)>
    spirv.ReturnValue %0 : !spirv.struct<(i32, i32)>
  }

  spirv.func @signed_product(%x: vector<2xi32>, %y: vector<2xi32>) -> !spirv.struct<(vector<2xi32>, vector<2xi32>)> "None" {
    %0 = spirv.SMulExtended %x, %y : !spirv.struct<(vector<2xi32>, vector<2xi32>)>
    spirv.ReturnValue %0 : !spirv.struct<(vector<2xi32>, vector<2xi32>)>
  }

  spirv.func @sum(%x: ui32, %y: ui32) -> !spirv.struct<(ui32, ui32)> "None" {
    %0 = spirv.IAddCarry %x, %y : !spirv.struct<(ui32, ui32)>
    spirv.ReturnValue %0 : !spirv.struct<(ui32, ui32)>
  }

  // The expansion folds, to -2^31 * (2^31 - 1) and to (-1) * (-1).
  spirv.func @extreme_products() -> !spirv.struct<(vector<2xi32>, vector<2xi32>)> "None" {
    %x = spirv.Constant dense<[-2147483648, -1]> : vector<2xi32>
    %y = spirv.Constant dense<[2147483647, -1]> : vector<2xi32>
    %0 = spirv.SMulExtended %x, %y : !spirv.struct<(vector<2xi32>, vector<2xi32>)>
    spirv.ReturnValue %0 : !spirv.struct<(vector<2xi32>, vector<2xi32>)>
  }

  spirv.func @other_widths_stay(%x: i64, %y: i64) -> !spirv.struct<(i64, i64)> "None" {
    %0 = spirv.UMulExtended %x, %y : !spirv.struct<(i64, i64)>
    spirv.ReturnValue %0 : !spirv.struct<(i64, i64)>
  }

  spirv.func @floats_are_finite(%x: vector<2xf16>, %nan: !spirv.ptr<vector<2xi1>, Function>) -> vector<2xi1> "None" {
    %0 = spirv.IsNan %x : vector<2xf16>
    spirv.Store "Function" %nan, %0 : vector<2xi1>
    %1 = spirv.IsInf %x : vector<2xf16>
    spirv.ReturnValue %1 : vector<2xi1>
  }
}
