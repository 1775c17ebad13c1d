//! Lists the bindings of a SPIR-V binary, and moves them to the next descriptor set:
//! `cargo run --example bindings -- in.spv out.spv`.

use tessir::Module;
use tessir::dialect::spirv::{GlobalVariable, binary};

/// A line for each variable that is bound.
pub fn list(module: &Module) -> Vec<String> {
    let describe = |variable: GlobalVariable| {
        let (set, binding) = variable.bound_at(module)?;
        let name = variable.sym_name(module).display(module);
        let class = variable.pointer_type(module).storage_class();
        Some(format!("set {set}, binding {binding}: {name} in {class:?}"))
    };
    module.all().into_iter().filter_map(describe).collect()
}

/// Moves each variable that is bound to the descriptor set after its own.
pub fn shift_sets(module: &mut Module) {
    for variable in module.all::<GlobalVariable>() {
        if let Some((set, binding)) = variable.bound_at(module) {
            variable.bind(module, set.saturating_add(1), binding);
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let paths: Vec<_> = std::env::args_os().skip(1).collect();
    let [input, output] = &paths[..] else {
        return Err("usage: bindings INPUT.spv OUTPUT.spv".into());
    };
    let mut module = binary::from_bytes(&tessir::context(), &std::fs::read(input)?)?;
    list(&module).iter().for_each(|line| println!("{line}"));
    shift_sets(&mut module);
    Ok(std::fs::write(output, binary::to_bytes(&module)?)?)
}
