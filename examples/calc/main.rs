//! `calc-opt`: a small language with its own dialect and tool. `docs/tutorial.md` walks through it.

mod bounds;
mod dialect;
mod lower;
mod rules;
#[cfg(test)]
mod tests;
mod types;

use tessir::cli::Opt;

fn tool() -> Opt {
    let mut context = tessir::context();
    context.register(&dialect::DIALECT);
    let mut passes = tessir::passes::registry();
    passes.add(&bounds::DROP_CLAMPS);
    passes.add(&lower::LOWER);
    Opt::new(context, passes)
}

fn main() -> std::process::ExitCode {
    tool().main()
}
