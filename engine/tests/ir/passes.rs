//! The pass manager.

use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use tessir_engine::rewrite::{Greedy, GreedyConfig};
use tessir_engine::*;

use crate::toy::{Call, Func, Return};
use crate::{all, context, large_text, on_threads, parse};

static SIMPLIFY: PassDef = PassDef {
    options: &[PassOption { name: "fold", default: "true", summary: "Apply folds" }],
    is_divisible: true,
    ..PassDef::new("simplify", "Rewrite greedily", |options| {
        let fold = options.flag("fold")?;
        Ok(Box::new(move |op, ir: &mut Ir, cx: &mut PassContext| {
            Greedy::new(GreedyConfig {
                fold,
                skip_isolated: cx.skips_isolated(),
                ..Default::default()
            })
            .run(ir, op);
            Ok(())
        }))
    })
};

/// Stands for any pass that a test gives as a closure.
static CUSTOM: PassDef = PassDef {
    anchor: Some("toy.func"),
    reads_siblings: true,
    ..PassDef::new("custom", "Nothing", |_| {
        Ok(Box::new(|_, _: &mut Ir, _: &mut PassContext| Ok(())))
    })
};

fn registry() -> PassRegistry {
    [&SIMPLIFY, &CUSTOM].into_iter().collect()
}

fn manager_of(
    pass: impl Fn(Op, &mut Ir, &mut PassContext) -> Result + Clone + Send + Sync + 'static,
) -> PassManager {
    let mut manager = PassManager::new();
    manager.add_instance(&CUSTOM, pass);
    manager
}

fn name_of(ir: &Ir, op: Op) -> String {
    op.symbol_name(ir).and_then(|name| name.as_text(ir)).unwrap_or_default().into_owned()
}

#[test]
fn a_pipeline_is_read_and_written() {
    let text = "builtin.module( simplify{fold=0} , custom, toy.func(simplify), builtin.module() )";
    assert_eq!(
        PassManager::parse(&registry(), text).unwrap().to_string(),
        "builtin.module(simplify{fold=0},toy.func(custom,simplify{fold=true}),builtin.module())"
    );
    for (text, error) in [
        ("simplify", "expected pass pipeline to be wrapped"),
        ("any(simplfy)", "'simplfy' does not refer to a registered pass"),
        ("any(simplify{fast})", "no such option fast; `simplify` has fold"),
        ("any(simplify{fold=maybe})", "'maybe' is not true or false"),
        ("any(any(simplify)", "unbalanced brackets"),
    ] {
        let found = PassManager::parse(&registry(), text).err().unwrap().to_string();
        assert!(found.contains(error), "{text}: {found}");
    }
}

#[test]
fn nested_and_divided_passes_agree_on_any_number_of_threads() {
    let run = |threads, pipeline: &str, text: &str| {
        on_threads(threads, || {
            let mut module = parse(text);
            PassManager::parse(&registry(), pipeline).unwrap().run(&mut module).unwrap();
            module.to_string()
        })
    };
    let text = large_text(2000);
    let whole = run(1, "builtin.module(simplify)", &text.replace('\n', " "));
    assert!(whole.matches("toy.add").count() == 2000);
    assert!(run(4, "builtin.module(simplify)", &text) == whole);
    assert!(run(4, "builtin.module(toy.func(simplify))", &text) == whole);
}

#[test]
fn a_module_built_by_calls_is_spread_over_workers() {
    let mut module = Module::new(&context());
    let builder = &mut module.builder();
    (0..500).for_each(|n| _ = Func::build(builder, Attr::string(builder, format!("f{n}"))));
    let (root, threads) = (module.root(), Arc::new(Mutex::new(HashSet::new())));
    let seen = threads.clone();
    let manager = manager_of(move |op, ir, _| {
        assert_eq!(op.parent(ir), Some(root));
        seen.lock().unwrap().insert(std::thread::current().id());
        Ok(())
    });
    manager.run(&mut module).unwrap();
    // Only work that is handed out leaves the calling thread, and only if there is a pool.
    let is_elsewhere = !threads.lock().unwrap().contains(&std::thread::current().id());
    assert_eq!(is_elsewhere, module.is_parallel());
}

#[test]
fn diagnostics_and_new_symbols_come_in_the_order_of_the_text() {
    let manager = manager_of(|op, ir, cx| {
        let call = op.walk(ir).find_map(|op| op.cast::<Call>(ir)).unwrap();
        let (callee, outline) =
            cx.siblings().unwrap().get(call.callee(ir).as_flat_symbol_ref(ir).unwrap()).unwrap();
        let name = format!("{}_calls_{}", name_of(ir, op), name_of(outline, callee));
        cx.report(Diagnostic::new(ir, Severity::Remark, op.location(ir), &name));
        cx.defer(move |ir, parent| {
            let end = InsertPoint::End(parent.region(ir, 0).entry(ir).unwrap());
            let name = Attr::string(ir, name);
            Func::build(&mut Builder::new(ir, end), name);
            Ok(())
        });
        Ok(())
    });
    let mut module = parse(&large_text(2000));
    let remarks = on_threads(4, || manager.run(&mut module)).unwrap();
    let expected: Vec<_> = (0..2000).map(|n| format!("f{n}_calls_f{}", n / 2)).collect();
    assert!(remarks.iter().map(|remark| &remark.message).eq(&expected));
    assert!(all::<Func>(&module)[2000..].iter().map(|op| name_of(&module, **op)).eq(expected));
}

#[test]
fn what_a_pass_breaks_is_reported_unless_verification_is_off() {
    let lose_return = |op: Op, ir: &mut Ir, _: &mut PassContext| {
        let last = op.walk(ir).find(|op| op.is::<Return>(ir)).unwrap();
        ir.erase_op(last);
        Ok(())
    };
    let error = manager_of(lose_return).run(&mut parse(&large_text(3))).unwrap_err();
    assert_eq!(error.diagnostics().len(), 3);

    let mut unchecked = manager_of(lose_return);
    unchecked.verify_each = false;
    unchecked.run(&mut parse(&large_text(3))).unwrap();

    let rename = manager_of(|op, ir, _| {
        ir.set_attr(op, "sym_name", Attr::string(ir, name_of(ir, op) + "x"));
        Ok(())
    });
    assert!(
        rename
            .run(&mut parse(&large_text(2000)))
            .unwrap_err()
            .to_string()
            .contains("calls nothing")
    );
}

#[test]
fn a_pass_runs_only_where_it_can() {
    let run = |pipeline| {
        PassManager::parse(&registry(), pipeline).unwrap().run(&mut parse("toy.scope loud {}"))
    };
    assert!(
        run("toy.func(simplify)")
            .unwrap_err()
            .to_string()
            .contains("can't run 'toy.func' pass manager")
    );
    assert!(
        run("any(toy.scope(simplify))")
            .unwrap_err()
            .to_string()
            .contains("not marked as 'IsolatedFromAbove'")
    );
    assert!(run("any(any(simplify))").is_ok());
}

#[test]
fn an_analysis_lasts_until_the_op_changes() {
    static COMPUTED: AtomicUsize = AtomicUsize::new(0);
    struct Counted;
    impl Analysis for Counted {
        fn new(_: &Ir, _: Op) -> Self {
            COMPUTED.fetch_add(1, Ordering::Relaxed);
            Self
        }
    }
    let mut manager = PassManager::new();
    for (changes, preserves, expected) in
        [(false, false, 1), (true, true, 1), (true, false, 1), (false, false, 2)]
    {
        manager.add_instance(&CUSTOM, move |op: Op, ir: &mut Ir, cx: &mut PassContext| {
            cx.analysis::<Counted>(ir);
            assert_eq!(COMPUTED.load(Ordering::Relaxed), expected);
            if changes {
                ir.set_location(op, Location::UNKNOWN);
            }
            if preserves {
                cx.preserve::<Counted>(ir);
            }
            Ok(())
        });
    }
    manager.run(&mut parse(&large_text(1))).unwrap();
}

#[test]
fn instrumentation_logs_in_the_order_of_the_text() {
    struct Trace;
    impl Instrumentation for Trace {
        fn after_pass(&self, event: &mut PassEvent<'_>, _: bool) {
            event
                .log
                .extend(format!("{} {}\n", name_of(event.ir, event.op), event.changed).bytes());
        }
    }
    let mut manager =
        PassManager::parse(&registry(), "builtin.module(toy.func(simplify,simplify))").unwrap();
    let log = Arc::new(Mutex::new(Vec::new()));
    let sink = log.clone();
    manager.instrument(Trace);
    manager.on_log(move |text| sink.lock().unwrap().extend_from_slice(text));
    on_threads(4, || manager.run(&mut parse(&large_text(2000)))).unwrap();
    let expected: String = (0..2000).map(|n| format!("f{n} true\nf{n} false\n")).collect();
    assert!(*log.lock().unwrap() == expected.as_bytes());
}
