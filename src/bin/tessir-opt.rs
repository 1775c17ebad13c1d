//! Reads MLIR, runs passes on it and prints the result.

#![forbid(unsafe_code)]

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    tessir::cli::Opt::standard().main()
}
