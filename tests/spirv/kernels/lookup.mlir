// out[i] = table[ids[i]] * scales[i % 16], 16 at a time and with a mask at the end.
gpu.module @m {
  gpu.func @main(%table: memref<?xf32>, %ids: memref<?xi32>, %scales: vector<16xf32>, %out: memref<?xf32>) kernel
      attributes {known_block_size = array<i32: 2, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c16 = arith.constant 16 : index
    %no_ids = arith.constant dense<0> : vector<16xi32>
    %zeros = arith.constant dense<0.0> : vector<16xf32>
    %t = gpu.global_id x
    %first = arith.muli %t, %c16 : index
    %n = memref.dim %ids, %c0 : memref<?xi32>
    %left = arith.subi %n, %first : index
    %mask = vector.create_mask %left : vector<16xi1>
    %own = vector.maskedload %ids[%first], %mask, %no_ids
      : memref<?xi32>, vector<16xi1>, vector<16xi32> into vector<16xi32>
    %found = vector.gather %table[%c0] [%own], %mask, %zeros
      : memref<?xf32>, vector<16xi32>, vector<16xi1>, vector<16xf32> into vector<16xf32>
    %scaled = arith.mulf %found, %scales : vector<16xf32>
    vector.maskedstore %out[%first], %mask, %scaled : memref<?xf32>, vector<16xi1>, vector<16xf32>
    gpu.return
  }
}
