// ROUNDTRIP
module {
  func.func @ops(%arg0: index, %arg1: i1, %arg2: tensor<4xf32>, %arg3: tensor<?xf32>, %arg4: memref<4xf32>, %arg5: memref<?xf32>) {
    %0 = bufferization.alloc_tensor(%arg0) {memory_space = 1 : i64} : tensor<?xf32>
    %1 = bufferization.alloc_tensor() copy(%arg3) size_hint=%arg0 : tensor<?xf32>
    bufferization.dealloc_tensor %1 : tensor<?xf32>
    %2 = bufferization.clone %arg4 {bufferization.manual_deallocation} : memref<4xf32> to memref<?xf32>
    %3 = bufferization.to_tensor %arg4 restrict writable : memref<4xf32> to tensor<4xf32>
    %4 = bufferization.to_buffer %arg2 read_only : tensor<4xf32> to memref<4xf32, strided<[?]>>
    %5 = bufferization.materialize_in_destination %arg2 in %arg3 : (tensor<4xf32>, tensor<?xf32>) -> tensor<?xf32>
    bufferization.materialize_in_destination %arg2 in restrict writable %arg4 : (tensor<4xf32>, memref<4xf32>) -> ()
    %6 = bufferization.dealloc (%arg4, %arg5 : memref<4xf32>, memref<?xf32>) if (%arg1, %arg1) retain (%arg4 : memref<4xf32>)
    bufferization.dealloc
    return
  }
  func.func @arguments(%arg0: tensor<4xf32> {bufferization.access = "read", bufferization.buffer_layout = strided<[2]>, bufferization.writable = true}) {
    return
  }
}
