// ROUNDTRIP
#map = affine_map<(d0, d1)[s0] -> (d0 * s0 + d1 + 2)>
module {
  func.func @allocate(%arg0: index) {
    %alloc = memref.alloc() : memref<f32>
    %alloc_0 = memref.alloc(%arg0) {alignment = 64 : i64} : memref<2x?xi8, 3>
    %alloc_1 = memref.alloc()[%arg0] : memref<2x3xi8, #map>
    %alloca = memref.alloca(%arg0)[%arg0, %arg0] : memref<?xf16, strided<[?], offset: ?>>
    memref.dealloc %alloc {note} : memref<f32>
    return
  }
  func.func @access(%arg0: memref<4x?xi32>, %arg1: memref<i32>, %arg2: index) {
    %0 = memref.load %arg0[%arg2, %arg2] : memref<4x?xi32>
    %1 = memref.load %arg1[] {alignment = 4 : i64, nontemporal = true} : memref<i32>
    memref.store %0, %arg1[] : memref<i32>
    memref.store %1, %arg0[%arg2, %arg2] {nontemporal = true} : memref<4x?xi32>
    return
  }
  func.func @cast(%arg0: memref<2x3xi8>, %arg1: memref<2x3xi8, #map>) {
    %cast = memref.cast %arg0 : memref<2x3xi8> to memref<?x3xi8>
    %cast_0 = memref.cast %arg0 : memref<2x3xi8> to memref<2x3xi8, strided<[3, ?], offset: ?>>
    %cast_1 = memref.cast %arg1 : memref<2x3xi8, #map> to memref<2x3xi8, strided<[8, 1], offset: 2>>
    %cast_2 = memref.cast %arg0 : memref<2x3xi8> to memref<*xi8>
    %cast_3 = memref.cast %cast_2 : memref<*xi8> to memref<6xi8>
    memref.dealloc %cast_2 : memref<*xi8>
    return
  }
}

