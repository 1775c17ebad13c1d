// RUN: --spirv-rewrite-inserts

spirv.module Logical GLSL450 {
  spirv.func @whole(%s: !spirv.struct<(f32, vector<2xf32>)>, %x: f32, %v: vector<2xf32>) -> !spirv.struct<(f32, vector<2xf32>)> "None" {
    %0 = spirv.CompositeInsert %x, %s[0 : i32] : f32 into !spirv.struct<(f32, vector<2xf32>)>
    %1 = spirv.CompositeInsert %v, %0[1 : i32] : vector<2xf32> into !spirv.struct<(f32, vector<2xf32>)>
    spirv.ReturnValue %1 : !spirv.struct<(f32, vector<2xf32>)>
  }
  spirv.func @link_still_used(%v: vector<2xf32>, %x: f32, %y: f32) -> vector<2xf32> "None" {
    %0 = spirv.CompositeInsert %x, %v[0 : i32] : f32 into vector<2xf32>
    %1 = spirv.CompositeInsert %y, %0[1 : i32] : f32 into vector<2xf32>
    %2 = spirv.FAdd %0, %1 : vector<2xf32>
    spirv.ReturnValue %2 : vector<2xf32>
  }
  spirv.func @gap(%v: vector<3xf32>, %x: f32) -> vector<3xf32> "None" {
    %0 = spirv.CompositeInsert %x, %v[0 : i32] : f32 into vector<3xf32>
    %1 = spirv.CompositeInsert %x, %0[2 : i32] : f32 into vector<3xf32>
    spirv.ReturnValue %1 : vector<3xf32>
  }
}
