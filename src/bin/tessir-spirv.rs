//! Validates, optimizes, assembles, disassembles, reflects and links SPIR-V.

#![forbid(unsafe_code)]

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    tessir::cli::Spirv.main()
}
