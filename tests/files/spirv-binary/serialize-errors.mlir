// RUN: --serialize-spirv --no-implicit-module --split-input-file --verify-diagnostics

// expected-error@below {{module must have 'vce_triple' attribute}}
spirv.module Logical GLSL450 {
}

// -----

// DIFFERS: MLIR refuses any builtin module.
module {
  spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
  }
  // expected-error@below {{found more than one 'spirv.module' op}}
  spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
  }
}

// -----

// DIFFERS: MLIR writes an invalid binary.
// A fault in a type is reported at the first op that needs the type.
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
  spirv.func @wide(%x: i32) "None" {
    // expected-error@below {{Int64}}
    %y = spirv.UConvert %x : i32 to i64
    spirv.Return
  }
}

// -----

// DIFFERS: MLIR counts the elements in 32 bits.
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
  spirv.func @long() "None" {
    // expected-error@below {{needs an instruction of 4000000003 words, but the most is 65535}}
    %all = spirv.Constant dense<1> : tensor<4000000000xi32> : !spirv.array<4000000000 x i32>
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
  // expected-error@below {{unhandled attribute with name : flatt}}
  spirv.GlobalVariable @misspelt {flatt} : !spirv.ptr<f32, Input>
}

// -----

// DIFFERS: MLIR does not know this decoration.
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
  // expected-error@below {{expected integer attribute for Component}}
  spirv.GlobalVariable @no_value {component} : !spirv.ptr<f32, Input>
}

// -----

// DIFFERS: MLIR cuts the string short.
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
  // expected-error@below {{cannot serialize a string that contains a zero byte}}
  spirv.GlobalVariable @"cut\00short" : !spirv.ptr<f32, Private>
}

// -----

// DIFFERS: MLIR has none of the forms that are made from the grammar.
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
  // expected-error@below {{unknown result <id> for symbol "missing"}}
  spirv.GlobalVariable @sized : !spirv.ptr<!spirv.type<Array(f32, @missing)>, Private>
}
