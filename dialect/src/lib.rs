//! Tessir.

#![forbid(unsafe_code)]
