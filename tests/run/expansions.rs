//! `arith-expand` keeps what each op computes.

use tessir::run::Array;

use crate::call;

const EXPAND: &str = "arith-expand{include-bf16 include-f4e2m1 include-f8e8m0}";

/// Compares the results of `body`, which makes `%r` of `%x` and `%y`, on each pair of `numbers`.
fn check(numbers: &Array, ty: &str, body: &str) {
    let count = numbers.shape()[0];
    let text = format!(
        "func.func @main(%m: memref<{count}x{ty}>) -> memref<{count}x{count}x{ty}> {{
          %out = memref.alloc() : memref<{count}x{count}x{ty}>
          affine.for %i = 0 to {count} {{
            affine.for %j = 0 to {count} {{
              %x = affine.load %m[%i] : memref<{count}x{ty}>
              %y = affine.load %m[%j] : memref<{count}x{ty}>
              {body}
              affine.store %r, %out[%i, %j] : memref<{count}x{count}x{ty}>
            }}
          }}
          return %out : memref<{count}x{count}x{ty}>
        }}"
    );
    let [before, after] =
        ["", EXPAND].map(|it| call(&text, it, std::slice::from_ref(numbers))[0].to_string());
    assert_eq!(before, after, "{body}");
}

#[test]
fn integers() {
    let numbers = Array::from_slice::<i8>(&[9], &[-127, -7, -2, -1, 1, 2, 6, 7, 127]).unwrap();
    for op in ["ceildivsi", "ceildivui", "floordivsi", "maxsi", "maxui", "minsi", "minui"] {
        check(&numbers, "i8", &format!("%r = arith.{op} %x, %y : i8"));
    }
}

#[test]
fn extremes_of_floats() {
    let all = [f32::NAN, f32::NEG_INFINITY, -1.5, 2.0, 0.0, -0.0];
    for (op, count) in [("maximumf", 6), ("minimumf", 6), ("maxnumf", 5), ("minnumf", 5)] {
        let numbers = Array::from_slice(&[count], &all[..count]).unwrap();
        check(&numbers, "f32", &format!("%r = arith.{op} %x, %y : f32"));
    }
}

#[test]
fn narrow_floats_round_to_the_nearest_even() {
    let numbers = [0.0_f32, -0.0, 0.25, -0.5, 0.75, 1.0, -1.75, 2.5, -2.75, 0.003_906_25, 1e-3];
    for narrow in ["bf16", "f4E2M1FN"] {
        let body = format!(
            "%s = arith.addf %x, %y : f32
             %n = arith.truncf %s : f32 to {narrow}
             %r = arith.extf %n : {narrow} to f32"
        );
        check(&Array::from_slice(&[numbers.len()], &numbers).unwrap(), "f32", &body);
    }
}
