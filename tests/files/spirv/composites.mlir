// ROUNDTRIP

spirv.func @composites(%arg0: f32, %arg1: vector<2xf32>, %arg2: i16) "None" {
  %0 = spirv.CompositeConstruct %arg0, %arg1 : (f32, vector<2xf32>) -> !spirv.struct<(f32, vector<2xf32>)>
  %1 = spirv.CompositeConstruct %arg0, %arg1 : (f32, vector<2xf32>) -> vector<3xf32>
  %2 = spirv.CompositeConstruct %arg1, %arg1 : (vector<2xf32>, vector<2xf32>) -> !spirv.matrix<2 x vector<2xf32>>
  %3 = spirv.CompositeConstruct %arg0 : (f32) -> !spirv.coopmatrix<4x4xf32, Subgroup, MatrixA>
  %4 = spirv.CompositeExtract %0[1 : i32, 0 : i32] : !spirv.struct<(f32, vector<2xf32>)>
  %5 = spirv.CompositeExtract %3[9 : i32] : !spirv.coopmatrix<4x4xf32, Subgroup, MatrixA>
  %6 = spirv.CompositeInsert %arg0, %2[1 : i32, 1 : i32] : f32 into !spirv.matrix<2 x vector<2xf32>>
  %7 = spirv.VectorExtractDynamic %arg1[%arg2] : vector<2xf32>, i16
  %8 = spirv.VectorInsertDynamic %arg0, %arg1[%arg2] : vector<2xf32>, i16
  %9 = spirv.VectorShuffle [4 : i32, -1 : i32] %arg1, %1 : vector<2xf32>, vector<3xf32> -> vector<2xf32>
  spirv.Return
}
