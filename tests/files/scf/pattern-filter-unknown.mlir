// RUN: --canonicalize=disable-patterns=CombineIfs --verify-diagnostics
// DIFFERS: MLIR chooses patterns by the names of its classes

// expected-error @below {{patterns are chosen by op or by dialect, and 'CombineIfs' is neither}}
module {}
