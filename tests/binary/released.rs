//! The files in `released/` are one module as Tessir 0.1.0 wrote it, when an instruction that MLIR's
//! op refused was an op of its own.

use tessir::dialect::spirv;
use tessir::dialect::spirv::instructions::GrammarOp;

use super::*;

fn open(name: &str) -> Module {
    let (cx, bytes) =
        (tessir::context(), fs::read(format!("tests/binary/released/{name}")).unwrap());
    let options = ParseOptions { implicit_module: false, ..ParseOptions::default() };
    let read = if name.ends_with(".mlir") { Module::parse } else { Module::from_bytecode };
    read(&cx, &bytes, &options).unwrap()
}

#[test]
fn text_and_bytecode_open_as_the_ops_of_today() {
    let expected = open("custom.mlir");
    for name in ["custom.mlir", "generic.mlir", "bytecode.mlirbc"] {
        let module = open(name);
        assert_eq!(print(&module), print(&expected));
        assert_eq!(write(&module), write(&expected));
        let from_grammar = module.root().walk(&module).filter_map(|op| GrammarOp::of(&module, op));
        let names: Vec<_> = from_grammar.map(|op| op.instruction(&module).name).collect();
        assert_eq!(names, ["OpImageSampleDrefExplicitLod"]);
        assert_eq!(module.all::<spirv::Load>()[0].alignment(&module), Some(4));
    }
}

#[test]
fn what_only_the_regular_form_spells_survives_each_format() {
    let (cx, module) = (tessir::context(), open("custom.mlir"));
    let generic = PrintOptions { generic: true, ..PrintOptions::default() };
    let generic = String::from_utf8(module.root().to_text(&module, &generic)).unwrap();
    assert_eq!(print(&parse(&generic)), print(&module));
    assert_eq!(print(&parse(&print(&module))), print(&module));

    let mut bytecode = Vec::new();
    module.write_bytecode(&mut bytecode, &Default::default()).unwrap();
    let options = ParseOptions { implicit_module: false, ..ParseOptions::default() };
    assert_eq!(print(&Module::from_bytecode(&cx, &bytecode, &options).unwrap()), print(&module));
}
