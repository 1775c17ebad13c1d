// RUN: --gpu-tile-linalg --canonicalize
// DIFFERS: MLIR has no such pass

// The two ops are one kernel, and what passes between them needs no buffer.
func.func @neighbours(%x: memref<?xf32>, %n: index) -> memref<?xf32> {
  %y = memref.alloc(%n) : memref<?xf32>
  %between = memref.alloc(%n) : memref<?xf32>
  linalg.exp ins(%x : memref<?xf32>) outs(%between : memref<?xf32>)
  linalg.add ins(%x, %between : memref<?xf32>, memref<?xf32>) outs(%y : memref<?xf32>)
  return %y : memref<?xf32>
}

// A team of threads shares each row.
func.func @rows(%x: memref<4x256xf32>, %sums: memref<4xf32>) {
  linalg.reduce { arith.addf } ins(%x : memref<4x256xf32>) outs(%sums : memref<4xf32>) dimensions = [1]
  return
}
