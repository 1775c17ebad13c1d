// RUN: --canonicalize='max-iterations=1 max-num-rewrites=1'

func.func @f(%c: i1, %m: memref<4xi32>, %i: index) -> i32 {
  %one = arith.constant 1 : i32
  %two = arith.addi %one, %one : i32
  %loose = memref.cast %m : memref<4xi32> to memref<?xi32>
  memref.store %one, %loose[%i] : memref<?xi32>
  memref.store %two, %loose[%i] : memref<?xi32>
  return %two : i32
^unreachable:
  return %one : i32
}
