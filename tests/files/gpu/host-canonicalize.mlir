// RUN: --canonicalize --allow-unregistered-dialect

func.func @waits(%a: !gpu.async.token, %b: !gpu.async.token) -> !gpu.async.token {
  %nothing = gpu.wait async
  gpu.wait [%nothing]
  %unused = gpu.wait async [%a, %b]
  %same = gpu.wait async [%a, %nothing]
  gpu.wait [%same, %b]
  return %same : !gpu.async.token
}

func.func @buffers(%n: index, %m: memref<4xf32>, %x: f32, %t: !gpu.async.token) -> (index, !gpu.async.token) {
  %c1 = arith.constant 1 : index
  %new = gpu.alloc (%n) : memref<2x?xf32>
  %size = memref.dim %new, %c1 : memref<2x?xf32>
  %cast = memref.cast %m : memref<4xf32> to memref<?xf32>
  gpu.memset %cast, %x : memref<?xf32>, f32
  %unread = gpu.alloc (%n) : memref<?xf32>
  %copied = gpu.memcpy async [%t] %unread, %cast : memref<?xf32>, memref<?xf32>
  gpu.dealloc %unread : memref<?xf32>
  return %size, %copied : index, !gpu.async.token
}

func.func @launches(%n: index, %x: f32) {
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%0 = %n, %1 = %c1, %2 = %c1) threads(%tx, %ty, %tz) in (%3 = %c1, %4 = %n, %5 = %c1) {
    %sum = gpu.all_reduce add %x {} : (f32) -> f32
    %first = gpu.subgroup_broadcast %sum, first_active_lane : f32
    %again = gpu.subgroup_broadcast %first, first_active_lane : f32
    "user.use"(%bx, %by, %tx, %ty, %again) : (index, index, index, index, f32) -> ()
    %flag = arith.cmpi ult, %ty, %bx : index
    cf.cond_br %flag, ^some, ^end
  ^some:
    %partial = gpu.subgroup_reduce add %x : (f32) -> f32
    "user.use"(%partial) : (f32) -> ()
    cf.br ^end
  ^end:
    gpu.terminator
  }
  gpu.launch blocks(%bx, %by, %bz) in (%0 = %n, %1 = %n, %2 = %n) threads(%tx, %ty, %tz) in (%3 = %n, %4 = %n, %5 = %n) {
    gpu.terminator
  }
  return
}
