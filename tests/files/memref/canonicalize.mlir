// RUN: --canonicalize=test-convergence

func.func @constant_sizes(%n: index) -> (memref<?x?x?xf32>, memref<?xi8>) {
  %two = arith.constant 2 : index
  %negative = arith.constant -1 : index
  %heap = memref.alloc(%two, %n, %negative) {alignment = 16} : memref<?x?x?xf32>
  %stack = memref.alloca(%two) : memref<?xi8>
  return %heap, %stack : memref<?x?x?xf32>, memref<?xi8>
}

func.func @never_read(%x: f32, %i: index) {
  %unused = memref.alloc(%i) : memref<?xf32>
  %heap = memref.alloc() : memref<4xf32>
  memref.store %x, %heap[%i] : memref<4xf32>
  memref.dealloc %heap : memref<4xf32>
  %stack = memref.alloca() : memref<f32>
  memref.store %x, %stack[] : memref<f32>
  return
}

func.func @read_or_escaping(%x: f32, %slot: memref<memref<f32>>) -> f32 {
  %escapes = memref.alloc() : memref<f32>
  memref.store %escapes, %slot[] : memref<memref<f32>>
  %read = memref.alloca() : memref<f32>
  memref.store %x, %read[] {nontemporal = false} : memref<f32>
  %0 = memref.load %read[] : memref<f32>
  return %0 : f32
}

func.func @access_through_cast(%m: memref<4xf32>, %u: memref<*xf32>, %i: index) {
  %loose = memref.cast %m : memref<4xf32> to memref<?xf32>
  %ranked = memref.cast %u : memref<*xf32> to memref<?xf32>
  %0 = memref.load %loose[%i] : memref<?xf32>
  memref.store %0, %ranked[%i] : memref<?xf32>
  memref.store %0, %loose[%i] : memref<?xf32>
  memref.dealloc %loose : memref<?xf32>
  return
}

func.func @casts(%m: memref<4xf32>) -> (memref<4xf32>, memref<?xf32>) {
  %unranked = memref.cast %m : memref<4xf32> to memref<*xf32>
  %back = memref.cast %unranked : memref<*xf32> to memref<4xf32>
  %loose = memref.cast %unranked : memref<*xf32> to memref<?xf32>
  return %back, %loose : memref<4xf32>, memref<?xf32>
}
