//! Bytecode, for a dialect that has no code for it. `tests/bytecode` has the tests of the others.

use proptest::prelude::*;
use tessir_engine::bytecode::{VERSION, WriteOptions};
use tessir_engine::text::{ParseOptions, PrintOptions};
use tessir_engine::*;

use crate::toy::Add;
use crate::{all, context, large_text, on_threads, parse, seeded};

fn write(module: &Module, version: u32) -> Vec<u8> {
    let mut bytes = Vec::new();
    module.write_bytecode(&mut bytes, &WriteOptions { version }).unwrap();
    bytes
}

fn read(bytes: &[u8]) -> Result<Module> {
    Module::from_bytecode(&context(), bytes, &Default::default())
}

#[track_caller]
fn refusal(bytes: &[u8]) -> String {
    read(bytes).expect_err("the file is refused").diagnostics()[0].message.clone()
}

fn text(module: &Module) -> Vec<u8> {
    let options = PrintOptions { generic: true, debug_info: true, ..Default::default() };
    module.root().to_text(module, &options)
}

/// The uses of each value, by the location of their op.
fn uses(module: &Module) -> Vec<Vec<(Place, usize)>> {
    let ops = || module.root().walk(module);
    let blocks = ops().flat_map(|op| op.regions(module)).flat_map(|it| it.blocks(module));
    let results = ops().flat_map(|op| op.results(module));
    let place = |it: Use| (Place::of(module, it.op.location(module)), it.position);
    let values = blocks.flat_map(|block| block.arguments(module)).chain(results);
    values.map(|value| value.uses(module).map(place).collect()).collect()
}

#[test]
fn the_bytes_depend_on_neither_threads_nor_arenas() {
    let plain = large_text(500);
    for source in [
        plain.clone(),
        format!("module @inner {{\n{plain}}}\nmodule @other {{\n{}}}", large_text(3)),
        format!("%v = \"x.value\"() : () -> i32\n{plain}\"x.use\"(%v) : (i32) -> ()"),
        plain.replace("toy.func", "\"x.marker\"() {d = distinct[0]<1>} : () -> ()\ntoy.func"),
    ] {
        let module = parse(&source);
        let bytes = on_threads(1, || write(&module, VERSION));
        for threads in [1, 4] {
            let reread = on_threads(threads, || read(&bytes).unwrap());
            assert!(on_threads(threads, || write(&reread, VERSION)) == bytes);
            assert!(text(&reread) == text(&module));
        }
        // The first version is read into one arena.
        assert!(write(&read(&write(&module, 0)).unwrap(), VERSION) == bytes);
    }
}

/// Ops that use any of each other's results, in a graph region.
fn graph(ops: &[(Vec<usize>, u8)]) -> String {
    let op = |(at, (operands, shape)): (usize, &(Vec<usize>, u8))| {
        let name = |it: &usize| format!("%v{}#{}", it % ops.len(), it / ops.len() % 2);
        let names = operands.iter().map(name).collect::<Vec<_>>().join(", ");
        let types = vec!["i32"; operands.len()].join(", ");
        let rest = match shape {
            0 => "({\n^b(%a: i32):\n\"x.in\"(%a, %v0#1, %a) : (i32, i32, i32) -> ()\n})".into(),
            1 => format!("{{n = {} : i64}}", 1_u64 << (at % 63)),
            _ => String::new(),
        };
        format!(
            "%v{at}:2 = \"x.op\"({names}) {rest} : ({types}) -> (i32, i32)\n\
             %s{at} = toy.add %v{at}#0, %v0#0 {} : i32\n",
            if *shape == 2 { "go<fast>" } else { "" }
        )
    };
    ops.iter().enumerate().map(op).collect()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_graph_comes_back_with_its_order_of_uses(
        ops in prop::collection::vec((prop::collection::vec(0..99_usize, 0..5), 0..4_u8), 1..70),
        moves in prop::collection::vec(any::<prop::sample::Index>(), 0..20),
        version in 0..=VERSION,
    ) {
        let mut module = parse(&graph(&ops));
        let users: Vec<Op> = all(&module);
        for op in moves.iter().map(|index| *index.get(&users)) {
            if let Some(value) = op.operands(&module).next() {
                module.set_operand(op, 0, value);
            }
        }
        let reread = read(&write(&module, version)).unwrap();
        prop_assert!(text(&reread) == text(&module));
        prop_assert!(version < 3 || uses(&reread) == uses(&module));
    }
}

#[test]
fn the_deepest_text_fits_a_small_stack() {
    let nested = |open: &str, core: &str, close: &str, levels: u32| {
        [open.repeat(levels as usize), core.into(), close.repeat(levels as usize)].concat()
    };
    let holding = |attr: String| format!("\"x.op\"() {{a = {attr}}} : () -> ()");
    let sources = [
        nested("\"x.op\"() ({", "\"x.op\"() : () -> ()", "}) : () -> ()", MAX_NESTING),
        nested("module {", "^b:", "}", MAX_NESTING),
        holding(nested("[", "1", "]", MAX_NESTING - 2)),
        holding(nested("tuple<", "i1", ">", MAX_NESTING - 2)),
    ];
    let run = move || {
        for source in sources {
            let bytes = write(&parse(&source), VERSION);
            assert!(write(&read(&bytes).unwrap(), VERSION) == bytes);
        }
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(run).unwrap().join().unwrap();
}

#[test]
fn every_prefix_is_refused_with_an_offset() {
    let module = parse(&large_text(2));
    for bytes in (0..=VERSION).map(|version| write(&module, version)) {
        (0..bytes.len()).for_each(|end| assert!(refusal(&bytes[..end]).starts_with("at byte ")));
    }
}

/// Numbers below 128, a byte each.
fn small(numbers: &[u8]) -> Vec<u8> {
    numbers.iter().map(|number| number << 1 | 1).collect()
}

/// A file of version 4 with the op name `x`, the type `index`, these attributes and these ops.
fn file(attrs: &[&[u8]], ops: &[u8]) -> Vec<u8> {
    let sizes: Vec<u8> = attrs.iter().map(|attr| (attr.len() as u8) << 1 | 1).collect();
    let count = attrs.len() as u8;
    let sections = [
        [&small(&[3, 1, 2, 8]), &b"builtin\0x\0\0"[..]].concat(),
        small(&[2, 0, 2, 1, 1, 1, 2]),
        small(&[&attrs.concat()[..], &[1]].concat()),
        small(&[&[count, 1, 0, count], &sizes[..], &[0, 1, 3]].concat()),
        ops.into(),
    ];
    let section =
        |(data, code): (&Vec<u8>, u8)| [&[code], &small(&[data.len() as u8])[..], data].concat();
    b"ML\xEFR\x09\0".iter().copied().chain(sections.iter().zip(0..).flat_map(section)).collect()
}

const UNKNOWN: &[u8] = &[15];

/// The top level: one op at the first attribute, with these parts and then `rest`.
fn op(parts: u8, rest: &[u8]) -> Vec<u8> {
    [&small(&[2, 0]), &[parts][..], &small(&[0]), rest].concat()
}

#[test]
fn faults_are_named() {
    assert!(read(&file(&[UNKNOWN], &op(0, &[]))).is_ok());
    let with_dictionary =
        |attrs: &[&[u8]]| file(&[&[UNKNOWN], attrs].concat(), &op(1, &small(&[1])));
    let with_region = |rest: &[u8]| file(&[UNKNOWN], &op(0x10, &[&small(&[2]), rest].concat()));
    let huge = [0, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0x7F];
    for (bytes, message) in [
        (b"module {}".to_vec(), "at byte 0: this is not MLIR bytecode"),
        (
            b"ML\xEFR\x0Ftool\0".to_vec(),
            "at byte 4: bytecode version 7, written by 'tool', is newer",
        ),
        (with_dictionary(&[&[0, 1, 1]]), "contains itself"),
        (with_dictionary(&[&[0, 1, 2], &[0, 1, 3], &[0, 1, 4], &[0, 1, 2]]), "contains itself"),
        (with_dictionary(&[&[0, 1, 9]]), "there is no attribute 9"),
        (with_dictionary(&[&[7]]), "expected a dictionary"),
        (with_dictionary(&[&[99]]), "expected the code of an attribute"),
        (with_dictionary(&[&[9, 0, 0]]), "expected a float type"),
        (file(&[&[11, 0, 1, 1]], &op(0, &[])), "contains itself"),
        (file(&[&[7]], &op(0, &[])), "expected a location"),
        (file(&[UNKNOWN], &op(2, &huge)), "the data ends early"),
        (file(&[UNKNOWN], &op(4, &small(&[1, 0]))), "there is no value 0"),
        (file(&[UNKNOWN], &op(8, &small(&[1, 0]))), "there is no block 0"),
        (with_region(&huge), "the data ends early"),
        (with_region(&[&small(&[1]), &huge[..]].concat()), "the data ends early"),
        (with_region(&small(&[1, 1, 0])), "fewer values than it announced"),
    ] {
        assert!(refusal(&bytes).contains(message), "{}", refusal(&bytes));
    }
}

#[test]
fn an_entry_cannot_double_for_long() {
    // A call site whose callee and caller are both the next entry.
    let doubling = |levels: u8| {
        let sites: Vec<_> = (1..=levels).map(|next| [10, next, next]).collect();
        let attrs: Vec<&[u8]> = sites.iter().map(|it| &it[..]).chain([UNKNOWN]).collect();
        file(&attrs, &op(0, &[]))
    };
    assert!(read(&doubling(16)).is_ok());
    assert!(refusal(&doubling(40)).ends_with("expands to over 256 MiB more than the file"));
}

/// A file whose op is at the first of `links` entries, each made by `link` from the index of the
/// next. The last one's next is `end`.
fn chain(links: u64, end: u64, link: fn(u64) -> Vec<u64>) -> Vec<u8> {
    let wide = |numbers: &[u64]| -> Vec<u8> {
        numbers.iter().flat_map(|it| [&[0], &it.to_le_bytes()[..]].concat()).collect()
    };
    let nexts = (1..links).chain([end]);
    let attrs: Vec<_> = nexts.map(|next| wide(&link(next))).chain([small(UNKNOWN)]).collect();
    let sizes: Vec<_> = attrs.iter().map(|attr| (attr.len() as u64) << 1 | 1).collect();
    let sections = [
        [&small(&[3, 1, 2, 8]), &b"builtin\0x\0\0"[..]].concat(),
        small(&[2, 0, 2, 1, 1, 1, 2]),
        attrs.concat(),
        wide(&[&[links + 1, 0, 0, links + 1], &sizes[..]].concat()),
        op(0, &[]),
    ];
    let section =
        |(data, code): (&Vec<u8>, u8)| [&[code], &wide(&[data.len() as u64])[..], data].concat();
    b"ML\xEFR\x09\0".iter().copied().chain(sections.iter().zip(0..).flat_map(section)).collect()
}

#[test]
fn only_locations_nest_to_any_depth() {
    let (links, fused, array) = (20_000, |next| vec![12, 1, next], |next| vec![0, 1, next]);
    assert!(read(&chain(links, links, fused)).is_ok());
    for end in [0, 100, links - 1] {
        assert!(refusal(&chain(links, end, fused)).ends_with("contains itself"));
    }
    assert!(refusal(&chain(links, links, array)).ends_with("nesting is deeper than 4096 levels"));
    assert!(refusal(&chain(5000, 5000, array)).ends_with("is nested deeper than 4096 levels"));
}

#[test]
fn an_order_can_list_only_the_uses_that_move() {
    let with_order = |order: &[u8]| {
        let argument = [&small(&[2, 1, 1, 3, 1, 0]), &[0x20][..], &small(order)].concat();
        let user = [&small(&[0]), &[4][..], &small(&[0, 4, 0, 0, 0, 0])].concat();
        file(&[UNKNOWN], &op(0x10, &[argument, user].concat()))
    };
    let positions = |order| -> Vec<usize> {
        uses(&read(&with_order(order)).unwrap())[0].iter().map(|it| it.1).collect()
    };
    assert_eq!(positions(&[4 << 1, 1, 2, 0, 3]), [1, 3, 2, 0]);
    assert_eq!(positions(&[6 << 1 | 1, 1, 0, 2, 1, 0, 2]), [1, 3, 2, 0]);
    assert!(refusal(&with_order(&[4 << 1, 1, 1, 0, 3])).contains("leaves out a use"));
    assert!(refusal(&with_order(&[1 << 1, 0])).contains("an order of 4 uses"));
}

#[test]
fn ops_are_verified_and_must_be_known() {
    let mut module = parse(&large_text(1));
    let mut stranger = Context::new();
    let message = |cx: &Context| {
        let read = Module::from_bytecode(cx, &write(&module, VERSION), &Default::default());
        read.err().unwrap().to_string()
    };
    assert!(message(&stranger).contains("op 'toy.func' is of an unregistered dialect"));
    stranger.options.allow_unregistered_dialects = true;
    assert!(message(&stranger).contains("so its properties cannot be decoded"));

    let sum = all::<Add>(&module)[0].result(&module);
    module.set_type(sum, Type::F32);
    let (bytes, options) =
        (write(&module, VERSION), ParseOptions { verify: false, ..Default::default() });
    assert!(refusal(&bytes).starts_with("'toy.add' op "));
    assert!(Module::from_bytecode(&context(), &bytes, &options).is_ok());
}

#[test]
fn what_the_format_cannot_hold_is_an_error() {
    let message = |source: &str, version| {
        let options = ParseOptions { verify: false, implicit_module: false, ..Default::default() };
        let (module, mut bytes) =
            (Module::parse(&context(), source.as_bytes(), &options), Vec::new());
        let error =
            module.unwrap().write_bytecode(&mut bytes, &WriteOptions { version }).unwrap_err();
        assert!(bytes.is_empty());
        error.downcast::<Error>().unwrap().to_string()
    };
    assert!(message("module {}", 7).contains("versions 0 to 6"));
    assert!(message(r#""x.op"() <{a}> : () -> ()"#, 4).contains("before version 5"));
    assert!(message(r#""toy.call"() : () -> ()"#, 6).contains("valid attribute 'callee'"));
    assert!(message(r#""x.op"() : () -> i1"#, 6).contains("cannot be a root"));
    let captured = r#"module { %v = "x.v"() : () -> i1  module { "x.use"(%v) : (i1) -> () } }"#;
    assert!(message(captured, 6).contains("out of reach"));
}
