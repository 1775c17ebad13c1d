// RUN: --cse

func.func private @unknown()

func.func @nothing_writes(%m: memref<i32>) -> (i32, i32, memref<i32>) {
  %0 = memref.load %m[] : memref<i32>
  %new = memref.alloc() : memref<i32>
  %1 = memref.load %m[] : memref<i32>
  return %0, %1, %new : i32, i32, memref<i32>
}

func.func @something_writes(%m: memref<i32>, %other: memref<i32>, %c: i1) -> (i32, i32, i32, i32) {
  %0 = memref.load %m[] : memref<i32>
  memref.store %0, %other[] : memref<i32>
  %1 = memref.load %m[] : memref<i32>
  call @unknown() : () -> ()
  %2 = memref.load %m[] : memref<i32>
  scf.if %c {
    memref.store %0, %other[] : memref<i32>
  }
  %3 = memref.load %m[] : memref<i32>
  return %0, %1, %2, %3 : i32, i32, i32, i32
}

func.func @a_later_trip_sees_the_store(%m: memref<index>, %n: index) -> index {
  %0 = memref.load %m[] : memref<index>
  scf.for %i = %0 to %n step %n {
    %1 = memref.load %m[] : memref<index>
    vector.print %1 : index
    memref.store %i, %m[] : memref<index>
  }
  return %0 : index
}

func.func @allocations_differ(%m: memref<i32>) -> (memref<i32>, memref<i32>) {
  %0 = memref.alloc() : memref<i32>
  %1 = memref.alloc() : memref<i32>
  %unused = memref.alloca() : memref<i32>
  %unread = memref.load %m[] : memref<i32>
  vector.print str "twice"
  vector.print str "twice"
  return %0, %1 : memref<i32>, memref<i32>
}
