// RUN: --split-input-file --canonicalize

func.func @transposes(%v: vector<2x3x5xi8>, %u: vector<1x6xi8>, %r: vector<5xi8>, %a: i8, %b: i8) -> (vector<5x2x3xi8>, vector<2x3xi8>, vector<3x2x5xi8>, vector<2x2xi8>, vector<5xi8>) {
  %t = vector.transpose %v, [1, 0, 2] : vector<2x3x5xi8> to vector<3x2x5xi8>
  %0 = vector.transpose %t, [2, 1, 0] : vector<3x2x5xi8> to vector<5x2x3xi8>
  %column = vector.transpose %u, [1, 0] : vector<1x6xi8> to vector<6x1xi8>
  %1 = vector.shape_cast %column : vector<6x1xi8> to vector<2x3xi8>
  %rows = vector.broadcast %r : vector<5xi8> to vector<2x3x5xi8>
  %2 = vector.transpose %rows, [1, 0, 2] : vector<2x3x5xi8> to vector<3x2x5xi8>
  %e = vector.from_elements %a, %a, %b, %a : vector<2x2xi8>
  %3 = vector.transpose %e, [1, 0] : vector<2x2xi8> to vector<2x2xi8>
  %4 = vector.extract %t[2, 1] : vector<5xi8> from vector<3x2x5xi8>
  return %0, %1, %2, %3, %4 : vector<5x2x3xi8>, vector<2x3xi8>, vector<3x2x5xi8>, vector<2x2xi8>, vector<5xi8>
}

// -----

func.func @slices(%v: vector<4x6xi8>, %p: vector<2x3xi8>, %r: vector<6xi8>) -> (vector<1x2xi8>, vector<2x2xi8>, vector<1x6xi8>) {
  %near = vector.insert_strided_slice %p, %v {offsets = [0, 1], strides = [1, 1]} : vector<2x3xi8> into vector<4x6xi8>
  %far = vector.insert_strided_slice %p, %near {offsets = [2, 3], strides = [1, 1]} : vector<2x3xi8> into vector<4x6xi8>
  %0 = vector.extract_strided_slice %far {offsets = [1, 2], sizes = [1, 2], strides = [1, 1]} : vector<4x6xi8> to vector<1x2xi8>
  %rows = vector.broadcast %r : vector<6xi8> to vector<4x6xi8>
  %1 = vector.extract_strided_slice %rows {offsets = [1, 3], sizes = [2, 2], strides = [1, 1]} : vector<4x6xi8> to vector<2x2xi8>
  %2 = vector.extract_strided_slice %v {offsets = [3], sizes = [1], strides = [1]} : vector<4x6xi8> to vector<1x6xi8>
  return %0, %1, %2 : vector<1x2xi8>, vector<2x2xi8>, vector<1x6xi8>
}

// -----

func.func @elements(%r: vector<2xi8>, %s: vector<2xi8>, %old: vector<2x2xi8>) -> (i8, vector<2x2xi8>) {
  %rows = vector.broadcast %r : vector<2xi8> to vector<2x2xi8>
  %0:4 = vector.to_elements %rows : vector<2x2xi8>
  %half = vector.insert %r, %old [1] : vector<2xi8> into vector<2x2xi8>
  %1 = vector.insert %s, %half [0] : vector<2xi8> into vector<2x2xi8>
  return %0#3, %1 : i8, vector<2x2xi8>
}

// -----

// DIFFERS: MLIR takes the rows to repeat as they did before the cast.
func.func @regrouped_broadcast(%c: vector<2x1xi8>) -> vector<3x2x2xi8> {
  %wide = vector.broadcast %c : vector<2x1xi8> to vector<2x6xi8>
  %0 = vector.shape_cast %wide : vector<2x6xi8> to vector<3x2x2xi8>
  return %0 : vector<3x2x2xi8>
}

// -----

func.func @later_addition(%v: vector<4xi8>, %c: i8) -> i8 {
  %zero = arith.constant 0 : i8
  %dot = vector.contract {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]} %v, %v, %zero : vector<4xi8>, vector<4xi8> into i8
  %0 = arith.addi %c, %dot : i8
  return %0 : i8
}

// -----

// DIFFERS: MLIR takes any contraction to add.
func.func @addition_to_a_maximum(%v: vector<4xi8>, %c: i8) -> i8 {
  %zero = arith.constant 0 : i8
  %most = vector.contract {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"], kind = #vector.kind<maxsi>} %v, %v, %zero : vector<4xi8>, vector<4xi8> into i8
  %0 = arith.addi %most, %c : i8
  return %0 : i8
}
