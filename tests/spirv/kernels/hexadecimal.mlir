// Two digits for each byte, from a table.
gpu.module @m {
  memref.global "private" constant @digits : memref<16xi8> =
    dense<[48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 97, 98, 99, 100, 101, 102]>

  gpu.func @main(%bytes: memref<?xi8>, %text: memref<?x2xi8>) kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c16 = arith.constant 16 : index
    %digits = memref.get_global @digits : memref<16xi8>
    %i = gpu.global_id x
    %n = memref.dim %bytes, %c0 : memref<?xi8>
    %is_inside = arith.cmpi ult, %i, %n : index
    scf.if %is_inside {
      %byte = memref.load %bytes[%i] : memref<?xi8>
      %number = arith.index_castui %byte : i8 to index
      %high, %low = affine.delinearize_index %number into (16, 16) : index, index
      %first = memref.load %digits[%high] : memref<16xi8>
      %second = memref.load %digits[%low] : memref<16xi8>
      %both = vector.from_elements %first, %second : vector<2xi8>
      vector.store %both, %text[%i, %c0] : memref<?x2xi8>, vector<2xi8>
    }
    gpu.return
  }
}
