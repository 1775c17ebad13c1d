// Each launch has its own scalar, and depends on the one before, over several submissions.
// prints: [19900, 19900, 19900]
func.func @main() -> memref<3xi32> {
  %m = gpu.alloc () : memref<3xi32>
  %zero = arith.constant 0 : i32
  gpu.memset %m, %zero : memref<3xi32>, i32
  affine.for %step = 0 to 200 {
    %x = arith.index_cast %step : index to i32
    affine.parallel (%i) = (0) to (3) {
      %old = affine.load %m[%i] : memref<3xi32>
      %new = arith.addi %old, %x : i32
      affine.store %new, %m[%i] : memref<3xi32>
    }
  }
  return %m : memref<3xi32>
}
// -----
// The host and the device take turns on one buffer, through views, and a copy stays on the device.
// prints: [[0, 0, 0],
// prints:  [0, 11, 6]]
// prints: [11, 6]
func.func @bump(%v: memref<?xi16, strided<[?], offset: ?>>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %v, %c0 : memref<?xi16, strided<[?], offset: ?>>
  scf.forall (%i) in (%n) {
    %three = arith.constant 3 : i16
    %x = memref.load %v[%i] : memref<?xi16, strided<[?], offset: ?>>
    %y = arith.addi %x, %three : i16
    memref.store %y, %v[%i] : memref<?xi16, strided<[?], offset: ?>>
  }
  return
}
memref.global "private" @table : memref<2x3xi16> = dense<0>
func.func @main() -> (memref<2x3xi16>, memref<2xi16>) {
  %c1 = arith.constant 1 : index
  %eight = arith.constant 8 : i16
  %m = memref.get_global @table : memref<2x3xi16>
  %part = memref.subview %m[1, 1] [1, 2] [1, 1] : memref<2x3xi16> to memref<2xi16, strided<[1], offset: 4>>
  %v = memref.cast %part : memref<2xi16, strided<[1], offset: 4>> to memref<?xi16, strided<[?], offset: ?>>
  call @bump(%v) : (memref<?xi16, strided<[?], offset: ?>>) -> ()
  memref.store %eight, %m[%c1, %c1] : memref<2x3xi16>
  call @bump(%v) : (memref<?xi16, strided<[?], offset: ?>>) -> ()
  %copy = memref.alloc() : memref<2xi16>
  memref.copy %part, %copy : memref<2xi16, strided<[1], offset: 4>> to memref<2xi16>
  return %m, %copy : memref<2x3xi16>, memref<2xi16>
}
// -----
// A size of workgroup that is not constant, a buffer of indices, an index over 32 bits, and a view
// that starts where no binding can.
// prints: [8589934592, 8589934593, 8589934594]
// prints: [1, 1, 1, 1, 3, 0, 0, 0, 1]
func.func @main() -> (memref<?xindex>, memref<9xi8>) {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %n = arith.subi %c4, %c1 : index
  %shift = arith.constant 33 : index
  %large = arith.shli %c1, %shift : index
  %m = memref.alloc(%n) : memref<?xindex>
  %bytes = memref.alloc() : memref<9xi8>
  %one = arith.constant 1 : i8
  gpu.memset %bytes, %one : memref<9xi8>, i8
  %word = memref.view %bytes[%c4][] : memref<9xi8> to memref<i32>
  %done = gpu.launch async blocks(%bx, %by, %bz) in (%0 = %c1, %1 = %c1, %2 = %c1) threads(%x, %y, %z) in (%size = %n, %4 = %c1, %5 = %c1) {
    %sum = arith.addi %large, %x : index
    memref.store %sum, %m[%x] : memref<?xindex>
    %narrow = arith.index_cast %size : index to i32
    memref.store %narrow, %word[] : memref<i32>
    gpu.terminator
  }
  gpu.wait [%done]
  return %m, %bytes : memref<?xindex>, memref<9xi8>
}
// -----
// Threads that meet at a barrier, a loop without iterations, and more iterations than a grid has.
// prints: [[4, 3, 2, 1, 0],
// prints:  [5, 4, 3, 2, 1]]
// prints: 199999
func.func @main() -> (memref<2x5xi32>, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %m = memref.alloc() : memref<2x5xi32>
  scf.forall (%row) in (2) {
    %tile = memref.alloc() : memref<5xi32, #gpu.address_space<workgroup>>
    scf.forall (%i) in (5) {
      %sum = arith.addi %row, %i : index
      %x = arith.index_cast %sum : index to i32
      memref.store %x, %tile[%i] : memref<5xi32, #gpu.address_space<workgroup>>
      gpu.barrier
      %j = arith.subi %c4, %i : index
      %y = memref.load %tile[%j] : memref<5xi32, #gpu.address_space<workgroup>>
      memref.store %y, %m[%row, %i] : memref<2x5xi32>
    } {mapping = [#gpu.thread<x>]}
    memref.dealloc %tile : memref<5xi32, #gpu.address_space<workgroup>>
  } {mapping = [#gpu.block<x>]}
  %none = arith.subi %c1, %c1 : index
  %empty = memref.alloc(%none) : memref<?xindex>
  scf.forall (%i) in (%none) {
    memref.store %i, %empty[%i] : memref<?xindex>
  }
  %many = arith.constant 200000 : index
  %least = arith.constant -1 : i32
  %last = scf.parallel (%i) = (%c0) to (%many) step (%c1) init (%least) -> i32 {
    %x = arith.index_cast %i : index to i32
    scf.reduce(%x : i32) {
    ^bb0(%a: i32, %b: i32):
      %c = arith.maxsi %a, %b : i32
      scf.reduce.return %c : i32
    }
  }
  return %m, %last : memref<2x5xi32>, i32
}
// -----
// Uniform buffers, push constants, and scalars and vectors of other widths.
// prints: [1.5, 20.0, 300.0, -4.0]
module attributes {gpu.container_module} {
  memref.global "private" @uniform : memref<1xf32, 4> = dense<20.0>
  memref.global "private" @pushed : memref<1xf32, 7> = dense<300.0>
  gpu.module @kernels {
    gpu.func @gather(%half: f16, %u: memref<1xf32, 4>, %p: memref<1xf32, 7>, %v: vector<3xf32>, %out: memref<4xf32>) kernel {
      %c0 = arith.constant 0 : index
      %a = arith.extf %half : f16 to f32
      %b = memref.load %u[%c0] : memref<1xf32, 4>
      %c = memref.load %p[%c0] : memref<1xf32, 7>
      %d = vector.extract %v[2] : f32 from vector<3xf32>
      %all = vector.from_elements %a, %b, %c, %d : vector<4xf32>
      vector.store %all, %out[%c0] : memref<4xf32>, vector<4xf32>
      gpu.return
    }
  }
  func.func @main() -> memref<4xf32> {
    %c1 = arith.constant 1 : index
    %half = arith.constant 1.5 : f16
    %u = memref.get_global @uniform : memref<1xf32, 4>
    %p = memref.get_global @pushed : memref<1xf32, 7>
    %v = arith.constant dense<[0.0, 0.0, -4.0]> : vector<3xf32>
    %out = memref.alloc() : memref<4xf32>
    gpu.launch_func @kernels::@gather blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
        args(%half : f16, %u : memref<1xf32, 4>, %p : memref<1xf32, 7>, %v : vector<3xf32>, %out : memref<4xf32>)
    return %out : memref<4xf32>
  }
}
// -----
// A driver ignores what a kernel prints.
func.func @main() {
  scf.forall (%i) in (2) {
    gpu.printf "%d", %i : index
  }
  return
}
// -----
// fails: 5:3: error: 'gpu.launch_func' op cannot run: 4000000000 workgroups along y are more than the device's limit of 65535
func.func @main() {
  %c1 = arith.constant 1 : index
  %n = arith.constant 4000000000 : index
  gpu.launch blocks(%bx, %by, %bz) in (%0 = %c1, %1 = %n, %2 = %c1) threads(%x, %y, %z) in (%3 = %c1, %4 = %c1, %5 = %c1) {
    gpu.terminator
  }
  return
}
// -----
// fails: 5:3: error: kernel 'main_kernel' has 4096 threads in a workgroup, but the target's limit is 1024 (max_compute_workgroup_invocations)
func.func @main() {
  %c1 = arith.constant 1 : index
  %n = arith.constant 4096 : index
  gpu.launch blocks(%bx, %by, %bz) in (%0 = %c1, %1 = %c1, %2 = %c1) threads(%x, %y, %z) in (%3 = %n, %4 = %c1, %5 = %c1) {
    gpu.terminator
  }
  return
}
