// RUN: --split-input-file --verify-diagnostics

func.func @f(%arg0: i32) {
  // expected-error @+1 {{execution scope must be 'Workgroup' or 'Subgroup'}}
  %0 = spirv.GroupIAdd <Device> <Reduce> %arg0 : i32
  return
}

// -----

func.func @f(%arg0: f32, %arg1: vector<4xi32>) {
  // expected-error @+1 {{localid is a vector and can be with only  2 or 3 components, actual number is 4}}
  %0 = spirv.GroupBroadcast <Workgroup> %arg0, %arg1 : f32, vector<4xi32>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{execution scope must be 'Workgroup' or 'Subgroup'}}
  %0 = spirv.GroupNonUniformElect <Invocation> : i1
  return
}

// -----

func.func @f(%arg0: i1) {
  // expected-error @+1 {{failed to verify that execution_scope must be Scope of value Subgroup}}
  %0 = spirv.GroupNonUniformAny <Workgroup> %arg0 : i1
  return
}

// -----

func.func @f(%arg0: i1) {
  // expected-error @+1 {{result #0 must be vector of 8/16/32/64-bit signless/unsigned integer values of length 4, but got 'vector<2xi32>'}}
  %0 = spirv.GroupNonUniformBallot <Subgroup> %arg0 : vector<2xi32>
  return
}

// -----

func.func @f(%arg0: f32, %arg1: i32) {
  // expected-error @+1 {{id must be the result of a constant op}}
  %0 = spirv.GroupNonUniformBroadcast <Subgroup> %arg0, %arg1 : f32, i32
  return
}

// -----

func.func @f(%arg0: f32, %arg1: si32) {
  // expected-error @+1 {{second operand must be a singless/unsigned integer}}
  %0 = spirv.GroupNonUniformShuffleUp <Subgroup> %arg0, %arg1 : f32, si32
  return
}

// -----

func.func @f(%arg0: f32) {
  // expected-error @+1 {{cluster size operand must be provided for 'ClusteredReduce' group operation}}
  %0 = spirv.GroupNonUniformFMin <Subgroup> <ClusteredReduce> %arg0 : f32 -> f32
  return
}

// -----

func.func @f(%arg0: f32, %arg1: i32) {
  // expected-error @+1 {{cluster size operand must come from a constant op}}
  %0 = spirv.GroupNonUniformFMin <Subgroup> <ClusteredReduce> %arg0 cluster_size(%arg1) : f32, i32 -> f32
  return
}

// -----

func.func @f(%arg0: f32, %arg1: i32) {
  %six = spirv.Constant 6 : i32
  // expected-error @+1 {{cluster size operand must be a power of two}}
  %0 = spirv.GroupNonUniformRotateKHR <Subgroup> %arg0, %arg1, cluster_size(%six) : f32, i32, i32 -> f32
  return
}

// -----

func.func @f(%arg0: !spirv.ptr<i32, Workgroup>) {
  // expected-error @+1 {{mismatch in result type and pointer type}}
  %0 = spirv.INTEL.SubgroupBlockRead %arg0 : !spirv.ptr<i32, Workgroup> -> f32
  return
}

// -----

func.func @f(%arg0: !spirv.ptr<i32, Workgroup>, %arg1: i32) {
  // expected-error @+1 {{invalid storage_class attribute specification: "Shared"}}
  spirv.INTEL.SubgroupBlockWrite "Shared" %arg0, %arg1 : i32
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{attribute 'cooperative_matrix_type' failed to satisfy constraint: type attribute of any SPIR-V cooperative matrix type}}
  %0 = spirv.KHR.CooperativeMatrixLength : i32
  return
}

// -----

func.func @f(%arg0: !spirv.ptr<!spirv.struct<(i8)>, Workgroup>, %arg1: i32) {
  // expected-error @+1 {{Pointer must point to a scalar or vector type but provided '!spirv.struct<(i8)>'}}
  %0 = spirv.KHR.CooperativeMatrixLoad %arg0, %arg1, <RowMajor> : !spirv.ptr<!spirv.struct<(i8)>, Workgroup>, i32 -> !spirv.coopmatrix<2x4xi8, Subgroup, MatrixA>
  return
}

// -----

func.func @f(%arg0: !spirv.ptr<i32, Workgroup>, %arg1: i32) {
  // expected-error @+1 {{not compatible with memory operand 'MakePointerAvailable'}}
  %0 = spirv.KHR.CooperativeMatrixLoad %arg0, %arg1, <RowMajor>, <MakePointerAvailable> : !spirv.ptr<i32, Workgroup>, i32 -> !spirv.coopmatrix<2x4xi8, Subgroup, MatrixA>
  return
}

// -----

func.func @f(%arg0: !spirv.ptr<i32, Workgroup>, %arg1: !spirv.coopmatrix<2x4xi8, Subgroup, MatrixA>, %arg2: i32) {
  // expected-error @+1 {{not compatible with memory operand 'MakePointerVisible'}}
  spirv.KHR.CooperativeMatrixStore %arg0, %arg1, %arg2, <ColumnMajor>, <MakePointerVisible> : !spirv.ptr<i32, Workgroup>, !spirv.coopmatrix<2x4xi8, Subgroup, MatrixA>, i32
  return
}

// -----

func.func @f(%arg0: !spirv.ptr<i32, Workgroup>, %arg1: !spirv.coopmatrix<2x4xi8, Subgroup, MatrixA>, %arg2: i32) {
  // expected-error @+1 {{missing value for the 'Aligned' memory operand}}
  spirv.KHR.CooperativeMatrixStore %arg0, %arg1, %arg2, <ColumnMajor>, <Aligned> : !spirv.ptr<i32, Workgroup>, !spirv.coopmatrix<2x4xi8, Subgroup, MatrixA>, i32
  return
}

// -----

func.func @f(%arg0: !spirv.ptr<i32, Workgroup>, %arg1: i32) {
  // expected-error @+1 {{found alignment attribute for non-'Aligned' memory operand}}
  %0 = spirv.KHR.CooperativeMatrixLoad %arg0, %arg1, <RowMajor>, <Volatile>, 4 : !spirv.ptr<i32, Workgroup>, i32 -> !spirv.coopmatrix<2x4xi8, Subgroup, MatrixA>
  return
}

// -----

func.func @f(%arg0: !spirv.ptr<i32, Workgroup>, %arg1: i32) {
  // expected-error @+1 {{attribute 'alignment' failed to satisfy constraint: 32-bit signless integer attribute whose value is positive and whose value is a power of two > 0}}
  %0 = spirv.KHR.CooperativeMatrixLoad %arg0, %arg1, <RowMajor>, <Aligned>, 6 : !spirv.ptr<i32, Workgroup>, i32 -> !spirv.coopmatrix<2x4xi8, Subgroup, MatrixA>
  return
}

// -----

func.func @f(%arg0: !spirv.coopmatrix<4x8xi8, Subgroup, MatrixB>, %arg1: !spirv.coopmatrix<2x8xi32, Subgroup, MatrixAcc>) {
  // expected-error @+1 {{operand #0 must be of use 'MatrixA'}}
  %0 = spirv.KHR.CooperativeMatrixMulAdd %arg0, %arg0, %arg1 : !spirv.coopmatrix<4x8xi8, Subgroup, MatrixB>, !spirv.coopmatrix<4x8xi8, Subgroup, MatrixB> -> !spirv.coopmatrix<2x8xi32, Subgroup, MatrixAcc>
  return
}

// -----

func.func @f(%arg0: !spirv.coopmatrix<2x4xi8, Subgroup, MatrixA>, %arg1: !spirv.coopmatrix<2x8xi32, Subgroup, MatrixAcc>) {
  // expected-error @+1 {{operand #1 must be of use 'MatrixB'}}
  %0 = spirv.KHR.CooperativeMatrixMulAdd %arg0, %arg0, %arg1 : !spirv.coopmatrix<2x4xi8, Subgroup, MatrixA>, !spirv.coopmatrix<2x4xi8, Subgroup, MatrixA> -> !spirv.coopmatrix<2x8xi32, Subgroup, MatrixAcc>
  return
}

// -----

func.func @f(%arg0: !spirv.coopmatrix<2x4xi8, Subgroup, MatrixA>, %arg1: !spirv.coopmatrix<4x8xi8, Subgroup, MatrixB>) {
  // expected-error @+1 {{operand #2 must be of use 'MatrixAcc'}}
  %0 = spirv.KHR.CooperativeMatrixMulAdd %arg0, %arg1, %arg1 : !spirv.coopmatrix<2x4xi8, Subgroup, MatrixA>, !spirv.coopmatrix<4x8xi8, Subgroup, MatrixB> -> !spirv.coopmatrix<4x8xi8, Subgroup, MatrixB>
  return
}

// -----

func.func @f(%arg0: !spirv.coopmatrix<2x4xi8, Subgroup, MatrixA>, %arg1: !spirv.coopmatrix<4x8xi8, Workgroup, MatrixB>, %arg2: !spirv.coopmatrix<2x8xi32, Subgroup, MatrixAcc>) {
  // expected-error @+1 {{matrix scope mismatch}}
  %0 = spirv.KHR.CooperativeMatrixMulAdd %arg0, %arg1, %arg2 : !spirv.coopmatrix<2x4xi8, Subgroup, MatrixA>, !spirv.coopmatrix<4x8xi8, Workgroup, MatrixB> -> !spirv.coopmatrix<2x8xi32, Subgroup, MatrixAcc>
  return
}

// -----

func.func @f(%arg0: !spirv.coopmatrix<4x4xi8, Subgroup, MatrixA>, %arg1: !spirv.coopmatrix<4x8xi8, Subgroup, MatrixB>, %arg2: !spirv.coopmatrix<2x8xi32, Subgroup, MatrixAcc>) {
  // expected-error @+1 {{matrix size mismatch on dimension 'M'}}
  %0 = spirv.KHR.CooperativeMatrixMulAdd %arg0, %arg1, %arg2 : !spirv.coopmatrix<4x4xi8, Subgroup, MatrixA>, !spirv.coopmatrix<4x8xi8, Subgroup, MatrixB> -> !spirv.coopmatrix<2x8xi32, Subgroup, MatrixAcc>
  return
}

// -----

func.func @f(%arg0: !spirv.coopmatrix<2x4xi8, Subgroup, MatrixA>, %arg1: !spirv.coopmatrix<4x4xi8, Subgroup, MatrixB>, %arg2: !spirv.coopmatrix<2x8xi32, Subgroup, MatrixAcc>) {
  // expected-error @+1 {{matrix size mismatch on dimension 'N'}}
  %0 = spirv.KHR.CooperativeMatrixMulAdd %arg0, %arg1, %arg2 : !spirv.coopmatrix<2x4xi8, Subgroup, MatrixA>, !spirv.coopmatrix<4x4xi8, Subgroup, MatrixB> -> !spirv.coopmatrix<2x8xi32, Subgroup, MatrixAcc>
  return
}

// -----

func.func @f(%arg0: !spirv.coopmatrix<2x2xi8, Subgroup, MatrixA>, %arg1: !spirv.coopmatrix<4x8xi8, Subgroup, MatrixB>, %arg2: !spirv.coopmatrix<2x8xi32, Subgroup, MatrixAcc>) {
  // expected-error @+1 {{matrix size mismatch on dimension 'K'}}
  %0 = spirv.KHR.CooperativeMatrixMulAdd %arg0, %arg1, %arg2 : !spirv.coopmatrix<2x2xi8, Subgroup, MatrixA>, !spirv.coopmatrix<4x8xi8, Subgroup, MatrixB> -> !spirv.coopmatrix<2x8xi32, Subgroup, MatrixAcc>
  return
}

// -----

func.func @f(%arg0: !spirv.coopmatrix<2x4xf16, Subgroup, MatrixA>, %arg1: !spirv.coopmatrix<4x8xi8, Subgroup, MatrixB>, %arg2: !spirv.coopmatrix<2x8xi32, Subgroup, MatrixAcc>) {
  // expected-error @+1 {{Matrix Operands require all matrix element types to be Integer Types}}
  %0 = spirv.KHR.CooperativeMatrixMulAdd %arg0, %arg1, %arg2, <BSigned> : !spirv.coopmatrix<2x4xf16, Subgroup, MatrixA>, !spirv.coopmatrix<4x8xi8, Subgroup, MatrixB> -> !spirv.coopmatrix<2x8xi32, Subgroup, MatrixAcc>
  return
}
