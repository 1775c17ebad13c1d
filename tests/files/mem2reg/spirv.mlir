// RUN: --mem2reg
// DIFFERS: MLIR does not promote SPIR-V's variables.

!cell = !spirv.ptr<f32, Function>
!vector = !spirv.ptr<vector<2xf32>, Function>
!array = !spirv.ptr<!spirv.array<2 x f32>, Function>

spirv.module Logical GLSL450 {
  // A component of a vector can be picked at run time.
  spirv.func @parts(%i: i32, %x: f32) -> f32 "None" {
    %one = spirv.Constant 1 : i32
    %start = spirv.Constant dense<[1.0, 2.0]> : vector<2xf32>
    %v = spirv.Variable init(%start) : !vector
    %w = spirv.Variable : !vector
    %second = spirv.AccessChain %v[%one] : !vector, i32 -> !cell
    spirv.Store "Function" %second, %x : f32
    spirv.CopyMemory "Function" %w, "Function" %v : vector<2xf32>
    %any = spirv.AccessChain %w[%i] : !vector, i32 -> !cell
    %y = spirv.Load "Function" %any : f32
    spirv.ReturnValue %y : f32
  }

  // These stay: an unknown index, one out of bounds, a volatile access and a volatile variable.
  spirv.func @stays(%i: i32, %x: f32) "None" {
    %two = spirv.Constant 2 : i32
    %a = spirv.Variable : !array
    %b = spirv.Variable : !array
    %c = spirv.Variable : !cell
    %d = spirv.Variable {volatile} : !cell
    %any = spirv.AccessChain %a[%i] : !array, i32 -> !cell
    %beyond = spirv.AccessChain %b[%two] : !array, i32 -> !cell
    spirv.Store "Function" %any, %x : f32
    spirv.Store "Function" %beyond, %x : f32
    spirv.Store "Function" %c, %x ["Volatile"] : f32
    spirv.Store "Function" %d, %x : f32
    spirv.Return
  }

  spirv.func @non_uniform(%x: f32) -> f32 "None" {
    %p = spirv.Variable : !cell
    spirv.Store "Function" %p, %x : f32
    %y = spirv.Load "Function" %p {non_uniform} : f32
    spirv.ReturnValue %y : f32
  }

  spirv.func @region(%c: i1, %x: f32) -> f32 "None" {
    %p = spirv.Variable : !cell
    spirv.mlir.selection {
      spirv.BranchConditional %c, ^then, ^merge
    ^then:
      spirv.Store "Function" %p, %x : f32
      spirv.Branch ^merge
    ^merge:
      spirv.mlir.merge
    }
    %y = spirv.Load "Function" %p : f32
    spirv.ReturnValue %y : f32
  }
}
