//! What kernels do with memory and with each other's values, lowered and run on lavapipe.

use tessir::dialect::spirv::{StorageClass, opcode};
use tessir_vulkan::Lavapipe;

use crate::tools::{khronos, opt, words};

const THREADS: usize = 24;

/// The capabilities of targets with no narrow types, with those but not in buffers, and with all.
const TARGETS: [&str; 3] = [
    "",
    ", Int8, Int16, Float16",
    ", Int8, Int16, Float16, StorageBuffer8BitAccess, StorageBuffer16BitAccess",
];

/// A kernel that one workgroup of 4 x 3 x 2 threads runs. In its body, `%id` numbers the threads.
struct Kernel {
    capabilities: &'static str,
    signature: String,
    body: String,
}

impl Kernel {
    fn new(signature: impl Into<String>, body: impl Into<String>) -> Self {
        Self { capabilities: "", signature: signature.into(), body: body.into() }
    }

    fn run(&self, gpu: &mut Lavapipe, buffers: &mut [Vec<u32>]) {
        let Self { capabilities, signature, body } = self;
        let text = format!(
            "module attributes {{spirv.target_env = #spirv.target_env<#spirv.vce<v1.5,
               [Shader, GroupNonUniformShuffle, GroupNonUniformShuffleRelative,
                GroupNonUniformClustered, GroupNonUniformArithmetic{capabilities}], []>,
               #spirv.resource_limits<>>}} {{
             gpu.module @m {{
             gpu.func @main{signature} kernel attributes {{known_block_size = array<i32: 4, 3, 2>}} {{
               %x = gpu.thread_id x
               %y = gpu.thread_id y
               %z = gpu.thread_id z
               %size_x = gpu.block_dim x
               %size_y = gpu.block_dim y
               %rows_before = arith.muli %z, %size_y : index
               %row = arith.addi %rows_before, %y : index
               %before = arith.muli %row, %size_x : index
               %id = arith.addi %before, %x : index
               {body}
               gpu.return
             }}}}}}"
        );
        let binary = opt(&["--lower-to-spirv", "--emit-spirv"], text.as_bytes())
            .and_then(|it| {
                khronos("spirv-val", &["--target-env", "vulkan1.2", "in"], &it).and(Ok(it))
            })
            .unwrap_or_else(|why| panic!("{why}\n{text}"));
        gpu.run(&with_storage_buffers(words(&binary)), "main", [1, 1, 1], buffers).unwrap();
    }
}

/// Makes each uniform buffer a storage buffer of the same layout, as only those can be bound here.
fn with_storage_buffers(mut binary: Vec<u32>) -> Vec<u32> {
    let mut rest = &mut binary[5..];
    while let Some(&first) = rest.first() {
        let instruction = rest.split_off_mut(..first as usize >> 16).unwrap();
        let class = match first & 0xffff {
            opcode::TypePointer => &mut instruction[2],
            opcode::Variable => &mut instruction[3],
            _ => continue,
        };
        if *class == StorageClass::Uniform as u32 {
            *class = StorageClass::StorageBuffer as u32;
        }
    }
    binary
}

/// A number of `bits` bits for each thread.
fn numbers(seed: u32, bits: u32) -> Vec<u32> {
    (1..=THREADS as u32).map(|n| (n * n + seed).wrapping_mul(0x9e37_79b9) >> (32 - bits)).collect()
}

fn pack(numbers: &[u32], bits: u32) -> Vec<u32> {
    let word = |numbers: &[u32]| (0..).zip(numbers).map(|(at, it)| it << (at * bits)).sum();
    numbers.chunks(32 / bits as usize).map(word).collect()
}

/// What the integer op or atomic update `kind` gives for two numbers of `bits` bits.
fn combine(kind: &str, bits: u32, a: u32, b: u32) -> u32 {
    let signed = |n: &u32| (n << (32 - bits)).cast_signed();
    let wide = match kind {
        "add" | "addi" => a.wrapping_add(b),
        "mul" | "muli" => a.wrapping_mul(b),
        "and" | "andi" => a & b,
        "or" | "ori" => a | b,
        "xor" | "xori" => a ^ b,
        "minui" | "minu" => a.min(b),
        "maxui" | "maxu" => a.max(b),
        "minsi" | "mins" => std::cmp::min_by_key(a, b, signed),
        "maxsi" | "maxs" => std::cmp::max_by_key(a, b, signed),
        _ => unreachable!("{kind} is no kind"),
    };
    wide & u32::MAX >> (32 - bits)
}

#[test]
#[ignore = "needs SPIRV-Tools and lavapipe"]
fn narrow_elements_survive_every_kind_of_memory() {
    let mut gpu = Lavapipe::open().unwrap();
    // The floats have a bit of their exponents clear, so none is a NaN.
    let types = [
        ("i1", 8, 1),
        ("i4", 4, 0xf),
        ("i8", 8, 0xff),
        ("i16", 16, 0xffff),
        ("f16", 16, 0xfbff),
        ("bf16", 16, 0xff7f),
    ];
    for (ty, bits, mask) in types {
        for capabilities in TARGETS {
            let (all, own) = (format!("memref<24x{ty}>"), format!("memref<3x{ty}>"));
            let shared = format!("memref<24x{ty}, #gpu.address_space<workgroup>>");
            let signature = format!(
                "(%in: {all}, %out: {all}, %last: {ty}) workgroup(%shared: {shared}) private(%own: {own})"
            );
            let body = format!(
                "%c1 = arith.constant 1 : index
                 %c2 = arith.constant 2 : index
                 %c23 = arith.constant 23 : index
                 %a = memref.load %in[%id] : {all}
                 memref.store %a, %own[%c1] : {own}
                 memref.store %last, %own[%c2] : {own}
                 %is_last = arith.cmpi eq, %id, %c23 : index
                 %which = arith.select %is_last, %c2, %c1 : index
                 %b = memref.load %own[%which] : {own}
                 memref.store %b, %shared[%id] : {shared}
                 gpu.barrier
                 %opposite = arith.subi %c23, %id : index
                 %c = memref.load %shared[%opposite] : {shared}
                 memref.store %c, %out[%id] : {all}"
            );
            let mut expected: Vec<_> = numbers(1, 16).iter().map(|it| it & mask).collect();
            let last = !expected[THREADS - 1] & mask;
            let mut buffers = [pack(&expected, bits), pack(&numbers(2, bits), bits), vec![last]];
            Kernel { capabilities, signature, body }.run(&mut gpu, &mut buffers);
            expected[THREADS - 1] = last;
            expected.reverse();
            assert_eq!(buffers[1], pack(&expected, bits), "{ty} with{capabilities}");
        }
    }
}

#[test]
#[ignore = "needs SPIRV-Tools and lavapipe"]
fn a_uniform_buffer_has_the_bytes_of_a_storage_buffer() {
    let mut gpu = Lavapipe::open().unwrap();
    let types = [
        ("i4", 4),
        ("i8", 8),
        ("i16", 16),
        ("f32", 32),
        ("index", 32),
        ("i64", 64),
        ("vector<2xi8>", 16),
        ("vector<4xi16>", 64),
        ("vector<4xi32>", 128),
    ];
    for (ty, bits) in types {
        for capabilities in [", Int64", ", Int64, Int16, StorageUniform16"] {
            let (table, out) = (format!("memref<24x{ty}, 4>"), format!("memref<24x{ty}>"));
            let body = format!(
                "%a = memref.load %table[%id] : {table}
                 memref.store %a, %out[%id] : {out}"
            );
            // As floats, these are neither subnormal nor NaN.
            let word = |n: u32| n.wrapping_mul(0x9e37_79b9) & !(1 << 30) | 1 << 29;
            let expected: Vec<_> = (1..=THREADS as u32 * bits / 32).map(word).collect();
            let mut buffers = [expected.clone(), vec![0; expected.len()]];
            Kernel { capabilities, signature: format!("(%table: {table}, %out: {out})"), body }
                .run(&mut gpu, &mut buffers);
            assert_eq!(buffers[1], expected, "{ty} with{capabilities}");
        }
    }
}

#[test]
#[ignore = "needs SPIRV-Tools and lavapipe"]
fn atomic_updates_lose_nothing() {
    let mut gpu = Lavapipe::open().unwrap();
    for kind in ["addi", "muli", "andi", "ori", "xori", "mins", "minu", "maxs", "maxu"] {
        for (bits, capabilities) in [(8, TARGETS[0]), (16, TARGETS[1]), (32, TARGETS[0])] {
            let (all, four) = (format!("memref<24xi{bits}>"), format!("memref<4xi{bits}>"));
            let body = format!(
                "%a = memref.load %in[%id] : {all}
                 %old = memref.atomic_rmw {kind} %a, %out[%x] : (i{bits}, {four}) -> i{bits}
                 %swapped = memref.atomic_rmw assign %old, %in[%id] : (i{bits}, {all}) -> i{bits}
                 memref.store %swapped, %in[%id] : {all}"
            );
            let (inputs, mut expected) = (numbers(3, bits), numbers(4, bits)[..4].to_vec());
            let mut buffers = [pack(&inputs, bits), pack(&expected, bits)];
            Kernel { capabilities, signature: format!("(%in: {all}, %out: {four})"), body }
                .run(&mut gpu, &mut buffers);
            for (id, &input) in inputs.iter().enumerate() {
                expected[id % 4] = combine(kind, bits, expected[id % 4], input);
            }
            assert_eq!(buffers, [&inputs, &expected].map(|it| pack(it, bits)), "{kind} of i{bits}");
        }
    }
}

#[test]
#[ignore = "needs SPIRV-Tools and lavapipe"]
fn reductions_combine_their_groups() {
    let mut gpu = Lavapipe::open().unwrap();
    for kind in ["add", "mul", "and", "or", "xor", "minsi", "minui", "maxsi", "maxui"] {
        for bits in [8, 32] {
            let (ty, all) = (format!("i{bits}"), format!("memref<24xi{bits}>"));
            let body = format!(
                "%a = memref.load %in[%id] : {all}
                 %whole = gpu.all_reduce {kind} %a {{}} : ({ty}) -> {ty}
                 memref.store %whole, %out[%id] : {all}
                 %four = gpu.subgroup_reduce {kind} %a cluster(size = 4) : ({ty}) -> {ty}
                 memref.store %four, %in[%id] : {all}"
            );
            let inputs: Vec<_> = numbers(5, bits).iter().map(|it| it | 1).collect();
            let mut buffers = [pack(&inputs, bits), pack(&inputs, bits)];
            Kernel::new(format!("(%in: {all}, %out: {all})"), body).run(&mut gpu, &mut buffers);
            let reduce = |group: &[u32]| {
                vec![
                    group.iter().copied().reduce(|a, b| combine(kind, bits, a, b)).unwrap();
                    group.len()
                ]
            };
            let expected =
                [4, THREADS].map(|size| inputs.chunks(size).flat_map(reduce).collect::<Vec<_>>());
            assert_eq!(buffers, expected.map(|it| pack(&it, bits)), "{kind} of {ty}");
        }
    }
}

#[test]
#[ignore = "needs SPIRV-Tools and lavapipe"]
fn lanes_exchange_values() {
    let mut gpu = Lavapipe::open().unwrap();
    // Each gives the lane that the first four read, if there is one.
    let exchanges = [
        ("shuffle xor %a, %one, %four", [Some(1), Some(0), Some(3), Some(2)]),
        ("shuffle up %a, %one, %four", [None, Some(0), Some(1), Some(2)]),
        ("shuffle down %a, %one, %four", [Some(1), Some(2), Some(3), None]),
        ("shuffle idx %a, %one, %four", [Some(1); 4]),
        ("rotate %a, 3, 4", [Some(3), Some(0), Some(1), Some(2)]),
    ];
    for (exchange, lanes) in exchanges {
        let body = format!(
            "%one = arith.constant 1 : i32
             %four = arith.constant 4 : i32
             %a = memref.load %data[%id] : memref<24xi32>
             %b, %valid = gpu.{exchange} : i32
             %c = arith.select %valid, %b, %four : i32
             memref.store %c, %data[%id] : memref<24xi32>"
        );
        let (inputs, mut buffers) = (numbers(6, 32), [numbers(6, 32)]);
        Kernel::new("(%data: memref<24xi32>)", body).run(&mut gpu, &mut buffers);
        assert_eq!(
            buffers[0][..4],
            lanes.map(|it| it.map_or(4, |lane: usize| inputs[lane])),
            "{exchange}"
        );
    }
}

#[test]
#[ignore = "needs SPIRV-Tools and lavapipe"]
fn views_reach_the_right_elements() {
    let view = "memref<?x4xi32, strided<[1, ?], offset: ?>>";
    let body = format!(
        "%c0 = arith.constant 0 : index
         %rows = memref.dim %in, %c0 : memref<?x4xi32>
         %view = memref.reinterpret_cast %in to offset: [%size_y], sizes: [%size_y, 4], strides: [1, %rows]
           : memref<?x4xi32> to {view}
         %a = memref.load %view[%y, %x] : {view}
         %stack = memref.alloca() : memref<1xi32>
         memref.store %a, %stack[%c0] : memref<1xi32>
         %b = memref.load %stack[%c0] : memref<1xi32>
         %flat = memref.reinterpret_cast %out to offset: [0], sizes: [24], strides: [1]
           : memref<6x4xi32> to memref<24xi32>
         %any = memref.cast %flat : memref<24xi32> to memref<?xi32>
         memref.store %b, %any[%id] : memref<?xi32>"
    );
    let (inputs, mut buffers) = (numbers(7, 32), [numbers(7, 32), vec![0; THREADS]]);
    let kernel = Kernel::new("(%in: memref<?x4xi32>, %out: memref<6x4xi32>)", body);
    kernel.run(&mut Lavapipe::open().unwrap(), &mut buffers);
    let expected: Vec<_> = (0..THREADS).map(|id| inputs[3 + id / 4 % 3 + id % 4 * 6]).collect();
    assert_eq!(buffers[1], expected);
}
