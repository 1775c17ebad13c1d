// RUN: --canonicalize='max-iterations=1 max-num-rewrites=1 top-down=false'

func.func @only_the_last() -> (memref<?xi8>, memref<?xi8>) {
  %two = arith.constant 2 : index
  %0 = memref.alloc(%two) : memref<?xi8>
  %1 = memref.alloc(%two) : memref<?xi8>
  return %0, %1 : memref<?xi8>, memref<?xi8>
}
