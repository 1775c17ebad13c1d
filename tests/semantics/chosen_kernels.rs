//! Kernels that the generator does not make, or makes too seldom, lowered and run on lavapipe.

use tessir_vulkan::Lavapipe;

use crate::evaluator::{INDEX_WIDTH, Scalar};
use crate::kernels::{Buffer, SHADER, TARGETS, WIDE, module, run};

/// Enough for several subgroups.
const THREADS: i128 = 32;

fn buffer(ty: &str, elements: impl IntoIterator<Item = i128>) -> Buffer {
    let ty = Scalar::named(ty, INDEX_WIDTH);
    let encode = |it: i128| if ty.is_float() { ty.round(it as f64) } else { ty.wrap(it) };
    Buffer { ty, elements: elements.into_iter().map(encode).collect() }
}

/// A buffer with an `i32` for each thread.
fn each(element: impl Fn(i128) -> i128) -> Buffer {
    buffer("i32", (0..THREADS).map(element))
}

/// Runs one workgroup, and requires `expected` in its last buffer. `body` can use `%id`, `%c0`, `%c1`
/// and `%one`, and `!each` is a memref with an `i32` for each thread.
#[track_caller]
fn check(target: &[&str], signature: &str, body: &str, buffers: &mut [Buffer], expected: Buffer) {
    let function = format!(
        "gpu.func @main{signature} kernel attributes {{known_block_size = array<i32: {THREADS}, 1, 1>}} {{
           %id = gpu.thread_id x
           %c0 = arith.constant 0 : index
           %c1 = arith.constant 1 : index
           %one = arith.constant 1 : i32
           {body}
           gpu.return
         }}"
    );
    let text = format!("!each = memref<{THREADS}xi32>\n{}", module(target, &function));
    run(&mut Lavapipe::open().unwrap(), &text, 1, buffers).unwrap_or_else(|why| panic!("{why}"));
    assert_eq!(buffers[buffers.len() - 1].elements, expected.elements, "{text}");
}

#[test]
#[ignore = "needs SPIRV-Tools and lavapipe"]
fn a_loop_gives_what_each_thread_read_last() {
    let body = "
        %last:2 = scf.while (%trip = %c0) : (index) -> (index, i32) {
          %read = memref.load %in[%id] : !each
          %goes_on = arith.cmpi ult, %trip, %id : index
          scf.condition(%goes_on) %trip, %read : index, i32
        } do {
        ^bb0(%trip: index, %read: i32):
          %next = arith.addi %trip, %c1 : index
          scf.yield %next : index
        }
        memref.store %last#1, %out[%last#0] : !each";
    let buffers = &mut [each(|id| id + 10), each(|_| 0)];
    check(&[SHADER], "(%in: !each, %out: !each)", body, buffers, each(|id| id + 10));
}

#[test]
#[ignore = "needs SPIRV-Tools and lavapipe"]
fn atomics_in_loops_of_many_lengths_lose_nothing() {
    for ty in ["i32", "i16"] {
        let body = format!(
            "%step = arith.constant 1 : {ty}
             scf.for %trip = %c0 to %id step %c1 {{
               memref.atomic_rmw addi %step, %sum[] : ({ty}, memref<{ty}>) -> {ty}
             }}"
        );
        let (signature, expected) = (format!("(%sum: memref<{ty}>)"), (0..THREADS).sum());
        check(&[SHADER], &signature, &body, &mut [buffer(ty, [0])], buffer(ty, [expected]));
    }
}

#[test]
#[ignore = "needs SPIRV-Tools and lavapipe"]
fn an_extended_number_compares_with_a_constant() {
    let body = "
        %narrow = memref.load %numbers[%id] : !each
        %wide = arith.extsi %narrow : i32 to i64
        %five = arith.constant 5 : i64
        %is_less = arith.cmpi slt, %wide, %five : i64
        %bit = arith.extui %is_less : i1 to i32
        memref.store %bit, %numbers[%id] : !each";
    let expected = each(|id| (id - 16 < 5).into());
    check(&[SHADER, WIDE], "(%numbers: !each)", body, &mut [each(|id| id - 16)], expected);
}

#[test]
#[ignore = "needs SPIRV-Tools and lavapipe"]
fn narrow_vectors_have_one_layout_on_every_target() {
    for (ty, add, lanes, room) in
        [("i8", "addi", 2, 2), ("i16", "addi", 3, 4), ("f16", "addf", 4, 4)]
    {
        let vector = format!("vector<{lanes}x{ty}>");
        let memref = format!("memref<{THREADS}x{vector}>");
        let signature = format!("(%term: {vector}, %in: {memref}, %out: {memref})");
        let body = format!(
            "%read = memref.load %in[%id] : {memref}
             %sum = arith.{add} %read, %term : {vector}
             memref.store %sum, %out[%id] : {memref}"
        );
        let all = || 0..THREADS * room;
        let sums = all().map(|at| if at % room < lanes { at + at % room - 5 } else { 7 });
        for target in TARGETS {
            let buffers =
                &mut [buffer(ty, -5..-1), buffer(ty, all()), buffer(ty, all().map(|_| 7))];
            check(target, &signature, &body, buffers, buffer(ty, sums.clone()));
        }
    }
}

#[test]
#[ignore = "needs SPIRV-Tools and lavapipe"]
fn rows_of_whole_words_can_be_counted() {
    let signature = "(%rows: memref<?x6xf16>, %count: memref<index>)";
    let body = "%size = memref.dim %rows, %c0 : memref<?x6xf16>
                memref.store %size, %count[] : memref<index>";
    for target in TARGETS {
        let buffers = &mut [buffer("f16", 0..30), buffer("index", [0])];
        check(target, signature, body, buffers, buffer("index", [5]));
    }
}

#[test]
#[ignore = "needs SPIRV-Tools and lavapipe"]
fn a_loop_swaps_buffers() {
    let body = "
        %c3 = arith.constant 3 : index
        scf.for %trip = %c0 to %c3 step %c1 iter_args(%from = %a, %to = %b) -> (!each, !each) {
          %old = memref.load %from[%id] : !each
          %new = arith.addi %old, %one : i32
          memref.store %new, %to[%id] : !each
          scf.yield %to, %from : !each, !each
        }";
    let (target, buffers) = ([SHADER], &mut [each(|id| id), each(|_| 0)]);
    check(&target, "(%a: !each, %b: !each)", body, buffers, each(|id| id + 3));
}

#[test]
#[ignore = "needs SPIRV-Tools and lavapipe"]
fn threads_meet_again_after_branches() {
    // A loop with two entries and two exits, then a barrier, and an early return.
    let body = "
        cf.br ^start
      ^start:
        %c31 = arith.constant 31 : index
        %limit = arith.constant 40 : i32
        %own = arith.index_cast %id : index to i32
        %is_odd = arith.trunci %own : i32 to i1
        cf.cond_br %is_odd, ^double(%own : i32), ^count(%own : i32)
      ^count(%a: i32):
        %more = arith.addi %a, %one : i32
        cf.switch %more : i32, [default: ^double(%more : i32), 15: ^meet(%a : i32), 19: ^meet(%one : i32)]
      ^double(%b: i32):
        %twice = arith.addi %b, %b : i32
        %is_small = arith.cmpi slt, %twice, %limit : i32
        cf.cond_br %is_small, ^count(%twice : i32), ^meet(%twice : i32)
      ^meet(%c: i32):
        %shared = memref.alloc() : memref<32xi32, 3>
        memref.store %c, %shared[%id] : memref<32xi32, 3>
        gpu.barrier
        %is_first = arith.cmpi eq, %id, %c0 : index
        cf.cond_br %is_first, ^return, ^store
      ^return:
        gpu.return
      ^store:
        %opposite = arith.subi %c31, %id : index
        %d = memref.load %shared[%opposite] : memref<32xi32, 3>
        memref.store %d, %out[%id] : !each";
    fn count(a: i128) -> i128 {
        match a + 1 {
            15 => a,
            19 => 1,
            more => double(more),
        }
    }
    fn double(b: i128) -> i128 {
        if 2 * b < 40 { count(2 * b) } else { 2 * b }
    }
    let stored = |id| if id % 2 == 1 { double(id) } else { count(id) };
    let expected = each(|id| if id == 0 { -1 } else { stored(31 - id) });
    check(&[SHADER], "(%out: !each)", body, &mut [each(|_| -1)], expected);
}

#[test]
#[ignore = "needs SPIRV-Tools and lavapipe"]
fn remainders_are_exact() {
    let body = "
        %x = memref.load %xs[%id] : memref<32xf32>
        %y = memref.load %ys[%id] : memref<32xf32>
        %rest = arith.remf %x, %y : f32
        memref.store %rest, %ys[%id] : memref<32xf32>";
    let dividend = |id: i128| ((id * 2 - 31) * 390_625) << (id * 3);
    let [xs, ys] = [dividend, |id| 7 + id % 5].map(|it| buffer("f32", (0..THREADS).map(it)));
    let mut expected = buffer("f32", (0..THREADS).map(|id| dividend(id) % (7 + id % 5)));
    // A remainder of zero has the sign of the dividend too.
    expected.elements[..16].iter_mut().for_each(|it| *it |= 1 << 31);
    check(&[SHADER], "(%xs: memref<32xf32>, %ys: memref<32xf32>)", body, &mut [xs, ys], expected);
}

#[test]
#[ignore = "needs SPIRV-Tools and lavapipe"]
fn a_float_is_rounded_in_the_direction_asked() {
    // From 4096 on, halves are 4 apart.
    let exact = |id: i128| (4096 + id / 2) * (1 - id % 2 * 2);
    type Rounding = fn(i128) -> i128;
    let modes: [(_, Rounding); 3] = [
        ("downward", |it| it & !3),
        ("upward", |it| (it + 3) & !3),
        ("toward_zero", |it| it / 4 * 4),
    ];
    for (mode, round) in modes {
        let body = format!(
            "%x = memref.load %in[%id] : memref<32xf32>
             %half = arith.truncf %x {mode} : f32 to f16
             memref.store %half, %out[%id] : memref<32xf16>"
        );
        for target in [TARGETS[0], TARGETS[2]] {
            let buffers = &mut [buffer("f32", (0..THREADS).map(exact)), buffer("f16", 0..THREADS)];
            let expected = buffer("f16", (0..THREADS).map(exact).map(round));
            check(target, "(%in: memref<32xf32>, %out: memref<32xf16>)", &body, buffers, expected);
        }
    }
}

#[test]
#[ignore = "needs SPIRV-Tools and lavapipe"]
fn padded_rows_can_be_counted() {
    let rows = "memref<?x3xf32, strided<[4, 1], offset: 2>>";
    let body = format!(
        "%size = memref.dim %rows, %c0 : {rows}\nmemref.store %size, %count[] : memref<index>"
    );
    for length in [21, 22] {
        let buffers = &mut [buffer("f32", 0..length), buffer("index", [0])];
        check(
            &[SHADER],
            &format!("(%rows: {rows}, %count: memref<index>)"),
            &body,
            buffers,
            buffer("index", [5]),
        );
    }
}

#[test]
#[ignore = "needs SPIRV-Tools and lavapipe"]
fn a_cluster_can_have_a_stride() {
    let body = "
        %own = memref.load %data[%id] : !each
        %sum = gpu.subgroup_reduce add %own cluster(size = 2, stride = 2) : (i32) -> i32
        memref.store %sum, %data[%id] : !each";
    let target = [SHADER, ", GroupNonUniformShuffle"];
    check(&target, "(%data: !each)", body, &mut [each(|id| id)], each(|id| id + (id ^ 2)));
}

#[test]
#[ignore = "needs SPIRV-Tools and lavapipe"]
fn deeply_nested_loops_run_in_order() {
    // Each block counts a visit, and goes back to the one at half its position now and then.
    const BLOCKS: i128 = 20;
    let block = |at: i128| {
        format!(
            "^b{at}(%n{at}: i32):
               %next{at} = arith.addi %n{at}, %one : i32
               %rest{at} = arith.remui %next{at}, %period : i32
               %is_due{at} = arith.cmpi eq, %rest{at}, %one : i32
               %is_early{at} = arith.cmpi ult, %next{at}, %limit : i32
               %again{at} = arith.andi %is_due{at}, %is_early{at} : i1
               cf.cond_br %again{at}, ^b{}(%next{at} : i32), ^b{}(%next{at} : i32)\n",
            at / 2,
            at + 1,
        )
    };
    let body = format!(
        "%period = arith.constant 13 : i32
         %limit = arith.constant 90 : i32
         %start = memref.load %data[%id] : !each
         cf.br ^b0(%start : i32)
         {}^b{BLOCKS}(%end: i32):
         %both = arith.muli %end, %next9 : i32
         memref.store %both, %data[%id] : !each",
        (0..BLOCKS).map(block).collect::<String>(),
    );
    let expected = each(|mut count| {
        let (mut at, mut ninth) = (0, 0);
        while at < BLOCKS {
            count += 1;
            ninth = if at == 9 { count } else { ninth };
            at = if count % 13 == 1 && count < 90 { at / 2 } else { at + 1 };
        }
        count * ninth
    });
    check(&[SHADER], "(%data: !each)", &body, &mut [each(|id| id)], expected);
}

#[test]
#[ignore = "needs SPIRV-Tools and lavapipe"]
fn a_rotation_is_valid_only_within_its_width() {
    let body = "
        %lane = gpu.lane_id
        %four = arith.constant 4 : index
        %rotated, %is_valid = gpu.rotate %one, 1, 4 : i32
        %is_within = arith.cmpi ult, %lane, %four : index
        %agree = arith.cmpi eq, %is_valid, %is_within : i1
        %flag = arith.extui %agree : i1 to i32
        memref.store %flag, %out[%id] : !each";
    check(
        &[SHADER, ", GroupNonUniformShuffle"],
        "(%out: !each)",
        body,
        &mut [each(|_| 0)],
        each(|_| 1),
    );
}
