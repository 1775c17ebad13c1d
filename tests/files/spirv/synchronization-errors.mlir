// RUN: --split-input-file --verify-diagnostics

func.func @f(%arg0: i32) {
  // expected-error @+1 {{'pointer' must be any SPIR-V pointer type, but got 'i32'}}
  %0 = spirv.AtomicIAdd <Device> <None> %arg0, %arg0 : i32
  return
}

// -----

func.func @f(%arg0: !spirv.ptr<i32, Workgroup>) {
  // expected-error @+1 {{expected at most one of these four memory constraints to be set: `Acquire`, `Release`,`AcquireRelease` or `SequentiallyConsistent`}}
  %0 = spirv.AtomicIIncrement <Device> <Acquire|SequentiallyConsistent> %arg0 : !spirv.ptr<i32, Workgroup>
  return
}

// -----

func.func @f(%arg0: !spirv.ptr<f32, Workgroup>) {
  // expected-error @+1 {{result #0 must be 8/16/32/64-bit integer, but got 'f32'}}
  %0 = spirv.AtomicIDecrement <Device> <None> %arg0 : !spirv.ptr<f32, Workgroup>
  return
}

// -----

func.func @f(%arg0: !spirv.ptr<i32, Workgroup>, %arg1: i8) {
  // expected-error @+1 {{failed to verify that `value` type matches pointee type of `pointer`}}
  %0 = "spirv.AtomicOr"(%arg0, %arg1) <{memory_scope = #spirv.scope<Device>, semantics = #spirv.memory_semantics<None>}> : (!spirv.ptr<i32, Workgroup>, i8) -> i32
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{expected at most one of these four memory constraints to be set: `Acquire`, `Release`,`AcquireRelease` or `SequentiallyConsistent`}}
  spirv.MemoryBarrier <Device>, <Release|AcquireRelease>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{expected at most one of these four memory constraints to be set: `Acquire`, `Release`,`AcquireRelease` or `SequentiallyConsistent`}}
  spirv.ControlBarrier <Device>, <Device>, <Release|Acquire>
  return
}

// -----

func.func @f(%arg0: i32, %arg1: si32) {
  // expected-error @+1 {{operand #1 must be 32-bit signless/unsigned integer, but got 'si32'}}
  spirv.EXT.SetMeshOutputs %arg0, %arg1 : i32, si32
  return
}

// -----

func.func @f(%arg0: i32, %arg1: !spirv.ptr<i32, Workgroup>) {
  // expected-error @+1 {{payload must be a variable with a storage class of TaskPayloadWorkgroupEXT}}
  spirv.EXT.EmitMeshTasks %arg0, %arg0, %arg0, %arg1 : i32, i32, i32, !spirv.ptr<i32, Workgroup>
}
