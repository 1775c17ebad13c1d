//! A small kernel language, from its text to a run on a Vulkan device:
//! `cargo run --example kernel -- examples/kernel/collatz.kernel 6 7 27`.
//!
//! A program runs once for each number. It finds the number in `x`, and leaves its answer there.

mod build;
mod syntax;
#[cfg(test)]
mod tests;

use std::process::ExitCode;

use tessir::run::{Array, Program};
use tessir::{Module, Result, passes};

/// The optimized IR of the program in `text`, which is from `file`.
fn compile(file: &str, text: &str) -> Result<Module> {
    let cx = tessir::context();
    let mut module = build::module(&cx, &syntax::parse(&cx, file, text)?)?;
    passes::run(&mut module, "canonicalize, cse")?;
    Ok(module)
}

/// The kernel as a SPIR-V binary, for a host of your own.
fn to_spirv(module: &Module) -> Result<Vec<u32>> {
    Ok(passes::lower::compile(&mut module.clone(), &Default::default())?.binary)
}

/// Runs the module's host function, which lowers the kernel for the device that it finds.
fn run(module: Module, numbers: &[i32]) -> Result<Vec<i32>> {
    let input = Array::from_slice(&[numbers.len()], numbers)?;
    let results = Program::new(module, Default::default())?.call("main", &[input])?;
    Ok(results[0].to_vec().expect("the result has the type of the argument"))
}

fn try_main() -> Result<(), Box<dyn std::error::Error>> {
    let mut args = std::env::args().skip(1);
    let file = args.next().ok_or("usage: kernel PROGRAM NUMBER...")?;
    let numbers = args.map(|arg| arg.parse().map_err(|error| format!("{arg}: {error}")));
    let numbers = numbers.collect::<Result<Vec<i32>, _>>()?;
    let text = std::fs::read_to_string(&file).map_err(|error| format!("{file}: {error}"))?;

    let module = compile(&file, &text)?;
    println!("{module}// {} words of SPIR-V", to_spirv(&module)?.len());
    println!("// {:?}", run(module, &numbers)?);
    Ok(())
}

fn main() -> ExitCode {
    try_main()
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
