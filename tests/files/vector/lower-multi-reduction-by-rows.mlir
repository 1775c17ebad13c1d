// RUN: --split-input-file --lower-vector-multi-reduction=lowering-strategy=inner-reduction

func.func @outer_and_inner(%v: vector<2x2x1xi8>, %acc: vector<2xi8>) -> vector<2xi8> {
  %0 = vector.multi_reduction <maxui>, %v, %acc [0, 2] : vector<2x2x1xi8> to vector<2xi8>
  return %0 : vector<2xi8>
}

// -----

func.func @masked(%v: vector<2x2xf32>, %acc: vector<2xf32>, %k: vector<2x2xi1>) -> vector<2xf32> {
  %0 = vector.mask %k { vector.multi_reduction <add>, %v, %acc [1] : vector<2x2xf32> to vector<2xf32> } : vector<2x2xi1> -> vector<2xf32>
  return %0 : vector<2xf32>
}

// -----

// DIFFERS: MLIR reshapes the vector in other steps.
func.func @to_a_scalar(%v: vector<1x2xi8>, %acc: i8) -> i8 {
  %0 = vector.multi_reduction <mul>, %v, %acc [0, 1] : vector<1x2xi8> to i8
  return %0 : i8
}
