// RUN: --sroa
// DIFFERS: MLIR does not split SPIR-V's variables.

!cell = !spirv.ptr<f32, Function>
!pair = !spirv.array<2 x f32>
!record = !spirv.struct<(f32, !pair)>

spirv.module Logical GLSL450 {
  // The struct is split although an unknown index keeps its array whole.
  spirv.func @nested(%i: i32, %x: f32, %out: !spirv.ptr<!record, Private>) "None" {
    %one = spirv.Constant 1 : i32
    %p = spirv.Variable {relaxed_precision} : !spirv.ptr<!record, Function>
    %any = spirv.AccessChain %p[%one, %i] : !spirv.ptr<!record, Function>, i32, i32 -> !cell
    spirv.Store "Function" %any, %x : f32
    spirv.CopyMemory "Private" %out, "Function" %p : !record
    spirv.Return
  }

  // An initializer and a store of the whole set only the parts that are read.
  spirv.func @whole(%other: !pair) -> f32 "None" {
    %one = spirv.Constant 1 : i32
    %start = spirv.Constant [1.0 : f32, 2.0 : f32] : !pair
    %p = spirv.Variable init(%start) : !spirv.ptr<!pair, Function>
    spirv.Store "Function" %p, %other : !pair
    %second = spirv.AccessChain %p[%one] : !spirv.ptr<!pair, Function>, i32 -> !cell
    %y = spirv.Load "Function" %second : f32
    spirv.ReturnValue %y : f32
  }

  // A load of a long array would become too many.
  spirv.func @long(%x: f32) -> !spirv.array<1000 x f32> "None" {
    %one = spirv.Constant 1 : i32
    %p = spirv.Variable : !spirv.ptr<!spirv.array<1000 x f32>, Function>
    %second = spirv.AccessChain %p[%one] : !spirv.ptr<!spirv.array<1000 x f32>, Function>, i32 -> !cell
    spirv.Store "Function" %second, %x : f32
    %all = spirv.Load "Function" %p : !spirv.array<1000 x f32>
    spirv.ReturnValue %all : !spirv.array<1000 x f32>
  }
}
