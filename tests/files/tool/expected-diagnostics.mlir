// RUN: --split-input-file --verify-diagnostics

func.func private @same_line(bad) // expected-error {{expected non-function type}}

// -----

// expected-error @+2 {{non-function}}

func.func private @offset(bad)

// -----

func.func private @twice()
// expected-note@above {{see existing symbol definition}}
// expected-error-re@below {{redefinition of {{.*}} '{{[a-z]+}}'}}
func.func private @twice()

// -----

func.func private @nowhere() // expected-note {{see existing symbol definition}}
// expected-error@unknown {{redefinition}}
func.func private @nowhere() loc(unknown)
