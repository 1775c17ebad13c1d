// RUN: --split-input-file --verify-diagnostics

spirv.func @f(%a0: f32, %a1: f32) "None" {
  // expected-error@below {{'spirv.CompositeConstruct' op operand type mismatch: expected operand type 'i32', but provided 'f32'}}
  %0 = "spirv.CompositeConstruct"(%a0, %a1) : (f32, f32) -> !spirv.struct<(f32, i32)>
  spirv.Return
}

// -----

spirv.func @f(%a0: f32) "None" {
  // expected-error@below {{'spirv.CompositeConstruct' op expected to return a vector or cooperative matrix when the number of constituents is less than what the result needs}}
  %0 = "spirv.CompositeConstruct"(%a0) : (f32) -> !spirv.struct<(f32, i32)>
  spirv.Return
}

// -----

spirv.func @f(%a0: f32, %a1: f32) "None" {
  // expected-error@below {{'spirv.CompositeConstruct' op has incorrect number of operands: expected 1, but provided 2}}
  %0 = "spirv.CompositeConstruct"(%a0, %a1) : (f32, f32) -> !spirv.coopmatrix<4x4xf32, Subgroup, MatrixA>
  spirv.Return
}

// -----

spirv.func @f(%a0: f32, %a1: !spirv.struct<(f32, i32)>) "None" {
  // expected-error@below {{'spirv.CompositeConstruct' op operand type mismatch: expected operand to have a scalar or vector type, but provided '!spirv.struct<(f32, i32)>'}}
  %0 = "spirv.CompositeConstruct"(%a0, %a1) : (f32, !spirv.struct<(f32, i32)>) -> vector<3xf32>
  spirv.Return
}

// -----

spirv.func @f(%a0: f32, %a1: vector<2xi32>) "None" {
  // expected-error@below {{'spirv.CompositeConstruct' op operand element type mismatch: expected to be 'f32', but provided 'i32'}}
  %0 = "spirv.CompositeConstruct"(%a0, %a1) : (f32, vector<2xi32>) -> vector<3xf32>
  spirv.Return
}

// -----

spirv.func @f(%a0: f32, %a1: f32) "None" {
  // expected-error@below {{'spirv.CompositeConstruct' op has incorrect number of operands: expected 3, but provided 2}}
  %0 = "spirv.CompositeConstruct"(%a0, %a1) : (f32, f32) -> vector<3xf32>
  spirv.Return
}

// -----

spirv.func @f(%s: !spirv.struct<(f32, i32)>) "None" {
  // expected-error@below {{custom op 'spirv.CompositeExtract' expected at least one index for spirv.CompositeExtract}}
  %0 = spirv.CompositeExtract %s[] : !spirv.struct<(f32, i32)>
  spirv.Return
}

// -----

spirv.func @f(%s: !spirv.struct<(f32, i32)>) "None" {
  // expected-error@below {{custom op 'spirv.CompositeExtract' index 2 out of bounds for '!spirv.struct<(f32, i32)>'}}
  %0 = spirv.CompositeExtract %s[2 : i32] : !spirv.struct<(f32, i32)>
  spirv.Return
}

// -----

spirv.func @f(%s: !spirv.struct<(f32, i32)>) "None" {
  // expected-error@below {{custom op 'spirv.CompositeExtract' cannot extract from non-composite type 'f32' with index 0}}
  %0 = spirv.CompositeExtract %s[0 : i32, 0 : i32] : !spirv.struct<(f32, i32)>
  spirv.Return
}

// -----

spirv.func @f(%s: !spirv.struct<(f32, i32)>) "None" {
  // expected-error@below {{'spirv.CompositeExtract' op attribute 'indices' failed to satisfy constraint: 32-bit integer array attribute}}
  %0 = spirv.CompositeExtract %s[0] : !spirv.struct<(f32, i32)>
  spirv.Return
}

// -----

spirv.func @f(%s: !spirv.struct<(f32, i32)>) "None" {
  // expected-error@below {{custom op 'spirv.CompositeExtract' expected an 32-bit integer for index, but found '1.000000e+00 : f64'}}
  %0 = spirv.CompositeExtract %s[1.0] : !spirv.struct<(f32, i32)>
  spirv.Return
}

// -----

spirv.func @f(%s: !spirv.struct<(f32, i32)>) "None" {
  // expected-error@below {{expected ':'}}
  %0 = spirv.CompositeExtract %s "first" : !spirv.struct<(f32, i32)>
  spirv.Return
}

// -----

spirv.func @f(%a0: !spirv.struct<(f32, i32)>) "None" {
  // expected-error@below {{'spirv.CompositeExtract' op invalid result type: expected 'f32' but provided 'i32'}}
  %0 = "spirv.CompositeExtract"(%a0) {indices = [0 : i32]} : (!spirv.struct<(f32, i32)>) -> i32
  spirv.Return
}

// -----

spirv.func @f(%a0: i32, %a1: !spirv.struct<(f32, i32)>) "None" {
  // expected-error@below {{'spirv.CompositeInsert' op object operand type should be 'f32', but found 'i32'}}
  %0 = "spirv.CompositeInsert"(%a0, %a1) {indices = [0 : i32]} : (i32, !spirv.struct<(f32, i32)>) -> !spirv.struct<(f32, i32)>
  spirv.Return
}

// -----

spirv.func @f(%a0: f32, %a1: !spirv.struct<(f32, i32)>) "None" {
  // expected-error@below {{'spirv.CompositeInsert' op result type should be the same as the composite type, but found '!spirv.struct<(f32, i32)>' vs 'vector<2xf32>'}}
  %0 = "spirv.CompositeInsert"(%a0, %a1) {indices = [0 : i32]} : (f32, !spirv.struct<(f32, i32)>) -> vector<2xf32>
  spirv.Return
}

// -----

spirv.func @f(%a0: f32, %a1: !spirv.struct<(f32, i32)>) "None" {
  // expected-error@below {{index -1 out of bounds for '!spirv.struct<(f32, i32)>'}}
  %0 = "spirv.CompositeInsert"(%a0, %a1) {indices = [-1 : i32]} : (f32, !spirv.struct<(f32, i32)>) -> !spirv.struct<(f32, i32)>
  spirv.Return
}

// -----

spirv.func @f(%a0: vector<2xf32>, %a1: i32) "None" {
  // expected-error@below {{'spirv.VectorExtractDynamic' op failed to verify that type of 'result' matches element type of 'vector'}}
  %0 = "spirv.VectorExtractDynamic"(%a0, %a1) : (vector<2xf32>, i32) -> i32
  spirv.Return
}

// -----

spirv.func @f(%a0: vector<2xf32>, %a1: i32, %a2: i32) "None" {
  // expected-error@below {{'spirv.VectorInsertDynamic' op failed to verify that type of 'component' matches element type of 'vector'}}
  %0 = "spirv.VectorInsertDynamic"(%a0, %a1, %a2) : (vector<2xf32>, i32, i32) -> vector<2xf32>
  spirv.Return
}

// -----

spirv.func @f(%a0: vector<2xf32>, %a1: vector<2xi32>) "None" {
  // expected-error@below {{'spirv.VectorShuffle' op failed to verify that all of {vector1, vector2, result} have same element type}}
  %0 = "spirv.VectorShuffle"(%a0, %a1) {components = [0 : i32, 1 : i32]} : (vector<2xf32>, vector<2xi32>) -> vector<2xf32>
  spirv.Return
}

// -----

spirv.func @f(%a0: vector<2xf32>, %a1: vector<2xf32>) "None" {
  // expected-error@below {{'spirv.VectorShuffle' op result type element count (2) mismatch with the number of component selectors (1)}}
  %0 = "spirv.VectorShuffle"(%a0, %a1) {components = [0 : i32]} : (vector<2xf32>, vector<2xf32>) -> vector<2xf32>
  spirv.Return
}

// -----

spirv.func @f(%a0: vector<2xf32>, %a1: vector<2xf32>) "None" {
  // expected-error@below {{'spirv.VectorShuffle' op component selector 4 out of range: expected to be in [0, 4) or 0xffffffff}}
  %0 = "spirv.VectorShuffle"(%a0, %a1) {components = [0 : i32, 4 : i32]} : (vector<2xf32>, vector<2xf32>) -> vector<2xf32>
  spirv.Return
}
