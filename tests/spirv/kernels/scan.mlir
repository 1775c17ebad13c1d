// Prefix sums of 16 numbers, between two buffers of the workgroup that change places each round.
!shared = memref<16xi32, #gpu.address_space<workgroup>>
gpu.module @m {
  gpu.func @main(%data: memref<16xi32>) workgroup(%a: !shared, %b: !shared) kernel
      attributes {known_block_size = array<i32: 16, 1, 1>} {
    %c1 = arith.constant 1 : index
    %c16 = arith.constant 16 : index
    %t = gpu.thread_id x
    %own = memref.load %data[%t] : memref<16xi32>
    memref.store %own, %a[%t] : !shared
    %last:3 = scf.while (%step = %c1, %from = %a, %to = %b) : (index, !shared, !shared) -> (index, !shared, !shared) {
      gpu.barrier
      %goes_on = arith.cmpi ult, %step, %c16 : index
      scf.condition(%goes_on) %step, %from, %to : index, !shared, !shared
    } do {
    ^bb0(%step: index, %from: !shared, %to: !shared):
      %x = memref.load %from[%t] : !shared
      %has_left = arith.cmpi uge, %t, %step : index
      %sum = scf.if %has_left -> i32 {
        %left = arith.subi %t, %step : index
        %y = memref.load %from[%left] : !shared
        %both = arith.addi %x, %y : i32
        scf.yield %both : i32
      } else {
        scf.yield %x : i32
      }
      memref.store %sum, %to[%t] : !shared
      %next = arith.addi %step, %step : index
      scf.yield %next, %to, %from : index, !shared, !shared
    }
    %result = memref.load %last#1[%t] : !shared
    memref.store %result, %data[%t] : memref<16xi32>
    gpu.return
  }
}
