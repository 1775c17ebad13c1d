//! What the inliner makes of a long chain of calls is written, and read back whole.

use tessir::text::PrintOptions;
use tessir::{MAX_NESTING, Module, Place};

use crate::exercise::{parse, run};

/// `count` functions that each call the next, between `open` and `close`, after inlining.
fn inlined(count: usize, open: &str, close: &str) -> Module {
    let link = |n| {
        let visibility = if n == 0 { "" } else { "private" };
        let call = format!("func.call @g{}(%c) : (i1) -> ()", n + 1);
        let body = format!("{open} {call} {close} cf.assert %c, \"\" return");
        format!("func.func {visibility} @g{n}(%c: i1) {{ {body} }}\n")
    };
    let text =
        String::from_iter((0..count).map(link)) + &format!("func.func private @g{count}(i1)");
    let mut module = parse(text.as_bytes()).unwrap();
    run(&mut module, &["inline"]).unwrap();
    module
}

fn bytecode(module: &Module) -> Vec<u8> {
    let mut bytes = Vec::new();
    module.write_bytecode(&mut bytes, &Default::default()).unwrap();
    bytes
}

fn text(module: &Module, generic: bool, local_scope: bool) -> Vec<u8> {
    let options = PrintOptions { generic, local_scope, debug_info: true, ..Default::default() };
    let mut bytes = Vec::new();
    module.write(&mut bytes, &options).unwrap();
    bytes
}

fn from_bytecode(bytes: &[u8]) -> Module {
    Module::from_bytecode(&tessir::context(), bytes, &Default::default()).unwrap()
}

fn on_small_stack(work: fn()) {
    std::thread::Builder::new().stack_size(2 << 20).spawn(work).unwrap().join().unwrap();
}

#[test]
fn call_sites_are_read_back_in_every_form() {
    const CALLS: usize = 9000;
    on_small_stack(|| {
        let mut module = inlined(CALLS, "", "");
        let expected = text(&module, false, false);
        assert!(text(&from_bytecode(&bytecode(&module)), false, false) == expected);
        for (generic, local_scope) in [(false, false), (true, false), (false, true)] {
            let written = text(&module, generic, local_scope);
            assert!(written.len() < 1000 * CALLS, "{} bytes are not linear", written.len());
            assert!(text(&parse(&written).unwrap(), false, false) == expected);
        }

        let function = module.body().first_op(&module).unwrap();
        let options = PrintOptions { debug_info: true, ..Default::default() };
        assert!(function.to_text(&module, &options).len() < 1000 * CALLS);
        let error = function.walk(&module).next().unwrap().bare_error(&module, "");
        let first = &error.diagnostics()[0];
        assert!(matches!(first.place, Place::File { line: 9000, .. }) && first.callers.len() == 10);

        module.context().clone().sweep([&mut module]);
        assert!(text(&module, false, false) == expected);
        run(&mut module, &["strip-debuginfo"]).unwrap();
        assert!(!String::from_utf8(text(&module, false, true)).unwrap().contains("callsite"));
    });
}

#[test]
fn calls_stay_where_regions_would_nest_too_deeply() {
    on_small_stack(|| {
        let open = "scf.while : () -> () { scf.condition(%c) } do {";
        let module = inlined(MAX_NESTING as usize + 100, open, "scf.yield }");
        let bytes = bytecode(&module);
        assert!(bytecode(&from_bytecode(&bytes)) == bytes);
        assert_eq!(module.body().ops(&module).count(), 3, "two functions and a declaration stay");
    });
}
