//! The library's speed: its API, each phase of the main job, each pass, and SPIR-V binaries.
//! Throughput is in ops.

use std::fs;
use std::hint::black_box;
use std::path::Path;

use criterion::measurement::WallTime;
use criterion::{
    BatchSize, BenchmarkGroup, Criterion, Throughput, criterion_group, criterion_main,
};
use tessir::dialect::spirv::binary::{self, SerializeOptions};
use tessir::dialect::{arith, func};
use tessir::text::{ParseOptions, PrintOptions};
use tessir::{Attr, Builder, Context, InsertPoint, Module, PassDef, PassManager, Type, passes};
use tessir_workloads::{ARITH, CALLS, KERNELS, SPIRV, SPIRV_ABI};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const OPS: usize = 100_000;
const SEED: u64 = 1;

fn parse(cx: &Context, text: &str) -> Module {
    let options = ParseOptions { verify: false, ..ParseOptions::default() };
    Module::parse(cx, text.as_bytes(), &options).expect("the workload is valid")
}

fn count_ops(module: &Module) -> usize {
    module.root().walk(module).count()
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
        func::Func::build(builder, Attr::string(cx, "f"), Type::function(cx, &[Type::I32], &[]));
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
    let replace = |module: &mut Module| {
        let sums: Vec<arith::AddI> =
            module.root().walk(module).filter_map(|op| op.cast(module)).collect();
        for sum in sums {
            let builder = &mut Builder::before(module, *sum);
            let (lhs, rhs) = (sum.lhs(builder), sum.rhs(builder));
            let product = arith::MulI::build(builder, lhs, rhs);
            builder.replace_with(sum, product);
        }
    };
    group.bench_function("replace", |bench| {
        bench.iter_batched_ref(|| chain(&cx), replace, BatchSize::LargeInput)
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
    let text = ARITH.generate(OPS, SEED);
    for (name, threading) in [("one-thread", false), ("all-threads", true)] {
        let mut cx = tessir::context();
        cx.options.threading = threading;
        let module = parse(&cx, &text);
        let mut group = group(criterion, name, count_ops(&module));

        group.bench_function("parse", |bench| bench.iter_with_large_drop(|| parse(&cx, &text)));
        group.bench_function("verify", |bench| {
            bench.iter(|| module.verify().expect("the workload is valid"))
        });
        let options = PrintOptions { assume_verified: true, ..PrintOptions::default() };
        group.bench_function("print", |bench| {
            bench.iter(|| module.write(&mut std::io::sink(), &options))
        });

        let mut bytes = Vec::new();
        module.write_bytecode(&mut bytes, &Default::default()).expect("the workload is valid");
        group.bench_function("write-bytecode", |bench| {
            bench.iter(|| module.write_bytecode(&mut std::io::sink(), &Default::default()))
        });
        let options = ParseOptions { verify: false, ..ParseOptions::default() };
        group.bench_function("read-bytecode", |bench| {
            bench.iter_with_large_drop(|| Module::from_bytecode(&cx, &bytes, &options))
        });

        for pass in [&passes::CANONICALIZE, &passes::CSE] {
            bench_pass(&mut group, &cx, pass, &text);
        }
    }
}

fn bench_pass(
    group: &mut BenchmarkGroup<'_, WallTime>,
    cx: &Context,
    pass: &'static PassDef,
    text: &str,
) {
    let mut manager = PassManager::new();
    manager.verify_each = false;
    manager.add(pass, "").expect("no options are valid options");
    let run = |module: &mut Module| {
        let before = module.change_count();
        manager.run(module).expect("the pass succeeds");
        assert!(module.change_count() != before, "the workload gives the pass something to do");
    };
    group.bench_function(pass.name, |bench| {
        bench.iter_batched_ref(|| parse(cx, text), run, BatchSize::LargeInput)
    });
}

fn each_pass(criterion: &mut Criterion) {
    let cx = tessir::context();
    let [arithmetic, calls, kernels, lowered] =
        [&ARITH, &CALLS, &KERNELS, &SPIRV_ABI].map(|shape| shape.generate(OPS, SEED));
    for pass in passes::registry().iter() {
        let text = match pass.name {
            "convert-arith-to-spirv" => &arithmetic,
            "convert-gpu-to-spirv" | "lower-to-spirv" | "map-memref-spirv-storage-class" => {
                &kernels
            }
            // The other conversions run as parts of those.
            name if name.ends_with("-to-spirv") => continue,
            name if name.contains("spirv") => &lowered,
            "inline"
            | "reconcile-unrealized-casts"
            | "sccp"
            | "symbol-dce"
            | "symbol-privatize" => &calls,
            _ => &arithmetic,
        };
        bench_pass(&mut group(criterion, "pass", count_ops(&parse(&cx, text))), &cx, pass, text);
    }
}

fn binaries(criterion: &mut Criterion) {
    let cx = tessir::context();
    let module = parse(&cx, &SPIRV.generate(OPS, SEED));
    let write = |module: &Module, validate| {
        let options = SerializeOptions { validate, ..SerializeOptions::default() };
        binary::serialize(module, module.root(), &options).expect("the workload is valid")
    };
    let read = |bytes: &[u8]| {
        binary::deserialize(&cx, bytes, &Default::default()).expect("the binary is valid")
    };
    let to_bytes =
        |words: Vec<u32>| words.into_iter().flat_map(u32::to_le_bytes).collect::<Vec<u8>>();
    let (bytes, folder) = (to_bytes(write(&module, true)), Path::new(env!("CARGO_TARGET_TMPDIR")));
    fs::write(folder.join("library.spv"), &bytes).expect("the folder can be written");

    let mut group = group(criterion, "binary", count_ops(&module));
    group.bench_function("serialize", |bench| bench.iter(|| write(&module, true)));
    group.bench_function("deserialize", |bench| bench.iter_with_large_drop(|| read(&bytes)));
    group.bench_function("file-to-file", |bench| {
        bench.iter(|| {
            let module = read(&fs::read(folder.join("library.spv"))?);
            fs::write(folder.join("copy.spv"), to_bytes(write(&module, false)))
        })
    });
}

/// One module of many kernels, from text to a checked binary.
fn lowering(criterion: &mut Criterion) {
    const COUNT: usize = 5000;
    let example = include_str!("../../examples/prefix_sum.mlir");
    let (head, rest) = example.split_at(example.find("  gpu.func").expect("it has a kernel"));
    let kernel = rest.trim_end().strip_suffix('}').expect("its module ends");
    let renamed = |number| kernel.replace("@prefix_sum", &format!("@kernel{number}"));
    let text = format!("{head}{}}}", (0..COUNT).map(renamed).collect::<String>());

    let cx = tessir::context();
    let lower = |module: &mut Module| {
        passes::lower::lower_to_spirv(module, &Default::default()).expect("the example is valid")
    };
    let mut group = group(criterion, "lowering", count_ops(&parse(&cx, &text)));
    group.bench_function("kernels", |bench| {
        bench.iter_batched_ref(|| parse(&cx, &text), lower, BatchSize::LargeInput)
    });
    group.bench_function("text-to-binary", |bench| {
        bench.iter(|| {
            let mut module = parse(&cx, &text);
            lower(&mut module);
            binary::to_bytes(&module).expect("the binary is valid")
        })
    });
}

criterion_group!(benches, api, phases, each_pass, lowering, binaries);
criterion_main!(benches);
