// RUN: --convert-arith-to-spirv
// DIFFERS: MLIR refuses these, or gives invalid ops or wrong values.

func.func @booleans(%p: i1, %q: i1, %i: index, %x: f32) {
  %0 = arith.addi %p, %q : i1
  %1 = arith.muli %p, %q : i1
  %2 = arith.maxsi %p, %q : i1
  %3 = arith.shli %p, %q : i1
  %4 = arith.cmpi slt, %p, %q : i1
  %5 = arith.index_cast %p : i1 to index
  %6 = arith.index_cast %i : index to i1
  %7 = arith.sitofp %p : i1 to f32
  %8 = arith.fptoui %x : f32 to i1
  return
}

func.func @upper_bits(%a: i8, %b: i8, %h: f16) {
  %0 = arith.divsi %a, %b : i8
  %1 = arith.shrui %a, %b : i8
  %2 = arith.cmpi eq, %a, %b : i8
  %3:2 = arith.mului_extended %a, %b : i8
  %4:2 = arith.addui_extended %a, %b : i8, i1
  %5 = arith.uitofp %a : i8 to f32
  return
}

func.func @bits_of_emulated_float(%bits: i16) -> bf16 {
  %0 = arith.bitcast %bits : i16 to bf16
  return %0 : bf16
}

func.func @divisions(%a: i32, %b: i32) {
  %0 = arith.remsi %a, %b : i32
  %1 = arith.ceildivsi %a, %b : i32
  %2 = arith.floordivsi %a, %b : i32
  %3 = arith.ceildivui %a, %b : i32
  return
}

func.func @one_condition(%c: i1, %u: vector<2xf32>, %v: vector<2xf32>) {
  %0 = arith.select %c, %u, %v : vector<2xf32>
  %1 = arith.cmpf true, %u, %v : vector<2xf32>
  return
}
