// ROUNDTRIP: --mlir-print-local-scope
// DIFFERS: MLIR prints a magnitude that it cannot read.

func.func @f(%arg0: index, %arg1: index) {
  %0 = affine.apply affine_map<(d0) -> (d0 + (-9223372036854775807 - 1))>(%arg0)
  %1 = affine.apply affine_map<(d0, d1) -> (d0 + d1 * (-9223372036854775807 - 1))>(%arg0, %arg1)
  return
}
