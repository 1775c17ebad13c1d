// RUN: --split-input-file --verify-diagnostics

func.func @f(%arg0: i8) {
  // expected-error @+1 {{result type must be different from operand type}}
  %0 = spirv.Bitcast %arg0 : i8 to i8
  return
}

// -----

func.func @f(%arg0: !spirv.ptr<i8, Generic>) {
  // expected-error @+1 {{unhandled bit cast conversion from pointer type to non-pointer type}}
  %0 = spirv.Bitcast %arg0 : !spirv.ptr<i8, Generic> to i64
  return
}

// -----

func.func @f(%arg0: i64) {
  // expected-error @+1 {{unhandled bit cast conversion from non-pointer type to pointer type}}
  %0 = spirv.Bitcast %arg0 : i64 to !spirv.ptr<i8, Generic>
  return
}

// -----

func.func @f(%arg0: vector<3xf32>) {
  // expected-error @+1 {{mismatch in result type bitwidth 64 and operand type bitwidth 96}}
  %0 = spirv.Bitcast %arg0 : vector<3xf32> to i64
  return
}

// -----

func.func @f(%arg0: vector<2xf32>) {
  // expected-error @+1 {{requires the same shape for all operands and results}}
  %0 = spirv.ConvertFToS %arg0 : vector<2xf32> to i32
  return
}

// -----

func.func @f(%arg0: vector<2xi32>) {
  // expected-error @+1 {{expected the different bit widths for operand type and result type, but provided 'i32' and 'si32'}}
  %0 = spirv.SConvert %arg0 : vector<2xi32> to vector<2xsi32>
  return
}

// -----

func.func @f(%arg0: f16) {
  // expected-error @+1 {{expected the different bit widths for operand type and result type, but provided 'f16' and 'bf16'}}
  %0 = spirv.FConvert %arg0 : f16 to bf16
  return
}

// -----

func.func @f(%arg0: !spirv.ptr<i8, Generic>) {
  // expected-error @+1 {{result must be a scalar type of unsigned integer}}
  %0 = spirv.ConvertPtrToU %arg0 : !spirv.ptr<i8, Generic> to si64
  return
}

// -----

func.func @f(%arg0: !spirv.ptr<i8, Generic>) {
  // expected-error @+1 {{pointer must point to the Workgroup, CrossWorkgroup, or Function Storage Class}}
  %0 = spirv.PtrCastToGeneric %arg0 : !spirv.ptr<i8, Generic> to !spirv.ptr<i8, Generic>
  return
}

// -----

func.func @f(%arg0: !spirv.ptr<i8, Workgroup>) {
  // expected-error @+1 {{result type must be of storage class Generic}}
  %0 = spirv.PtrCastToGeneric %arg0 : !spirv.ptr<i8, Workgroup> to !spirv.ptr<i8, Workgroup>
  return
}

// -----

func.func @f(%arg0: !spirv.ptr<f32, Workgroup>) {
  // expected-error @+1 {{pointer operand's pointee type must have the same as the op result type, but found 'f32' vs 'i8'}}
  %0 = spirv.PtrCastToGeneric %arg0 : !spirv.ptr<f32, Workgroup> to !spirv.ptr<i8, Generic>
  return
}

// -----

func.func @f(%arg0: !spirv.ptr<i8, Workgroup>) {
  // expected-error @+1 {{pointer type must be of storage class Generic}}
  %0 = spirv.GenericCastToPtr %arg0 : !spirv.ptr<i8, Workgroup> to !spirv.ptr<i8, Workgroup>
  return
}

// -----

func.func @f(%arg0: !spirv.ptr<i8, Generic>) {
  // expected-error @+1 {{result must point to the Workgroup, CrossWorkgroup, or Function Storage Class}}
  %0 = spirv.GenericCastToPtrExplicit %arg0 : !spirv.ptr<i8, Generic> to !spirv.ptr<i8, Generic>
  return
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @f(%arg0: !spirv.ptr<i8, Workgroup>) "None" {
    // expected-error @+1 {{operand must be a physical pointer}}
    %0 = spirv.ConvertPtrToU %arg0 : !spirv.ptr<i8, Workgroup> to i64
    spirv.Return
  }
}

// -----

spirv.module PhysicalStorageBuffer64 GLSL450 {
  spirv.func @f(%arg0: i64) "None" {
    // expected-error @+1 {{result must be a physical pointer}}
    %0 = spirv.ConvertUToPtr %arg0 : i64 to !spirv.ptr<i8, Workgroup>
    spirv.Return
  }
}
