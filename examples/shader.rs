//! Builds a compute shader that scales a buffer of floats, optimizes it, and writes its binary:
//! `cargo run --example shader -- scale.spv`.

use tessir::dialect::spirv::attributes::VerCapExt;
use tessir::dialect::spirv::types::RuntimeArrayType;
use tessir::dialect::spirv::{self, *};
use tessir::{InsertPoint, Module, Type};

/// The words of a shader that does `data[id.x] *= factor`.
pub fn scale(factor: f64) -> tessir::Result<Vec<u32>> {
    let mut module = Module::new(&tessir::context());
    let b = &mut module.builder();
    let shader = spirv::Module::empty(b, AddressingModel::Logical, MemoryModel::GLSL450);
    shader.set_vce_triple(b, Some(VerCapExt::new(Version::V1_3, &[Capability::Shader], &[])));
    b.point = InsertPoint::End(shader.body_block(b));

    let buffer = layout::block_of(b, &[RuntimeArrayType::new(b, Type::F32, None).ty()])?;
    let data = GlobalVariable::define(b, "data", buffer, StorageClass::StorageBuffer).bind(b, 0, 0);
    let id =
        GlobalVariable::define(b, "id", Type::vector(b, &[3], Type::I32)?, StorageClass::Input);
    id.bind_built_in(b, BuiltIn::GlobalInvocationId);

    let main = Func::define(b, "main", &[], &[], |b, _| {
        let id = AddressOf::of(b, id).pointer(b);
        let id = Load::through(b, id).value(b);
        let x = CompositeExtract::of(b, id, &[0])?.component(b);
        let zero = Constant::int(b, Type::I32, 0);
        // The optimizer removes this addition.
        let index = IAdd::build(b, x, zero).result(b);

        let data = AddressOf::of(b, data).pointer(b);
        let element = AccessChain::of(b, data, &[zero, index])?.component_ptr(b);
        let old = Load::through(b, element).value(b);
        let factor = Constant::float(b, Type::F32, factor);
        let new = FMul::build(b, old, factor).result(b);
        Store::build(b, element, new);
        Return::build(b);
        Ok(())
    })?;
    EntryPoint::of(b, ExecutionModel::GLCompute, main, &[id]);
    ExecutionModeOp::of(b, main, ExecutionMode::LocalSize, &[64, 1, 1]);

    tessir::passes::run(&mut module, "canonicalize, cse")?;
    binary::to_words(&module)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: shader OUTPUT.spv")?;
    let words = scale(2.0)?;
    std::fs::write(path, words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>())?;
    println!("wrote {} words", words.len());
    Ok(())
}
