// RUN: --lower-affine --split-input-file --verify-diagnostics

// DIFFERS: MLIR makes an `scf.parallel` without loops, which is invalid.
func.func @no_loops(%x: f32) -> f32 {
  %0 = affine.parallel () = () to () reduce ("addf") -> f32 {
    affine.yield %x : f32
  }
  return %0 : f32
}

// -----

// DIFFERS: MLIR also says that it failed to legalize the op.
func.func @negative_divisor(%i: index) -> index {
  // expected-error@+1 {{division by non-positive value is not supported}}
  %0 = affine.apply affine_map<(d0) -> (d0 floordiv -2)>(%i)
  return %0 : index
}

// -----

// DIFFERS: MLIR crashes.
func.func @no_identity(%x: f32) -> f32 {
  // expected-error@+1 {{cannot be lowered with a reduction 'assign' of 'f32'}}
  %0 = affine.parallel (%i) = (0) to (4) reduce ("assign") -> f32 {
    affine.yield %x : f32
  }
  return %0 : f32
}
