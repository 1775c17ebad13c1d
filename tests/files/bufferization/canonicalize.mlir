// RUN: --canonicalize

func.func @there_and_back(%i: index, %m: memref<4xf32>, %mu: memref<?xf32>) -> (memref<4xf32>, memref<4xf32, strided<[?]>>, index) {
  %0 = bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32>
  %1 = bufferization.to_buffer %0 : tensor<4xf32> to memref<4xf32>
  %2 = bufferization.to_buffer %0 : tensor<4xf32> to memref<4xf32, strided<[?]>>
  %4 = bufferization.to_tensor %mu : memref<?xf32> to tensor<?xf32>
  %3 = tensor.dim %4, %i : tensor<?xf32>
  return %1, %2, %3 : memref<4xf32>, memref<4xf32, strided<[?]>>, index
}

func.func @needs_a_copy(%ms: memref<4xf32, strided<[?]>>) -> (memref<4xf32>) {
  %0 = bufferization.to_tensor %ms : memref<4xf32, strided<[?]>> to tensor<4xf32>
  %1 = bufferization.to_buffer %0 : tensor<4xf32> to memref<4xf32>
  return %1 : memref<4xf32>
}

func.func @load(%i: index, %v: tensor<4xf32>) -> (f32) {
  %0 = bufferization.to_buffer %v read_only : tensor<4xf32> to memref<4xf32>
  %1 = memref.load %0[%i] : memref<4xf32>
  return %1 : f32
}

func.func @clone(%m: memref<4xf32>) -> (memref<4xf32>) {
  %0 = bufferization.clone %m : memref<4xf32> to memref<4xf32>
  memref.dealloc %m : memref<4xf32>
  return %0 : memref<4xf32>
}

func.func @dealloc(%c: i1, %d: i1, %m: memref<4xf32>, %m2: memref<4xf32>, %mu: memref<?xf32>) -> (i1, i1) {
  %no = arith.constant false
  %0:2 = bufferization.dealloc (%m, %m, %mu : memref<4xf32>, memref<4xf32>, memref<?xf32>) if (%c, %d, %no) retain (%m2, %m2 : memref<4xf32>, memref<4xf32>)
  return %0#0, %0#1 : i1, i1
}
