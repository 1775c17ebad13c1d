// RUN: --spirv-promote-to-replicated-constants

spirv.module Logical GLSL450 {
  spirv.SpecConstant @a = 1 : i8
  spirv.SpecConstant @b = 2 : i8
  spirv.SpecConstantComposite @equal (@a, @a) : vector<2xi8>
  spirv.SpecConstantComposite @unequal (@a, @b) : vector<2xi8>
  spirv.SpecConstantComposite @single (@a) : !spirv.array<1 x i8>
  spirv.func @constants() "None" {
    %splat = spirv.Constant dense<7> : vector<4xi16>
    %nested = spirv.Constant [dense<7.0> : vector<2xf32>, dense<7.0> : vector<2xf32>] : !spirv.array<2 x vector<2xf32>>
    %rows = spirv.Constant [[1 : i32, 2 : i32], [1 : i32, 2 : i32]] : !spirv.array<2 x !spirv.array<2 x i32>>
    %unequal = spirv.Constant dense<[7, 8]> : vector<2xi16>
    %single = spirv.Constant [7 : i16] : !spirv.array<1 x i16>
    %scalar = spirv.Constant 7 : i16
    spirv.Return
  }
}
