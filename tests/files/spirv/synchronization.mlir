// ROUNDTRIP

func.func @atomics(%arg0: !spirv.ptr<i32, Workgroup>, %arg1: i32, %arg2: i32, %arg3: !spirv.ptr<f32, Workgroup>, %arg4: f32) {
  %0 = spirv.AtomicIAdd <Device> <None> %arg0, %arg1 : !spirv.ptr<i32, Workgroup>
  %1 = spirv.AtomicISub <Device> <Release|WorkgroupMemory> %arg0, %arg1 : !spirv.ptr<i32, Workgroup>
  %2 = spirv.AtomicAnd <Device> <None> %arg0, %arg1 : !spirv.ptr<i32, Workgroup>
  %3 = spirv.AtomicOr <Device> <Release|WorkgroupMemory> %arg0, %arg1 : !spirv.ptr<i32, Workgroup>
  %4 = spirv.AtomicXor <Device> <None> %arg0, %arg1 : !spirv.ptr<i32, Workgroup>
  %5 = spirv.AtomicSMax <Device> <Release|WorkgroupMemory> %arg0, %arg1 : !spirv.ptr<i32, Workgroup>
  %6 = spirv.AtomicSMin <Device> <None> %arg0, %arg1 : !spirv.ptr<i32, Workgroup>
  %7 = spirv.AtomicUMax <Device> <Release|WorkgroupMemory> %arg0, %arg1 : !spirv.ptr<i32, Workgroup>
  %8 = spirv.AtomicUMin <Device> <None> %arg0, %arg1 : !spirv.ptr<i32, Workgroup>
  %9 = spirv.AtomicExchange <Device> <Release|WorkgroupMemory> %arg0, %arg1 : !spirv.ptr<i32, Workgroup>
  %10 = spirv.AtomicIIncrement <Workgroup> <Acquire> %arg0 : !spirv.ptr<i32, Workgroup>
  %11 = spirv.AtomicIDecrement <Workgroup> <Acquire> %arg0 : !spirv.ptr<i32, Workgroup>
  %12 = spirv.AtomicCompareExchange <Device> <AcquireRelease> <Acquire> %arg0, %arg1, %arg2 : !spirv.ptr<i32, Workgroup>
  %13 = spirv.AtomicCompareExchangeWeak <Device> <AcquireRelease> <Acquire> %arg0, %arg1, %arg2 : !spirv.ptr<i32, Workgroup>
  %14 = spirv.EXT.AtomicFAdd <Device> <None> %arg3, %arg4 : !spirv.ptr<f32, Workgroup>
  return
}

func.func @barriers() {
  spirv.ControlBarrier <Workgroup>, <Device>, <AcquireRelease|UniformMemory>
  spirv.MemoryBarrier <Device>, <Release|ImageMemory>
  spirv.INTEL.ControlBarrierArrive <Workgroup> <Device> <Release>
  spirv.INTEL.ControlBarrierWait <Workgroup> <Device> <Acquire>
  return
}

func.func @geometry(%arg0: i32, %arg1: ui32) {
  spirv.EmitVertex
  spirv.EndPrimitive
  spirv.EXT.SetMeshOutputs %arg0, %arg1 : i32, ui32
  spirv.EXT.EmitMeshTasks %arg0, %arg0, %arg1 : i32, i32, ui32
}

func.func @payload(%arg0: i32, %arg1: !spirv.ptr<f32, TaskPayloadWorkgroupEXT>) {
  spirv.EXT.EmitMeshTasks %arg0, %arg0, %arg0, %arg1 : i32, i32, i32, !spirv.ptr<f32, TaskPayloadWorkgroupEXT>
}
