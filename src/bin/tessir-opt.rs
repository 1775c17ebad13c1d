//! `tessir-opt`.

fn main() {}
