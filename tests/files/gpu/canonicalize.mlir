// RUN: --canonicalize=test-convergence --cse

func.func @barriers(%m: memref<f32>, %x: f32) {
  gpu.barrier
  gpu.barrier
  memref.store %x, %m[] : memref<f32>
  gpu.barrier
  return
}

func.func @effects(%x: f32) -> (f32, index, index) {
  %alone = gpu.subgroup_reduce add %x cluster(size = 1) : (f32) -> f32
  %kept = gpu.subgroup_reduce add %x : (f32) -> f32
  %also_kept = gpu.all_reduce add %x {} : (f32) -> f32
  %dead, %valid = gpu.rotate %x, 1, 2 : f32
  %a = gpu.thread_id x
  %b = gpu.thread_id x
  gpu.printf "kept"
  return %alone, %a, %b : f32, index, index
}
