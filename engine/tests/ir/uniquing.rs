//! Equal types and attributes have equal handles, whichever way they were first interned.

use tessir_engine::*;

use crate::{context, on_threads};

/// Arrays and dictionaries that compete for the same few children.
fn parents(cx: &Context) -> Vec<Attr> {
    let leaf = |number: i64| Attr::int(cx, Type::I32, number);
    let pairs = (0..3000).map(|n| [leaf(n % 7), leaf(n / 3)]);
    let parents = pairs.flat_map(|[a, b]| {
        let entries = [NamedAttr::new(cx, "a", a), NamedAttr::new(cx, "b", b)];
        [Attr::array(cx, &[a, b]), Attr::dictionary(cx, &entries)]
    });
    parents.collect()
}

#[test]
fn threads_agree_on_parents_that_share_children() {
    let mut cx = context();
    let made = std::thread::scope(|scope| {
        [(); 4].map(|()| scope.spawn(|| parents(&cx))).map(|thread| thread.join().unwrap())
    });
    assert!(made.iter().all(|own| *own == made[0]));
    assert_eq!(made[0].iter().collect::<std::collections::HashSet<_>>().len(), made[0].len());

    let kept = || made[0].iter().copied().step_by(3);
    cx.sweep_keeping([], kept().map(Element::Attr));
    assert!(parents(&cx).into_iter().step_by(3).eq(kept()));
}

/// Enough attributes for bytecode to intern them in bulk, and types for parsers to share spellings.
#[test]
fn a_file_of_many_attributes_is_read_to_the_same_handles() {
    let op = |n: usize| {
        let ty = format!("tensor<{}x?xf32>", n % 5000);
        let encoded = format!("tensor<2xi8, \"e{}\">", n % 9);
        let weights = format!("dense<[{}, {}]> : {encoded}", n % 100, n / 100);
        let mask = format!("dense<[true, {}]> : tensor<2xi1>", n.is_multiple_of(2));
        let entries = format!("a = array<i32: {n}>, m = {mask}, n = \"e{n}\", w = {weights}");
        format!("  %{n} = \"x.op\"() {{{entries}}} : () -> {ty}\n")
    };
    let text: String = (0..6000).map(op).collect();
    let handles = |module: &Module| -> Vec<_> {
        let first_type = |op: Op| op.results(module).types().next();
        module.root().walk(module).map(|op| (op.dictionary(module), first_type(op))).collect()
    };
    let parse = |cx: &Context| Module::parse(cx, text.as_bytes(), &Default::default()).unwrap();
    let (original, mut bytes) = (parse(&context()), Vec::new());
    assert!(original.to_string().contains("-> tensor<999x?xf32>\n}"));
    original.write_bytecode(&mut bytes, &Default::default()).unwrap();

    let cx = context();
    let read = || Module::from_bytecode(&cx, &bytes, &Default::default()).unwrap();
    let first = on_threads(3, read);
    assert!(first.to_string() == original.to_string());
    let footprint = cx.footprint();
    assert!(handles(&read()) == handles(&first));
    assert_eq!(cx.footprint().attrs, footprint.attrs);
    assert!(handles(&parse(&cx)) == handles(&first));
}
