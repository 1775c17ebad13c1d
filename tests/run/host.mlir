// prints: 55
// prints: 6
func.func @fibonacci(%n: i32) -> i32 {
  %c1 = arith.constant 1 : i32
  %is_small = arith.cmpi sle, %n, %c1 : i32
  cf.cond_br %is_small, ^done(%n : i32), ^recurse
^recurse:
  %m = arith.subi %n, %c1 : i32
  %l = arith.subi %m, %c1 : i32
  %a = call @fibonacci(%m) : (i32) -> i32
  %b = call @fibonacci(%l) : (i32) -> i32
  %sum = arith.addi %a, %b : i32
  cf.br ^done(%sum : i32)
^done(%result: i32):
  return %result : i32
}
func.func @main() -> (i32, i32) {
  %c10 = arith.constant 10 : i32
  %f = func.constant @fibonacci : (i32) -> i32
  %0 = func.call_indirect %f(%c10) : (i32) -> i32
  %c6 = arith.constant 6 : i32
  cf.switch %0 : i32, [default: ^end(%c10 : i32), 1: ^end(%0 : i32), 55: ^end(%c6 : i32)]
^end(%1: i32):
  return %0, %1 : i32, i32
}
// -----
// A counter that would overflow ends its loop.
// prints: 2
// prints: 128
// prints: 7
// prints: 18
func.func @main() -> (i32, i32, i32, index) {
  %c1 = arith.constant 1 : i32
  %c0 = arith.constant 0 : i32
  %c100 = arith.constant 100 : i32
  %from = arith.constant 0 : i8
  %to = arith.constant 127 : i8
  %step = arith.constant 100 : i8
  %trips = scf.for %i = %from to %to step %step iter_args(%n = %c0) -> i32 : i8 {
    %m = arith.addi %n, %c1 : i32
    scf.yield %m : i32
  }
  %power = scf.while (%x = %c1) : (i32) -> i32 {
    %goes_on = arith.cmpi slt, %x, %c100 : i32
    scf.condition(%goes_on) %x : i32
  } do {
  ^bb0(%y: i32):
    %z = arith.addi %y, %y : i32
    scf.yield %z : i32
  }
  %flag = arith.index_cast %trips : i32 to index
  %case = scf.index_switch %flag -> i32
  case 2 {
    %c7 = arith.constant 7 : i32
    scf.yield %c7 : i32
  }
  default {
    scf.yield %c0 : i32
  }
  %sum = affine.for %i = 0 to 4 iter_args(%s = %flag) -> index {
    %t = affine.apply affine_map<(i) -> (2 * i + 1)>(%i)
    %u = index.add %s, %t
    affine.yield %u : index
  }
  return %trips, %power, %case, %sum : i32, i32, i32, index
}
// -----
// A parallel loop that prints stays on the host.
// prints: 0
// prints: 1
// prints: 2
// prints: 3
// prints: 16
func.func @main() -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c10 = arith.constant 10 : index
  %sum = scf.parallel (%i, %j) = (%c0, %c0) to (%c3, %c2) step (%c2, %c1) init (%c10) -> index {
    %k = arith.addi %i, %j : index
    vector.print %k : index
    scf.reduce(%k : index) {
    ^bb0(%a: index, %b: index):
      %c = arith.addi %a, %b : index
      scf.reduce.return %c : index
    }
  }
  return %sum : index
}
// -----
// prints: [[11, 9],
// prints:  [7, 5]]
// prints: [[1, 5, 9],
// prints:  [2, 6, 10]]
// prints: [[[4, 5],
// prints:   [6, 7]]]
// prints: [1, 2]
memref.global "private" constant @table : memref<3x4xi32> = dense<[[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]]>
func.func @main() -> (memref<2x2xi32>, memref<2x3xi32, strided<[1, 4], offset: 1>>, memref<1x2x2xi32, strided<[4, 2, 1], offset: 4>>, memref<?xi32>) {
  %m = memref.get_global @table : memref<3x4xi32>
  %back = memref.subview %m[2, 3] [2, 2] [-1, -2] : memref<3x4xi32> to memref<2x2xi32, strided<[-4, -2], offset: 11>>
  %copy = memref.alloc() : memref<2x2xi32>
  memref.copy %back, %copy : memref<2x2xi32, strided<[-4, -2], offset: 11>> to memref<2x2xi32>
  %middle = memref.subview %m[0, 1] [3, 2] [1, 1] : memref<3x4xi32> to memref<3x2xi32, strided<[4, 1], offset: 1>>
  %turned = memref.transpose %middle (i, j) -> (j, i) : memref<3x2xi32, strided<[4, 1], offset: 1>> to memref<2x3xi32, strided<[1, 4], offset: 1>>
  %flat = memref.collapse_shape %m [[0, 1]] : memref<3x4xi32> into memref<12xi32>
  %row = memref.subview %flat[4] [4] [1] : memref<12xi32> to memref<4xi32, strided<[1], offset: 4>>
  %cube = memref.expand_shape %row [[0, 1, 2]] output_shape [1, 2, 2] : memref<4xi32, strided<[1], offset: 4>> into memref<1x2x2xi32, strided<[4, 2, 1], offset: 4>>
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %middle : memref<3x2xi32, strided<[4, 1], offset: 1>> -> memref<i32>, index, index, index, index, index
  %pair = memref.reinterpret_cast %base to offset: [%offset], sizes: [%sizes#1], strides: [1] : memref<i32> to memref<?xi32, strided<[1], offset: ?>>
  %new = memref.alloc(%sizes#1) : memref<?xi32>
  memref.copy %pair, %new : memref<?xi32, strided<[1], offset: ?>> to memref<?xi32>
  return %copy, %turned, %cube, %new : memref<2x2xi32>, memref<2x3xi32, strided<[1, 4], offset: 1>>, memref<1x2x2xi32, strided<[4, 2, 1], offset: 4>>, memref<?xi32>
}
// -----
// prints: [0, 0, 0, 0, 0, 0, -128, 63]
// prints: [-3, 5, -3]
// prints: 2.5
func.func @main() -> (memref<8xi8>, memref<3xi4>, f32) {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %one = arith.constant 1.0 : f32
  %zero = arith.constant 0 : i8
  %bytes = gpu.alloc () : memref<4xi8>
  gpu.memset %bytes, %zero : memref<4xi8>, i8
  %more = memref.realloc %bytes : memref<4xi8> to memref<8xi8>
  %float = memref.view %more[%c4][] : memref<8xi8> to memref<f32>
  memref.store %one, %float[] : memref<f32>
  %nibbles = memref.alloca() : memref<3xi4>
  %minus = arith.constant -3 : i4
  %five = arith.constant 5 : i4
  gpu.memset %nibbles, %minus : memref<3xi4>, i4
  memref.store %five, %nibbles[%c1] : memref<3xi4>
  %cell = memref.alloca() : memref<f32>
  memref.copy %float, %cell : memref<f32> to memref<f32>
  %old = memref.generic_atomic_rmw %cell[] : memref<f32> {
  ^bb0(%x: f32):
    %factor = arith.constant 2.5 : f32
    %y = arith.mulf %x, %factor : f32
    memref.atomic_yield %y : f32
  }
  %new = memref.load %cell[] : memref<f32>
  return %more, %nibbles, %new : memref<8xi8>, memref<3xi4>, f32
}
// -----
// prints: ( ( 7, 10 ), ( 15, 22 ) )
// prints: ( 1e+06, 0.000123457, -inf, 0.5 )
// prints: ( 3, 4, -1 )
// prints: done
// prints: [[1.0, 2.0],
// prints:  [3.0, 4.0]]
func.func private @printMemrefF32(memref<*xf32>)
func.func @square(%a: vector<2x2xf32>) -> vector<2x2xf32> {
  %zero = arith.constant dense<0.0> : vector<2x2xf32>
  %b = vector.contract {
    indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>],
    iterator_types = ["parallel", "parallel", "reduction"]
  } %a, %a, %zero : vector<2x2xf32>, vector<2x2xf32> into vector<2x2xf32>
  return %b : vector<2x2xf32>
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : vector<2x2xf32>
  %b = call @square(%a) : (vector<2x2xf32>) -> vector<2x2xf32>
  vector.print %b : vector<2x2xf32>
  %odd = arith.constant dense<[999999.9, 0.000123456789, 0xFF800000, 0.5]> : vector<4xf32>
  vector.print %odd : vector<4xf32>
  %m = memref.alloc() : memref<2x2xf32>
  %whole = vector.type_cast %m : memref<2x2xf32> to memref<vector<2x2xf32>>
  memref.store %a, %whole[] : memref<vector<2x2xf32>>
  %pad = arith.constant -1.0 : f32
  %row = vector.transfer_read %m[%c1, %c0], %pad : memref<2x2xf32>, vector<3xf32>
  vector.print %row : vector<3xf32>
  vector.print str "done\n"
  %any = memref.cast %m : memref<2x2xf32> to memref<*xf32>
  call @printMemrefF32(%any) : (memref<*xf32>) -> ()
  return
}
// -----
// prints: 2.0
// prints: 0.5
// prints: -8.0
// prints: 1.0078125
// prints: 81
// prints: true
func.func @main() -> (f32, f16, f64, bf16, i8, i1) {
  %large = arith.constant 1.0e8 : f32
  %seven = arith.constant 7.0 : f32
  %rest = arith.remf %large, %seven : f32
  %four = arith.constant 4.0 : f16
  %root = math.rsqrt %four : f16
  %base = arith.constant -2.0 : f64
  %three = arith.constant 3 : i8
  %cube = math.fpowi %base, %three : f64, i8
  %near = arith.constant 1.001 : f32
  %up = arith.truncf %near upward : f32 to bf16
  %exponent = arith.constant 4 : i8
  %power = math.ipowi %three, %exponent : i8
  %is_finite = math.isfinite %rest : f32
  return %rest, %root, %cube, %up, %power, %is_finite : f32, f16, f64, bf16, i8, i1
}
