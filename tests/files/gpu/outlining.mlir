// RUN: --gpu-launch-sink-index-computations --gpu-kernel-outlining --allow-unregistered-dialect

func.func private @leaf()
func.func private @helper() {
  call @leaf() : () -> ()
  return
}
gpu.module @shared {
  gpu.func @named() {
    gpu.return
  }
}
func.func @main(%m: memref<?xf32>, %other: memref<?xf32>, %n: index, %bytes: i32) {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %size = memref.dim %m, %c0 : memref<?xf32>
  %kept = memref.dim %other, %c0 : memref<?xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%0 = %n, %1 = %c8, %2 = %c8) threads(%tx, %ty, %tz) in (%3 = %c8, %4 = %c8, %5 = %c8)
      workgroup(%tile: memref<4xf32, 3>) private(%own: memref<1xf32, 5>) {
    "user.use"(%size, %m, %kept, %bx, %ty, %0, %5, %tile, %own) : (index, memref<?xf32>, index, index, index, index, index, memref<4xf32, 3>, memref<1xf32, 5>) -> ()
    cf.br ^next
  ^next:
    func.call @helper() : () -> ()
    gpu.terminator
  }
  %start = gpu.wait async
  %done = gpu.launch async [%start] clusters(%cx, %cy, %cz) in (%6 = %c8, %7 = %c8, %8 = %c8)
      blocks(%bx, %by, %bz) in (%0 = %c8, %1 = %c8, %2 = %c8) threads(%tx, %ty, %tz) in (%3 = %n, %4 = %n, %5 = %n)
      dynamic_shared_memory_size %bytes {
    "user.use"(%cx) : (index) -> ()
    gpu.terminator
  }
  gpu.launch blocks(%bx, %by, %bz) in (%0 = %n, %1 = %n, %2 = %n) threads(%tx, %ty, %tz) in (%3 = %n, %4 = %n, %5 = %n)
      module(@shared) function(@named) {
    gpu.terminator
  }
  return
}
