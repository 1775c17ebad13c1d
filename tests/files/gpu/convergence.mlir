// RUN: --cse --loop-invariant-code-motion --canonicalize=region-simplify=aggressive
// DIFFERS: MLIR knows nothing of convergence.

// Fewer lanes run the branch, so its shuffle is another value.
func.func @branch(%x: f32, %n: i32, %c: i1) -> (f32, f32, f32) {
  %0, %a = gpu.shuffle xor %x, %n, %n : f32
  %1, %b = gpu.shuffle xor %x, %n, %n : f32
  %2 = scf.if %c -> f32 {
    %3, %d = gpu.shuffle xor %x, %n, %n : f32
    scf.yield %3 : f32
  } else {
    scf.yield %x : f32
  }
  return %0, %1, %2 : f32, f32, f32
}

// Lanes leave the loop at different times. That also keeps in it an op around a shuffle.
func.func @loop(%x: f32, %n: i32, %c: i1, %from: index, %to: index, %out: memref<f32>) {
  scf.for %i = %from to %to step %to {
    %0, %a = gpu.shuffle xor %x, %n, %n : f32
    memref.store %0, %out[] : memref<f32>
    %1 = scf.if %c -> f32 {
      %2, %b = gpu.shuffle up %x, %n, %n : f32
      scf.yield %2 : f32
    } else {
      scf.yield %x : f32
    }
    memref.store %1, %out[] : memref<f32>
  }
  return
}

// One block for both sides would exchange values between them.
func.func @blocks(%x: f32, %n: i32, %c: i1) -> f32 {
  cf.cond_br %c, ^a, ^b
^a:
  %0, %a = gpu.shuffle xor %x, %n, %n : f32
  return %0 : f32
^b:
  %1, %b = gpu.shuffle xor %x, %n, %n : f32
  return %1 : f32
}

// So might a function that both call.
func.func @calls(%x: f32, %n: i32, %c: i1) -> f32 {
  cf.cond_br %c, ^a, ^b
^a:
  %0 = call @blocks(%x, %n, %c) : (f32, i32, i1) -> f32
  return %0 : f32
^b:
  %1 = call @blocks(%x, %n, %c) : (f32, i32, i1) -> f32
  return %1 : f32
}
