// RUN: --loop-invariant-code-motion --allow-unregistered-dialect --mlir-print-local-scope
// DIFFERS: MLIR hoists the divisions by a value, which can be zero if the loop has no trips.

func.func @f(%x: index, %n: index) {
  affine.for %i = 0 to %n {
    %0 = affine.apply affine_map<()[s0] -> (s0 floordiv 4)>()[%x]
    %1 = affine.apply affine_map<()[s0, s1] -> (s0 floordiv s1)>()[%x, %n]
    %2:2 = affine.delinearize_index %x into (%n) : index, index
    "user.use"(%0, %1, %2#1) : (index, index, index) -> ()
  }
  return
}
