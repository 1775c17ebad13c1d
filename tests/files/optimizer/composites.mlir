// RUN: --spirv-simplify
// DIFFERS: MLIR does not have this pass.

!pair = !spirv.struct<(f32, vector<2xf32>)>
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
  spirv.func @whole_vector(%v: vector<3xf32>, %w: f32) -> vector<4xf32> "None" {
    %x = spirv.CompositeExtract %v[0 : i32] : vector<3xf32>
    %y = spirv.CompositeExtract %v[1 : i32] : vector<3xf32>
    %z = spirv.CompositeExtract %v[2 : i32] : vector<3xf32>
    %r = spirv.CompositeConstruct %x, %y, %z, %w : (f32, f32, f32, f32) -> vector<4xf32>
    spirv.ReturnValue %r : vector<4xf32>
  }
  spirv.func @one_shuffle(%u: vector<3xf32>, %v: vector<2xf32>) -> vector<3xf32> "None" {
    %s = spirv.VectorShuffle [2 : i32, 1 : i32, 0 : i32] %u, %u : vector<3xf32>, vector<3xf32> -> vector<3xf32>
    %y = spirv.CompositeExtract %v[1 : i32] : vector<2xf32>
    %r = spirv.CompositeInsert %y, %s[1 : i32] : f32 into vector<3xf32>
    spirv.ReturnValue %r : vector<3xf32>
  }
  spirv.func @inserts_cover(%v: vector<2xf32>, %x: f32, %y: f32) -> vector<2xf32> "None" {
    %1 = spirv.Constant 1 : i32
    %a = spirv.CompositeInsert %x, %v[0 : i32] : f32 into vector<2xf32>
    %b = spirv.VectorInsertDynamic %y, %a[%1] : vector<2xf32>, i32
    spirv.ReturnValue %b : vector<2xf32>
  }
  spirv.func @splats(%v: vector<2xf32>, %x: f32) -> vector<2xf32> "None" {
    %s = spirv.CompositeConstruct %x, %x : (f32, f32) -> vector<2xf32>
    %sine = spirv.GL.Sin %s : vector<2xf32>
    %r = spirv.FMul %sine, %v : vector<2xf32>
    spirv.ReturnValue %r : vector<2xf32>
  }
  spirv.func @one_lane(%x: f32, %y: f32) -> f32 "None" {
    %c = spirv.Constant dense<[2.0, 3.0]> : vector<2xf32>
    %v = spirv.CompositeConstruct %x, %y : (f32, f32) -> vector<2xf32>
    %sum = spirv.FAdd %v, %c : vector<2xf32>
    %r = spirv.CompositeExtract %sum[1 : i32] : vector<2xf32>
    spirv.ReturnValue %r : f32
  }
  spirv.func @through_a_struct(%p: !pair, %v: vector<2xf32>, %x: f32) -> f32 "None" {
    %a = spirv.CompositeInsert %v, %p[1 : i32] : vector<2xf32> into !pair
    %b = spirv.CompositeInsert %x, %a[1 : i32, 0 : i32] : f32 into !pair
    %r = spirv.CompositeExtract %b[1 : i32, 1 : i32] : !pair
    spirv.ReturnValue %r : f32
  }
  spirv.func @rebuilt(%p: !pair) -> !pair "None" {
    %a = spirv.CompositeExtract %p[0 : i32] : !pair
    %b = spirv.CompositeExtract %p[1 : i32] : !pair
    %r = spirv.CompositeConstruct %a, %b : (f32, vector<2xf32>) -> !pair
    spirv.ReturnValue %r : !pair
  }
}
