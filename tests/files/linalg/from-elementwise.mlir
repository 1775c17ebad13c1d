// RUN: --convert-elementwise-to-linalg

func.func @ops(%x: f32, %u: tensor<?xf32>) -> (tensor<?xf32>, tensor<?xi1>, f32) {
  %0 = arith.addf %u, %u : tensor<?xf32>
  %1 = arith.cmpf olt, %u, %0 : tensor<?xf32>
  %2 = arith.addf %x, %x : f32
  return %0, %1, %2 : tensor<?xf32>, tensor<?xi1>, f32
}
