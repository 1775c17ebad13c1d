//! Kernels that `--lower-to-spirv` has lowered give on lavapipe what the evaluator gives.
//!
//! `PROGRAMS=1000` tries more of them.

use std::f64::consts::{FRAC_PI_2, LN_10};

use tessir::passes::lower::manifest::Extent;
use tessir::passes::lower::{Compiled, compile};
use tessir_vulkan::Lavapipe;

use crate::evaluator::{Datum, INDEX_WIDTH, Machine, Scalar};
use crate::expressions::samples;
use crate::generator::{COLUMNS, INVOCATIONS, Ty, kernel};
use crate::tools::{khronos, opt, words};
use crate::{parse, seeds};

/// The last two are the only ones that cannot be emulated.
const TYPES: [Ty; 10] = ["i1", "i8", "i16", "i32", "index", "f16", "bf16", "f32", "i64", "f64"];

pub const SHADER: &str = "Shader";
pub const WIDE: &str = ", Int64, Float64";
const NARROW: &str = ", Int8, Int16, Float16";
const NARROW_STORAGE: &str = ", StorageBuffer8BitAccess, StorageBuffer16BitAccess";

/// The capabilities of each target that runs.
pub const TARGETS: [&[&str]; 5] = [
    &[SHADER],
    &[SHADER, WIDE],
    &[SHADER, WIDE, NARROW, NARROW_STORAGE],
    &[SHADER, WIDE, NARROW],
    &[SHADER, NARROW_STORAGE],
];

pub fn module(target: &[&str], functions: &str) -> String {
    format!(
        "module attributes {{gpu.container_module, spirv.target_env = #spirv.target_env<\
         #spirv.vce<v1.3, [{}], [SPV_KHR_8bit_storage]>, #spirv.resource_limits<>>}} {{\n\
         gpu.module @kernels {{\n{functions}}}\n}}",
        target.concat(),
    )
}

/// The elements of a memref.
#[derive(Clone)]
pub struct Buffer {
    pub ty: Scalar,
    pub elements: Vec<u128>,
}

impl Buffer {
    fn element_size(&self) -> usize {
        self.ty.width.div_ceil(8) as usize
    }

    fn pack(&self) -> Vec<u32> {
        let bytes = |it: &u128| it.to_le_bytes().into_iter().take(self.element_size());
        let bytes = self.elements.iter().flat_map(bytes).chain([0; 3]);
        words(&bytes.collect::<Vec<_>>())
    }

    fn unpack(&mut self, words: &[u32]) {
        let bytes: Vec<_> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        let parts = bytes.chunks(self.element_size());
        for (element, bytes) in self.elements.iter_mut().zip(parts) {
            *element = bytes.iter().rfold(0, |bits, &byte| bits << 8 | u128::from(byte));
        }
    }
}

/// Lowers the module `text`, has `spirv-val` check it, and runs its `@main`.
pub fn run(
    gpu: &mut Lavapipe,
    text: &str,
    workgroups: u32,
    buffers: &mut [Buffer],
) -> Result<(), String> {
    let compiled = compile(&mut parse(&tessir::context(), text), &Default::default());
    let Compiled { binary, manifest, .. } = compiled.map_err(|error| error.to_string())?;
    let bytes: Vec<u8> = binary.iter().flat_map(|word| word.to_le_bytes()).collect();
    khronos("spirv-val", &["--target-env", "vulkan1.1", "in"], &bytes)?;
    let mut packed: Vec<_> = buffers.iter().map(Buffer::pack).collect();
    // Only the random kernels have dynamic layouts.
    let number = |&(_, extent): &(usize, Extent)| match extent {
        Extent::Size(0) => INVOCATIONS as u32,
        Extent::Size(_) | Extent::Stride(_) => COLUMNS as u32,
        Extent::Offset => 0,
    };
    let sizes = &manifest.entry_points[0].sizes;
    packed.extend(sizes.iter().map(|it| it.entries.iter().map(number).collect()));
    gpu.run(&binary, "main", [workgroups, 1, 1], &mut packed).unwrap();
    buffers.iter_mut().zip(packed).for_each(|(buffer, words)| buffer.unpack(&words));
    Ok(())
}

/// Values at the edges, small ones, and any bits at all.
fn random_buffer(ty: Ty, random: &mut fastrand::Rng) -> Buffer {
    let ty = Scalar::named(ty, INDEX_WIDTH);
    let (edges, top) = (samples(ty), 1 << (ty.width - 1));
    let mut element = || match random.u8(..6) {
        0 => edges[random.usize(..edges.len())],
        1 if !ty.is_float() => ty.wrap(top + random.i128(-1..=1)),
        1..4 if ty.is_float() => ty.round((random.f64() - 0.5) * 40.0),
        2 => ty.wrap(random.i128(-20..20)),
        // Next to a tie, when it is rounded to `bf16`.
        3 => ty.wrap((random.i128(-512..512) << random.u32(..ty.width)) + random.i128(-1..=1)),
        _ => ty.wrap(random.i128(..)),
    };
    Buffer { ty, elements: (0..INVOCATIONS * COLUMNS).map(|_| element()).collect() }
}

/// What the kernel leaves in `buffers`, where that is defined.
fn evaluate(text: &str, buffers: &[Buffer]) -> Vec<Vec<Datum>> {
    let module = parse(&tessir::context(), text);
    let before: Vec<Vec<_>> =
        buffers.iter().map(|it| it.elements.iter().copied().map(Some).collect()).collect();
    let mut expected = vec![Vec::new(); buffers.len()];
    for row in 0..INVOCATIONS {
        let after = Machine::invoke(&module, b"main", row as u32, before.clone());
        for (at, expected) in expected.iter_mut().enumerate() {
            let element = |column| after.as_ref().ok()?[at][row * COLUMNS + column];
            expected.extend((0..COLUMNS).map(element));
        }
    }
    expected
}

fn compare(types: &[Ty], expected: &[Vec<Datum>], actual: &[Buffer]) -> Result<(), String> {
    for ((ty, expected), actual) in types.iter().zip(expected).zip(actual) {
        for (at, (&expected, &found)) in expected.iter().zip(&actual.elements).enumerate() {
            if !actual.ty.refines(Ok(expected), Ok(Some(found))) {
                let (row, column, expected) = (at / COLUMNS, at % COLUMNS, expected.unwrap());
                return Err(format!("%{ty}s[{row}, {column}] is {found:#x}, not {expected:#x}"));
            }
        }
    }
    Ok(())
}

#[test]
#[ignore = "needs SPIRV-Tools and lavapipe"]
fn random_kernels() {
    let mut gpu = Lavapipe::open().unwrap();
    let (mut failures, mut elements, mut defined) = (Vec::new(), 0, 0);
    for seed in seeds(100) {
        let target = TARGETS[seed as usize % TARGETS.len()];
        let types = &TYPES[..TYPES.len() - if target.contains(&WIDE) { 0 } else { 2 }];
        let (kernel, mut random) = (kernel(seed, types), fastrand::Rng::with_seed(seed));
        let text = module(target, &kernel.text);
        let mut buffers: Vec<_> = types.iter().map(|ty| random_buffer(ty, &mut random)).collect();
        let expected = evaluate(&module(target, &kernel.twin), &buffers);
        elements += expected.iter().flatten().count();
        defined += expected.iter().flatten().flatten().count();

        let outcome = run(&mut gpu, &text, 2, &mut buffers);
        if let Err(why) = outcome.and_then(|()| compare(types, &expected, &buffers)) {
            let path = format!("{}/kernel-{seed}.mlir", env!("CARGO_TARGET_TMPDIR"));
            std::fs::write(&path, text).unwrap();
            failures.push(format!("{path}: {why}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(defined * 10 >= elements * 8, "only {defined} of {elements} results are defined");
}

/// An op on `%x` and `%y`, and what it is close to. `None` is where Vulkan promises nothing.
type Approximation = (&'static str, fn(f64, f64) -> Option<f64>);

const APPROXIMATIONS: [Approximation; 26] = [
    ("math.exp %x", |x, _| Some(x.exp())),
    ("math.exp2 %x", |x, _| Some(x.exp2())),
    ("math.expm1 %x", |x, _| Some(x.exp_m1())),
    ("math.log %x", |x, _| (x > 0.0).then(|| x.ln())),
    ("math.log2 %x", |x, _| (x > 0.0).then(|| x.log2())),
    ("math.log10 %x", |x, _| (x > 0.0).then(|| x.ln() / LN_10)),
    ("math.log1p %x", |x, _| (x > -1.0).then(|| x.ln_1p())),
    ("math.sqrt %x", |x, _| (x >= 0.0).then(|| x.sqrt())),
    ("math.rsqrt %x", |x, _| (x > 0.0).then(|| x.sqrt().recip())),
    ("math.cbrt %x", |x, _| Some(x.cbrt())),
    ("math.erf %x", |x, _| Some(libm::erf(x))),
    ("math.erfc %x", |x, _| Some(libm::erfc(x))),
    ("math.sin %x", |x, _| (x.abs() < FRAC_PI_2).then(|| x.sin())),
    ("math.cos %x", |x, _| (x.abs() < FRAC_PI_2).then(|| x.cos())),
    ("math.atan %x", |x, _| (!x.is_nan()).then(|| x.atan())),
    ("math.sinh %x", |x, _| x.is_finite().then(|| x.sinh())),
    ("math.tanh %x", |x, _| Some(x.tanh())),
    ("math.asinh %x", |x, _| x.is_finite().then(|| x.asinh())),
    ("math.acosh %x", |x, _| (x > 1.0 && x.is_finite()).then(|| x.acosh())),
    ("math.atanh %x", |x, _| (x.abs() < 1.0).then(|| x.atanh())),
    ("math.atan2 %x, %y", |x, y| Some(x.atan2(y))),
    ("math.powf %x, %y", |x, y| Some(x.powf(y))),
    ("math.fpowi %x, %minus3", |x, _| Some(x.powi(-3))),
    ("math.fma %x, %y, %y", |x, y| Some(x.mul_add(y, y))),
    ("math.clampf %x to [%y, %y]", |x, y| (!y.is_nan()).then(|| x.clamp(y, y))),
    ("arith.remf %x, %y", |x, y| Some(x % y)),
];

/// The kernel that stores each approximation of its row of `%xs` and `%ys`.
fn approximating_kernel(ty: Ty, rows: usize) -> String {
    let (inputs, outputs) =
        (format!("memref<{rows}x{ty}>"), format!("memref<{rows}x{}x{ty}>", APPROXIMATIONS.len()));
    let steps = APPROXIMATIONS.iter().enumerate().map(|(at, (op, _))| {
        let exponent = if op.contains("fpowi") { ", i8" } else { "" };
        format!(
            "%r{at} = {op} : {ty}{exponent}\n%c{at} = arith.constant {at} : index\n\
             memref.store %r{at}, %results[%row, %c{at}] : {outputs}\n"
        )
    });
    format!(
        "gpu.func @main(%xs: {inputs}, %ys: {inputs}, %results: {outputs}) kernel attributes \
         {{spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [1, 1, 1]>}} {{\n\
         %row = gpu.global_id x\n%minus3 = arith.constant -3 : i8\n\
         %x = memref.load %xs[%row] : {inputs}\n%y = memref.load %ys[%row] : {inputs}\n\
         {}gpu.return\n}}",
        steps.collect::<String>(),
    )
}

#[test]
#[ignore = "needs SPIRV-Tools and lavapipe"]
fn approximate_functions() {
    let magnitudes = [0.0, 1.0 / 4096.0, 0.1875, 0.3125, 1.0, 2.0, 2.75, 3.0, f64::INFINITY];
    let values = || magnitudes.into_iter().flat_map(|it| [it, -it]).chain([f64::NAN]);
    let pairs: Vec<_> = values().flat_map(|x| values().map(move |y| [x, y])).collect();
    let (mut gpu, mut failures) = (Lavapipe::open().unwrap(), Vec::new());
    for (name, tolerance) in [("f32", 1e-4), ("f16", 2e-3), ("bf16", 1e-2)] {
        let ty = Scalar::named(name, INDEX_WIDTH);
        let inputs = |at: usize| pairs.iter().map(|it| ty.round(it[at])).collect();
        let outputs = vec![0; pairs.len() * APPROXIMATIONS.len()];
        let mut buffers = [inputs(0), inputs(1), outputs].map(|elements| Buffer { ty, elements });
        let text = module(TARGETS[0], &approximating_kernel(name, pairs.len()));
        run(&mut gpu, &text, pairs.len() as u32, &mut buffers).unwrap();

        let cases = pairs.iter().flat_map(|pair| APPROXIMATIONS.iter().map(move |it| (pair, it)));
        for ((&[x, y], (op, exact)), &found) in cases.zip(&buffers[2].elements) {
            let Some(expected) = exact(x, y).map(|it| ty.round(it)) else { continue };
            let (wanted, got) = (ty.float(expected), ty.float(found));
            let is_close = (got / wanted - 1.0).abs() <= tolerance || got == wanted;
            if !(is_close || ty.is_subnormal(expected) || got.is_nan() && wanted.is_nan()) {
                failures.push(format!("{op} of {x}, {y} : {name} is {got}, not {wanted}"));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
#[ignore = "needs SPIRV-Tools"]
fn opencl_kernels_are_valid() {
    // OpenCL has no `bf16`.
    let types: Vec<_> = TYPES.into_iter().filter(|&ty| ty != "bf16").collect();
    let random = (0..10).map(|seed| kernel(seed, &types).text);
    for functions in
        ["f16", "f32", "f64"].map(|ty| approximating_kernel(ty, 1)).into_iter().chain(random)
    {
        let text = module(&["Kernel, Addresses", WIDE, NARROW], &functions);
        let binary = opt(&["--lower-to-spirv", "--emit-spirv"], text.as_bytes());
        let outcome = binary.and_then(|binary| khronos("spirv-val", &["in"], &binary));
        outcome.unwrap_or_else(|why| panic!("{why}\n{text}"));
    }
}
