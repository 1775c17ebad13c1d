// ROUNDTRIP: --allow-unregistered-dialect

func.func @branches(%arg0: i1, %arg1: i32, %arg2: f32) {
  cf.assert %arg0, "must hold" {tag}
  cf.br ^bb1(%arg1, %arg2 : i32, f32) {tag}
^bb1(%0: i32, %1: f32):  // 2 preds: ^bb0, ^bb1
  cf.cond_br %arg0, ^bb1(%0, %1 : i32, f32), ^bb2(%0 : i32)
^bb2(%2: i32):  // 2 preds: ^bb1, ^bb2
  cf.cond_br %arg0 weights([3, 1]), ^bb3, ^bb2(%2 : i32) {tag}
^bb3:  // pred: ^bb2
  return
}

func.func @switches(%arg0: i8, %arg1: f32) {
  cf.switch %arg0 : i8, [
    default: ^bb1]
^bb1:  // 2 preds: ^bb0, ^bb1
  cf.switch %arg0 : i8, [
    default: ^bb2(%arg1 : f32),
    1: ^bb1,
    255: ^bb3(%arg0, %arg1 : i8, f32),
    7: ^bb2(%arg1 : f32)
  ] {tag}
^bb2(%0: f32):  // 2 preds: ^bb1, ^bb1
  return
^bb3(%1: i8, %2: f32):  // pred: ^bb1
  return
}
