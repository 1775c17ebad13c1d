// ROUNDTRIP

func.func @uniform(%arg0: f32, %arg1: vector<2xi32>, %arg2: vector<3xf16>, %arg3: i32, %arg4: vector<2xsi8>, %arg5: !spirv.ptr<i32, Workgroup>) {
  %0 = spirv.GroupBroadcast <Workgroup> %arg0, %arg1 : f32, vector<2xi32>
  %1 = spirv.GroupFAdd <Workgroup> <Reduce> %arg0 : f32
  %2 = spirv.KHR.GroupFMul <Workgroup> <Reduce> %arg2 : vector<3xf16>
  %3 = spirv.GroupFMax <Workgroup> <Reduce> %arg0 : f32
  %4 = spirv.GroupFMin <Workgroup> <Reduce> %arg2 : vector<3xf16>
  %5 = spirv.GroupIAdd <Subgroup> <ExclusiveScan> %arg3 : i32
  %6 = spirv.KHR.GroupIMul <Subgroup> <ExclusiveScan> %arg4 : vector<2xsi8>
  %7 = spirv.GroupSMax <Subgroup> <ExclusiveScan> %arg3 : i32
  %8 = spirv.GroupSMin <Subgroup> <ExclusiveScan> %arg4 : vector<2xsi8>
  %9 = spirv.GroupUMax <Subgroup> <ExclusiveScan> %arg3 : i32
  %10 = spirv.GroupUMin <Subgroup> <ExclusiveScan> %arg4 : vector<2xsi8>
  %11 = spirv.INTEL.SubgroupBlockRead %arg5 : !spirv.ptr<i32, Workgroup> -> vector<2xi32>
  return
}

func.func @votes(%arg0: i1, %arg1: f32, %arg2: vector<4xi32>) {
  %0 = spirv.GroupNonUniformElect <Workgroup> : i1
  %1 = spirv.GroupNonUniformAll <Subgroup> %arg0 : i1
  %2 = spirv.GroupNonUniformAny <Subgroup> %arg0 : i1
  %3 = spirv.GroupNonUniformAllEqual <Subgroup> %arg1 : f32, i1
  %4 = spirv.GroupNonUniformBallot <Subgroup> %arg0 : vector<4xi32>
  %5 = spirv.KHR.SubgroupBallot %arg0 : vector<4xi32>
  %6 = spirv.GroupNonUniformBallotBitCount <Subgroup> <Reduce> %arg2 : vector<4xi32> -> ui8
  %7 = spirv.GroupNonUniformBallotFindLSB <Subgroup> %arg2 : vector<4xi32>, i32
  %8 = spirv.GroupNonUniformBallotFindMSB <Subgroup> %arg2 : vector<4xi32>, i32
  return
}

func.func @exchanges(%arg0: f32, %arg1: i32, %arg2: vector<3xf16>) {
  %cst8_i32 = spirv.Constant 8 : i32
  %0 = spirv.GroupNonUniformBroadcast <Subgroup> %arg0, %cst8_i32 : f32, i32
  %1 = spirv.GroupNonUniformShuffle <Subgroup> %arg0, %arg1 : f32, i32
  %2 = spirv.GroupNonUniformShuffleXor <Subgroup> %arg2, %arg1 : vector<3xf16>, i32
  %3 = spirv.GroupNonUniformShuffleUp <Subgroup> %arg0, %arg1 : f32, i32
  %4 = spirv.GroupNonUniformShuffleDown <Subgroup> %arg2, %arg1 : vector<3xf16>, i32
  %5 = spirv.GroupNonUniformRotateKHR <Subgroup> %arg0, %arg1 : f32, i32 -> f32
  %6 = spirv.GroupNonUniformRotateKHR <Workgroup> %arg0, %arg1, cluster_size(%cst8_i32) : f32, i32, i32 -> f32
  %7 = spirv.GroupNonUniformQuadSwap <Subgroup> %arg0 %cst8_i32 : f32, i32
  return
}

func.func @reductions(%arg0: f32, %arg1: vector<3xf16>, %arg2: i32, %arg3: vector<2xsi8>, %arg4: i1) {
  %cst8_i32 = spirv.Constant 8 : i32
  %0 = spirv.GroupNonUniformFAdd <Subgroup> <Reduce> %arg0 : f32 -> f32
  %1 = spirv.GroupNonUniformFMul <Subgroup> <Reduce> %arg1 : vector<3xf16> -> vector<3xf16>
  %2 = spirv.GroupNonUniformFMax <Subgroup> <Reduce> %arg0 : f32 -> f32
  %3 = spirv.GroupNonUniformFMin <Subgroup> <Reduce> %arg1 : vector<3xf16> -> vector<3xf16>
  %4 = spirv.GroupNonUniformIAdd <Workgroup> <InclusiveScan> %arg2 : i32 -> i32
  %5 = spirv.GroupNonUniformIMul <Workgroup> <InclusiveScan> %arg3 : vector<2xsi8> -> vector<2xsi8>
  %6 = spirv.GroupNonUniformSMax <Workgroup> <InclusiveScan> %arg2 : i32 -> i32
  %7 = spirv.GroupNonUniformSMin <Workgroup> <InclusiveScan> %arg3 : vector<2xsi8> -> vector<2xsi8>
  %8 = spirv.GroupNonUniformUMax <Workgroup> <InclusiveScan> %arg2 : i32 -> i32
  %9 = spirv.GroupNonUniformUMin <Workgroup> <InclusiveScan> %arg3 : vector<2xsi8> -> vector<2xsi8>
  %10 = spirv.GroupNonUniformBitwiseAnd <Workgroup> <InclusiveScan> %arg2 : i32 -> i32
  %11 = spirv.GroupNonUniformBitwiseOr <Workgroup> <InclusiveScan> %arg3 : vector<2xsi8> -> vector<2xsi8>
  %12 = spirv.GroupNonUniformBitwiseXor <Workgroup> <InclusiveScan> %arg2 : i32 -> i32
  %13 = spirv.GroupNonUniformLogicalAnd <Subgroup> <ClusteredReduce> %arg4 cluster_size(%cst8_i32) : i1, i32 -> i1
  %14 = spirv.GroupNonUniformLogicalOr <Subgroup> <ClusteredReduce> %arg4 cluster_size(%cst8_i32) : i1, i32 -> i1
  %15 = spirv.GroupNonUniformLogicalXor <Subgroup> <ClusteredReduce> %arg4 cluster_size(%cst8_i32) : i1, i32 -> i1
  return
}

func.func @cooperative(%arg0: !spirv.ptr<i32, Workgroup>, %arg1: i32, %arg2: !spirv.coopmatrix<2x4xi8, Subgroup, MatrixA>, %arg3: !spirv.coopmatrix<4x8xi8, Subgroup, MatrixB>, %arg4: !spirv.coopmatrix<2x8xi32, Subgroup, MatrixAcc>) {
  %0 = spirv.KHR.CooperativeMatrixLength : !spirv.coopmatrix<2x4xi8, Subgroup, MatrixA>
  %1 = spirv.KHR.CooperativeMatrixLoad %arg0, %arg1, <RowMajor> : !spirv.ptr<i32, Workgroup>, i32 -> !spirv.coopmatrix<2x4xi8, Subgroup, MatrixA>
  %2 = spirv.KHR.CooperativeMatrixLoad %arg0, %arg1, <RowMajor>, <Volatile|Aligned>, 16 : !spirv.ptr<i32, Workgroup>, i32 -> !spirv.coopmatrix<2x4xi8, Subgroup, MatrixA>
  spirv.KHR.CooperativeMatrixStore %arg0, %arg2, %arg1, <ColumnMajor> : !spirv.ptr<i32, Workgroup>, !spirv.coopmatrix<2x4xi8, Subgroup, MatrixA>, i32
  spirv.KHR.CooperativeMatrixStore %arg0, %arg2, %arg1, <ColumnMajor>, <MakePointerAvailable> : !spirv.ptr<i32, Workgroup>, !spirv.coopmatrix<2x4xi8, Subgroup, MatrixA>, i32
  %3 = spirv.KHR.CooperativeMatrixMulAdd %arg2, %arg3, %arg4 : !spirv.coopmatrix<2x4xi8, Subgroup, MatrixA>, !spirv.coopmatrix<4x8xi8, Subgroup, MatrixB> -> !spirv.coopmatrix<2x8xi32, Subgroup, MatrixAcc>
  %4 = spirv.KHR.CooperativeMatrixMulAdd %arg2, %arg3, %arg4, <ASigned|AccSat> : !spirv.coopmatrix<2x4xi8, Subgroup, MatrixA>, !spirv.coopmatrix<4x8xi8, Subgroup, MatrixB> -> !spirv.coopmatrix<2x8xi32, Subgroup, MatrixAcc>
  return
}
