// RUN: --split-input-file --verify-diagnostics

func.func @f() {
  // expected-error @below {{'ub.poison' op attribute 'value' failed to satisfy constraint: PoisonAttrInterface instance}}
  %0 = "ub.poison"() {value = 1} : () -> i32
  return
}
