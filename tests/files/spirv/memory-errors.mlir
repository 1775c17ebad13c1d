// RUN: --split-input-file --verify-diagnostics

spirv.module Logical GLSL450 {
  // expected-error@below {{custom op 'spirv.GlobalVariable' expected spirv.ptr type}}
  spirv.GlobalVariable @v : f32
}

// -----

spirv.module Logical GLSL450 {
  // expected-error@below {{'spirv.GlobalVariable' op result must be of a !spv.ptr type}}
  "spirv.GlobalVariable"() {sym_name = "v", type = f32} : () -> ()
}

// -----

spirv.module Logical GLSL450 {
  // expected-error@below {{'spirv.GlobalVariable' op storage class cannot be 'Function'}}
  spirv.GlobalVariable @v : !spirv.ptr<f32, Function>
}

// -----

spirv.module Logical GLSL450 {
  // expected-error@below {{'spirv.GlobalVariable' op initializer must be result of a spirv.SpecConstant or spirv.SpecConstantCompositeOp op}}
  spirv.GlobalVariable @v initializer(@v) : !spirv.ptr<f32, Private>
}

// -----

spirv.func @f() "None" {
  // expected-error@below {{'spirv.mlir.addressof' op expected spirv.GlobalVariable symbol}}
  %0 = spirv.mlir.addressof @f : !spirv.ptr<f32, Function>
  spirv.Return
}

// -----

spirv.GlobalVariable @v : !spirv.ptr<f32, Input>
spirv.func @f() "None" {
  // expected-error@below {{'spirv.mlir.addressof' op result type mismatch with the referenced global variable's type}}
  %0 = spirv.mlir.addressof @v : !spirv.ptr<f32, Function>
  spirv.Return
}

// -----

spirv.func @f() "None" {
  // expected-error@below {{'spirv.mlir.addressof' op expected spirv.GlobalVariable symbol}}
  %0 = spirv.mlir.addressof @v : !spirv.ptr<f32, Function>
}

// -----

spirv.func @f() "None" {
  // expected-error@below {{'spirv.Variable' op can only be used to model function-level variables. Use spirv.GlobalVariable for module-level variables.}}
  %0 = spirv.Variable : !spirv.ptr<f32, Private>
  spirv.Return
}

// -----

spirv.func @f() "None" {
  // expected-error@below {{'spirv.Variable' op storage class must match result pointer's storage class}}
  %0 = "spirv.Variable"() {storage_class = #spirv.storage_class<Function>} : () -> !spirv.ptr<f32, Private>
  spirv.Return
}

// -----

spirv.func @f(%x: f32) "None" {
  // expected-error@below {{'spirv.Variable' op initializer must be the result of a constant or spirv.GlobalVariable op}}
  %0 = spirv.Variable init(%x) : !spirv.ptr<f32, Function>
  spirv.Return
}

// -----

spirv.func @f() "None" {
  // expected-error@below {{'spirv.Variable' op cannot have 'descriptor_set' attribute (only allowed in spirv.GlobalVariable)}}
  %0 = spirv.Variable bind(0, 0) : !spirv.ptr<f32, Function>
  spirv.Return
}

// -----

spirv.func @f() "None" {
  // expected-error@below {{'spirv.Variable' op  with physical buffer pointer must be decorated either 'AliasedPointer' or 'RestrictPointer'}}
  %0 = spirv.Variable : !spirv.ptr<!spirv.ptr<f32, PhysicalStorageBuffer>, Function>
  spirv.Return
}

// -----

spirv.func @f() "None" {
  // expected-error@below {{'spirv.Variable' op  with physical buffer pointer must have exactly one aliasing decoration}}
  %0 = spirv.Variable {aliased_pointer, restrict_pointer} : !spirv.ptr<!spirv.ptr<f32, PhysicalStorageBuffer>, Function>
  spirv.Return
}

// -----

spirv.func @f(%a0: !spirv.ptr<f32, Function>) "None" {
  // expected-error@below {{'spirv.Load' op mismatch in result type and pointer type}}
  %0 = "spirv.Load"(%a0) : (!spirv.ptr<f32, Function>) -> i32
  spirv.Return
}

// -----

spirv.func @f(%a0: !spirv.ptr<f32, Function>, %a1: i32) "None" {
  // expected-error@below {{'spirv.Store' op mismatch in result type and pointer type}}
  "spirv.Store"(%a0, %a1) : (!spirv.ptr<f32, Function>, i32) -> ()
  spirv.Return
}

// -----

spirv.func @f(%a0: !spirv.ptr<f32, Function>) "None" {
  // expected-error@below {{'spirv.Load' op invalid alignment specification without aligned memory access specification}}
  %0 = "spirv.Load"(%a0) {alignment = 4 : i32} : (!spirv.ptr<f32, Function>) -> f32
  spirv.Return
}

// -----

spirv.func @f(%a0: !spirv.ptr<f32, Function>) "None" {
  // expected-error@below {{'spirv.Load' op missing alignment value}}
  %0 = "spirv.Load"(%a0) {memory_access = #spirv.memory_access<Aligned>} : (!spirv.ptr<f32, Function>) -> f32
  spirv.Return
}

// -----

spirv.func @f(%a0: !spirv.ptr<f32, Function>, %a1: f32) "None" {
  // expected-error@below {{'spirv.Store' op invalid alignment specification with non-aligned memory access specification}}
  "spirv.Store"(%a0, %a1) {memory_access = #spirv.memory_access<Volatile>, alignment = 4 : i32} : (!spirv.ptr<f32, Function>, f32) -> ()
  spirv.Return
}

// -----

spirv.func @f(%p: !spirv.ptr<f32, Function>) "None" {
  // expected-error@below {{'spirv.Load' op attribute 'alignment' failed to satisfy constraint: 32-bit signless integer attribute whose value is positive and whose value is a power of two > 0}}
  %0 = spirv.Load "Function" %p ["Aligned", 6] : f32
  spirv.Return
}

// -----

spirv.func @f(%p: !spirv.ptr<f32, Function>) "None" {
  // expected-error@below {{custom op 'spirv.Load' invalid storage_class attribute specification: "Heap"}}
  %0 = spirv.Load "Heap" %p : f32
  spirv.Return
}

// -----

spirv.func @f(%p: !spirv.ptr<f32, Function>) "None" {
  // expected-error@below {{custom op 'spirv.Load' invalid memory_access attribute specification: "Slow"}}
  %0 = spirv.Load "Function" %p ["Slow"] : f32
  spirv.Return
}

// -----

spirv.func @f(%p: !spirv.ptr<f32, Function>) "None" {
  // expected-error@below {{custom op 'spirv.Store' expected 2 operands}}
  spirv.Store "Function" %p : f32
  spirv.Return
}

// -----

spirv.func @f() "None" {
  // expected-error@below {{expected operand}}
  spirv.Store "Function" : f32
  spirv.Return
}

// -----

spirv.func @f(%a0: !spirv.ptr<f32, Function>, %a1: !spirv.ptr<!spirv.struct<(f32, i32)>, Function>) "None" {
  // expected-error@below {{'spirv.CopyMemory' op both operands must be pointers to the same type}}
  "spirv.CopyMemory"(%a0, %a1) : (!spirv.ptr<f32, Function>, !spirv.ptr<!spirv.struct<(f32, i32)>, Function>) -> ()
  spirv.Return
}

// -----

spirv.func @f(%a0: !spirv.ptr<f32, Function>, %a1: !spirv.ptr<f32, Function>) "None" {
  // expected-error@below {{'spirv.CopyMemory' op invalid alignment specification without aligned memory access specification}}
  "spirv.CopyMemory"(%a0, %a1) {source_alignment = 4 : i32} : (!spirv.ptr<f32, Function>, !spirv.ptr<f32, Function>) -> ()
  spirv.Return
}

// -----

spirv.func @f(%a0: !spirv.ptr<f32, Function>, %a1: i32) "None" {
  // expected-error@below {{'spirv.AccessChain' op cannot extract from non-composite type 'f32' with index 0}}
  %0 = "spirv.AccessChain"(%a0, %a1) : (!spirv.ptr<f32, Function>, i32) -> !spirv.ptr<f32, Function>
  spirv.Return
}

// -----

spirv.func @f(%a0: !spirv.ptr<!spirv.struct<(f32, i32)>, Function>, %a1: i32) "None" {
  // expected-error@below {{'spirv.AccessChain' op index must be an integer spirv.Constant to access element of spirv.struct}}
  %0 = "spirv.AccessChain"(%a0, %a1) : (!spirv.ptr<!spirv.struct<(f32, i32)>, Function>, i32) -> !spirv.ptr<f32, Function>
  spirv.Return
}

// -----

spirv.func @f(%p: !spirv.ptr<!spirv.struct<(f32, i32)>, Function>) "None" {
  %0 = spirv.Undef : i32
  // expected-error@below {{'spirv.AccessChain' index must be an integer spirv.Constant to access element of spirv.struct, but provided spirv.Undef}}
  %1 = spirv.AccessChain %p[%0] : !spirv.ptr<!spirv.struct<(f32, i32)>, Function>, i32 -> !spirv.ptr<f32, Function>
  spirv.Return
}

// -----

spirv.func @f(%p: !spirv.ptr<!spirv.struct<(f32, i32)>, Function>) "None" {
  %0 = spirv.Constant 2 : i32
  // expected-error@below {{'spirv.AccessChain' op index 2 out of bounds for '!spirv.struct<(f32, i32)>'}}
  %1 = spirv.AccessChain %p[%0] : !spirv.ptr<!spirv.struct<(f32, i32)>, Function>, i32 -> !spirv.ptr<f32, Function>
  spirv.Return
}

// -----

spirv.func @f(%p: !spirv.ptr<!spirv.struct<(f32, i32)>, Function>) "None" {
  %0 = spirv.Constant -1 : i32
  // expected-error@below {{'spirv.AccessChain' op index -1 out of bounds for '!spirv.struct<(f32, i32)>'}}
  %1 = spirv.AccessChain %p[%0] : !spirv.ptr<!spirv.struct<(f32, i32)>, Function>, i32 -> !spirv.ptr<f32, Function>
  spirv.Return
}

// -----

spirv.func @f(%p: !spirv.ptr<!spirv.struct<(f32, i32)>, Function>) "None" {
  %0 = spirv.Constant 1 : i32
  // expected-error@below {{'spirv.AccessChain' op invalid result type: expected '!spirv.ptr<i32, Function>', but provided '!spirv.ptr<f32, Function>'}}
  %1 = spirv.AccessChain %p[%0] : !spirv.ptr<!spirv.struct<(f32, i32)>, Function>, i32 -> !spirv.ptr<f32, Function>
  spirv.Return
}

// -----

spirv.func @f(%a0: !spirv.ptr<f32, Function>, %a1: i32) "None" {
  // expected-error@below {{'spirv.PtrAccessChain' op invalid result type: expected '!spirv.ptr<f32, Function>', but provided '!spirv.ptr<!spirv.struct<(f32, i32)>, Function>'}}
  %0 = "spirv.PtrAccessChain"(%a0, %a1) : (!spirv.ptr<f32, Function>, i32) -> !spirv.ptr<!spirv.struct<(f32, i32)>, Function>
  spirv.Return
}

// -----

spirv.func @f(%a0: !spirv.ptr<f32, Function>, %a1: i32, %a2: i32) "None" {
  // expected-error@below {{'spirv.AccessChain' op cannot extract from non-composite type 'f32' with index 0}}
  %0 = "spirv.InBoundsPtrAccessChain"(%a0, %a1, %a2) : (!spirv.ptr<f32, Function>, i32, i32) -> !spirv.ptr<f32, Function>
  spirv.Return
}
