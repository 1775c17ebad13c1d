// RUN: --canonicalize=test-convergence --allow-unregistered-dialect --mlir-print-local-scope
// DIFFERS: MLIR makes a product of two dimensions, which is not affine.

func.func @product_of_variables() {
  %zero = arith.constant 0 : index
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 4 {
      %0 = arith.addi %i, %zero : index
      %1 = arith.addi %j, %zero : index
      %2 = affine.apply affine_map<()[s0, s1] -> (s0 * s1)>()[%0, %1]
      "user.use"(%2) : (index) -> ()
    }
  }
  return
}
