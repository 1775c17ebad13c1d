// RUN: --convert-linalg-to-loops

func.func @product(%m: memref<4xf32>, %m2: memref<4xf32>, %mm: memref<4x4xf32>) {
  linalg.matvec ins(%mm, %m : memref<4x4xf32>, memref<4xf32>) outs(%m2 : memref<4xf32>)
  return
}

func.func @window(%m: memref<4xf32>, %m2: memref<4xf32>, %mu: memref<?xf32>) {
  linalg.conv_1d ins(%mu, %m : memref<?xf32>, memref<4xf32>) outs(%m2 : memref<4xf32>)
  return
}
