// RUN: --split-input-file --verify-diagnostics

func.func @f(%t: tensor<2xf32>) {
  // expected-error@+1 {{but got 'tensor<2xf32>'}}
  vector.print %t : tensor<2xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error@+1 {{`source` or `punctuation` are not set when printing strings}}
  vector.print %x : f32 str "x"
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{`source` or `punctuation` are not set when printing strings}}
  vector.print punctuation <open> str "x"
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{`punctuation` clause can appear at most once}}
  vector.print punctuation <newline> punctuation <open>
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{`str` clause can appear at most once}}
  vector.print str "a" str "b"
  return
}
