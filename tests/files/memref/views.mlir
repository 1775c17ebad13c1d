// ROUNDTRIP
module {
  func.func @kernel_ops(%arg0: memref<?xf32>, %arg1: memref<*xi8, 1>, %arg2: index, %arg3: f32) {
    %dim = memref.dim {note} %arg0, %arg2 : memref<?xf32>
    %intptr = memref.extract_aligned_pointer_as_index %arg1 : memref<*xi8, 1> -> index
    %memspacecast = memref.memory_space_cast %arg1 : memref<*xi8, 1> to memref<*xi8>
    %reinterpret_cast = memref.reinterpret_cast %arg0 to offset: [%arg2], sizes: [4, %arg2], strides: [%arg2, 1] : memref<?xf32> to memref<4x?xf32, strided<[?, 1], offset: ?>>
    %reinterpret_cast_0 = memref.reinterpret_cast %arg1 to offset: [0], sizes: [], strides: [] {note} : memref<*xi8, 1> to memref<i8, 1>
    %0 = memref.atomic_rmw maximumf %arg3, %arg0[%arg2] : (f32, memref<?xf32>) -> f32
    return
  }
}
