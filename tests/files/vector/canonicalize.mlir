// RUN: --canonicalize

func.func @extract_all(%v: vector<2x3xi8>) -> vector<2x3xi8> {
  %r = vector.extract %v[] : vector<2x3xi8> from vector<2x3xi8>
  return %r : vector<2x3xi8>
}

func.func @extract_poison(%v: vector<2x3xi8>) -> i8 {
  %r = vector.extract %v[0, -1] : i8 from vector<2x3xi8>
  return %r : i8
}

func.func @extract_of_constant() -> vector<3xi8> {
  %c = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi8>
  %r = vector.extract %c[1] : vector<3xi8> from vector<2x3xi8>
  return %r : vector<3xi8>
}

func.func @extract_constant_index(%v: vector<2x3xi8>, %i: index) -> i8 {
  %one = arith.constant 1 : index
  %r = vector.extract %v[%i, %one] : i8 from vector<2x3xi8>
  return %r : i8
}

func.func @extract_of_extract(%v: vector<2x3xi8>) -> i8 {
  %0 = vector.extract %v[1] : vector<3xi8> from vector<2x3xi8>
  %r = vector.extract %0[2] : i8 from vector<3xi8>
  return %r : i8
}

func.func @extract_of_insert(%v: vector<2x3xi8>, %w: vector<3xi8>) -> i8 {
  %0 = vector.insert %w, %v [1] : vector<3xi8> into vector<2x3xi8>
  %r = vector.extract %0[1, 2] : i8 from vector<2x3xi8>
  return %r : i8
}

func.func @extract_beside_insert(%v: vector<2x3xi8>, %w: vector<3xi8>) -> i8 {
  %0 = vector.insert %w, %v [1] : vector<3xi8> into vector<2x3xi8>
  %r = vector.extract %0[0, 2] : i8 from vector<2x3xi8>
  return %r : i8
}

func.func @extract_maybe_of_insert(%v: vector<2x3xi8>, %w: vector<3xi8>, %i: index) -> i8 {
  %0 = vector.insert %w, %v [%i] : vector<3xi8> into vector<2x3xi8>
  %r = vector.extract %0[0, 2] : i8 from vector<2x3xi8>
  return %r : i8
}

func.func @extract_of_splat(%x: i8) -> vector<3xi8> {
  %b = vector.broadcast %x : i8 to vector<2x3xi8>
  %r = vector.extract %b[1] : vector<3xi8> from vector<2x3xi8>
  return %r : vector<3xi8>
}

func.func @extract_of_broadcast(%v: vector<2x1xi8>) -> i8 {
  %0 = vector.broadcast %v : vector<2x1xi8> to vector<2x3xi8>
  %r = vector.extract %0[1, 2] : i8 from vector<2x3xi8>
  return %r : i8
}

func.func @extract_of_shape_cast(%v: vector<3x2xi8>) -> i8 {
  %0 = vector.shape_cast %v : vector<3x2xi8> to vector<2x3xi8>
  %r = vector.extract %0[1, 0] : i8 from vector<2x3xi8>
  return %r : i8
}

func.func @extract_of_shuffle(%w: vector<3xi8>, %u: vector<2xi8>) -> i8 {
  %0 = vector.shuffle %w, %u [0, 4] : vector<3xi8>, vector<2xi8>
  %r = vector.extract %0[1] : i8 from vector<2xi8>
  return %r : i8
}

func.func @extract_of_slice(%v: vector<2x3xi8>) -> i8 {
  %0 = vector.extract_strided_slice %v {offsets = [1, 1], sizes = [1, 2], strides = [1, 1]} : vector<2x3xi8> to vector<1x2xi8>
  %r = vector.extract %0[0, 1] : i8 from vector<1x2xi8>
  return %r : i8
}

func.func @extract_of_inserted_slice(%v: vector<2x3xi8>, %p: vector<1x2xi8>) -> i8 {
  %0 = vector.insert_strided_slice %p, %v {offsets = [1, 1], strides = [1, 1]} : vector<1x2xi8> into vector<2x3xi8>
  %r = vector.extract %0[1, 2] : i8 from vector<2x3xi8>
  return %r : i8
}

func.func @extract_of_elements(%x: i8, %y: i8) -> vector<3xi8> {
  %0 = vector.from_elements %x, %x, %x, %y, %x, %y : vector<2x3xi8>
  %r = vector.extract %0[1] : vector<3xi8> from vector<2x3xi8>
  return %r : vector<3xi8>
}

func.func @insert_all(%v: vector<2x3xi8>, %n: vector<2x3xi8>) -> vector<2x3xi8> {
  %r = vector.insert %n, %v [] : vector<2x3xi8> into vector<2x3xi8>
  return %r : vector<2x3xi8>
}

func.func @insert_poison(%v: vector<2x3xi8>, %x: i8) -> vector<2x3xi8> {
  %r = vector.insert %x, %v [-1, 0] : i8 into vector<2x3xi8>
  return %r : vector<2x3xi8>
}

func.func @insert_constants() -> vector<2x3xi8> {
  %c = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi8>
  %d = arith.constant dense<[7, 8, 9]> : vector<3xi8>
  %r = vector.insert %d, %c [0] : vector<3xi8> into vector<2x3xi8>
  return %r : vector<2x3xi8>
}

func.func @insert_constant_index(%w: vector<3xi8>, %x: i8) -> vector<3xi8> {
  %two = arith.constant 2 : index
  %r = vector.insert %x, %w [%two] : i8 into vector<3xi8>
  return %r : vector<3xi8>
}

func.func @insert_twice(%v: vector<2x3xi8>, %x: i8, %y: i8) -> vector<2x3xi8> {
  %0 = vector.insert %x, %v [1, 1] : i8 into vector<2x3xi8>
  %r = vector.insert %y, %0 [1, 1] : i8 into vector<2x3xi8>
  return %r : vector<2x3xi8>
}

func.func @insert_only_row(%w: vector<3xi8>, %v: vector<1x3xi8>) -> vector<1x3xi8> {
  %r = vector.insert %w, %v [0] : vector<3xi8> into vector<1x3xi8>
  return %r : vector<1x3xi8>
}

func.func @insert_splat(%x: i8) -> vector<2x3xi8> {
  %b = vector.broadcast %x : i8 to vector<2x3xi8>
  %s = vector.broadcast %x : i8 to vector<3xi8>
  %r = vector.insert %s, %b [0] : vector<3xi8> into vector<2x3xi8>
  return %r : vector<2x3xi8>
}

func.func @insert_each(%u: vector<2xi8>, %x: i8, %y: i8) -> vector<2xi8> {
  %0 = vector.insert %x, %u [1] : i8 into vector<2xi8>
  %r = vector.insert %y, %0 [0] : i8 into vector<2xi8>
  return %r : vector<2xi8>
}

func.func @broadcast_constant() -> vector<2x3xi8> {
  %x = arith.constant 3 : i8
  %b = vector.broadcast %x : i8 to vector<2x3xi8>
  return %b : vector<2x3xi8>
}

func.func @broadcast_twice(%x: i8) -> vector<2x3xi8> {
  %s = vector.broadcast %x : i8 to vector<3xi8>
  %r = vector.broadcast %s : vector<3xi8> to vector<2x3xi8>
  return %r : vector<2x3xi8>
}

func.func @broadcast_of_shape_cast(%w: vector<3xi8>) -> vector<2x3xi8> {
  %0 = vector.shape_cast %w : vector<3xi8> to vector<1x3xi8>
  %r = vector.broadcast %0 : vector<1x3xi8> to vector<2x3xi8>
  return %r : vector<2x3xi8>
}

func.func @shape_cast_constant() -> vector<6xi8> {
  %c = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi8>
  %r = vector.shape_cast %c : vector<2x3xi8> to vector<6xi8>
  return %r : vector<6xi8>
}

func.func @shape_cast_twice(%v: vector<2x3xi8>) -> vector<3x2xi8> {
  %0 = vector.shape_cast %v : vector<2x3xi8> to vector<6xi8>
  %r = vector.shape_cast %0 : vector<6xi8> to vector<3x2xi8>
  return %r : vector<3x2xi8>
}

func.func @shape_cast_of_broadcast(%w: vector<3xi8>) -> vector<2x1x3xi8> {
  %0 = vector.broadcast %w : vector<3xi8> to vector<2x3xi8>
  %r = vector.shape_cast %0 : vector<2x3xi8> to vector<2x1x3xi8>
  return %r : vector<2x1x3xi8>
}

func.func @bitcast_there_and_back(%u: vector<2xi8>) -> vector<2xi8> {
  %0 = vector.bitcast %u : vector<2xi8> to vector<1xf16>
  %r = vector.bitcast %0 : vector<1xf16> to vector<2xi8>
  return %r : vector<2xi8>
}

func.func @bitcast_splat() -> vector<1xi16> {
  %0 = arith.constant dense<1> : vector<2xi8>
  %r = vector.bitcast %0 : vector<2xi8> to vector<1xi16>
  return %r : vector<1xi16>
}

func.func @shuffle_second(%w: vector<3xi8>, %u: vector<2xi8>) -> vector<2xi8> {
  %r = vector.shuffle %w, %u [3, 4] : vector<3xi8>, vector<2xi8>
  return %r : vector<2xi8>
}

func.func @shuffle_constant() -> vector<3xi8> {
  %d = arith.constant dense<[7, 8, 9]> : vector<3xi8>
  %p = ub.poison : vector<2xi8>
  %r = vector.shuffle %p, %d [4, 0, -1] : vector<2xi8>, vector<3xi8>
  return %r : vector<3xi8>
}

func.func @shuffle_splat(%x: i8) -> vector<2xi8> {
  %s = vector.broadcast %x : i8 to vector<3xi8>
  %r = vector.shuffle %s, %s [5, 0] : vector<3xi8>, vector<3xi8>
  return %r : vector<2xi8>
}

func.func @shuffle_in_turn(%a: vector<2xi8>, %b: vector<2xi8>) -> vector<4xi8> {
  %r = vector.shuffle %a, %b [0, 2, 1, 3] : vector<2xi8>, vector<2xi8>
  return %r : vector<4xi8>
}

func.func @shuffle_one(%a: vector<i8>, %b: vector<i8>) -> vector<1xi8> {
  %r = vector.shuffle %a, %b [1] : vector<i8>, vector<i8>
  return %r : vector<1xi8>
}

func.func @elements_there_and_back(%u: vector<2xi8>) -> vector<2xi8> {
  %0:2 = vector.to_elements %u : vector<2xi8>
  %r = vector.from_elements %0#0, %0#1 : vector<2xi8>
  return %r : vector<2xi8>
}

func.func @elements_back_and_there(%x: i8, %y: i8) -> (i8, i8) {
  %0 = vector.from_elements %x, %y : vector<2xi8>
  %r:2 = vector.to_elements %0 : vector<2xi8>
  return %r#0, %r#1 : i8, i8
}

func.func @elements_of_splat(%x: i8) -> (i8, i8, i8) {
  %s = vector.broadcast %x : i8 to vector<3xi8>
  %r:3 = vector.to_elements %s : vector<3xi8>
  return %r#0, %r#1, %r#2 : i8, i8, i8
}

func.func @equal_elements(%x: i8) -> vector<2xi8> {
  %r = vector.from_elements %x, %x : vector<2xi8>
  return %r : vector<2xi8>
}

func.func @constant_elements() -> vector<2xi8> {
  %x = arith.constant 1 : i8
  %y = arith.constant 2 : i8
  %r = vector.from_elements %x, %y : vector<2xi8>
  return %r : vector<2xi8>
}

func.func @extracted_elements(%v: vector<2x3xi8>) -> vector<3x1xi8> {
  %0 = vector.extract %v[1, 0] : i8 from vector<2x3xi8>
  %1 = vector.extract %v[1, 1] : i8 from vector<2x3xi8>
  %2 = vector.extract %v[1, 2] : i8 from vector<2x3xi8>
  %r = vector.from_elements %0, %1, %2 : vector<3x1xi8>
  return %r : vector<3x1xi8>
}

func.func @slice_of_constant() -> vector<1x2xi8> {
  %c = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi8>
  %r = vector.extract_strided_slice %c {offsets = [1, 1], sizes = [1, 2], strides = [1, 1]} : vector<2x3xi8> to vector<1x2xi8>
  return %r : vector<1x2xi8>
}

func.func @slice_of_splat(%x: i8) -> vector<1x2xi8> {
  %b = vector.broadcast %x : i8 to vector<2x3xi8>
  %r = vector.extract_strided_slice %b {offsets = [1, 1], sizes = [1, 2], strides = [1, 1]} : vector<2x3xi8> to vector<1x2xi8>
  return %r : vector<1x2xi8>
}

func.func @slice_just_inserted(%v: vector<2x3xi8>, %p: vector<1x2xi8>) -> vector<1x2xi8> {
  %0 = vector.insert_strided_slice %p, %v {offsets = [1, 1], strides = [1, 1]} : vector<1x2xi8> into vector<2x3xi8>
  %r = vector.extract_strided_slice %0 {offsets = [1, 1], sizes = [1, 2], strides = [1, 1]} : vector<2x3xi8> to vector<1x2xi8>
  return %r : vector<1x2xi8>
}

func.func @slice_put_back(%v: vector<2x3xi8>) -> vector<2x3xi8> {
  %0 = vector.extract_strided_slice %v {offsets = [1, 1], sizes = [1, 2], strides = [1, 1]} : vector<2x3xi8> to vector<1x2xi8>
  %r = vector.insert_strided_slice %0, %v {offsets = [1, 1], strides = [1, 1]} : vector<1x2xi8> into vector<2x3xi8>
  return %r : vector<2x3xi8>
}

func.func @slice_into_constant() -> vector<2x3xi8> {
  %c = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi8>
  %p = arith.constant dense<[[8, 9]]> : vector<1x2xi8>
  %r = vector.insert_strided_slice %p, %c {offsets = [1, 1], strides = [1, 1]} : vector<1x2xi8> into vector<2x3xi8>
  return %r : vector<2x3xi8>
}

func.func @reduce_one(%v: vector<1xf32>, %x: f32) -> f32 {
  %r = vector.reduction <mul>, %v, %x fastmath<nsz> : vector<1xf32> into f32
  return %r : f32
}

func.func @load_through_cast(%m: memref<4xi8>, %i: index) -> vector<2xi8> {
  %0 = memref.cast %m : memref<4xi8> to memref<?xi8>
  %r = vector.load %0[%i] : memref<?xi8>, vector<2xi8>
  return %r : vector<2xi8>
}
