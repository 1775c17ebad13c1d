// ROUNDTRIP

func.func @ops(%arg0: index, %arg1: si8) {
  %idx-4 = index.constant -4
  %true = index.bool.constant true
  %0 = index.sizeof
  %1 = index.add %arg0, %arg0
  %2 = index.sub %arg0, %arg0
  %3 = index.mul %arg0, %arg0
  %4 = index.divs %arg0, %arg0
  %5 = index.divu %arg0, %arg0
  %6 = index.ceildivs %arg0, %arg0
  %7 = index.ceildivu %arg0, %arg0
  %8 = index.floordivs %arg0, %arg0
  %9 = index.rems %arg0, %arg0
  %10 = index.remu %arg0, %arg0
  %11 = index.maxs %arg0, %arg0
  %12 = index.maxu %arg0, %arg0
  %13 = index.mins %arg0, %arg0
  %14 = index.minu %arg0, %arg0
  %15 = index.shl %arg0, %arg0
  %16 = index.shrs %arg0, %arg0
  %17 = index.shru %arg0, %arg0
  %18 = index.and %arg0, %arg0
  %19 = index.or %arg0, %arg0
  %20 = index.xor %arg0, %arg0
  %21 = index.casts %arg1 : si8 to index
  %22 = index.castu %arg0 : index to i64
  %23 = index.cmp sle(%arg0, %arg0) {tag}
  return
}
