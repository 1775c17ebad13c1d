//! The examples that build a shader and change its bindings, and the API that they show.

#[path = "../../examples/bindings.rs"]
#[expect(dead_code, reason = "its `main` is not called")]
mod bindings;
#[path = "../../examples/shader.rs"]
#[expect(dead_code, reason = "its `main` is not called")]
mod shader;

use tessir::dialect::spirv::types::RuntimeArrayType;
use tessir::dialect::spirv::*;
use tessir::{Attr, Module, Type};
use tessir_vulkan::Lavapipe;

use crate::tools::{files, khronos};

fn scale() -> Module {
    binary::from_words(&tessir::context(), &shader::scale(2.0).unwrap()).unwrap()
}

fn shifted(mut module: Module) -> Vec<u8> {
    bindings::shift_sets(&mut module);
    binary::to_bytes(&module).unwrap()
}

#[test]
fn the_shader_is_optimized_and_its_source_is_short() {
    let module = scale();
    assert_eq!((module.all::<FMul>().len(), module.all::<IAdd>().len()), (1, 0));
    assert!(include_str!("../../examples/shader.rs").lines().count() < 60);
}

#[test]
fn bindings_are_listed_and_changed() {
    assert_eq!(bindings::list(&scale()), [r#"set 0, binding 0: "data" in StorageBuffer"#]);
    let read = binary::from_bytes(&tessir::context(), &shifted(scale())).unwrap();
    assert_eq!(bindings::list(&read), [r#"set 1, binding 0: "data" in StorageBuffer"#]);
}

#[test]
fn decorations_are_set_by_their_enum() {
    let mut module = scale();
    let is_bound = |variable: &GlobalVariable| variable.bound_at(&module).is_some();
    let data = module.all().into_iter().find(is_bound).unwrap();
    assert_eq!(Decoration::Binding.get(&module, data).unwrap().as_i64(&module), Some(0));
    Decoration::Restrict.set(&mut module, data, Attr::UNIT);

    let read = binary::from_words(&module, &binary::to_words(&module).unwrap()).unwrap();
    let is_restrict = |&it: &GlobalVariable| Decoration::Restrict.get(&read, it).is_some();
    assert_eq!(read.all().into_iter().filter(is_restrict).count(), 1);
    Decoration::Restrict.set(&mut module, data, None);
    assert_eq!(Decoration::Restrict.get(&module, data), None);
}

#[test]
fn mistakes_in_building_are_errors() {
    let mut module = Module::new(&tessir::context());
    let b = &mut module.builder();
    let one = Constant::int(b, Type::I32, 1);
    let why = |error: tessir::Error| error.diagnostics()[0].message.clone();
    assert!(why(AccessChain::of(b, one, &[one]).unwrap_err()).contains("needs a pointer"));
    assert!(why(CompositeExtract::of(b, one, &[0]).unwrap_err()).contains("non-composite"));
    let unsized_first = [RuntimeArrayType::new(b, Type::F32, None).ty(), Type::F32];
    assert!(layout::block_of(b, &unsized_first).unwrap_err().contains("has no layout"));

    Return::build(b);
    assert!(binary::to_words(&module).is_err());
    assert!(tessir::passes::run(&mut module, "canonicalize").is_err());
}

#[test]
#[ignore = "needs glslang and SPIRV-Tools"]
fn the_binaries_of_both_examples_are_valid() {
    let validate =
        |binary: &[u8]| khronos("spirv-val", &["--target-env", "vulkan1.1", "in"], binary);
    let built: Vec<_> =
        shader::scale(2.0).unwrap().into_iter().flat_map(u32::to_le_bytes).collect();
    validate(&built).unwrap();

    let compile = |(_, source): (String, String)| {
        khronos("glslang", &["-V", "-S", "comp", "in", "-o", "out"], source.as_bytes()).unwrap()
    };
    for original in files("shaders").into_iter().map(compile).chain([built]) {
        validate(&shifted(binary::from_bytes(&tessir::context(), &original).unwrap())).unwrap();
    }
}

#[test]
#[ignore = "needs lavapipe"]
fn the_shader_scales_its_buffer() {
    let times = |factor: f32| (0..128).map(|n| (n as f32 * factor).to_bits()).collect::<Vec<_>>();
    let (mut gpu, mut buffers) = (Lavapipe::open().unwrap(), [times(1.0)]);
    gpu.run(&shader::scale(2.5).unwrap(), "main", [2, 1, 1], &mut buffers).unwrap();
    assert_eq!(buffers, [times(2.5)]);
}
