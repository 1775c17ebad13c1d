// A perceptron with one hidden layer, for a batch of any size. It becomes three kernels: each product
// with the ops around it, and the softmax.
//
//   tessir-run examples/classifier.mlir -i images.npy -i hidden.npy -i bias.npy -i output.npy -o classes.npy
//   tessir-opt examples/classifier.mlir --convert-linalg-to-gpu
func.func @main(%images: tensor<?x64xf32>, %hidden: tensor<64x100xf32>, %bias: tensor<100xf32>,
                %output: tensor<100x10xf32>) -> tensor<?x10xf32> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %batch = tensor.dim %images, %c0 : tensor<?x64xf32>

  %wide = tensor.empty(%batch) : tensor<?x100xf32>
  %biases = linalg.broadcast ins(%bias : tensor<100xf32>) outs(%wide : tensor<?x100xf32>) dimensions = [0]
  %sums = linalg.matmul ins(%images, %hidden : tensor<?x64xf32>, tensor<64x100xf32>)
                        outs(%biases : tensor<?x100xf32>) -> tensor<?x100xf32>
  %features = math.tanh %sums : tensor<?x100xf32>

  %narrow = tensor.empty(%batch) : tensor<?x10xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%narrow : tensor<?x10xf32>) -> tensor<?x10xf32>
  %scores = linalg.matmul ins(%features, %output : tensor<?x100xf32>, tensor<100x10xf32>)
                          outs(%zeros : tensor<?x10xf32>) -> tensor<?x10xf32>
  %classes = linalg.softmax dimension(1) ins(%scores : tensor<?x10xf32>)
                            outs(%narrow : tensor<?x10xf32>) -> tensor<?x10xf32>
  return %classes : tensor<?x10xf32>
}
