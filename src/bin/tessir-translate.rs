//! Translates between MLIR and SPIR-V binaries.

#![forbid(unsafe_code)]

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    tessir::cli::Translate::new(tessir::context()).main()
}
