// RUN: --split-input-file --verify-diagnostics

func.func @f(%n: index) {
  // expected-error@+1 {{unexpected number of region arguments}}
  "gpu.launch"(%n, %n, %n, %n, %n, %n) <{operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0>}> ({
  ^bb0(%a0: index, %a1: index, %a2: index, %a3: index, %a4: index, %a5: index):
    gpu.terminator
  }) : (index, index, index, index, index, index) -> ()
  return
}

// -----

func.func @f(%n: index) {
  // expected-error@+1 {{cluster size must be all present}}
  "gpu.launch"(%n, %n, %n, %n, %n, %n, %n) <{operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0>}> ({
  ^bb0(%a0: index, %a1: index, %a2: index, %a3: index, %a4: index, %a5: index, %a6: index, %a7: index, %a8: index, %a9: index, %a10: index, %a11: index):
    gpu.terminator
  }) : (index, index, index, index, index, index, index) -> ()
  return
}

// -----

// DIFFERS: MLIR accepts arguments of any type.
func.func @f(%n: index) {
  // expected-error@+1 {{ids and sizes of the body to be of type 'index'}}
  "gpu.launch"(%n, %n, %n, %n, %n, %n) <{operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0>}> ({
  ^bb0(%a0: i32, %a1: i32, %a2: i32, %a3: i32, %a4: i32, %a5: i32, %a6: i32, %a7: i32, %a8: i32, %a9: i32, %a10: i32, %a11: i32):
    gpu.terminator
  }) : (index, index, index, index, index, index) -> ()
  return
}

// -----

func.func @f(%n: index) {
  // expected-error@+1 {{expected memory space workgroup in attribution}}
  gpu.launch blocks(%0, %1, %2) in (%3 = %n, %4 = %n, %5 = %n) threads(%6, %7, %8) in (%9 = %n, %10 = %n, %11 = %n) workgroup(%w: memref<4xf32, #gpu.address_space<private>>) {
    gpu.terminator
  }
  return
}

// -----

func.func @f(%m: memref<?xf32>) {
  // expected-error@+1 {{incorrect number of dynamic sizes, has 0, expected 1}}
  %0 = gpu.alloc () : memref<?xf32>
  return
}

// -----

func.func @f(%n: index) {
  // expected-error@+1 {{symbol operand count does not equal memref symbol count}}
  %0 = gpu.alloc ()[%n] : memref<2xf32>
  return
}

// -----

func.func @f(%a: memref<2xf32>, %b: memref<2xi32>) {
  // expected-error@+1 {{arguments have incompatible element type}}
  gpu.memcpy %a, %b : memref<2xf32>, memref<2xi32>
  return
}

// -----

func.func @f(%a: memref<2xf32>, %b: memref<3xf32>) {
  // expected-error@+1 {{arguments have incompatible shape}}
  gpu.memcpy %a, %b : memref<2xf32>, memref<3xf32>
  return
}

// -----

func.func @f(%a: memref<2xf32>, %x: f64) {
  // expected-error@+1 {{all of {dst, value} have same element type}}
  gpu.memset %a, %x : memref<2xf32>, f64
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{address space must be address_space<workgroup>}}
  %0 = gpu.dynamic_shared_memory : memref<?xi8, 3>
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{result memref type must be memref<?xi8,}}
  %0 = gpu.dynamic_shared_memory : memref<8xi8, #gpu.address_space<workgroup>>
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{must have exactly two dimensions}}
  %0 = ub.poison : !gpu.mma_matrix<4xf16, "AOp">
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{operand expected to be one of AOp, BOp or COp}}
  %0 = ub.poison : !gpu.mma_matrix<4x4xf16, "DOp">
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{elements must be SI8, UI8, I32, F16, F32, or F64}}
  %0 = ub.poison : !gpu.mma_matrix<4x4xi8, "AOp">
  return
}

// -----

func.func @f(%m: memref<4xf16, strided<[2]>>, %i: index) {
  // expected-error@+1 {{source memref most minor dim must have unit stride}}
  %0 = gpu.subgroup_mma_load_matrix %m[%i] {leadDimension = 4 : index} : memref<4xf16, strided<[2]>> -> !gpu.mma_matrix<4x4xf16, "AOp">
  return
}

// -----

func.func @f(%m: memref<16xf16>, %i: index, %a: !gpu.mma_matrix<4x4xf16, "AOp">) {
  // expected-error@+1 {{being stored to have 'COp' operand type}}
  gpu.subgroup_mma_store_matrix %a, %m[%i] {leadDimension = 4 : index} : !gpu.mma_matrix<4x4xf16, "AOp">, memref<16xf16>
  return
}

// -----

func.func @f(%a: !gpu.mma_matrix<4x4xf16, "AOp">, %c: !gpu.mma_matrix<4x4xf16, "COp">) {
  // expected-error@+1 {{operands must be in the order AOp, BOp, COp}}
  %0 = gpu.subgroup_mma_compute %a, %a, %c : !gpu.mma_matrix<4x4xf16, "AOp">, !gpu.mma_matrix<4x4xf16, "AOp"> -> !gpu.mma_matrix<4x4xf16, "COp">
  return
}

// -----

func.func @f(%a: !gpu.mma_matrix<4x4xf16, "AOp">, %b: !gpu.mma_matrix<8x4xf16, "BOp">, %c: !gpu.mma_matrix<4x4xf16, "COp">) {
  // expected-error@+1 {{operand shapes do not satisfy matmul constraints}}
  %0 = gpu.subgroup_mma_compute %a, %b, %c : !gpu.mma_matrix<4x4xf16, "AOp">, !gpu.mma_matrix<8x4xf16, "BOp"> -> !gpu.mma_matrix<4x4xf16, "COp">
  return
}

// -----

func.func @f(%x: i32) {
  // expected-error@+1 {{lane must be specified}}
  %0 = gpu.subgroup_broadcast %x, specific_lane : i32
  return
}

// -----

func.func @f(%x: i32) {
  // expected-error@+1 {{lane can only be specified}}
  %0 = gpu.subgroup_broadcast %x, first_active_lane %x : i32
  return
}

// -----

func.func @f(%i: index) {
  // expected-error@+1 {{same number op arguments and block arguments}}
  gpu.warp_execute_on_lane_0(%i)[4] args(%i : index) {
  }
  return
}

// -----

func.func @f(%i: index) {
  // expected-error@+1 {{same number of yield operands and return values}}
  %0 = gpu.warp_execute_on_lane_0(%i)[4] -> (i8) {
  }
  return
}

// -----

func.func @f(%i: index, %v: vector<4xi8>) {
  // expected-error@+1 {{expected vector type for distributed operands}}
  %0 = gpu.warp_execute_on_lane_0(%i)[4] -> (i8) {
    gpu.yield %v : vector<4xi8>
  }
  return
}

// -----

func.func @f(%i: index, %v: vector<4xi8>) {
  // expected-error@+1 {{same rank and element type}}
  %0 = gpu.warp_execute_on_lane_0(%i)[4] -> (vector<1xi16>) {
    gpu.yield %v : vector<4xi8>
  }
  return
}

// -----

func.func @f(%i: index, %v: vector<4xi8>) {
  // expected-error@+1 {{dimension #0 (4) to be a multipler}}
  %0 = gpu.warp_execute_on_lane_0(%i)[4] -> (vector<3xi8>) {
    gpu.yield %v : vector<4xi8>
  }
  return
}

// -----

func.func @f(%i: index, %v: vector<4xi8>) {
  // expected-error@+1 {{incompatible distribution dimensions}}
  %0 = gpu.warp_execute_on_lane_0(%i)[4] -> (vector<2xi8>) {
    gpu.yield %v : vector<4xi8>
  }
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{the kernel name can't be empty}}
  "builtin.unrealized_conversion_cast"() {a = #gpu.kernel_metadata<"", () -> ()>} : () -> i1
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{must be a dictionary attribute}}
  "builtin.unrealized_conversion_cast"() {a = #gpu.kernel_metadata<"k", (i1) -> (), arg_attrs = [1]>} : () -> i1
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{expected all kernels to be uniquely named}}
  "builtin.unrealized_conversion_cast"() {a = #gpu.kernel_table<[<"k", () -> ()>, <"k", (i1) -> ()>]>} : () -> i1
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{must implement or promise}}
  "builtin.unrealized_conversion_cast"() {a = #gpu.object<1, "">} : () -> i1
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{supports at most one device masking attribute}}
  scf.forall (%i) in (4) {
  } {mapping = [#gpu.thread<linear_dim_0>, #gpu.mask<3>, #gpu.mask<1>]}
  return
}

// -----

func.func @f(%n: index) {
  // expected-note@+1 {{in 'gpu.launch' body region}}
  gpu.launch blocks(%0, %1, %2) in (%3 = %n, %4 = %n, %5 = %n) threads(%6, %7, %8) in (%9 = %n, %10 = %n, %11 = %n) {
    // expected-error@+1 {{expected 'gpu.terminator' or a terminator with successors}}
    gpu.yield
  }
  return
}

// -----

// expected-error@+1 {{an array of GPU object attributes with at least 1 elements}}
gpu.binary @empty []

// -----

func.func @f() {
  // expected-error@+1 {{custom op 'gpu.wait' needs to be named when marked 'async'}}
  gpu.wait async
  return
}
