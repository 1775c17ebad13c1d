// An instruction is checked even if one that is nearly like it has passed.
// Sin(%y) : (f32) -> f32 => Sin(%wide) : (f64) -> f64: Sin needs floats of 16 or 32 bits
// ["Volatile"] : f32 // last => ["NonPrivatePointer"] : f32: NonPrivatePointer
// UDiv %b, %b : i32 => UDiv %signed, %signed : si32: integers without a sign as its result
// %x {relaxed_precision} => %x {fp_rounding_mode = #spirv.fp_rounding_mode<RTE>}: FPRoundingMode
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage, Float16, Float64], []> {
  spirv.func @f(%x: f32, %y: f32, %wide: f64, %a: i32, %b: i32, %signed: si32) "None" {
    %cell = spirv.Variable : !spirv.ptr<f32, Function>
    %0 = spirv.OpGL.Sin(%x) : (f32) -> f32
    %1 = spirv.OpGL.Sin(%y) : (f32) -> f32
    %2 = spirv.Load "Function" %cell ["Volatile"] : f32
    %3 = spirv.Load "Function" %cell ["Volatile"] : f32 // last
    %4 = spirv.UDiv %a, %a : i32
    %5 = spirv.UDiv %b, %b : i32
    %half = spirv.FConvert %y : f32 to f16
    %other = spirv.FConvert %x {relaxed_precision} : f32 to f16
    %6 = spirv.FAdd %half, %half : f16
    %7 = spirv.FAdd %other, %other : f16
    spirv.Return
  }
}
