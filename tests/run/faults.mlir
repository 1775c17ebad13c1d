// fails: 6:8: error: 'memref.load' op is out of bounds: the index is [4], and the shape is [4]
func.func @main() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %m = memref.alloc() : memref<4xf32>
  %0 = memref.load %m[%c4] : memref<4xf32>
  return
}
// -----
// fails: 7:3: error: 'memref.store' op is out of bounds: [4] is element 4 of a buffer of 4
func.func @main() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %m = memref.alloc() : memref<4xindex>
  %v = memref.reinterpret_cast %m to offset: [0], sizes: [8], strides: [1] : memref<4xindex> to memref<8xindex>
  memref.store %c4, %v[%c4] : memref<8xindex>
  return
}
// -----
// fails: 6:8: error: 'memref.subview' op is out of bounds: it goes from 4 to 5 in dimension 0, whose size is 5
func.func @main() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %m = memref.alloc() : memref<5xf32>
  %0 = memref.subview %m[%c4] [2] [1] : memref<5xf32> to memref<2xf32, strided<[1], offset: ?>>
  return
}
// -----
// fails: 7:8: error: 'memref.load' op uses a buffer that has been freed
func.func @main() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %m = memref.alloc() : memref<f32>
  memref.dealloc %m : memref<f32>
  %0 = memref.load %m[] : memref<f32>
  return
}
// -----
// fails: 6:8: error: 'memref.cast' op gives a buffer of shape [4], strides [1] and offset 0, which is no 'memref<5xf32>'
func.func @main() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %m = memref.alloc(%c4) : memref<?xf32>
  %0 = memref.cast %m : memref<?xf32> to memref<5xf32>
  return
}
// -----
// fails: 7:3: error: 'memref.copy' op copies a buffer of shape [4] to one of shape [0]
func.func @main() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %a = memref.alloc(%c4) : memref<?xf32>
  %b = memref.alloc(%c0) : memref<?xf32>
  memref.copy %a, %b : memref<?xf32> to memref<?xf32>
  return
}
// -----
// fails: 6:8: error: 'memref.alloc' op has the negative size -4
func.func @main() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %n = arith.subi %c0, %c4 : index
  %0 = memref.alloc(%n) : memref<?xf32>
  return
}
// -----
// fails: 5:8: error: 'memref.alloc' op needs a buffer that is too large, or that starts before its memory
func.func @main() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %0 = memref.alloc() : memref<4611686018427387904x8xf32>
  return
}
// -----
// fails: 6:8: error: 'memref.dim' op asks for dimension 4 of 1
func.func @main() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %m = memref.alloc(%c4) : memref<?xf32>
  %0 = memref.dim %m, %c4 : memref<?xf32>
  return
}
// -----
// fails: 5:8: error: 'arith.divui' op divides by zero
func.func @main() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %0 = arith.divui %c4, %c0 : index
  return
}
// -----
// fails: 5:3: error: 'scf.for' op has a step that is not positive
func.func @main() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c0 to %c4 step %c0 {}
  return
}
// -----
// fails: 6:3: error: 'cf.assert' op failed: four is zero
func.func @main() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %is_zero = arith.cmpi eq, %c4, %c0 : index
  cf.assert %is_zero, "four is zero"
  return
}
// -----
// fails: 5:3: error: 'func.call' op is nested in 100000 other calls
func.func @main() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  call @main() : () -> ()
  return
}
// -----
// fails: 5:8: error: 'gpu.thread_id' op cannot run on the host
func.func @main() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %0 = gpu.thread_id x
  return
}
// -----
// fails: 4:3: error: 'func.call' op calls @external, which has no body
func.func private @external()
func.func @main() {
  call @external() : () -> ()
  return
}
// -----
// fails: 2:1: error: the program has no function @main to run; it has @first, @second
func.func @first() { return }
func.func @second() { return }
// -----
// fails: 2:1: error: @main takes 1 argument, but was given 0
func.func @main(%x: i32) { return }
// -----
// fails: 2:1: error: @main takes or gives a 'complex<f32>', which cannot be an array
func.func @main(%x: complex<f32>) { return }
