// RUN: --spirv-simplify --split-input-file
// DIFFERS: MLIR does not have this pass.

spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
  spirv.func @constants() -> f32 "None" {
    %4 = spirv.Constant 4 : si32
    %a = spirv.ConvertSToF %4 : si32 to f32
    %b = spirv.GL.Sqrt %a : f32
    %v = spirv.CompositeConstruct %a, %b : (f32, f32) -> vector<2xf32>
    %c = spirv.Dot %v, %v : vector<2xf32> -> f32
    %d = spirv.GL.Pow %c, %b : f32
    spirv.ReturnValue %d : f32
  }
  spirv.func @special_results_stay() -> vector<3xf32> "None" {
    %zero = spirv.Constant 0.0 : f32
    %minus = spirv.Constant -2.0 : f32
    %tiny = spirv.Constant 1.0e-20 : f32
    %a = spirv.FDiv %minus, %zero : f32
    %b = spirv.GL.Pow %minus, %minus : f32
    %c = spirv.FMul %tiny, %tiny : f32
    %v = spirv.CompositeConstruct %a, %b, %c : (f32, f32, f32) -> vector<3xf32>
    spirv.ReturnValue %v : vector<3xf32>
  }
  spirv.func @constants_merge(%x: f32) -> f32 "None" {
    %2 = spirv.Constant 2.0 : f32
    %8 = spirv.Constant 8.0 : f32
    %a = spirv.FMul %2, %x : f32
    %b = spirv.FDiv %a, %8 : f32
    %c = spirv.FNegate %b : f32
    %d = spirv.FAdd %c, %2 : f32
    %e = spirv.FSub %8, %d : f32
    %f = spirv.FDiv %2, %e : f32
    %g = spirv.FMul %f, %8 : f32
    spirv.ReturnValue %g : f32
  }
  spirv.func @rounding_trick_stays(%x: f32) -> f32 "None" {
    %magic = spirv.Constant 12582912.0 : f32
    %a = spirv.FAdd %x, %magic : f32
    %b = spirv.FSub %a, %magic : f32
    spirv.ReturnValue %b : f32
  }
  spirv.func @precise_stays(%x: f32) -> f32 "None" {
    %1 = spirv.Constant 1.0 : f32
    %2 = spirv.Constant 2.0 : f32
    %a = spirv.FMul %x, %2 {no_contraction} : f32
    %b = spirv.FMul %a, %2 : f32
    %c = spirv.FMul %b, %1 {no_contraction} : f32
    spirv.ReturnValue %c : f32
  }
  spirv.func @functions(%u: vector<2xf32>, %v: vector<2xf32>) -> f32 "None" {
    %0 = spirv.Constant 0.0 : f32
    %1 = spirv.Constant 1.0 : f32
    %d = spirv.FSub %u, %v : vector<2xf32>
    %square = spirv.Dot %d, %d : vector<2xf32> -> f32
    %length = spirv.GL.Sqrt %square : f32
    %root = spirv.GL.Sqrt %length : f32
    %inverse = spirv.FDiv %1, %root : f32
    %low = spirv.GL.FMax %inverse, %0 : f32
    %both = spirv.GL.FMin %low, %1 : f32
    spirv.ReturnValue %both : f32
  }
}

// -----
// DIFFERS: MLIR does not have this pass.

spirv.module Logical GLSL450 requires #spirv.vce<v1.4, [Shader, SignedZeroInfNanPreserve], []> {
  spirv.func @float_controls(%x: f32) -> f32 "None" {
    %0 = spirv.Constant 0.0 : f32
    %a = spirv.FAdd %x, %0 : f32
    %b = spirv.FMul %a, %0 : f32
    spirv.ReturnValue %b : f32
  }
  spirv.ExecutionMode @float_controls "SignedZeroInfNanPreserve", 32
}

// -----
// DIFFERS: MLIR does not have this pass.

spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
  spirv.GlobalVariable @position {invariant} : !spirv.ptr<f32, Output>
  spirv.func @invariant(%x: f32) -> f32 "None" {
    %3 = spirv.Constant 3.0 : f32
    %a = spirv.FMul %x, %3 : f32
    %b = spirv.FMul %a, %3 : f32
    spirv.ReturnValue %b : f32
  }
  spirv.func @no_constant_of_a_storage_type() -> si16 "None" {
    %3 = spirv.Constant 3 : si32
    %a = spirv.SConvert %3 : si32 to si16
    spirv.ReturnValue %a : si16
  }
}
