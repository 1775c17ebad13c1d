// RUN: --canonicalize

func.func @arithmetic() -> (index, index, index, index, index, index, index, index, index, index) {
  %0 = index.constant 7
  %1 = index.constant 5
  %2 = index.add %0, %1
  %3 = index.sub %1, %0
  %4 = index.mul %0, %1
  %5 = index.constant -7
  %6 = index.constant 2
  %7 = index.divs %5, %6
  %8 = index.divu %0, %6
  %9 = index.constant -9
  %10 = index.ceildivs %9, %6
  %11 = index.ceildivu %0, %6
  %12 = index.floordivs %5, %6
  %13 = index.rems %5, %6
  %14 = index.remu %0, %6
  return %2, %3, %4, %7, %8, %10, %11, %12, %13, %14 : index, index, index, index, index, index, index, index, index, index
}

func.func @bits_and_extrema() -> (index, index, index, index, index, index, index, index, index, index) {
  %0 = index.constant 3
  %1 = index.constant 4
  %2 = index.shl %0, %1
  %3 = index.constant -16
  %4 = index.constant 2
  %5 = index.shrs %3, %4
  %6 = index.constant 16
  %7 = index.shru %6, %4
  %8 = index.constant 12
  %9 = index.constant 10
  %10 = index.and %8, %9
  %11 = index.or %8, %9
  %12 = index.xor %8, %9
  %13 = index.constant -1
  %14 = index.constant 1
  %15 = index.maxs %13, %14
  %16 = index.maxu %13, %14
  %17 = index.mins %13, %14
  %18 = index.minu %13, %14
  return %2, %5, %7, %10, %11, %12, %15, %16, %17, %18 : index, index, index, index, index, index, index, index, index, index
}

func.func @depends_on_the_target() -> (index, index, index, index, i1, index) {
  %0 = index.constant 1
  %1 = index.constant 40
  %2 = index.shl %0, %1
  %3 = index.constant -1
  %4 = index.shru %3, %0
  %5 = index.constant 4294967296
  %6 = index.constant 2
  %7 = index.divu %5, %6
  %8 = index.maxu %5, %0
  %9 = index.constant 0
  %10 = index.cmp eq(%5, %9)
  %11 = index.divs %0, %9
  return %2, %4, %7, %8, %10, %11 : index, index, index, index, i1, index
}

func.func @identities(%x: index) -> (index, index, index, index) {
  %0 = index.constant 0
  %1 = index.add %x, %0
  %2 = index.sub %x, %0
  %3 = index.constant 1
  %4 = index.mul %x, %3
  %5 = index.mul %x, %0
  return %1, %2, %4, %5 : index, index, index, index
}

func.func @reassociation(%x: index) -> (index, index, index, index, index) {
  %0 = index.constant 1
  %1 = index.add %x, %0
  %2 = index.constant 2
  %3 = index.add %1, %2
  %4 = index.constant 4
  %5 = index.mul %x, %4
  %6 = index.constant 5
  %7 = index.mul %5, %6
  %8 = index.constant 28
  %9 = index.and %x, %8
  %10 = index.constant 26
  %11 = index.and %9, %10
  %12 = index.constant 33
  %13 = index.or %x, %12
  %14 = index.constant 34
  %15 = index.or %13, %14
  %16 = index.constant 70
  %17 = index.xor %x, %16
  %18 = index.constant 76
  %19 = index.xor %17, %18
  return %3, %7, %11, %15, %19 : index, index, index, index, index
}

func.func @repeated_maximum(%x: index) -> (index) {
  %0 = index.constant 1
  %1 = index.maxs %x, %0
  %2 = index.constant 2
  %3 = index.maxs %1, %2
  return %3 : index
}

func.func @comparisons(%x: index, %y: index) -> (i1, i1, i1, i1, i1, i1, i1) {
  %0 = index.constant -1
  %1 = index.constant 1
  %2 = index.cmp slt(%0, %1)
  %3 = index.cmp ugt(%x, %x)
  %4 = index.maxs %x, %1
  %5 = index.constant 0
  %6 = index.cmp sgt(%4, %5)
  %7 = index.constant 4
  %8 = index.minu %x, %7
  %9 = index.constant 5
  %10 = index.cmp ult(%8, %9)
  %11 = index.mins %x, %7
  %12 = index.cmp eq(%11, %7)
  %13 = index.sub %x, %y
  %14 = index.cmp eq(%13, %5)
  %15 = index.cmp ne(%5, %13)
  return %2, %3, %6, %10, %12, %14, %15 : i1, i1, i1, i1, i1, i1, i1
}

func.func @casts() -> (index, index, i1, i8) {
  %0 = arith.constant -3 : i8
  %1 = index.casts %0 : i8 to index
  %2 = index.castu %0 : i8 to index
  %3 = index.constant 3
  %4 = index.castu %3 : index to i1
  %5 = index.casts %3 : index to i8
  return %1, %2, %4, %5 : index, index, i1, i8
}
