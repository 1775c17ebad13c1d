// RUN: --cse --loop-invariant-code-motion
// DIFFERS: MLIR treats these ops as pure.

// Other invocations are active in the branch, so only the repeat in one block is the same value.
func.func @shuffles(%x: f32, %id: i32, %c: i1) -> (f32, f32, f32) {
  %unused = spirv.GroupNonUniformShuffleXor <Subgroup> %x, %id : f32, i32
  %0 = spirv.GroupNonUniformShuffle <Subgroup> %x, %id : f32, i32
  %1 = spirv.GroupNonUniformShuffle <Subgroup> %x, %id : f32, i32
  %2 = scf.if %c -> f32 {
    %3 = spirv.GroupNonUniformShuffle <Subgroup> %x, %id : f32, i32
    scf.yield %3 : f32
  } else {
    scf.yield %x : f32
  }
  return %0, %1, %2 : f32, f32, f32
}

// The loop may have no trips, so only the division by a safe constant leaves it.
func.func @loop(%x: i32, %y: i32, %n: index, %out: !spirv.ptr<i32, Function>) {
  %seven = spirv.Constant 7 : i32
  scf.for %i = %n to %n step %n {
    %0 = spirv.SDiv %x, %seven : i32
    %1 = spirv.UMod %0, %y : i32
    %2 = spirv.GroupIAdd <Workgroup> <Reduce> %x : i32
    spirv.Store "Function" %out, %1 : i32
    spirv.Store "Function" %out, %2 : i32
  }
  return
}
