// ROUNDTRIP: --allow-unregistered-dialect

func.func private @declared(i32, f32 {a.b = 1 : i64}) -> (i32 {a.c}, f32)
func.func nested @higher_order((i32) -> i32) -> ((i32) -> i32)
func.func public @"quoted name"(%arg0: i32 {a.b}, %arg1: i1) attributes {no_inline, tag = 3 : i64} {
  return
}

func.func @calls(%arg0: i32, %arg1: f32) -> (i32, f32) {
  %0:2 = call @declared(%arg0, %arg1) {no_inline} : (i32, f32) -> (i32, f32)
  %f = constant @declared : (i32, f32) -> (i32, f32)
  %1:2 = call_indirect %f(%0#0, %0#1) {arg_attrs = [{a.b}, {}]} : (i32, f32) -> (i32, f32)
  return {tag} %1#0, %1#1 : i32, f32
}
