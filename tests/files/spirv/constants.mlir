// ROUNDTRIP

spirv.func @constants() "None" {
  %true = spirv.Constant true
  %false = spirv.Constant false
  %cst-7_i32 = spirv.Constant -7 : i32
  %cst200_ui8 = spirv.Constant 200 : ui8
  %cst-3_si16 = spirv.Constant -3 : si16
  %cst_f64 = spirv.Constant 1.500000e+00 : f64
  %cst_bf16 = spirv.Constant 2.000000e+00 : bf16
  %cst_vec_2xi64 = spirv.Constant dense<[1, 2]> : vector<2xi64>
  %cst_vec_3xi1 = spirv.Constant dense<true> : vector<3xi1>
  %cst = spirv.Constant [1 : i8, 2 : i8] : !spirv.array<2 x i8>
  %cst_0 = spirv.Constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32> : !spirv.array<2 x !spirv.array<2 x i32>>
  %cst_1 = spirv.Constant dense<3> : !spirv.arm.tensor<2x2xi8>
  %cst_2 = spirv.Constant dense<5.000000e-01> : !spirv.coopmatrix<4x4xf16, Subgroup, MatrixB>
  %0 = spirv.EXT.ConstantCompositeReplicate [1 : i32] : !spirv.array<4 x vector<2xi32>>
  %1 = spirv.EXT.ConstantCompositeReplicate [[1 : i32, 2 : i32]] : !spirv.array<4 x !spirv.array<2 x i32>>
  %2 = spirv.Undef : !spirv.struct<(f32)>
  spirv.KHR.AssumeTrue %true
  spirv.Return
}

spirv.SpecConstant @size spec_id(3) = 64 : i32
spirv.SpecConstant @scale = 5.000000e-01 : f32
spirv.SpecConstantComposite @both (@size, @scale) : !spirv.struct<(i32, f32)>
spirv.EXT.SpecConstantCompositeReplicate @sizes (@size) : vector<3xi32>
spirv.func @specialized() -> i32 "None" {
  %0 = spirv.mlir.referenceof @size : i32
  %1 = spirv.mlir.referenceof @both : !spirv.struct<(i32, f32)>
  %2 = spirv.SpecConstantOperation wraps "spirv.CompositeExtract"(%1) <{indices = [0 : i32]}> : (!spirv.struct<(i32, f32)>) -> i32
  %3 = spirv.SpecConstantOperation wraps "spirv.IMul"(%0, %2) : (i32, i32) -> i32
  spirv.ReturnValue %3 : i32
}
