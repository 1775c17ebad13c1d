// RUN: --allow-unregistered-dialect --one-shot-bufferize="allow-unknown-ops unknown-type-conversion=identity-layout-map"

func.func @f(%x: f32, %i: index) {
  %0 = "user.make"() : () -> tensor<4xf32>
  %1 = tensor.insert %x into %0[%i] : tensor<4xf32>
  "user.take"(%1, %0) : (tensor<4xf32>, tensor<4xf32>) -> ()
  return
}
