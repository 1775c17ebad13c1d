// RUN: --split-input-file --verify-diagnostics

// expected-error@below {{custom op 'spirv.module' expected valid keyword}}
spirv.module {}

// -----

// expected-error@below {{custom op 'spirv.module' invalid memory_model attribute specification: Relaxed}}
spirv.module Logical Relaxed {}

// -----

// expected-error@below {{custom op 'spirv.module' invalid kind of attribute specified}}
spirv.module Logical GLSL450 requires 1 {}

// -----

spirv.module Logical GLSL450 {
  // expected-error@below {{'spirv.module' can only contain spirv.* ops}}
  func.func private @f()
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @f() "None" {
    // expected-error@below {{functions in 'spirv.module' can only contain spirv.* ops}}
    %0 = builtin.unrealized_conversion_cast to i32
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 {
  // expected-error@below {{'spirv.module' cannot contain external functions without 'Import' linkage_attributes (LinkageAttributes)}}
  spirv.func @f() "None"
}

// -----

spirv.module Logical GLSL450 {
  // expected-error@below {{function 'main' not found in 'spirv.module'}}
  spirv.EntryPoint "Vertex" @main
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @main() "None" {
    spirv.Return
  }
  // expected-error@below {{expected spirv.GlobalVariable symbol reference instead of'@main'}}
  spirv.EntryPoint "Vertex" @main, @main
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @main() "None" {
    spirv.Return
  }
  // expected-error@below {{expected symbol reference for interface specification instead of '@a::@b}}
  "spirv.EntryPoint"() {execution_model = #spirv.execution_model<Vertex>, fn = @main, interface = [@a::@b]} : () -> ()
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @main() "None" {
    spirv.Return
  }
  spirv.EntryPoint "Vertex" @main
  // expected-error@below {{duplicate of a previous EntryPointOp}}
  spirv.EntryPoint "Vertex" @main
}

// -----

spirv.module Logical GLSL450 {
  // expected-error@below {{custom op 'spirv.EntryPoint' expected execution_model attribute specified as string}}
  spirv.EntryPoint @main
}

// -----

spirv.module Logical GLSL450 {
  // expected-error@below {{custom op 'spirv.EntryPoint' invalid execution_model attribute specification: "Pixel"}}
  spirv.EntryPoint "Pixel" @main
}

// -----

spirv.module Logical GLSL450 {
  // expected-error@below {{custom op 'spirv.ExecutionMode' invalid execution_mode attribute specification: "Fast"}}
  spirv.ExecutionMode @main "Fast"
}

// -----

spirv.func @f() "None" {
  // expected-error@below {{'spirv.ExecutionMode' op failed to verify that op must appear in a module-like op's block}}
  spirv.ExecutionMode @f "ContractionOff"
  spirv.Return
}

// -----

// expected-error@below {{'spirv.func' op cannot have more than one result}}
spirv.func @f() -> (f32, f32) "None"

// -----

// expected-error@below {{'spirv.func' op with physical buffer pointer must be decorated either 'Aliased' or 'Restrict'}}
spirv.func @f(!spirv.ptr<f32, PhysicalStorageBuffer>) "None"

// -----

// expected-error@below {{'spirv.func' op with physical buffer pointer must be decorated either 'Aliased' or 'Restrict'}}
spirv.func @f(!spirv.ptr<!spirv.array<2 x !spirv.ptr<f32, PhysicalStorageBuffer>>, Function>) "None"

// -----

// expected-error@below {{'spirv.func' op with a pointer points to a physical buffer pointer must be decorated either 'AliasedPointer' or 'RestrictPointer'}}
spirv.func @f(!spirv.ptr<!spirv.ptr<f32, PhysicalStorageBuffer>, Function>) "None"

// -----

// expected-error@below {{custom op 'spirv.func' invalid function_control attribute specification: "Quick"}}
spirv.func @f() "Quick"

// -----

// expected-error@below {{'spirv.Return' op failed to verify that op must appear in a function-like op's block}}
spirv.Return

// -----

spirv.func @f() -> f32 "None" {
  // expected-error@below {{'spirv.Return' op cannot be used in functions returning value}}
  spirv.Return
}

// -----

spirv.func @f(%x: f32) "None" {
  // expected-error@below {{'spirv.ReturnValue' op returns 1 value but enclosing function requires 0 results}}
  spirv.ReturnValue %x : f32
}

// -----

spirv.func @f(%x: f32) -> i32 "None" {
  // expected-error@below {{'spirv.ReturnValue' op  return value's type ('f32') mismatch with function's result type ('i32')}}
  spirv.ReturnValue %x : f32
}

// -----

spirv.func @f() "None" {
  // expected-error@below {{'spirv.Unreachable' op cannot be used in reachable block}}
  spirv.Unreachable
}

// -----

spirv.func @f() "None" {
  // expected-error@below {{'spirv.FunctionCall' op callee function 'g' not found in nearest symbol table}}
  spirv.FunctionCall @g() : () -> ()
  spirv.Return
}

// -----

spirv.func @f(%x: f32) "None" {
  // expected-error@below {{'spirv.FunctionCall' op has incorrect number of operands for callee: expected 1, but provided 0}}
  spirv.FunctionCall @f() : () -> ()
  spirv.Return
}

// -----

spirv.func @f(%x: f32) "None" {
  %0 = spirv.Undef : i32
  // expected-error@below {{'spirv.FunctionCall' op operand type mismatch: expected operand type 'f32', but provided 'i32' for operand number 0}}
  spirv.FunctionCall @f(%0) : (i32) -> ()
  spirv.Return
}

// -----

spirv.func @f() "None" {
  // expected-error@below {{'spirv.FunctionCall' op has incorrect number of results has for callee: expected 0, but provided 1}}
  %0 = spirv.FunctionCall @f() : () -> i32
  spirv.Return
}

// -----

spirv.func @g() -> f32 "None"
spirv.func @f() "None" {
  // expected-error@below {{'spirv.FunctionCall' op result type mismatch: expected 'f32', but provided 'i32'}}
  %0 = spirv.FunctionCall @g() : () -> i32
  spirv.Return
}
