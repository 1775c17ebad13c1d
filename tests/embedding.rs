//! What a program that embeds the library relies on.
//!
//! No test here may use rayon's global pool, since one of them checks that it was never started.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};
use std::thread::{self, ThreadId};

use rayon::ThreadPoolBuilder;
use tessir::dialect::spirv::binary;
use tessir::dialect::{arith, func};
use tessir::*;

const fn is_send_and_sync<T: Send + Sync>() {}

const fn is_send<T: Send>() {}

const fn is_error<T: std::error::Error + Send + Sync + 'static>() {}

macro_rules! all_send_and_sync {
    ($($ty:ty),* $(,)?) => { const _: () = { $(is_send_and_sync::<$ty>();)* }; };
}

all_send_and_sync!(Context, Module, Ir, Builder<'_>, OpState, Mapping, Components<Op, u32>);
all_send_and_sync!(Op, Block, Region, Value, Type, Attr, Location, Resources, Walk<'_>);
all_send_and_sync!(Dialect, OpDef, TypeDef, AttrDef, PassDef, arith::AddI);
all_send_and_sync!(PassManager, PassRegistry, Pipeline, rewrite::Patterns, rewrite::Greedy);
all_send_and_sync!(analysis::SymbolTable, text::PrintOptions, binary::SerializeOptions);

const _: () = {
    is_error::<Error>();
    is_error::<Diagnostic>();
    // Like a pass, it has scratch space, and so each worker has its own.
    is_send::<convert::Conversion>();
};

/// A pass that notes the threads that it runs on.
#[derive(Clone, Default)]
struct Threads(Arc<Mutex<HashSet<ThreadId>>>);

static THREADS: PassDef = PassDef::new("threads", "", |_| Ok(Box::new(Threads::default())));

impl Pass for Threads {
    fn run(&mut self, _: Op, _: &mut Ir, _: &mut PassContext<'_>) -> Result {
        self.0.lock().unwrap().insert(thread::current().id());
        Ok(())
    }
}

/// Builds, optimizes, prints and parses enough functions to share out, and does the same with
/// deep nesting and with a binary. Gives the threads that a pass ran on.
fn compile(cx: &Context) -> Result<HashSet<ThreadId>> {
    let mut module = Module::new(cx);
    for n in 0..600 {
        func::Func::define(
            &mut module.builder(),
            &format!("f{n}"),
            &[Type::I32],
            &[],
            |b, args| {
                arith::AddI::build(b, args[0], args[0]);
                func::Return::build(b, &[]);
                Ok(())
            },
        )?;
    }
    let (mut manager, threads) = (PassManager::new(), Threads::default());
    manager.nest("func.func").add_instance(&THREADS, threads.clone()).add(&passes::CSE, "")?;
    manager.run(&mut module)?;
    let mut module = Module::parse(cx, module.to_string().as_bytes(), &Default::default())?;
    passes::run(&mut module, "inline, sccp, canonicalize, symbol-dce")?;

    let deep = format!("{}{module}{module}{}", "module {\n".repeat(70), "}\n".repeat(70));
    let mut deep = Module::parse(cx, deep.as_bytes(), &Default::default())?;
    passes::run(&mut deep, "canonicalize")?;
    assert!(deep.to_string().contains("@f599"));
    assert!(!recurse(63, || cx.is_parallel()), "a new stack is outside the pool");

    let function = |n| format!("spirv.func @f{n}() \"None\" {{ spirv.Return }}\n");
    let functions: String = (0..600).map(function).collect();
    let vce = "#spirv.vce<v1.0, [Shader, Linkage], []>";
    let text = format!("spirv.module Logical GLSL450 requires {vce} {{\n{functions}}}");
    let shader = Module::parse(cx, text.as_bytes(), &Default::default())?;
    binary::from_words(cx, &binary::to_words(&shader)?)?;
    Ok(threads.0.lock().unwrap().clone())
}

#[test]
fn work_runs_in_the_callers_pool_or_on_the_callers_thread() -> Result {
    let mut cx = tessir::context();
    let pool = ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    let workers = pool.broadcast(|_| thread::current().id()).into_iter().collect();
    assert!(pool.install(|| compile(&cx))?.is_subset(&workers));

    cx.options.threading = false;
    assert_eq!(compile(&cx)?, HashSet::from([thread::current().id()]));
    assert!(ThreadPoolBuilder::new().build_global().is_ok(), "the global pool was started");
    Ok(())
}

#[test]
fn an_error_outlives_its_context_and_reads_well() {
    fn parse() -> Result<Module, Box<dyn std::error::Error + Send + Sync>> {
        let mut cx = tessir::context();
        cx.options.threading = false;
        Ok(Module::parse(&cx, b"func.func @f() {\n  return %x : i32\n}", &Default::default())?)
    }
    let error = parse().err().unwrap();
    assert!(error.to_string().ends_with(":2:10: error: use of undeclared SSA value name"));
    assert_eq!(format!("{error:?}"), error.to_string());
}
