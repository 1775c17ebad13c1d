//! All that is written is read. What is past a reader's limits is not written.

use std::io::{self, ErrorKind};

use tessir_engine::affine::{AffineBuilder, AffineOp};
use tessir_engine::text::PrintOptions;
use tessir_engine::*;

use crate::{context, parse};

/// A way to write a module.
#[derive(Clone, Copy, Debug)]
enum Form {
    Bytecode,
    Text { generic: bool, local_scope: bool },
}

const FORMS: [Form; 4] = [
    Form::Bytecode,
    Form::Text { generic: false, local_scope: false },
    Form::Text { generic: true, local_scope: false },
    Form::Text { generic: false, local_scope: true },
];

fn write_to(out: &mut Vec<u8>, module: &Module, form: Form) -> io::Result<()> {
    match form {
        Form::Bytecode => module.write_bytecode(out, &Default::default()),
        Form::Text { generic, local_scope } => {
            let debug_info = true;
            module.write(
                out,
                &PrintOptions { generic, local_scope, debug_info, ..Default::default() },
            )
        }
    }
}

fn write(module: &Module, form: Form) -> Vec<u8> {
    let mut bytes = Vec::new();
    write_to(&mut bytes, module, form).unwrap_or_else(|error| panic!("{form:?}: {error}"));
    bytes
}

/// Reads into a new context, which has measured nothing yet.
fn read(bytes: &[u8]) -> Result<Module> {
    match bytecode::is_bytecode(bytes) {
        true => Module::from_bytecode(&context(), bytes, &Default::default()),
        false => Module::parse(&context(), bytes, &Default::default()),
    }
}

fn on_small_stack(work: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(2 << 20).spawn(work).unwrap().join().unwrap();
}

/// Checks that each form is read back whole, and returns the size of the largest.
fn round_trips(module: &Module) -> usize {
    let expected = write(module, Form::Bytecode);
    let size = |form| {
        let bytes = write(module, form);
        let reread = read(&bytes).unwrap_or_else(|error| panic!("{form:?}: {error:.200}"));
        assert!(write(&reread, Form::Bytecode) == expected, "{form:?} loses something");
        bytes.len()
    };
    FORMS.map(size).into_iter().max().unwrap()
}

#[track_caller]
fn is_refused(module: &Module, problem: &str) {
    for form in FORMS {
        let mut out = Vec::new();
        let error = write_to(&mut out, module, form).unwrap_err();
        assert_eq!((error.kind(), out.len()), (ErrorKind::InvalidInput, 0));
        let error: Error = error.downcast().unwrap();
        let message = format!("'x.op' op {problem}, so it could not be read back");
        assert_eq!(error.diagnostics()[0].message, message);
    }
}

fn add_op(module: &mut Module, block: Block, location: Location) -> Op {
    let state = OpState::named(module, "x.op", location);
    module.create_op(&state, InsertPoint::End(block))
}

/// A module of `depth` ops, each in the one before, and the block in the last.
fn nest(depth: u32) -> (Module, Block) {
    let mut module = parse("");
    let innermost = (0..depth).fold(module.body(), |block, _| {
        let op = add_op(&mut module, block, Location::UNKNOWN);
        let region = module.append_region(op);
        module.append_block(region)
    });
    (module, innermost)
}

/// A module of one op that has the attribute which `make` gives.
fn holding(make: impl FnOnce(&Context) -> Attr) -> Module {
    let (mut module, block) = nest(0);
    let (op, attr) = (add_op(&mut module, block, Location::UNKNOWN), make(&module));
    module.set_attr(op, "a", attr);
    module
}

fn arrays(cx: &Context, depth: u32) -> Attr {
    (0..depth).fold(Attr::UNIT, |inner, _| Attr::array(cx, &[inner]))
}

fn position(cx: &Context, line: u32) -> Location {
    Location::new(cx, LocationKind::File { file: Attr::string(cx, "f"), line, column: 1 })
}

#[test]
fn the_deepest_attribute_fits_in_the_deepest_region() {
    on_small_stack(|| {
        let (mut module, block) = nest(MAX_NESTING);
        let op = add_op(&mut module, block, Location::UNKNOWN);
        let deepest = arrays(&module, MAX_NESTING - 2);
        module.set_attr(op, "a", deepest);
        round_trips(&module);
    });
}

#[test]
fn deeper_regions_are_refused() {
    for depth in [MAX_NESTING + 1, 5000] {
        is_refused(&nest(depth).0, "has regions nested deeper than 4096 levels");
    }
}

#[test]
fn many_regions_side_by_side_are_not_deep() {
    round_trips(&parse(&"module { module { module {} } }\n".repeat(1500)));
}

#[test]
fn deeper_attributes_and_types_are_refused() {
    let too_deep = |noun| format!("has {noun} that is nested deeper than 4096 levels");
    let modules = [
        holding(|cx| arrays(cx, MAX_NESTING - 1)),
        holding(|cx| {
            let ty = Type::tensor(cx, &[&[1; 5000][..], &[2]].concat(), Type::I1).unwrap();
            Attr::dense(cx, ty, &[Attr::TRUE, Attr::FALSE])
        }),
        holding(|cx| {
            let mut b = AffineBuilder::new();
            let (start, divisor) = (b.dim(0), b.symbol(0));
            let result = (0..5000).fold(start, |x, _| b.binary(AffineOp::FloorDiv, x, divisor));
            Attr::new(cx, AttrKind::AffineMap(b.map(1, 1, &[result])))
        }),
    ];
    for module in modules {
        is_refused(&module, &too_deep("an attribute"));
    }

    let (mut module, block) = nest(1);
    let tuples = (0..5000).fold(Type::I1, |inner, _| Type::tuple(&module, &[inner]));
    module.add_argument(block, tuples, Location::UNKNOWN);
    is_refused(&module, &too_deep("a type"));

    let (mut module, block) = nest(0);
    let location = Location::fused(&module, &[], Some(arrays(&module, 5000)));
    add_op(&mut module, block, location);
    is_refused(&module, &too_deep("a location"));
}

#[test]
fn what_doubles_for_long_is_refused() {
    let expands = |noun| format!("has {noun} that expands to over 256 MiB more than the file");
    let arrays = |cx: &Context| (0..60).fold(Attr::UNIT, |it, _| Attr::array(cx, &[it, it]));
    let mut module = holding(arrays);
    is_refused(&module, &expands("an attribute"));
    module.context().clone().sweep([&mut module]);
    is_refused(&module, &expands("an attribute"));

    let copies = |cx: &Context| Attr::array(cx, &[Attr::string(cx, vec![b'a'; 1 << 20]); 300]);
    is_refused(&holding(copies), &expands("an attribute"));

    let (mut module, block) = nest(0);
    let name = Attr::string(&module, "n");
    let leaf = Location::new(&module, LocationKind::Name { name, child: Location::UNKNOWN });
    let double = |it, _| Location::new(&module, LocationKind::CallSite { callee: it, caller: it });
    let location = (0..60).fold(leaf, double);
    add_op(&mut module, block, location);
    is_refused(&module, &expands("a location"));
}

#[test]
fn too_many_wide_numbers_are_refused() {
    let module = holding(|cx| {
        let (element, data) = (Type::integer(cx, 256), &vec![0; (256 << 20) + 32]);
        Attr::new(cx, AttrKind::DenseArray { element, data })
    });
    is_refused(&module, "has an attribute that has over 256 MiB of numbers wider than 128 bits");
}

#[test]
fn what_only_the_context_holds_does_not_matter() {
    let module = holding(|cx| arrays(cx, 10));
    arrays(&module, 5000);
    round_trips(&module);
}

#[test]
fn chains_of_locations_have_any_length() {
    const LINKS: u32 = 10_000;
    let links: [fn(&Context, Location, Location) -> Location; 5] = [
        |cx, caller, callee| Location::new(cx, LocationKind::CallSite { callee, caller }),
        |cx, callee, caller| Location::new(cx, LocationKind::CallSite { callee, caller }),
        |cx, child, _| Location::new(cx, LocationKind::Name { name: Attr::string(cx, "n"), child }),
        |cx, inner, own| Location::fused(cx, &[own, inner], Some(own.to_attr(cx))),
        |cx, inner, own| Location::fused(cx, &[own], Some(inner.to_attr(cx))),
    ];
    for link in links {
        on_small_stack(move || {
            let (mut module, block) = nest(1);
            let start = position(&module, 1);
            let chain =
                (2..LINKS).fold(start, |it, line| link(&module, it, position(&module, line)));
            add_op(&mut module, block, chain);
            module.add_argument(block, Type::I1, chain);
            assert!(round_trips(&module) < 200 * LINKS as usize);

            module.context().clone().sweep([&mut module]);
            let longer = link(&module, chain, start);
            assert!(longer.to_attr(&module).display(&module).to_string().len() > LINKS as usize);
            assert!(matches!(Place::of(&module, longer), Place::File { .. }));
        });
    }
}

#[test]
fn a_long_name_can_be_in_every_frame() {
    let (mut module, block) = nest(0);
    let name = Attr::string(&module, "n".repeat(100_000));
    let callee = Location::new(&module, LocationKind::Name { name, child: Location::UNKNOWN });
    let call = |caller, _| Location::new(&module, LocationKind::CallSite { callee, caller });
    let stack = (0..5000).fold(callee, call);
    add_op(&mut module, block, stack);
    for form in &FORMS[..3] {
        assert!(read(&write(&module, *form)).is_ok());
    }
    let Place::Other(shown) = Place::of(&module, stack) else { panic!("it is in no file") };
    assert!(shown.len() < 2 << 20 && shown.ends_with("...)"));
}

#[test]
fn call_sites_are_read_when_spelled_out() {
    on_small_stack(|| {
        let (open, close) = ("callsite(".repeat(50_000), ")".repeat(50_000));
        let callers = format!("{}unknown{close}", "callsite(\"f\":1:1 at ".repeat(50_000));
        let callees = format!("{open}unknown{}", " at \"f\":1:1)".repeat(50_000));
        for chain in [callers, callees] {
            let module = parse(&format!("module {{}} loc({chain})"));
            let location = module.root().location(&module).to_attr(&module);
            assert!(
                location
                    .display(&module)
                    .to_string()
                    .starts_with(&format!("loc({}", &chain[..500_000]))
            );
        }
        let error = read(format!("module {{}} loc({open}").as_bytes()).err().unwrap();
        assert_eq!(error.diagnostics()[0].message, "expected location instance");
    });
}
