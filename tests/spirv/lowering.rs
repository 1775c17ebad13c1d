//! `lower-to-spirv` as a whole: its binaries, and what they compute at the edges.

use std::fs;

use tessir::Module;
use tessir::dialect::gpu;
use tessir::dialect::spirv::availability::TargetEnv;
use tessir::dialect::spirv::{Capability, Version, binary, opcode};
use tessir::passes::lower::{KernelOptions, Launch, compile_kernel, lower_to_spirv};
use tessir_vulkan::Lavapipe;

use crate::tools::{khronos, opt, words};

const EDGES: [i32; 12] = [i32::MIN, i32::MIN + 1, -129, -128, -7, -1, 0, 1, 3, 127, 200, i32::MAX];

/// A kernel in which each thread makes `%result` of `%a` and `%b`, which are all `i32`.
fn kernel(name: &str, body: &str) -> String {
    format!(
        "gpu.func @{name}(%as: memref<?xi32>, %bs: memref<?xi32>) kernel
             attributes {{known_block_size = array<i32: 1, 1, 1>}} {{
           %id = gpu.global_id x
           %a = memref.load %as[%id] : memref<?xi32>
           %b = memref.load %bs[%id] : memref<?xi32>
           %zero = arith.constant 0 : i32
           %one = arith.constant 1 : i32
           {body}
           memref.store %result, %as[%id] : memref<?xi32>
           gpu.return
         }}\n"
    )
}

fn valid_binary(text: &str) -> Vec<u32> {
    let binary = opt(&["--lower-to-spirv", "--emit-spirv"], text.as_bytes());
    let binary = binary.unwrap_or_else(|why| panic!("{why}\n{text}"));
    khronos("spirv-val", &["--target-env", "vulkan1.1", "in"], &binary).unwrap();
    words(&binary)
}

/// Runs `body` on each pair of [`EDGES`] for which `expected` has a result.
fn check(gpu: &mut Lavapipe, functions: &str, body: &str, expected: fn(i32, i32) -> Option<i32>) {
    let shader = valid_binary(&format!("gpu.module @m {{ {functions} {} }}", kernel("main", body)));
    let pairs = EDGES.into_iter().flat_map(|a| EDGES.map(|b| (a, b)));
    let pairs: Vec<_> = pairs.filter(|&(a, b)| expected(a, b).is_some()).collect();
    let (lhs, rhs) = pairs.iter().map(|&(a, b)| (a as u32, b as u32)).unzip();
    let mut buffers = [lhs, rhs];
    gpu.run(&shader, "main", [pairs.len() as u32, 1, 1], &mut buffers).unwrap();
    for (&(a, b), &result) in pairs.iter().zip(&buffers[0]) {
        assert_eq!(Some(result as i32), expected(a, b), "for {a} and {b}:\n{body}");
    }
}

#[test]
fn any_number_of_threads_gives_the_same_binary() {
    let kernels = |module: usize| {
        let body = "%result = arith.remsi %a, %b : i32";
        let all: String = (0..200).map(|number| kernel(&format!("k{number}"), body)).collect();
        format!("gpu.module @m{module} {{\n{all}}}\n")
    };
    let lowered = |text: &str, flags: &[&str]| opt(flags, text.as_bytes()).unwrap();
    for (text, flag) in [(kernels(0), "--emit-spirv"), (kernels(0) + &kernels(1), "--cse")] {
        let serial = lowered(&text, &["--lower-to-spirv", flag, "--mlir-disable-threading"]);
        assert!(serial == lowered(&text, &["--lower-to-spirv", flag]));
    }
}

#[test]
fn the_library_call_takes_a_target() {
    let body = "%wide = arith.extsi %a : i32 to i64
        %square = arith.muli %wide, %wide : i64
        %result = arith.trunci %square : i64 to i32";
    let text = format!("gpu.module @m {{ {} }}", kernel("main", body));
    let parse = || Module::parse(&tessir::context(), text.as_bytes(), &Default::default()).unwrap();
    let error = lower_to_spirv(&mut parse(), &KernelOptions::default()).unwrap_err();
    assert!(error.diagnostics()[0].notes.iter().any(|it| it.message.contains("capability Int64")));

    let target = TargetEnv::new(Version::V1_5, &[Capability::Shader, Capability::Int64], &[]);
    let mut module = parse();
    lower_to_spirv(&mut module, &KernelOptions { target, ..KernelOptions::default() }).unwrap();
    binary::serialize(&module, module.root(), &Default::default()).unwrap();
}

#[test]
#[ignore = "needs SPIRV-Tools and lavapipe"]
fn the_example_sums_prefixes() {
    let shader = valid_binary(&fs::read_to_string("examples/prefix_sum.mlir").unwrap());
    let bytes: Vec<u8> = (0..128_u8).map(|n| n.wrapping_mul(37)).collect();
    let mut buffers = [words(&bytes), vec![0; bytes.len()]];
    Lavapipe::open().unwrap().run(&shader, "prefix_sum", [2, 1, 1], &mut buffers).unwrap();
    let total = |at: usize| bytes[at / 64 * 64..=at].iter().map(|&it| u32::from(it)).sum::<u32>();
    assert_eq!(buffers[1], (0..bytes.len()).map(total).collect::<Vec<_>>());
}

#[test]
#[ignore = "needs SPIRV-Tools and lavapipe"]
fn divisions_are_right_for_the_least_integer() {
    let gpu = &mut Lavapipe::open().unwrap();
    fn quotient(a: i32, b: i32, round: fn(f64) -> f64) -> Option<i32> {
        a.checked_div(b).map(|_| round(f64::from(a) / f64::from(b)) as i32)
    }
    check(gpu, "", "%result = arith.remsi %a, %b : i32", i32::checked_rem);
    check(gpu, "", "%result = arith.ceildivsi %a, %b : i32", |a, b| quotient(a, b, f64::ceil));
    check(gpu, "", "%result = arith.floordivsi %a, %b : i32", |a, b| quotient(a, b, f64::floor));
    let of_bytes = "%x = arith.trunci %a : i32 to i8
        %y = arith.trunci %b : i32 to i8
        %twice = arith.addi %x, %x : i8
        %quotient = arith.divui %twice, %y : i8
        %result = arith.extsi %quotient : i8 to i32";
    check(gpu, "", of_bytes, |a, b| {
        Some(((a as u8).wrapping_mul(2).checked_div(b as u8)? as i8).into())
    });
}

#[test]
#[ignore = "needs SPIRV-Tools and lavapipe"]
fn control_flow_gives_its_results() {
    let gpu = &mut Lavapipe::open().unwrap();
    let trips = "%step = arith.constant 1000000000 : i32
        %result = scf.for %i = %a to %b step %step iter_args(%n = %one) -> i32 : i32 {
          %next = arith.addi %n, %one : i32
          scf.yield %next : i32
        }";
    check(gpu, "", trips, |a, b| Some(1 + (a..b).step_by(1_000_000_000).count() as i32));

    let length = "%rest, %result = scf.while (%x = %a, %n = %zero) : (i32, i32) -> (i32, i32) {
          %more = arith.cmpi ne, %x, %zero : i32
          scf.condition(%more) %x, %n : i32, i32
        } do {
        ^body(%y: i32, %m: i32):
          %half = arith.shrui %y, %one : i32
          %next = arith.addi %m, %one : i32
          scf.yield %half, %next : i32, i32
        }";
    check(gpu, "", length, |a, _| Some(32 - a.leading_zeros() as i32));

    let switch = "%flag = arith.index_cast %a : i32 to index
        %result = scf.index_switch %flag -> i32
        case -7 { scf.yield %one : i32 }
        case 3 { scf.yield %zero : i32 }
        default { scf.yield %b : i32 }";
    check(gpu, "", switch, |a, b| Some([(-7, 1), (3, 0), (a, b)].iter().find(|it| it.0 == a)?.1));

    let helper = "func.func @both(%buffer: memref<?xi32>, %i: index) -> (i32, i32) {
          %x = memref.load %buffer[%i] : memref<?xi32>
          %square = arith.muli %x, %x : i32
          return %x, %square : i32, i32
        }";
    let call = "%pair:2 = func.call @both(%bs, %id) : (memref<?xi32>, index) -> (i32, i32)
        %result = arith.subi %pair#1, %pair#0 : i32";
    check(gpu, helper, call, |_, b| Some(b.wrapping_mul(b).wrapping_sub(b)));
}

#[test]
fn a_kernel_is_compiled_for_one_launch() {
    let text = fs::read("tests/spirv/kernels/reverse.mlir").unwrap();
    let module = Module::parse(&tessir::context(), &text, &Default::default()).unwrap();
    let (kernel, before) = (module.all::<gpu::Func>()[0], module.to_string());
    let launch = Launch { workgroup_size: [4, 1, 1], dynamic_memory: 24 };
    let manifest = compile_kernel(&module, kernel, launch, &Default::default()).unwrap().manifest;
    let entry = manifest.find("m", "main", [4, 1, 1]).unwrap();
    assert_eq!((entry.workgroup_memory, module.to_string()), (24, before));
}

#[test]
fn an_unknown_target_is_refused() {
    for (target, complaint) in [
        ("vulkan2", "unknown target 'vulkan2'"),
        ("vulkan1.1+Float17", "unknown capability or extension 'Float17'"),
        ("#spirv.resource_limits<>", "is no '#spirv.target_env'"),
    ] {
        assert!(KernelOptions::for_target(target).unwrap_err().to_string().contains(complaint));
    }
}

#[test]
fn source_lines_are_written_on_request() {
    let text = r#"gpu.module @m {
      func.func @twice(%x: i32) -> i32 {
        %y = arith.muli %x, %x : i32 loc("callee.py":41:2 to 43:9)
        return %y : i32
      }
      KERNEL
    }"#
    .replace("KERNEL", &kernel("main", "%result = func.call @twice(%a) : (i32) -> i32"));
    let has_line = |pass: &str| {
        let words = words(&opt(&[pass, "--emit-spirv"], text.as_bytes()).unwrap());
        words.windows(4).any(|it| it[0] == 4 << 16 | opcode::Line && it[2..] == [41, 2])
    };
    assert!(has_line("--lower-to-spirv=source-lines") && !has_line("--lower-to-spirv"));
}

#[test]
fn overlapping_loops_take_linear_room() {
    let size = |count: usize| {
        let block = |at: usize| {
            let (next, half) = (at + 1, at / 2);
            format!(
                "^b{at}:\n%l{at} = memref.load %bs[%id] : memref<?xi32>
                 %c{at} = arith.cmpi eq, %l{at}, %a : i32\ncf.cond_br %c{at}, ^b{next}, ^b{half}\n"
            )
        };
        let store = |at| format!("memref.store %l{at}, %bs[%id] : memref<?xi32>\n");
        let (blocks, stores): (String, String) =
            (0..count).map(|at| (block(at), store(at))).unzip();
        let body =
            format!("cf.br ^b0\n{blocks}^b{count}:\n{stores}%result = arith.addi %a, %b : i32");
        let text = format!("gpu.module @m {{ {} }}", kernel("main", &body));
        opt(&["--lower-to-spirv", "--emit-spirv"], text.as_bytes()).unwrap().len()
    };
    assert!(size(200) < 5 * size(50));
}
