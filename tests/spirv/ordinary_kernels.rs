//! The kernels in `kernels/`, which are written as an author would. Each is compiled for two targets,
//! and run on lavapipe by a host that knows only the manifest.

use std::fs;

use tessir::Module;
use tessir::passes::lower::manifest::{EntryPoint, Extent};
use tessir::passes::lower::{Compiled, KernelOptions, compile};
use tessir_vulkan::Lavapipe;

use crate::tools::{khronos, words};

const TARGETS: [&str; 2] = [
    "vulkan1.1",
    "vulkan1.2+Int8+Int16+Float16+StorageBuffer8BitAccess+StorageBuffer16BitAccess+GroupNonUniformArithmetic",
];

/// An argument of a kernel.
#[derive(Clone, PartialEq, Debug)]
struct Array {
    words: Vec<u32>,
    sizes: Vec<usize>,
    strides: Vec<usize>,
    offset: usize,
}

impl Array {
    fn new(sizes: &[usize], words: Vec<u32>) -> Self {
        let strides = (1..=sizes.len()).map(|dim| sizes[dim..].iter().product()).collect();
        Self { words, sizes: sizes.into(), strides, offset: 0 }
    }

    fn ints(sizes: &[usize], element: impl Fn(usize) -> i32) -> Self {
        Self::new(sizes, (0..sizes.iter().product()).map(|at| element(at) as u32).collect())
    }

    fn floats(sizes: &[usize], element: impl Fn(usize) -> i32) -> Self {
        Self::ints(sizes, |at| (element(at) as f32).to_bits() as i32)
    }

    fn bytes(sizes: &[usize], bytes: &[u8]) -> Self {
        Self::new(sizes, words(&[bytes, &[0; 3]].concat()))
    }
}

/// A number from -8 to 8, so that sums of products are exact.
fn noise(at: usize) -> i32 {
    (at * at * 7 + at * 3 + 5) as i32 % 17 - 8
}

fn compiled(name: &str, target: &str) -> Compiled {
    let text = fs::read(format!("tests/spirv/kernels/{name}.mlir")).unwrap();
    let mut module = Module::parse(&tessir::context(), &text, &Default::default()).unwrap();
    let compiled = compile(&mut module, &KernelOptions::for_target(target).unwrap()).unwrap();
    let bytes: Vec<u8> = compiled.binary.iter().flat_map(|word| word.to_le_bytes()).collect();
    khronos("spirv-val", &["--target-env", target.split('+').next().unwrap(), "in"], &bytes)
        .unwrap();
    compiled
}

fn launch(binary: &[u32], entry: &EntryPoint, workgroups: [u32; 3], arguments: &mut [Array]) {
    let number = |&(argument, extent): &(usize, Extent)| match extent {
        Extent::Size(dim) => arguments[argument].sizes[dim] as u32,
        Extent::Stride(dim) => arguments[argument].strides[dim] as u32,
        Extent::Offset => arguments[argument].offset as u32,
    };
    let sizes = entry.sizes.iter().map(|it| it.entries.iter().map(number).collect());
    let mut buffers: Vec<Vec<u32>> =
        arguments.iter().map(|it| it.words.clone()).chain(sizes).collect();
    Lavapipe::open().unwrap().run(binary, &entry.name, workgroups, &mut buffers).unwrap();
    for ((argument, words), declared) in arguments.iter_mut().zip(buffers).zip(&entry.arguments) {
        assert!(declared.is_written || argument.words == words, "{} has changed", declared.ty);
        argument.words = words;
    }
}

/// The arguments after a launch, for each target.
fn run<const N: usize>(name: &str, workgroups: [u32; 3], arguments: [Array; N]) -> [[Array; N]; 2] {
    TARGETS.map(|target| {
        let (Compiled { binary, manifest, .. }, mut arguments) =
            (compiled(name, target), arguments.clone());
        launch(&binary, &manifest.entry_points[0], workgroups, &mut arguments);
        arguments
    })
}

/// Requires that the last argument ends as `expected`.
fn check<const N: usize>(name: &str, workgroups: [u32; 3], arguments: [Array; N], expected: Array) {
    for (after, target) in run(name, workgroups, arguments).into_iter().zip(TARGETS) {
        assert_eq!(after[N - 1].words, expected.words, "for {target}");
    }
}

#[test]
#[ignore = "needs SPIRV-Tools and lavapipe"]
fn blur() {
    let near = |at: usize, end: usize| [at.max(1) - 1, at, (at + 1).min(end - 1)];
    let sum = |at| {
        near(at / 7, 5).into_iter().flat_map(|y| near(at % 7, 7).map(|x| noise(y * 7 + x))).sum()
    };
    let arguments = [Array::floats(&[5, 7], noise), Array::floats(&[5, 7], |_| 99)];
    check("blur", [2, 2, 1], arguments, Array::floats(&[5, 7], sum));
}

#[test]
#[ignore = "needs SPIRV-Tools and lavapipe"]
fn scan() {
    check(
        "scan",
        [1; 3],
        [Array::ints(&[16], noise)],
        Array::ints(&[16], |at| (0..=at).map(noise).sum()),
    );
}

#[test]
#[ignore = "needs SPIRV-Tools and lavapipe"]
fn softmax() {
    for [after] in run("softmax", [3, 1, 1], [Array::floats(&[3, 50], noise)]) {
        for (at, &word) in after.words.iter().enumerate() {
            let power = |at| f64::from(noise(at)).exp();
            let expected = power(at) / (at / 50 * 50..).take(50).map(power).sum::<f64>();
            assert!((f64::from(f32::from_bits(word)) / expected - 1.0).abs() < 1e-4, "at {at}");
        }
    }
}

#[test]
#[ignore = "needs SPIRV-Tools and lavapipe"]
fn matmul() {
    let (m, k, n) = (9, 5, 19);
    let product = |at| (0..k).map(|i| noise(at / n * k + i) * noise(i * n + at % n)).sum();
    let arguments = [
        Array::floats(&[m, k], noise),
        Array::floats(&[k, n], noise),
        Array::floats(&[m, n], |_| 99),
    ];
    check("matmul", [2, 2, 1], arguments, Array::floats(&[m, n], product));
}

#[test]
#[ignore = "needs SPIRV-Tools and lavapipe"]
fn statistics() {
    let all = || (0..30).map(noise);
    let expected =
        [all().sum(), all().max().unwrap(), all().min().unwrap(), all().map(|it| it * it).sum()];
    let arguments =
        [Array::floats(&[30], noise), Array::floats(&[4], |_| 0), Array::new(&[2], vec![0x1234])];
    for [_, out, count] in run("statistics", [4, 1, 1], arguments) {
        assert_eq!(out, Array::floats(&[4], |at| expected[at]));
        assert_eq!(count.words, [0x4f80_1234], "30 is 0x4f80");
    }
}

#[test]
#[ignore = "needs SPIRV-Tools and lavapipe"]
fn filter() {
    let mut expected: Vec<u32> =
        (0..40).map(|at| noise(at) as u32).filter(|it| it % 2 == 1).collect();
    expected.sort_unstable();
    let arguments = [Array::ints(&[40], noise), Array::ints(&[40], |_| 0), Array::ints(&[], |_| 0)];
    for [_, mut out, count] in run("filter", [3, 1, 1], arguments) {
        out.words.truncate(count.words[0] as usize);
        out.words.sort_unstable();
        assert_eq!(out.words, expected);
    }
}

#[test]
#[ignore = "needs SPIRV-Tools and lavapipe"]
fn hexadecimal() {
    let arguments = [
        Array::bytes(&[5], &[0x01, 0x9a, 0xff, 0x70, 0xc4]),
        Array::bytes(&[5, 2], b"............"),
    ];
    check("hexadecimal", [1; 3], arguments, Array::bytes(&[5, 2], b"019aff70c4.."));
}

#[test]
#[ignore = "needs SPIRV-Tools and lavapipe"]
fn transpose() {
    let input = Array {
        sizes: vec![2, 3],
        strides: vec![10, 2],
        offset: 3,
        ..Array::ints(&[20], |at| at as i32)
    };
    let output =
        Array { sizes: vec![3, 2], strides: vec![3, 1], offset: 1, ..Array::ints(&[9], |_| 0) };
    check(
        "transpose",
        [3, 1, 1],
        [input, output],
        Array::new(&[9], vec![0, 3, 13, 0, 5, 15, 0, 7, 17]),
    );
}

#[test]
#[ignore = "needs SPIRV-Tools and lavapipe"]
fn reverse() {
    let arguments = [Array::bytes(&[8], b"a1b2c3d4e5f6g7h8"), Array::floats(&[8], noise)];
    for [keys, weights] in run("reverse", [1; 3], arguments) {
        assert_eq!(keys, Array::bytes(&[8], b"h8g7f6e5d4c3b2a1"));
        assert_eq!(weights, Array::floats(&[8], |at| noise(7 - at)));
    }
}

#[test]
#[ignore = "needs SPIRV-Tools and lavapipe"]
fn pooling() {
    let maximum =
        |at| [0, 1, 8, 9].map(|it| noise(at / 4 * 16 + at % 4 * 2 + it)).into_iter().max().unwrap();
    let arguments = [Array::floats(&[6, 8], noise), Array::floats(&[3, 4], |_| 99)];
    check("pooling", [3, 1, 1], arguments, Array::floats(&[3, 4], maximum));
}

#[test]
#[ignore = "needs SPIRV-Tools and lavapipe"]
fn lookup() {
    let (id, scale) = (|at| noise(at) + 8, |at| at as i32 % 16 + 1);
    let table = Array::floats(&[17], |at| 100 + at as i32);
    let arguments =
        [table, Array::ints(&[21], id), Array::floats(&[16], scale), Array::floats(&[24], |_| 1)];
    let expected = Array::floats(&[24], |at| if at < 21 { (100 + id(at)) * scale(at) } else { 1 });
    check("lookup", [2, 1, 1], arguments, expected);
}

#[test]
#[ignore = "needs SPIRV-Tools and lavapipe"]
fn tiles() {
    let expected = Array::ints(&[3, 8], |at| noise(at / 8 * 8 + at % 2 * 4 + at % 8 / 2));
    check("tiles", [3, 1, 1], [Array::ints(&[3, 8], noise), Array::ints(&[3, 8], |_| 0)], expected);
}

#[test]
#[ignore = "needs SPIRV-Tools and lavapipe"]
fn row_sums() {
    let expected = Array::ints(&[7], |row| 100 + (row * 10..).take(10).map(noise).sum::<i32>());
    check("row-sums", [1; 3], [Array::ints(&[7, 10], noise), Array::ints(&[7], |_| 100)], expected);
}

#[test]
#[ignore = "needs SPIRV-Tools and lavapipe"]
fn norms() {
    let element =
        |at| if at % 24 == 0 { (at..at + 24).map(|it| noise(it).pow(2)).sum() } else { noise(at) };
    for workgroups in [2, 7] {
        check(
            "norms",
            [workgroups, 1, 1],
            [Array::ints(&[5, 24], noise)],
            Array::ints(&[5, 24], element),
        );
    }
}

#[test]
#[ignore = "needs SPIRV-Tools and lavapipe"]
fn two_modules_share_a_binary() {
    let (Compiled { binary, manifest, .. }, mut out) =
        (compiled("two-modules", TARGETS[0]), [Array::ints(&[8], |_| 0)]);
    for (module, size) in [("second", 8), ("first", 4), ("first", 2)] {
        launch(&binary, manifest.find(module, "main", [size, 1, 1]).unwrap(), [1; 3], &mut out);
    }
    assert_eq!(out[0].words, [2, 2, 4, 4, 4, 5, 6, 7]);
}

#[test]
#[ignore = "needs SPIRV-Tools"]
fn cooperative_matrices_bring_the_memory_model() {
    let manifest =
        compiled("cooperative", "vulkan1.2+Float16+StorageBuffer16BitAccess+CooperativeMatrixKHR")
            .manifest;
    assert!(manifest.capabilities.contains(&"VulkanMemoryModel".into()));
    assert_eq!(manifest.entry_points[0].workgroup_memory, 256);
}
