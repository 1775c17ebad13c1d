// Each workgroup turns 64 bytes into their running totals, by doubling the distance at each step.
//
//   tessir-opt examples/prefix_sum.mlir --lower-to-spirv --emit-spirv -o prefix_sum.spv

!tile = memref<64xi32, #gpu.address_space<workgroup>>

gpu.module @kernels {
  gpu.func @prefix_sum(%bytes: memref<?xi8>, %totals: memref<?xi32>) workgroup(%tile: !tile) kernel
      attributes {known_block_size = array<i32: 64, 1, 1>} {
    %first = arith.constant 0 : index
    %one = arith.constant 1 : index
    %steps = arith.constant 6 : index
    %id = gpu.global_id x
    %lane = gpu.thread_id x
    %byte = memref.load %bytes[%id] : memref<?xi8>
    %own = arith.extui %byte : i8 to i32

    %total = scf.for %step = %first to %steps step %one iter_args(%sum = %own) -> i32 {
      memref.store %sum, %tile[%lane] : !tile
      gpu.barrier
      %distance = arith.shli %one, %step : index
      %has_partner = arith.cmpi uge, %lane, %distance : index
      %next = scf.if %has_partner -> i32 {
        %partner = arith.subi %lane, %distance : index
        %theirs = memref.load %tile[%partner] : !tile
        %both = arith.addi %sum, %theirs : i32
        scf.yield %both : i32
      } else {
        scf.yield %sum : i32
      }
      gpu.barrier
      scf.yield %next : i32
    }
    memref.store %total, %totals[%id] : memref<?xi32>
    gpu.return
  }
}
