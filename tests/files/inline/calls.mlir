// RUN: --inline=default-pipeline= --split-input-file --allow-unregistered-dialect

func.func private @square(%a: i32) -> i32 {
  %0 = arith.muli %a, %a : i32
  return %0 : i32
}
func.func @fourth(%a: i32) -> i32 {
  %0 = call @square(%a) : (i32) -> i32
  %1 = call @square(%0) : (i32) -> i32
  return %1 : i32
}
func.func private @never_called() {
  return
}
func.func private @declared()

// -----

func.func private @pick(%c: i1, %a: i32, %b: i32) -> i32 {
  cf.cond_br %c, ^first, ^second
^first:
  return %a : i32
^second:
  return %b : i32
}
func.func @several_blocks(%c: i1, %a: i32, %b: i32) -> i32 {
  %0 = call @pick(%c, %a, %b) : (i1, i32, i32) -> i32
  %1 = call @pick(%c, %b, %0) : (i1, i32, i32) -> i32
  scf.if %c {
    %stays = func.call @pick(%c, %0, %1) : (i1, i32, i32) -> i32
  }
  %2 = scf.execute_region -> i32 {
    %3 = func.call @pick(%c, %1, %0) : (i1, i32, i32) -> i32
    scf.yield %3 : i32
  }
  return %2 : i32
}

// -----

func.func private @marked() attributes {no_inline} {
  return
}
func.func private @plain() {
  return
}
func.func private @unknown_op() {
  "user.op"() : () -> ()
  return
}
func.func @refused() {
  call @marked() : () -> ()
  call @plain() {no_inline} : () -> ()
  call @unknown_op() : () -> ()
  return
}

// -----

module @inner {
  func.func private @every_dialect(%i: index, %x: f32) {
    %0 = index.add %i, %i
    %1 = math.absf %x : f32
    %2 = ub.poison : i1
    %3 = builtin.unrealized_conversion_cast %2 : i1 to i8
    %m = memref.alloca(%0) : memref<?xf32>
    cf.assert %2, "holds"
    scf.if %2 {
      vector.print %1 : f32
    }
    return
  }
  func.func @in_nested_table(%i: index, %x: f32) {
    call @every_dialect(%i, %x) : (index, f32) -> ()
    return
  }
}
