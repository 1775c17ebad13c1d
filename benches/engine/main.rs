//! Each phase of the main job, through the library. Throughput is in ops, on one thread unless the
//! benchmark's name says otherwise.

mod workload;

use std::hint::black_box;

use criterion::measurement::WallTime;
use criterion::{
    BatchSize, BenchmarkGroup, Criterion, Throughput, criterion_group, criterion_main,
};
use tessir::dialect::{arith, func};
use tessir::text::{ParseOptions, PrintOptions};
use tessir::{Attr, Context, InsertPoint, Module, PassManager, Type};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const OPS: usize = 100_000;

fn parse(cx: &Context, text: &str) -> Module {
    let options = ParseOptions { verify: false, ..ParseOptions::default() };
    Module::parse(cx, text.as_bytes(), &options).expect("the workload is valid")
}

fn group<'a>(criterion: &'a mut Criterion, name: &str, ops: usize) -> BenchmarkGroup<'a, WallTime> {
    let mut group = criterion.benchmark_group(name);
    group.throughput(Throughput::Elements(ops as u64)).sample_size(20);
    group
}

/// A function that adds its argument to itself `OPS` times.
fn chain(cx: &Context) -> Module {
    let mut module = Module::new(cx);
    let builder = &mut module.builder();
    let function =
        func::FuncOp::build(builder, Attr::string(cx, "f"), Type::function(cx, &[Type::I32], &[]));
    let entry = builder.append_block_with(function.body(builder), &[Type::I32]);
    builder.point = InsertPoint::End(entry);
    let argument = entry.argument(builder, 0);
    (0..OPS).fold(argument, |sum, _| arith::AddI::build(builder, sum, argument).result(builder));
    module
}

fn api(criterion: &mut Criterion) {
    let (cx, mut group) = (tessir::context(), group(criterion, "api", OPS));
    group.bench_function("create", |bench| bench.iter_with_large_drop(|| chain(&cx)));
    let module = chain(&cx);
    group.bench_function("walk", |bench| {
        bench.iter(|| module.root().walk(&module).map(black_box).count())
    });
    let intern = |cx: &Context, distinct: i64| {
        (0..OPS as i64).for_each(|value| _ = black_box(Attr::int(cx, Type::I64, value % distinct)));
    };
    group.bench_function("intern-known", |bench| bench.iter(|| intern(&cx, 256)));
    group.bench_function("intern-new", |bench| {
        bench.iter_batched_ref(|| cx.fresh(), |cx| intern(cx, i64::MAX), BatchSize::LargeInput)
    });
}

fn phases(criterion: &mut Criterion) {
    let text = workload::module(OPS, 1);
    for (name, threading) in [("one-thread", false), ("all-threads", true)] {
        let mut cx = tessir::context();
        cx.options.threading = threading;
        let module = parse(&cx, &text);
        let mut group = group(criterion, name, module.root().walk(&module).count());

        group.bench_function("parse", |bench| bench.iter_with_large_drop(|| parse(&cx, &text)));
        group.bench_function("verify", |bench| {
            bench.iter(|| module.verify().expect("the workload is valid"))
        });
        let options = PrintOptions { assume_verified: true, ..PrintOptions::default() };
        group.bench_function("print", |bench| {
            bench.iter(|| module.write(&mut std::io::sink(), &options))
        });

        for pass in [&tessir::passes::CANONICALIZE, &tessir::passes::CSE] {
            let mut manager = PassManager::new();
            manager.verify_each = false;
            manager.add(pass, "").expect("no options are valid options");
            let run = |module: &mut Module| manager.run(module).expect("the pass succeeds");
            group.bench_function(pass.name, |bench| {
                bench.iter_batched_ref(|| parse(&cx, &text), run, BatchSize::LargeInput)
            });
        }
    }
}

criterion_group!(benches, api, phases);
criterion_main!(benches);
